---
- name: Change the labels and turn autoscaling on
  cloudkube.clusters.gcp_container_node_pool:
    config:
      labels:
        tier: api
    autoscaling:
      enabled: true
      min_node_count: 1
      max_node_count: 2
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
      - pool.config.labels.tier == 'api'
      - pool.autoscaling.enabled
      - pool.autoscaling.maxNodeCount == 2
