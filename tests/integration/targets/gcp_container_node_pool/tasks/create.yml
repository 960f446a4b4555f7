---
- name: Create a pool in a registered cluster
  cloudkube.clusters.gcp_container_node_pool:
    cluster: "{{ gcp_container_node_pool_cluster }}"
    initial_node_count: 1
    config:
      machine_type: e2-small
      disk_size_gb: 20
      labels:
        tier: web
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_container_node_pool_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    pool: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - pool.status == 'RUNNING'
      - pool.config.machineType == 'e2-small'
      - "pool.config.labels == {'tier': 'web'}"
