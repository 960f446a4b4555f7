---
# YAML reads the bare 12:00 as the number 720.
- name: Create a group from a registered template
  cloudkube.clusters.gcp_compute_node_group:
    node_template: "{{ gcp_compute_node_group_templates.results[0] }}"
    size: 1
    maintenance_window:
      start_time: 12:00
    init_provider:
      description: First words
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_compute_node_group_runs }}"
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
      - live.size == 1
      - live.nodeTemplate == gcp_compute_node_group_templates.results[0].selfLink
      - live.maintenanceWindow.startTime == '12:00'
      - live.description == 'First words'
