package conformance

import (
	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/modules"
)

type clusterModules struct{ Cluster, ClusterInfo, NodePool, NodePoolInfo ansible.Module }

func modulesOf(prefix string) clusterModules {
	return clusterModules{
		Cluster: modules.Named(prefix + "_cluster"), ClusterInfo: modules.Named(prefix + "_cluster_info"),
		NodePool: modules.Named(prefix + "_node_pool"), NodePoolInfo: modules.Named(prefix + "_node_pool_info"),
	}
}

// The modules under short names.
var (
	gke    = modulesOf("gcp_container")
	onprem = struct {
		clusterModules
		Admin, AdminInfo ansible.Module
	}{modulesOf("gcp_gkeonprem_bare_metal"), modules.Named("gcp_gkeonprem_bare_metal_admin_cluster"), modules.Named("gcp_gkeonprem_bare_metal_admin_cluster_info")}

	ack = struct {
		clusterModules
		Addons, AddonsInfo ansible.Module
	}{modulesOf("ali_cs"), modules.Named("ali_cs_cluster_addons"), modules.Named("ali_cs_cluster_addons_info")}

	gce = struct{ NodeGroup, NodeGroupInfo, NodeTemplate, NodeTemplateInfo ansible.Module }{
		modules.Named("gcp_compute_node_group"), modules.Named("gcp_compute_node_group_info"),
		modules.Named("gcp_compute_node_template"), modules.Named("gcp_compute_node_template_info"),
	}

	fleet = struct{ Fleet, Step, Stack, Drift, Export, Kubeconfig, Inventory, Upgrade, UpgradeInfo ansible.Module }{
		modules.Named("cluster_fleet"), modules.Named("playbook_step"), modules.Named("cluster_stack"), modules.Named("cluster_drift"),
		modules.Named("cluster_export"), modules.Named("cluster_kubeconfig"), modules.Named("cluster_inventory"),
		modules.Named("cluster_upgrade"), modules.Named("cluster_upgrade_info"),
	}
)
