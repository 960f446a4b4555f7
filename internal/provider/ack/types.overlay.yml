---
# How values are read and compared, wherever their type occurs. The rules are in schema/rule.go.

Pair.key: {required: true}
Addon.name: {required: true, format: trimmed}
DesiredAddon.name: {required: true, format: lower}
DesiredAddon.version: {format: trimmed, zero_is_auto: true}

AutoUpgrade.channel: {zero_is_auto: true}
MaintenanceWindow.duration: {format: go_duration, zero_is_auto: true}
MaintenanceWindow.maintenance_time: {format: zoned_time, zero_is_auto: true}
MaintenanceWindow.weekly_period: {format: comma_set, zero_is_auto: true}

AutoScaling.min_instances: {min: 0, known_as: [min_size]}
AutoScaling.max_instances: {min: 0, known_as: [max_size]}
DataDisk.category: {format: lower, zero_is_auto: true}
DataDisk.encrypted: {format: lower, same: ["false", ""]}
DataDisk.file_system: {zero_is_auto: true}
DataDisk.performance_level: {zero_is_auto: true}
DataDisk.size: {zero_is_auto: true}
KubernetesConfig.cms_enabled: {known_as: [install_cloud_monitor]}
KubernetesConfig.cpu_policy: {default: none}
KubernetesConfig.labels:
  {pairs: true, keys: [key], whole: true, labels: true, cloud_adds: [ack.aliyun.com, alibabacloud.com/*, k8s.aliyun.com]}
KubernetesConfig.taints: {keys: [key, effect], whole: true}
KubernetesConfig.pre_user_data: {format: base64}
KubernetesConfig.runtime: {zero_is_auto: true, known_as: [runtime_name]}
KubernetesConfig.runtime_version: {zero_is_auto: true}
KubernetesConfig.user_data: {format: base64}
MetadataOptions.http_tokens: {zero_is_auto: true}
Taint.key: {required: true}
Taint.effect: {required: true}
VulnerabilityPolicy.vul_level: {format: comma_set, zero_is_auto: true}
ScalingGroup.auto_renew_period: {zero_is_auto: true}
ScalingGroup.data_disks: {by_position: true}
ScalingGroup.deploymentset_id: {known_as: [deployment_set_id]}
ScalingGroup.desired_size: {min: 0, known_as: [node_count]}
ScalingGroup.image_type: {format: any_case, zero_is_auto: true, known_as: [platform]}
ScalingGroup.image_id: {zero_is_auto: true}
ScalingGroup.internet_charge_type: {zero_is_auto: true}
ScalingGroup.key_pair: {known_as: [key_name]}
ScalingGroup.login_password: {secret: true, conflicts: scaling_group.key_pair, known_as: [password]}
ScalingGroup.multi_az_policy: {default: PRIORITY}
ScalingGroup.period: {zero_is_auto: true}
ScalingGroup.period_unit: {zero_is_auto: true}
ScalingGroup.rds_instances: {set: true}
ScalingGroup.scaling_policy: {zero_is_auto: true}
ScalingGroup.security_group_ids: {set: true, zero_is_auto: true}
ScalingGroup.security_hardening_os: {known_as: [cis_enabled]}
ScalingGroup.spot_instance_pools: {zero_is_auto: true}
ScalingGroup.spot_price_limit: {keys: [instance_type]}
ScalingGroup.spot_strategy: {default: NoSpot}
ScalingGroup.system_disk_category: {format: lower, zero_is_auto: true}
ScalingGroup.system_disk_kms_key_id: {known_as: [system_disk_kms_key]}
ScalingGroup.system_disk_performance_level: {zero_is_auto: true}
ScalingGroup.system_disk_size: {min: 20}
ScalingGroup.tags:
  pairs: true
  keys: [key]
  whole: true
  labels: true
  cloud_adds: [ack.aliyun.com, ack.alibabacloud.com/*, "acs:*", aliyun*, k8s.aliyun.com, k8s.io/cluster-autoscaler*]
SpotPrice.price_limit: {format: decimal}
