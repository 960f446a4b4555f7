package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"
)

const incumbentNode = `{machine_type: n1-standard-4, disk_size_gb: 50, disk_type: pd-ssd, image_type: cos_containerd,
  oauth_scopes: ["https://www.googleapis.com/auth/cloud-platform"], service_account: nodes@demo-project.iam.gserviceaccount.com,
  metadata: {a: b}, labels: {c: d}, tags: [e], local_ssd_count: 1, preemptible: true, min_cpu_platform: Intel Skylake,
  accelerators: [{accelerator_count: "1", accelerator_type: nvidia-tesla-t4}], taints: [{key: f, value: g, effect: NO_SCHEDULE}],
  shielded_instance_config: {enable_secure_boot: true, enable_integrity_monitoring: true}}`

func TestEveryOptionOfGoogleCloud(t *testing.T) {
	w := newWorld(t)
	common := object{
		"project": "demo-project", "auth_kind": "serviceaccount", "service_account_contents": string(w.ServiceAccountKey(w.url, ci)),
		"scopes": []any{"https://www.googleapis.com/auth/cloud-platform"}, "env_type": "test",
	}
	registered := w.converge(gke.Cluster, with(common, args(`
state: present
name: demo
zone: us-central1-a
description: all of it
initial_node_count: 1
initial_cluster_version: "1.33"
logging_service: none
monitoring_service: none
network: shop
subnetwork: nodes
enable_tpu: false
enable_kubernetes_alpha: false
nodeLocations: [us-central1-a]
resource_labels: {team: blue}
kubectl_path: ~/kubeconfig
kubectl_context: mine
master_auth: {username: "", password: "", client_certificate_config: {issue_client_certificate: false}}
database_encryption: {state: ENCRYPTED, key_name: projects/p/locations/us-central1/keyRings/r/cryptoKeys/k}
private_cluster_config: {enable_private_nodes: true, enable_private_endpoint: true, master_ipv4_cidr_block: 172.16.0.0/28}
addons_config: {http_load_balancing: {disabled: true}, horizontal_pod_autoscaling: {disabled: false}, network_policy_config: {disabled: false}}
legacy_abac: {enabled: false}
binary_authorization: {enabled: true}
shielded_nodes: {enabled: true}
network_policy: {provider: CALICO, enabled: true}
release_channel: {channel: REGULAR}
default_max_pods_constraint: {max_pods_per_node: "64"}
ip_allocation_policy: {use_ip_aliases: true, create_subnetwork: false, subnetwork_name: "", cluster_secondary_range_name: "",
  services_secondary_range_name: "", cluster_ipv4_cidr_block: /16, node_ipv4_cidr_block: "", services_ipv4_cidr_block: /22,
  tpu_ipv4_cidr_block: "", stack_type: IPV4}
master_authorized_networks_config: {enabled: true, cidr_blocks: [{display_name: vpn, cidr_block: 10.0.0.0/8}]}
network_config: {enable_intra_node_visibility: true, default_snat_status: {disabled: true}, datapath_provider: LEGACY_DATAPATH}
node_config: `+incumbentNode))).result
	for key := range w.Cluster("demo-project", zone, "demo") {
		require.Contains(t, registered, key)
	}

	created := w.converge(gke.NodePool, with(with(common, object{"cluster": registered}), args(`
name: web
region: us-central1-a
initial_node_count: 1
version: "1.33"
autoscaling: {enabled: true, min_node_count: 1, max_node_count: 2}
management: {auto_upgrade: true, auto_repair: true, upgrade_options: {}}
max_pods_constraint: {max_pods_per_node: 32}
conditions: [{code: UNKNOWN}]
config: {workload_meta_config: {mode: GCE_METADATA}, `+incumbentNode[1:])))
	require.Equal(t, "GCE_METADATA", created.get("config.workloadMetadataConfig.mode"))
	require.Equal(t, "32", created.get("maxPodsConstraint.maxPodsPerNode"))

	require.Len(t, w.ok(gke.ClusterInfo, with(common, object{"zone": zone})).get("resources"), 1)
	require.Len(t, w.ok(gke.NodePoolInfo, with(common, object{"region": zone, "cluster": registered})).get("resources"), 2)
}
