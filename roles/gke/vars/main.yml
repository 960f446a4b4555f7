---
# The underscore keeps these from hiding the caller's own variables, which role variables outrank.
_gke_provider_keys:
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
_gke_lifecycle_keys:
  - wait_timeout
  - purge_labels
  - allow_disruption
  - management_policies
  - deletion_policy

_gke_state: "{{ gke_spec.state | default('present') }}"
_gke_pools: "{{ gke_spec.node_pools | default([], true) }}"

# What the cluster says of its place and credentials holds for its parts too, or they could reach a namesake elsewhere.
_gke_provider: >-
  {{ gke_spec | combine(gke_spec.cluster) | dict2items | selectattr('key', 'in', _gke_provider_keys) | items2dict }}
# A cluster that is to keep running must not lose its parts.
_gke_lifecycle: >-
  {{ gke_spec | dict2items | selectattr('key', 'in', _gke_lifecycle_keys) | items2dict
     | combine(gke_spec.cluster | dict2items | selectattr('key', 'eq', 'deletion_policy') | items2dict) }}
_gke_shared: "{{ _gke_provider | combine(_gke_lifecycle, {'state': _gke_state}) }}"
_gke_cluster_options: "{{ _gke_shared | combine({} if _gke_zone else _gke_place, gke_spec.cluster) }}"
_gke_policies: "{{ _gke_cluster_options.management_policies | default(['*']) }}"
_gke_may_delete: >-
  {{ _gke_policies | intersect(['*', 'Delete']) | length > 0 and _gke_cluster_options.deletion_policy | default('', true) | lower != 'orphan' }}
# A policy withheld the creation, or forbade even reading.
_gke_withheld: "{{ 'state' in gke_cluster_result.drift | map(attribute='path') or _gke_policies == [] }}"

# Beside zone, the cluster's location may list the zones of its nodes.
_gke_zone: "{{ gke_spec.cluster.zone | default(gke_spec.cluster.region) | default('') }}"
_gke_location: "{{ _gke_zone or gke_spec.cluster.location | default(gke_spec.location) | default('') }}"
_gke_place: "{{ {'location': _gke_location} if _gke_location else {} }}"
