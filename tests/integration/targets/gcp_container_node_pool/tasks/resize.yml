---
- name: Grow the pool, which disrupts nothing
  cloudkube.clusters.gcp_container_node_pool:
    node_count: 2
    allow_disruption: false
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_container_node_pool_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The change was from the real size
  vars:
    runs: "{{ assert_converges_runs.results }}"
  ansible.builtin.assert:
    that:
      - "runs[1].changes == [{'path': 'node_count', 'before': 1, 'after': 2, 'recreates_nodes': false}]"

- name: Ask for a label along with other machines, without disruption
  cloudkube.clusters.gcp_container_node_pool:
    allow_disruption: false
    config:
      machine_type: e2-medium
      labels:
        tier: db
  register: gcp_container_node_pool_refused
  ignore_errors: true

- name: Read the pool
  cloudkube.clusters.gcp_container_node_pool_info:
    cluster: "{{ gcp_container_node_pool_cluster }}"
    name: web
  register: gcp_container_node_pool_found

- name: The task failed before any write, naming the field
  ansible.builtin.assert:
    that:
      - gcp_container_node_pool_refused is failed
      - gcp_container_node_pool_refused is not changed
      - "'allow_disruption' in gcp_container_node_pool_refused.msg"
      - "'machine_type' in gcp_container_node_pool_refused.msg"
      - gcp_container_node_pool_found.resources[0].config.machineType == 'e2-small'
      - gcp_container_node_pool_found.resources[0].config.labels.tier == 'web'
