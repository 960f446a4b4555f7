---
# ACK has no discovery document, so its types are written here, and make generate expands them.
# A member is a kind, a type, either of them in a list, or the choices of an enum joined by |.

Cluster:
  addons: [Addon]
  api_audiences: string
  audit_log_config: AuditLogConfig
  cluster_domain: string
  cluster_spec: string
  cluster_type: string
  container_cidr: string
  controlplane_log_components: [string]
  controlplane_log_project: string
  controlplane_log_ttl: string
  deletion_protection: bool
  encryption_provider_key: string
  endpoint_public_access: bool
  extra_sans: [string]
  ip_stack: string
  is_enterprise_security_group: bool
  kubernetes_version: string
  load_balancer_id: string
  maintenance_window: MaintenanceWindow
  node_cidr_mask: string
  nodepools: [NodePool]
  operation_policy: OperationPolicy
  pod_vswitch_ids: [string]
  profile: string
  proxy_mode: string
  resource_group_id: string
  rrsa_config: Switch
  security_group_id: string
  service_account_issuer: string
  service_cidr: string
  snat_entry: bool
  tags: [Pair]
  timezone: string
  user_ca: string
  vpcid: string
  vswitch_ids: [string]
  zone_ids: [string]
AuditLogConfig: {enabled: bool, sls_project_name: string}
MaintenanceWindow: {duration: string, enable: bool, maintenance_time: string, recurrence: string, weekly_period: string}
OperationPolicy: {cluster_auto_upgrade: AutoUpgrade}
AutoUpgrade: {channel: string, enabled: bool}
Switch: {enabled: bool}
Pair: {key: string, value: string}
Addon: {config: document, disabled: bool, name: string, version: string}

NodeSet: {instance_ids: [string]}
AddonSet: {addons: [DesiredAddon]}
DesiredAddon: {cleanup_cloud_resources: bool, config: document, name: string, version: string}

NodePool:
  auto_scaling: AutoScaling
  kubernetes_config: KubernetesConfig
  management: Management
  nodepool_info: NodePoolInfo
  scaling_group: ScalingGroup
NodePoolInfo: {name: string, resource_group_id: string, type: ess|edge|lingjun|hybrid}
AutoScaling: {enable: bool, max_instances: int, min_instances: int, type: string}
KubernetesConfig:
  cms_enabled: bool
  cpu_policy: none|static
  labels: [Pair]
  node_name_mode: string
  pre_user_data: string
  runtime: string
  runtime_version: string
  taints: [Taint]
  unschedulable: bool
  user_data: string
Taint: {effect: NoSchedule|PreferNoSchedule|NoExecute, key: string, value: string}
Management:
  auto_repair: bool
  auto_repair_policy: RepairPolicy
  auto_upgrade: bool
  auto_upgrade_policy: UpgradePolicy
  auto_vul_fix: bool
  auto_vul_fix_policy: VulnerabilityPolicy
  enable: bool
RepairPolicy: {approval_required: bool, restart_node: bool}
UpgradePolicy: {auto_upgrade_kubelet: bool}
VulnerabilityPolicy: {exclude_packages: string, restart_node: bool, vul_level: string}
ScalingGroup:
  auto_renew: bool
  auto_renew_period: int
  compensate_with_on_demand: bool
  data_disks: [DataDisk]
  deploymentset_id: string
  desired_size: int
  image_id: string
  image_type: string
  instance_charge_type: PostPaid|PrePaid
  instance_metadata_options: MetadataOptions
  instance_types: [string]
  internet_charge_type: string
  internet_max_bandwidth_out: int
  key_pair: string
  login_as_non_root: bool
  login_password: string
  multi_az_policy: PRIORITY|COST_OPTIMIZED|BALANCE
  on_demand_base_capacity: int
  on_demand_percentage_above_base_capacity: int
  period: int
  period_unit: string
  ram_role_name: string
  rds_instances: [string]
  scaling_policy: string
  security_group_ids: [string]
  security_hardening_os: bool
  soc_enabled: bool
  spot_instance_pools: int
  spot_instance_remedy: bool
  spot_price_limit: [SpotPrice]
  spot_strategy: NoSpot|SpotWithPriceLimit|SpotAsPriceGo
  system_disk_category: string
  system_disk_encrypted: bool
  system_disk_kms_key_id: string
  system_disk_performance_level: string
  system_disk_size: int
  tags: [Pair]
  vswitch_ids: [string]
MetadataOptions: {http_tokens: string}
SpotPrice: {instance_type: string, price_limit: string}
DataDisk:
  auto_format: bool
  category: string
  disk_name: string
  encrypted: string
  file_system: string
  kms_key_id: string
  mount_target: string
  performance_level: string
  size: int
  snapshot_id: string
