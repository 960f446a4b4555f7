---
- name: Delete the stack
  cloudkube.clusters.cluster_stack:
    state: absent
    node_pools: "{{ cluster_stack_successors }}"
  check_mode: "{{ item == 'check' }}"
  loop: "{{ cluster_stack_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The pools went with the cluster, and then what they rested on
  vars:
    kinds: "{{ assert_converges_runs.results[1].changes | map(attribute='resource') | map('split', '/') | map('first') | list }}"
  ansible.builtin.assert:
    that:
      - kinds == ['cluster', 'node_pool', 'node_pool', 'node_group', 'node_template']
