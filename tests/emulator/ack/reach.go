package ack

import (
	"slices"
	"strings"
)

// reach says what a change to a member of a request does to running nodes.
type reach int

const (
	// harmless members change ACK's records, billing, or the rules for its own later work.
	harmless reach = iota
	// newNodes members leave running nodes alone, unless the pool rotates its nodes.
	newNodes
	// size members remove the nodes above the size or limit.
	size
	// tainting members empty the nodes that gain a NoExecute taint.
	tainting
	// rotation recreates the nodes of an auto mode pool when it turns on.
	rotation
	// undocumented members reach running nodes in a way that Alibaba does not describe, so they count as recreating them.
	undocumented
	// restarting members restart the control plane, and no node.
	restarting
)

// poolMembers classifies every member of ModifyClusterNodePool. A list is one member.
var poolMembers = map[reach][]string{
	size:         {desiredSize, autoscaled, minInstances, maxInstances},
	tainting:     {taints, "update_nodes"},
	rotation:     {"management.drift_enabled"},
	undocumented: {"scaling_group.security_group_ids"},
	newNodes: slices.Concat(
		under("auto_scaling", "eip_bandwidth eip_internet_charge_type is_bond_eip"),
		under("kubernetes_config", "cms_enabled cpu_policy node_name_mode pre_user_data runtime runtime_version unschedulable user_data"),
		under("scaling_group", `data_disks deploymentset_id disk_init enable_high_density_mode image_id image_type instance_charge_type
			instance_patterns instance_types internet_charge_type internet_max_bandwidth_out key_pair login_password platform
			private_pool_options.id private_pool_options.match_criteria resource_pool_options.private_pool_ids resource_pool_options.strategy
			spot_price_limit spot_strategy system_disk_bursting_enabled system_disk_categories system_disk_category
			system_disk_encrypt_algorithm system_disk_encrypted system_disk_kms_key_id system_disk_performance_level
			system_disk_provisioned_iops system_disk_size system_disk_snapshot_policy_id vswitch_ids`),
		under("tee_config", "tee_enable"),
	),
	harmless: slices.Concat(
		[]string{"concurrency", scalingType, "eflo_node_group.auto_attach_enabled", "kubernetes_config.labels"},
		under("nodepool_info", "name resource_group_id"),
		under("management", "enable auto_fault_diagnosis auto_repair auto_upgrade auto_vul_fix"),
		under("management.auto_repair_policy", "approval_required auto_repair_policy_id max_parallel_repairing_nodes max_unhealthy_nodes_threshold restart_node"),
		under("management.auto_upgrade_policy", "auto_upgrade_kubelet auto_upgrade_os auto_upgrade_runtime"),
		under("management.auto_vul_fix_policy", "exclude_packages restart_node vul_level"),
		under("management.upgrade_config", "auto_upgrade max_unavailable surge surge_percentage"),
		under("scaling_group", `auto_renew auto_renew_period compensate_with_on_demand multi_az_policy on_demand_base_capacity
			on_demand_percentage_above_base_capacity period period_unit rds_instances scaling_policy spot_instance_pools spot_instance_remedy tags`),
	),
}

// clusterMembers classifies every member of ModifyCluster.
var clusterMembers = map[reach][]string{
	restarting: append(under("api_server_custom_cert_sans", "action subject_alternative_names"), "security_group_id", "timezone", "vswitch_ids"),
	// Kubelet and kube-proxy find the API server through these.
	undocumented: under("control_plane_endpoints_config", "internal_dns_config.enabled load_balancers_config"),
	newNodes: under("control_plane_config", `auto_renew auto_renew_period charge_type cloud_monitor_flags cpu_policy deploymentset_id
		image_id image_type instance_types key_pair login_password node_port_range period period_unit runtime security_hardening_os size
		soc_enabled system_disk_bursting_enabled system_disk_category system_disk_performance_level system_disk_provisioned_iops
		system_disk_size system_disk_snapshot_policy_id`),
	harmless: slices.Concat(
		strings.Fields(`access_control_list api_server_eip api_server_eip_id client_token cluster_name cluster_spec deletion_protection
			enable_rrsa ingress_domain_rebinding ingress_loadbalancer_id instance_deletion_protection resource_group_id`),
		under("control_plane_endpoints_config", "internal_dns_config.bind_vpcs"),
		under("maintenance_window", "duration enable maintenance_time recurrence weekly_period"),
		under("operation_policy.cluster_auto_upgrade", "channel enabled"),
		under("system_events_logging", "enabled logging_project"),
	),
}

func under(block, names string) []string {
	paths := strings.Fields(names)
	for i, name := range paths {
		paths[i] = block + "." + name
	}
	return paths
}
