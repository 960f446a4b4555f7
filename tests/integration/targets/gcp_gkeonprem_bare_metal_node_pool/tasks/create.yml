---
- name: Create a pool in a registered cluster
  cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool:
    bare_metal_cluster: "{{ gcp_gkeonprem_bare_metal_node_pool_cluster }}"
    display_name: Web
    node_pool_config:
      node_configs: [192.0.2.21, 192.0.2.22]
      labels:
        tier: web
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_gkeonprem_bare_metal_node_pool_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    live: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - live.state == 'RUNNING'
      - live.displayName == 'Web'
      - live.nodePoolConfig.nodeConfigs | map(attribute='nodeIp') | sort == ['192.0.2.21', '192.0.2.22']
