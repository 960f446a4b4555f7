---
- name: Change a label, add a taint and grow
  cloudkube.clusters.ali_cs_node_pool:
    scaling_group:
      desired_size: 2
    kubernetes_config:
      labels:
        tier: api
      taints:
        - {key: dedicated, value: api, effect: NoSchedule}
  check_mode: "{{ item == 'check' }}"
  loop: "{{ ali_cs_node_pool_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    pool: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - pool.status.total_nodes == 2
      - (pool.kubernetes_config.labels | items2dict).tier == 'api'
      - pool.kubernetes_config.taints | map(attribute='key') | list == ['dedicated']

- name: Try to shrink it without disruption
  cloudkube.clusters.ali_cs_node_pool:
    allow_disruption: false
    scaling_group:
      desired_size: 1
  register: ali_cs_node_pool_refused
  ignore_errors: true

- name: The task failed and named the option
  ansible.builtin.assert:
    that:
      - ali_cs_node_pool_refused is failed
      - ali_cs_node_pool_refused is not changed
      - "'allow_disruption' in ali_cs_node_pool_refused.msg"

- name: Turn autoscaling on
  cloudkube.clusters.ali_cs_node_pool:
    auto_scaling:
      enable: true
      min_instances: 1
      max_instances: 3
  check_mode: "{{ item == 'check' }}"
  loop: "{{ ali_cs_node_pool_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    pool: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - pool.auto_scaling.enable
      - pool.auto_scaling.min_instances == 1
      - pool.auto_scaling.max_instances == 3
