---
- name: Delete the template that is in use
  cloudkube.clusters.gcp_compute_node_template:
    name: "{{ setup_cloud_prefix }}-new"
    state: absent
  ignore_errors: true
  register: gcp_compute_node_group_in_use

- name: The failure names the group
  ansible.builtin.assert:
    that:
      - gcp_compute_node_group_in_use is failed
      - gcp_compute_node_group_in_use.msg is search(setup_cloud_prefix ~ '(?!-new)')

- name: Delete the group
  cloudkube.clusters.gcp_compute_node_group:
    state: absent
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_compute_node_group_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: Look for it
  cloudkube.clusters.gcp_compute_node_group_info:
    name: "{{ setup_cloud_prefix }}"
    zone: "{{ setup_cloud_zone }}"
  register: gcp_compute_node_group_found

- name: It is gone
  ansible.builtin.assert:
    that:
      - gcp_compute_node_group_found.resources == []
