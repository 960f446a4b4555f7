---
# The underscore keeps these from hiding the caller's own variables, which role variables outrank.
_ack_state: "{{ ack_spec.state | default('present') }}"
# In a role, state: absent wins over the cluster's own state.
_ack_teardown: "{{ {'cluster': {'state': 'absent'}} if _ack_state == 'absent' else {} }}"
# The state is always passed, so that one in a play's module_defaults cannot take the cluster down.
_ack_options: "{{ ack_spec | combine({'provider': 'ack', 'state': _ack_state}, _ack_teardown, recursive=true) }}"

_ack_returns_kubeconfig: >-
  {{ _ack_state != 'absent' and ack_spec.kubeconfig | default(none) is mapping and not ack_spec.kubeconfig.path | default('', true) }}
# Without a path there is nothing to remove, so this only checks the options.
_ack_kubeconfig_checked: {kubeconfig: {state: absent}}

_ack_parts: "{{ ack_stack_result.parts | default({}) }}"
_ack_changed: "{{ _ack_parts | dict2items | selectattr('value.changed') | map(attribute='key') | list }}"
_ack_failed: "{{ _ack_parts | dict2items | selectattr('value.failed') | map(attribute='key') | list }}"
_ack_skipped: {changed: false, skipped: true}
# After a failure, _ack_access could be left from an earlier use of the role.
_ack_returned: "{{ _ack_access if ack_stack_result is succeeded else {} }}"
