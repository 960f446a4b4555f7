---
# The underscore keeps these from hiding the caller's own variables, which role variables outrank.
_gke_state: "{{ gke_spec.state | default('present') }}"
# In a role, state: absent wins over the cluster's own state.
_gke_teardown: "{{ {'cluster': {'state': 'absent'}} if _gke_state == 'absent' else {} }}"
# The state is always passed, so that one in a play's module_defaults cannot take the cluster down.
_gke_options: "{{ gke_spec | combine({'provider': 'gke', 'state': _gke_state}, _gke_teardown, recursive=true) }}"

_gke_returns_kubeconfig: >-
  {{ _gke_state != 'absent' and gke_spec.kubeconfig | default(none) is mapping and not gke_spec.kubeconfig.path | default('', true) }}
# Without a path there is nothing to remove, so this only checks the options.
_gke_kubeconfig_checked: {kubeconfig: {state: absent}}

_gke_parts: "{{ gke_stack_result.parts | default({}) }}"
_gke_changed: "{{ _gke_parts | dict2items | selectattr('value.changed') | map(attribute='key') | list }}"
_gke_failed: "{{ _gke_parts | dict2items | selectattr('value.failed') | map(attribute='key') | list }}"
_gke_skipped: {changed: false, skipped: true}
# After a failure, _gke_access could be left from an earlier use of the role.
_gke_returned: "{{ _gke_access if gke_stack_result is succeeded else {} }}"
