---
- name: Swap a machine, and taint the pool
  cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool:
    node_pool_config:
      node_configs: [192.0.2.23, 192.0.2.21]
      taints:
        - {key: dedicated, value: web, effect: NO_SCHEDULE}
    upgrade_policy:
      parallel_upgrade_config:
        concurrent_nodes: 1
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
      - live.nodePoolConfig.nodeConfigs | map(attribute='nodeIp') | sort == ['192.0.2.21', '192.0.2.23']
      - live.nodePoolConfig.taints | map(attribute='key') | list == ['dedicated']
      - "live.nodePoolConfig.labels == {'tier': 'web'}"
      - live.upgradePolicy.parallelUpgradeConfig.concurrentNodes == 1
