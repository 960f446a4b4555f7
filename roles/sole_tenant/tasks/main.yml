---
- name: Manage the templates and groups
  # Options reach the module through module_defaults, because Ansible warns about a variable as a task's arguments.
  # The module is in both clouds' groups, and the other one's defaults are not meant for it.
  module_defaults:
    group/cloudkube.clusters.alicloud: {}
  block:
    - name: Bring the stack to its state
      cloudkube.clusters.cluster_stack:
      module_defaults:
        cloudkube.clusters.cluster_stack: "{{ sole_tenant_spec | combine(_sole_tenant_teardown if sole_tenant_spec.state | default('') == 'absent' else {}) }}"
      register: sole_tenant_stack_result

  always:
    - name: Register the result of each part
      ansible.builtin.set_fact:
        sole_tenant_templates_result:
          results: "{{ sole_tenant_stack_result.listed.node_templates | default([]) | map('extract', _sole_tenant_parts) | list }}"
          changed: "{{ _sole_tenant_changed | select('match', 'node_template/') | list | length > 0 }}"
          failed: "{{ _sole_tenant_failed | select('match', 'node_template/') | list | length > 0 }}"
          skipped: "{{ not sole_tenant_stack_result.listed.node_templates | default([]) }}"
        sole_tenant_groups_result:
          results: "{{ sole_tenant_stack_result.listed.node_groups | default([]) | map('extract', _sole_tenant_parts) | list }}"
          changed: "{{ _sole_tenant_changed | select('match', 'node_group/') | list | length > 0 }}"
          failed: "{{ _sole_tenant_failed | select('match', 'node_group/') | list | length > 0 }}"
          skipped: "{{ not sole_tenant_stack_result.listed.node_groups | default([]) }}"
