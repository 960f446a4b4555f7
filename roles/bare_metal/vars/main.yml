---
# The underscore keeps these from hiding the caller's own variables, which role variables outrank.
_bare_metal_state: "{{ bare_metal_spec.state | default('present') }}"
# In a role, state: absent wins over the cluster's own state.
_bare_metal_teardown: "{{ {'cluster': {'state': 'absent'}} if _bare_metal_state == 'absent' else {} }}"
# The state is always passed, so that one in a play's module_defaults cannot take the cluster down.
_bare_metal_options: "{{ bare_metal_spec | combine({'provider': 'bare_metal', 'state': _bare_metal_state}, _bare_metal_teardown, recursive=true) }}"

_bare_metal_returns_kubeconfig: >-
  {{ _bare_metal_state != 'absent' and bare_metal_spec.kubeconfig | default(none) is mapping and not bare_metal_spec.kubeconfig.path | default('', true) }}
# Without a path there is nothing to remove, so this only checks the options.
_bare_metal_kubeconfig_checked: {kubeconfig: {state: absent}}

_bare_metal_parts: "{{ bare_metal_stack_result.parts | default({}) }}"
_bare_metal_changed: "{{ _bare_metal_parts | dict2items | selectattr('value.changed') | map(attribute='key') | list }}"
_bare_metal_failed: "{{ _bare_metal_parts | dict2items | selectattr('value.failed') | map(attribute='key') | list }}"
_bare_metal_skipped: {changed: false, skipped: true}
# After a failure, _bare_metal_access could be left from an earlier use of the role.
_bare_metal_returned: "{{ _bare_metal_access if bare_metal_stack_result is succeeded else {} }}"
