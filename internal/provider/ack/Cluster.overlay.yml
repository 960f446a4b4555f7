---
# What the shapes cannot say about a cluster. The rules are in schema/rule.go.
# Calls are made in the order of their lines.

# Used at creation. ACK does not report them, or other modules own them.
addons: {mode: initial}
api_audiences: {mode: initial}
audit_log_config: {mode: initial}
controlplane_log_components: {mode: initial}
controlplane_log_project: {mode: initial}
controlplane_log_ttl: {mode: initial}
encryption_provider_key: {mode: initial}
extra_sans: {mode: initial}
is_enterprise_security_group: {mode: initial}
load_balancer_id: {mode: initial}
nodepools: {mode: initial}
pod_vswitch_ids: {mode: initial}
service_account_issuer: {mode: initial}
snat_entry: {mode: initial}
user_ca: {mode: initial}
zone_ids: {mode: initial}

# Fixed at creation.
cluster_domain: {mode: immutable, format: lower, zero_is_auto: true}
cluster_type: {mode: immutable, format: any_case, zero_is_auto: true}
container_cidr: {mode: immutable, format: cidr, zero_is_auto: true}
ip_stack: {mode: immutable, format: lower, zero_is_auto: true}
node_cidr_mask: {mode: immutable, zero_is_auto: true}
profile: {mode: immutable, rename: cluster_profile, format: any_case, zero_is_auto: true}  # profile names credentials
proxy_mode: {mode: immutable, format: lower, zero_is_auto: true}
service_cidr: {mode: immutable, format: cidr, zero_is_auto: true}
vpcid: {mode: immutable, rename: vpc_id, format: trimmed, zero_is_auto: true}

deletion_protection: {via: modify, as: deletion_protection}
name: {virtual: string, format: trimmed, via: modify, as: cluster_name}
tags:
  via: tags
  as: tags
  pairs: true
  keys: [key]
  whole: true
  labels: true
  cloud_adds: [ack.aliyun.com, ack.playeraccount, "acs:*", ansible-addon.*]
cluster_spec: {via: resize, as: cluster_spec, format: lower, zero_is_auto: true}
endpoint_public_access: {via: modify, as: api_server_eip}
resource_group_id: {via: modify, as: resource_group_id, zero_is_auto: true}
rrsa_config.enabled: {via: modify, as: enable_rrsa}
security_group_id: {via: modify, as: security_group_id, zero_is_auto: true}
timezone: {via: modify, as: timezone, zero_is_auto: true}
vswitch_ids: {via: modify, as: vswitch_ids, set: true, zero_is_auto: true}
maintenance_window: {via: modify, as: maintenance_window}
operation_policy: {via: modify, as: operation_policy}  # automatic upgrades need the window
kubernetes_version: {via: upgrade, as: next_version, format: version, zero_is_auto: true, disrupts: always}
