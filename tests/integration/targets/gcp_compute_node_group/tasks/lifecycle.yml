---
- name: Only observe a difference
  cloudkube.clusters.gcp_compute_node_group:
    description: Other words
    management_policies: [Observe]
  register: gcp_compute_node_group_observed

- name: It is drift, and no change
  ansible.builtin.assert:
    that:
      - gcp_compute_node_group_observed is not changed
      - gcp_compute_node_group_observed.drift | map(attribute='path') | list == ['description']

- name: Give another initial value
  cloudkube.clusters.gcp_compute_node_group:
    init_provider:
      description: Other words
  register: gcp_compute_node_group_initial

- name: Neither task wrote
  ansible.builtin.assert:
    that:
      - gcp_compute_node_group_initial is not changed
      - gcp_compute_node_group_initial.description == 'First words'

- name: Write a profile
  ansible.builtin.copy:
    dest: "{{ output_dir }}/providers.yml"
    mode: "0600"
    content: |
      version: 1
      profiles:
        hosts:
          zone: {{ setup_cloud_zone }}

- name: Take the zone from the profile
  cloudkube.clusters.gcp_compute_node_group_info:
    name: "{{ setup_cloud_prefix }}"
    provider_config_ref:
      name: hosts
  environment:
    CLOUDKUBE_PROVIDER_CONFIG: "{{ output_dir }}/providers.yml"
  register: gcp_compute_node_group_profiled

- name: It found the group
  ansible.builtin.assert:
    that:
      - gcp_compute_node_group_profiled.resources | map(attribute='selfLink') | list == [gcp_compute_node_group_initial.selfLink]
