---
- name: Ask for another label
  cloudkube.clusters.gcp_compute_node_template:
    node_affinity_labels:
      workload: caches
  check_mode: "{{ item == 'check' }}"
  loop: [check, apply]
  ignore_errors: true
  register: gcp_compute_node_template_refused

- name: Read the template
  cloudkube.clusters.gcp_compute_node_template:
  register: gcp_compute_node_template_kept

- name: A template cannot change, and both runs say which option differs
  ansible.builtin.assert:
    that:
      - gcp_compute_node_template_refused.results | map(attribute='failed') | list == [true, true]
      - gcp_compute_node_template_refused.results | selectattr('msg', 'search', 'node_affinity_labels') | list | length == 2
      - "gcp_compute_node_template_kept.nodeAffinityLabels == {'workload': 'databases'}"
