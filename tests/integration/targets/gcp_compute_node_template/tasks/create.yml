---
- name: Create a template
  cloudkube.clusters.gcp_compute_node_template:
    node_type: "{{ setup_cloud_node_type }}"
    description: For databases
    cpu_overcommit_type: ENABLED
    node_affinity_labels:
      workload: databases
    server_binding:
      type: RESTART_NODE_ON_MINIMAL_SERVERS
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_compute_node_template_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    live: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - live.status == 'READY'
      - live.nodeType == setup_cloud_node_type
      - live.description == 'For databases'
      - live.cpuOvercommitType == 'ENABLED'
      - "live.nodeAffinityLabels == {'workload': 'databases'}"
      - live.serverBinding.type == 'RESTART_NODE_ON_MINIMAL_SERVERS'
