---
# What the shapes cannot say about a node pool. The rules are in schema/rule.go.
# Calls are made in the order of their lines.

nodepool_info.name: {mode: output}  # the option name sets it
scaling_group.login_password: {mode: initial, never_compared: true, unreported: true}
node_components: {mode: initial, keys: [name]}

# Fixed at creation.
auto_mode: {mode: immutable}
auto_scaling.type: {mode: immutable, format: lower, zero_is_auto: true}
kubernetes_config.node_name_mode: {mode: immutable, zero_is_auto: true}
nodepool_info.type: {mode: immutable, default: ess}
scaling_group.cpu_options: {mode: immutable}
scaling_group.instance_metadata_options: {mode: immutable}
scaling_group.login_as_non_root: {mode: immutable}
scaling_group.ram_role_name: {mode: immutable, zero_is_auto: true}
scaling_group.security_group_ids: {mode: immutable}
scaling_group.security_hardening_os: {mode: immutable}
scaling_group.soc_enabled: {mode: immutable}

name: {virtual: string, format: trimmed, via: modify, as: nodepool_info.name, group: the settings, known_as: [node_pool_name, nodepool_name]}
nodepool_info.resource_group_id: {via: modify, as: nodepool_info.resource_group_id, group: the settings, zero_is_auto: true}
kubernetes_config: {via: modify, as: kubernetes_config, send: changed, group: the settings, disrupts: by_nodes}
scaling_group: {via: modify, as: scaling_group, send: changed, group: the settings, to_create: true, disrupts: by_nodes}
scaling_group.vswitch_ids: {to_create: true, never_empty: true}
management: {via: modify, as: management, group: the settings}
management.auto_repair_policy.auto_repair_policy_id: {create: later}
management.auto_upgrade_policy.auto_upgrade_os: {unreported: true}
management.auto_upgrade_policy.auto_upgrade_runtime: {unreported: true}
management.drift_enabled: {disrupts: by_nodes}
tee_config: {via: modify, as: tee_config, group: the settings, disrupts: by_nodes}

auto_scaling: {disrupts: by_nodes, known_as: [scaling_config]}
auto_scaling.enable:
  {via: modify, as: auto_scaling.enable, group: auto_scaling, with: [auto_scaling.min_instances, auto_scaling.max_instances]}
auto_scaling.min_instances:
  {via: modify, as: auto_scaling.min_instances, group: auto_scaling, with: [auto_scaling.enable, auto_scaling.max_instances]}
auto_scaling.max_instances:
  {via: modify, as: auto_scaling.max_instances, group: auto_scaling, with: [auto_scaling.enable, auto_scaling.min_instances]}
scaling_group.scaling_policy: {via: modify, as: scaling_group.scaling_policy, disrupts: never}  # it needs autoscaling

# After those, so that new nodes get the new settings and the autoscaler is off by then.
scaling_group.desired_size: {via: modify, as: scaling_group.desired_size}

# These reach the running nodes batch by batch, so they come when the pool has the size that it keeps.
kubernetes_version: {virtual: string, format: version, zero_is_auto: true, via: upgrade, as: version, group: the nodes, disrupts: always, known_as: [version]}
roll_nodes: {virtual: bool, via: upgrade, as: roll, group: the nodes, disrupts: always, known_as: [use_replace]}
node_config.kubelet_configuration:
  {via: configure, as: kubelet_config, group: node_config, sparse: true, disrupts: restarts, aliases: [kubelet_config]}
node_config.containerd_config: {via: configure, as: containerd_config, group: node_config, create: later, sparse: true, disrupts: restarts}
node_config.node_os_config: {via: configure, as: os_config, group: node_config, create: later, sparse: true, disrupts: restarts, aliases: [os_config]}
node_config.node_os_config.sysctl: {unreported: true}
unconfigured_nodes: {virtual: string, computed: true, via: configure, as: node_names, group: node_config, disrupts: restarts}

# These leave running nodes alone even in a pool that replaces them after a change of its settings.
kubernetes_config.labels: {disrupts: never}
scaling_group.auto_renew: {disrupts: never}
scaling_group.auto_renew_period: {disrupts: never}
scaling_group.compensate_with_on_demand: {disrupts: never}
scaling_group.multi_az_policy: {disrupts: never}
scaling_group.on_demand_base_capacity: {disrupts: never}
scaling_group.on_demand_percentage_above_base_capacity: {disrupts: never}
scaling_group.period: {disrupts: never}
scaling_group.period_unit: {disrupts: never}
scaling_group.rds_instances: {disrupts: never}
scaling_group.spot_instance_pools: {disrupts: never}
scaling_group.spot_instance_remedy: {disrupts: never}
scaling_group.tags: {disrupts: never}
