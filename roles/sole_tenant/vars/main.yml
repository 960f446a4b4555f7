---
# The underscore keeps these from hiding the caller's own variables, which role variables outrank.
# In a role, state: absent wins over an entry's own state.
_sole_tenant_teardown:
  templates: "{{ sole_tenant_spec.templates | default([], true) | map('combine', {'state': 'absent'}) | list }}"
  groups: "{{ sole_tenant_spec.groups | default([], true) | map('combine', {'state': 'absent'}) | list }}"

_sole_tenant_parts: "{{ sole_tenant_stack_result.parts | default({}) }}"
_sole_tenant_changed: "{{ _sole_tenant_parts | dict2items | selectattr('value.changed') | map(attribute='key') | list }}"
_sole_tenant_failed: "{{ _sole_tenant_parts | dict2items | selectattr('value.failed') | map(attribute='key') | list }}"
