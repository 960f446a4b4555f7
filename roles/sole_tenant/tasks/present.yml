---
- name: Manage the templates
  cloudkube.clusters.gcp_compute_node_template:
  module_defaults:
    cloudkube.clusters.gcp_compute_node_template: >-
      {{ _sole_tenant_shared | combine(_sole_tenant_region_option, _sole_tenant_template_list[_sole_tenant_index]) }}
  loop: "{{ range(_sole_tenant_template_list | length) | list }}"
  loop_control:
    loop_var: _sole_tenant_index
    label: "{{ _sole_tenant_template_list[_sole_tenant_index].name | default(_sole_tenant_index) }}"
  register: sole_tenant_templates_result

- name: Manage the groups
  cloudkube.clusters.gcp_compute_node_group:
  module_defaults:
    cloudkube.clusters.gcp_compute_node_group: >-
      {{ _sole_tenant_shared | combine(_sole_tenant_zone_option, _sole_tenant_group_list[_sole_tenant_index]) }}
  loop: "{{ range(_sole_tenant_group_list | length) | list }}"
  loop_control:
    loop_var: _sole_tenant_index
    label: "{{ _sole_tenant_group_list[_sole_tenant_index].name | default(_sole_tenant_index) }}"
  register: sole_tenant_groups_result
