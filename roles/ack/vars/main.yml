---
# The underscore keeps these from hiding the caller's own variables, which role variables outrank.
_ack_provider_keys:
  - alicloud_region
  - alicloud_access_key
  - alicloud_secret_key
  - alicloud_security_token
  - ecs_role_name
  - profile
  - shared_credentials_file
  - alicloud_assume_role_arn
  - alicloud_assume_role_session_name
  - alicloud_assume_role_session_expiration
  - alicloud_assume_role
  - alicloud_oidc_provider_arn
  - alicloud_oidc_token_file
  - alicloud_endpoint
  - alicloud_sts_endpoint
  - provider_config_ref
  - region
  - region_id
  - access_key_id
  - access_key
  - secret_access_key
  - secret_key
  - security_token
  - assume_role
  - assume_role_arn
  - assume_role_session_name
  - assume_role_session_expiration
_ack_lifecycle_keys:
  - wait_timeout
  - purge_labels
  - allow_disruption
  - management_policies
  - deletion_policy

_ack_state: "{{ ack_spec.state | default('present') }}"
_ack_pools: "{{ ack_spec.node_pools | default([], true) }}"

# What the cluster says of its place and credentials holds for its parts too, or they could reach a namesake elsewhere.
_ack_provider: >-
  {{ ack_spec | combine(ack_spec.cluster) | dict2items | selectattr('key', 'in', _ack_provider_keys) | items2dict }}
# A cluster that is to keep running must not lose its parts.
_ack_lifecycle: >-
  {{ ack_spec | dict2items | selectattr('key', 'in', _ack_lifecycle_keys) | items2dict
     | combine(ack_spec.cluster | dict2items | selectattr('key', 'eq', 'deletion_policy') | items2dict) }}
_ack_shared: "{{ _ack_provider | combine(_ack_lifecycle, {'state': _ack_state}) }}"
_ack_cluster_options: "{{ _ack_shared | combine(ack_spec.cluster) }}"
_ack_policies: "{{ _ack_cluster_options.management_policies | default(['*']) }}"
_ack_may_delete: >-
  {{ _ack_policies | intersect(['*', 'Delete']) | length > 0 and _ack_cluster_options.deletion_policy | default('', true) | lower != 'orphan' }}
# A policy withheld the creation, or forbade even reading.
_ack_withheld: "{{ 'state' in ack_cluster_result.drift | map(attribute='path') or _ack_policies == [] }}"

_ack_addon_list: "{{ ack_spec.addons | default([], true) }}"
_ack_parent: "{{ {'cluster_id': ack_spec.cluster.cluster_id} if 'cluster_id' in ack_spec.cluster else {'cluster_name': ack_spec.cluster.name} }}"
_ack_addon_options: "{{ _ack_shared | combine(_ack_parent, ack_spec.addon_options | default({}, true)) }}"
_ack_fixed_addons: >-
  {{ _ack_catalogue.resources | default([]) | rejectattr('supported_actions', 'contains', 'Uninstall') | map(attribute='name') | list }}
_ack_removable_addons: "{{ _ack_addon_list | rejectattr('name', 'in', _ack_fixed_addons) | reverse | list }}"
