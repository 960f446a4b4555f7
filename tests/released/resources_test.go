package released

import (
	"encoding/base64"

	"cloudkube/clusters/tests/emulator"
)

// resource is the tasks of one module, as YAML. The pinned files came from these tasks, so they must not change.
type resource struct {
	module string
	// identity names it, and the other three are laid over that. One that cannot change has no update.
	identity, create, update, remove string
	// info and export are the options that find it, for its _info module and for cluster_export.
	info, export string
}

// family is resources in the order of their creation. A new module gets a new family.
type family struct {
	name      string
	resources []resource
	// whole is the index of the resource whose export takes in the others.
	whole int
	// cluster names the first resource to cluster_kubeconfig and cluster_drift, if it is a cluster.
	cluster string
}

var families = []family{gke, soleTenant, bareMetal, ack}

var gke = family{name: "gke", cluster: `{provider: gke, cluster: shop, location: us-central1-a}`, resources: []resource{
	{
		module: "gcp_container_cluster", identity: `{name: shop, location: us-central1-a}`,
		create: `{initial_node_count: 1, master_version: "1.33", description: "{{ not a template }}", resource_labels: {team: blue},
			master_authorized_networks_config: {enabled: true, cidr_blocks: [{display_name: office, cidr_block: 192.0.2.0/24}]}}`,
		update: `resource_labels: {team: red}`, info: `location: us-central1-a`, export: `{name: shop, location: us-central1-a}`,
	},
	{
		module: "gcp_container_node_pool", identity: `{name: web, cluster: shop, location: us-central1-a}`,
		create: `{initial_node_count: 2, management: {auto_repair: false},
			config: {machine_type: n2-standard-4, labels: {"on": "12:00"}, taints: [{key: tier, value: web, effect: NO_SCHEDULE}]}}`,
		update: `node_count: 4`, info: `{cluster: shop, location: us-central1-a}`, export: `{name: web, cluster: shop, location: us-central1-a}`,
	},
}}

var soleTenant = family{name: "sole-tenant", whole: 1, resources: []resource{
	{
		module: "gcp_compute_node_template", identity: `{name: large, region: us-central1}`,
		create: `{node_type: n2-node-80-640, node_affinity_labels: {tier: gold}}`,
		info:   `region: us-central1`, export: `{name: large, location: us-central1}`,
	},
	{
		module: "gcp_compute_node_group", identity: `{name: hosts, zone: us-central1-a}`,
		create: `{node_template: large, initial_size: 2, maintenance_policy: RESTART_IN_PLACE}`,
		update: `size: 4`, info: `{zone: us-central1-a, include_nodes: true}`, export: `{name: hosts, location: us-central1-a}`,
	},
}}

var bareMetal = family{name: "bare-metal", cluster: `{provider: bare_metal, cluster: site, location: us-west1}`, resources: []resource{
	{
		module: "gcp_gkeonprem_bare_metal_cluster", identity: `{name: site, location: us-west1}`,
		create: `
admin_cluster_membership: projects/demo-project/locations/global/memberships/admin
bare_metal_version: "1.32"
network_config: {island_mode_cidr: {pod_address_cidr_blocks: [10.240.0.0/13], service_address_cidr_blocks: [172.26.0.0/16]}}
control_plane: {control_plane_node_pool_config: {node_pool_config: {operating_system: LINUX, node_configs: [{node_ip: 10.0.0.9}]}}}
load_balancer:
  port_config: {control_plane_load_balancer_port: 443}
  vip_config: {control_plane_vip: 10.0.0.13, ingress_vip: 10.0.0.14}
  metal_lb_config: {address_pools: [{pool: a, addresses: [10.0.0.14/32], avoid_buggy_ips: true}]}
storage:
  lvp_share_config: {lvp_config: {path: /mnt/share, storage_class: shared}, shared_path_pv_count: 5}
  lvp_node_mounts_config: {path: /mnt/disks, storage_class: disks}`,
		update: `description: new`, info: `location: us-west1`, export: `{name: site, location: us-west1}`,
	},
	{
		module: "gcp_gkeonprem_bare_metal_node_pool", identity: `{name: workers, cluster: us-west1/site}`,
		create: `node_pool_config: {node_configs: [10.0.0.21, 10.0.0.22]}`,
		update: `display_name: new`, info: `bare_metal_cluster: us-west1/site`, export: `{name: workers, cluster: site, location: us-west1}`,
	},
}}

var ack = family{name: "ack", cluster: `{provider: ack, cluster: store}`, resources: []resource{
	{
		module: "ali_cs_cluster", identity: `name: store`,
		create: `{kubernetes_version: "1.32", vpc_id: vpc-1, vswitch_ids: [vsw-1], service_cidr: 172.21.0.0/20,
			endpoint_public_access: true, addons: [{name: terway-eniip}], tags: {team: blue}}`,
		update: `timezone: Asia/Tokyo`, export: `name: store`,
	},
	{
		module: "ali_cs_node_pool", identity: `{name: web, cluster_name: store}`,
		create: `{scaling_group: {instance_types: [ecs.g7.xlarge], vswitch_ids: [vsw-1], desired_size: 2}, kubernetes_config: {labels: {tier: web}}}`,
		update: `scaling_group: {desired_size: 4}`, remove: `force: true`, info: `cluster_name: store`, export: `{name: web, cluster: store}`,
	},
	{
		module: "ali_cs_cluster_addons", identity: `{cluster_name: store, addons: [{name: logtail-ds}]}`,
		create: `addons: [{name: logtail-ds, config: {sls_project_name: logs}}]`,
		update: `addons: [{name: logtail-ds, config: {sls_project_name: other}}]`, info: `cluster_name: store`, export: `cluster: store`,
	},
}}

func (r resource) task(more ...string) object { return args(append([]string{r.identity}, more...)...) }

// create makes resources. A GKE cluster gets a fixed CA, so that the files which hold it need no placeholder.
// Clusters get the addresses that the pinned files hold, which nothing dials.
func (w *world) create(resources ...resource) {
	w.t.Helper()
	for _, r := range resources {
		w.changes(r.module, r.task(r.create))
		if r == gke.resources[0] {
			w.EditCluster(emulator.Project, "us-central1-a", "shop", func(cluster object) {
				const authority = "-----BEGIN CERTIFICATE-----\n" + dummy + "\n-----END CERTIFICATE-----\n"
				as[object](cluster["masterAuth"])["clusterCaCertificate"] = base64.StdEncoding.EncodeToString([]byte(authority))
				const address = "203.0.113.2"
				cluster["endpoint"], as[object](cluster["privateClusterConfig"])["publicEndpoint"] = address, address
				as[object](as[object](cluster["controlPlaneEndpointsConfig"])["ipEndpointsConfig"])["publicEndpoint"] = address
			})
		}
		if r == bareMetal.resources[0] {
			w.EditBareMetalCluster(emulator.Project, "us-west1", "site", func(cluster object) { cluster["endpoint"] = "10.0.0.13" })
		}
	}
}

// createClusters makes one cluster of each provider.
func (w *world) createClusters() {
	w.t.Helper()
	w.create(gke.resources[0], bareMetal.resources[0], ack.resources[0])
}
