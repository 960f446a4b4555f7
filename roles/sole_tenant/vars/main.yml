---
# The underscore keeps these from hiding the caller's own variables, which role variables outrank.
_sole_tenant_provider_keys:
  - project
  - auth_kind
  - service_account_file
  - service_account_contents
  - service_account_email
  - access_token
  - scopes
  - env_type
  - impersonate_service_account
  - quota_project
  - api_endpoints
  - provider_config_ref
_sole_tenant_lifecycle_keys:
  - wait_timeout
  - purge_labels
  - allow_disruption
  - management_policies

_sole_tenant_state: "{{ sole_tenant_spec.state | default('present') }}"
_sole_tenant_template_list: "{{ sole_tenant_spec.templates | default([], true) }}"
_sole_tenant_group_list: "{{ sole_tenant_spec.groups | default([], true) }}"
_sole_tenant_shared: >-
  {{ sole_tenant_spec | dict2items | selectattr('key', 'in', _sole_tenant_provider_keys + _sole_tenant_lifecycle_keys) | items2dict }}
_sole_tenant_region: "{{ sole_tenant_spec.region | default(sole_tenant_spec.zone | default('') | regex_replace('-[^-]+$', '')) }}"
_sole_tenant_region_option: "{{ {'region': _sole_tenant_region} if _sole_tenant_region else {} }}"
_sole_tenant_zone_option: "{{ {'zone': sole_tenant_spec.zone} if 'zone' in sole_tenant_spec else {} }}"
_sole_tenant_previewed: >-
  {{ sole_tenant_groups_result.results | default([]) | selectattr('steps_planned', 'defined') | select('changed')
     | map(attribute='_sole_tenant_index') | map('extract', _sole_tenant_group_list, 'name') | list }}
