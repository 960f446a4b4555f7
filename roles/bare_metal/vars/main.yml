---
# The underscore keeps these from hiding the caller's own variables, which role variables outrank.
_bare_metal_provider_keys:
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
  - location
_bare_metal_lifecycle_keys:
  - wait_timeout
  - purge_labels
  - allow_disruption
  - management_policies
  - enroll
  - deletion_policy
  - validate_only

_bare_metal_state: "{{ bare_metal_spec.state | default('present') }}"
_bare_metal_pools: "{{ bare_metal_spec.node_pools | default([], true) }}"

# What the cluster says of its place and credentials holds for its parts too, or they could reach a namesake elsewhere.
_bare_metal_provider: >-
  {{ bare_metal_spec | combine(bare_metal_spec.cluster, _bare_metal_region) | dict2items | selectattr('key', 'in', _bare_metal_provider_keys) | items2dict }}
_bare_metal_lifecycle: >-
  {{ bare_metal_spec | dict2items | selectattr('key', 'in', _bare_metal_lifecycle_keys) | items2dict }}
_bare_metal_shared: "{{ _bare_metal_provider | combine(_bare_metal_lifecycle, {'state': _bare_metal_state}) }}"
_bare_metal_cluster_options: "{{ _bare_metal_shared | combine(bare_metal_spec.cluster) | dict2items | rejectattr('key', 'eq', 'region') | items2dict }}"
_bare_metal_policies: "{{ _bare_metal_cluster_options.management_policies | default(['*']) }}"
_bare_metal_may_delete: >-
  {{ _bare_metal_policies | intersect(['*', 'Delete']) | length > 0 and _bare_metal_cluster_options.deletion_policy | default('', true) | lower != 'orphan' }}
# A policy withheld the creation, or forbade even reading.
_bare_metal_withheld: "{{ 'state' in bare_metal_cluster_result.drift | map(attribute='path') or _bare_metal_policies == [] }}"

_bare_metal_region: "{{ {'location': bare_metal_spec.cluster.region} if 'region' in bare_metal_spec.cluster else {} }}"
# A cluster that is only validated, or is to keep running, must not lose its pools.
_bare_metal_inherited: >-
  {{ _bare_metal_cluster_options | dict2items | selectattr('key', 'in', ['deletion_policy', 'validate_only']) | items2dict }}
_bare_metal_validating: "{{ _bare_metal_cluster_options.validate_only | default(false) | bool }}"
_bare_metal_previewed: >-
  {{ bare_metal_node_pools_result.results | default([]) | selectattr('changes', 'truthy')
     | selectattr('changes' if _bare_metal_validating else 'steps_planned', 'defined') | map(attribute='_bare_metal_index') | list }}
_bare_metal_emptied: "{{ _bare_metal_left.resources is defined and _bare_metal_left.resources | length == _bare_metal_previewed | length }}"
