---
- name: Create a cluster with a pool on sole-tenant nodes
  cloudkube.clusters.cluster_stack:
    node_pools:
      - "{{ cluster_stack_dedicated }}"
      - {name: web-v1, node_count: 1}
  check_mode: "{{ item == 'check' }}"
  loop: "{{ cluster_stack_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    runs: "{{ assert_converges_runs.results }}"
    parts: "{{ runs[3].parts }}"
  ansible.builtin.assert:
    that:
      - runs[0].steps_planned | sort == runs[1].steps_done | sort
      - parts.cluster.nodePools | map(attribute='name') | sort == ['dedicated', 'web-v1']
      - parts['node_pool/dedicated'].status == 'RUNNING'
      - parts['node_group/' ~ setup_cloud_prefix].size == 1
      - runs[3].unlisted == []
