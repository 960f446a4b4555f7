---
- name: Delete the groups
  cloudkube.clusters.gcp_compute_node_group:
  module_defaults:
    cloudkube.clusters.gcp_compute_node_group: >-
      {{ _sole_tenant_shared | combine(_sole_tenant_zone_option, _sole_tenant_group_list[_sole_tenant_index], {'state': 'absent'}) }}
  loop: "{{ range(_sole_tenant_group_list | length) | reverse | list }}"
  loop_control:
    loop_var: _sole_tenant_index
    label: "{{ _sole_tenant_group_list[_sole_tenant_index].name | default(_sole_tenant_index) }}"
  register: sole_tenant_groups_result

# Check mode leaves the groups in place, so a template that only they use counts as one that would go.
- name: Delete the templates
  cloudkube.clusters.gcp_compute_node_template:
  module_defaults:
    cloudkube.clusters.gcp_compute_node_template: >-
      {{ _sole_tenant_shared | combine(_sole_tenant_region_option, _sole_tenant_template_list[_sole_tenant_index], {'state': 'absent'}) }}
  loop: "{{ range(_sole_tenant_template_list | length) | reverse | list }}"
  loop_control:
    loop_var: _sole_tenant_index
    label: "{{ _sole_tenant_template_list[_sole_tenant_index].name | default(_sole_tenant_index) }}"
  vars:
    _sole_tenant_names: "{{ sole_tenant_templates_result.used_by | default([]) }}"
    _sole_tenant_freed: "{{ _sole_tenant_names | length > 0 and _sole_tenant_names is subset(_sole_tenant_previewed) }}"
  changed_when: sole_tenant_templates_result.changed or _sole_tenant_freed
  failed_when: sole_tenant_templates_result.failed | default(false) and not _sole_tenant_freed
  register: sole_tenant_templates_result
