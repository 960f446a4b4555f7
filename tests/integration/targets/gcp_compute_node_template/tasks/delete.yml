---
- name: Delete the template
  cloudkube.clusters.gcp_compute_node_template:
    state: absent
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_compute_node_template_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: Look for it
  cloudkube.clusters.gcp_compute_node_template_info:
    name: "{{ setup_cloud_prefix }}"
    region: "{{ setup_cloud_region }}"
  register: gcp_compute_node_template_found

- name: It is gone
  ansible.builtin.assert:
    that:
      - gcp_compute_node_template_found.resources == []
