---
# How values are read and compared, wherever their type occurs. The rules are in schema/rule.go.

Pair.key: {required: true}
Addon.name: {required: true, format: trimmed}
DesiredAddon.name: {required: true, format: lower}
DesiredAddon.version: {format: trimmed, zero_is_auto: true}

AutoScaling.min_instances: {min: 0}
AutoScaling.max_instances: {min: 0}
KubernetesConfig.labels: {pairs: true, keys: [key], whole: true, labels: true, cloud_adds: [ack.aliyun.com, alibabacloud.com/*]}
KubernetesConfig.taints: {keys: [key, effect], whole: true}
KubernetesConfig.pre_user_data: {format: base64}
KubernetesConfig.user_data: {format: base64}
Taint.key: {required: true}
Taint.effect: {required: true}
ScalingGroup.desired_size: {min: 0}
ScalingGroup.image_type: {format: any_case, zero_is_auto: true}
ScalingGroup.image_id: {zero_is_auto: true}
ScalingGroup.login_password: {secret: true, conflicts: scaling_group.key_pair}
ScalingGroup.rds_instances: {set: true}
ScalingGroup.security_group_ids: {set: true, zero_is_auto: true}
ScalingGroup.spot_price_limit: {keys: [instance_type]}
ScalingGroup.system_disk_category: {format: lower, zero_is_auto: true}
ScalingGroup.system_disk_size: {min: 20}
ScalingGroup.tags: {pairs: true, keys: [key], whole: true, labels: true, cloud_adds: [ack.aliyun.com, ack.alibabacloud.com/*, "acs:*"]}
