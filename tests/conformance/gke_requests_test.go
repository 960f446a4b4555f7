package conformance

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func TestGKECreationsSendWhatWouldReadAsOff(t *testing.T) {
	w := withCluster(t, `{initial_node_count: null, network_config: {default_enable_private_nodes: true}, private_cluster_config: {master_ipv4_cidr_block: 172.16.0.0/28},
		node_pools: [{name: web, initial_node_count: 1, management: {auto_repair: true}, config: {shielded_instance_config: {enable_secure_boot: true}}}]}`)
	require.Equal(t, true, w.live("privateClusterConfig.enablePrivateNodes"))
	for _, task := range []object{pool(), pool(`{name: own, config: {shielded_instance_config: {enable_secure_boot: true}}}`)} {
		out := w.ok(gke.NodePool, task)
		require.Equal(t, true, out.get("management.autoUpgrade"))
		require.Equal(t, true, out.get("config.shieldedInstanceConfig.enableIntegrityMonitoring"))
	}
}

func TestGKEClusterUpdatesLeaveOutWhatTheChangeRulesOut(t *testing.T) {
	for _, c := range []struct{ before, after, body string }{
		{
			`{}`, `control_plane_endpoints_config: {ip_endpoints_config: {enable_public_endpoint: false, authorized_networks_config: {enabled: true}}}`,
			`"authorizedNetworksConfig":{"enabled":true,"gcpPublicCidrsAccessEnabled":false}`,
		},
		{`{}`, `authenticator_groups_config: {security_group: g@example.com}`, `{"enabled":true,"securityGroup":"g@example.com"}`},
		{`{}`, `autopilot: {privileged_admission_config: {allowlist_paths: []}}`, `{"allowlistPaths":[""]}`},
		{
			`resource_usage_export_config: {bigquery_destination: {dataset_id: d}, consumption_metering_config: {enabled: true}}`,
			`resource_usage_export_config: {bigquery_destination: {dataset_id: ""}}`, `{"desiredResourceUsageExportConfig":{}}`,
		},
		{
			`network_config: {dns_config: {cluster_dns: CLOUD_DNS, cluster_dns_scope: VPC_SCOPE, cluster_dns_domain: shop.local}}`,
			`network_config: {dns_config: {cluster_dns: KUBE_DNS}}`, `{"desiredDnsConfig":{"clusterDns":"KUBE_DNS"}}`,
		},
		{`binary_authorization: {enabled: true}`, `binary_authorization: {evaluation_mode: DISABLED}`, `{"desiredBinaryAuthorization":{"evaluationMode":"DISABLED"}}`},
	} {
		require.Contains(t, withCluster(t, c.before).converge(gke.Cluster, cluster(c.after)).updates()[0], c.body)
	}
	body := withAutopilot(t).converge(gke.Cluster, autopilot(`autoscaling: {default_compute_class_config: {enabled: true}}`)).updates()[0]
	require.NotContains(t, body, "resourceLimits")
	require.NotContains(t, body, "autoprovisioningNodePoolDefaults")
}

func TestGKEPoolUpdatesLeaveOutWhatTheChangeRulesOut(t *testing.T) {
	for _, c := range []struct{ before, after, body string }{
		{`{}`, `config: {node_image_config: {image: mine, image_project: p}}`, `{"image":"mine","imageProject":"p","imageType":"CUSTOM_CONTAINERD"}`},
		{`autoscaling: {enabled: true, autoprovisioned: true, max_node_count: 3}`, `autoscaling: {enabled: false}`, `"desiredNodePoolAutoscaling":{"enabled":false}`},
		{`config: {confidential_nodes: {enabled: true, confidential_instance_type: SEV}}`, `config: {confidential_nodes: {enabled: false}}`, `{"confidentialNodes":{"enabled":false}}`},
		{
			`config: {boot_disk: {disk_type: hyperdisk-balanced, provisioned_iops: 4000, provisioned_throughput: 200}}`,
			`config: {boot_disk: {disk_type: pd-ssd}}`, `{"bootDisk":{"diskType":"pd-ssd","sizeGb":"100"}}`,
		},
		{
			`upgrade_settings: {strategy: BLUE_GREEN, blue_green_settings: {node_pool_soak_duration: 2h}}`,
			`upgrade_settings: {blue_green_settings: {node_pool_soak_duration: ""}}`, `"nodePoolSoakDuration":"3600s"`,
		},
		{
			`upgrade_settings: {strategy: BLUE_GREEN, blue_green_settings: {standard_rollout_policy: {batch_node_count: 1}}}`,
			`upgrade_settings: {blue_green_settings: {autoscaled_rollout_policy: {}}}`, `"blueGreenSettings":{"autoscaledRolloutPolicy":{}}`,
		},
	} {
		require.Contains(t, withPool(t, c.before).converge(gke.NodePool, pool(c.after)).updates()[0], c.body)
	}
	w := withPool(t)
	w.AddUnknownField(emulator.Project, zone, "demo", "web", "config.kubeletConfig.newKnob", "on")
	require.Equal(t, "on", w.converge(gke.NodePool, pool(`config: {kubelet_config: {pod_pids_limit: 2048}}`)).get("config.kubeletConfig.newKnob"))
}

func TestAMaintenanceExclusionIsReplacedWhole(t *testing.T) {
	freeze := func(members string) string {
		return `maintenance_policy: {window: {maintenance_exclusions: {freeze: {start_time: "2030-01-01", ` + members + `}}}}`
	}
	const (
		open, dated = `maintenance_exclusion_options: {scope: NO_MINOR_UPGRADES, end_time_behavior: UNTIL_END_OF_SUPPORT}`, `end_time: "2030-01-09"`
		path        = "maintenancePolicy.window.maintenanceExclusions.freeze"
	)
	w := withCluster(t, freeze(open))
	w.same(gke.Cluster, cluster(freeze(open)))
	require.Nil(t, w.same(gke.Cluster, cluster(freeze(open+`, end_time: "`+jsondoc.Text(w.live(path+".endTime"))+`"`))).get("warnings"))
	require.Equal(t, object{"startTime": "2030-01-01T00:00:00Z", "endTime": "2030-01-09T00:00:00Z"}, w.converge(gke.Cluster, cluster(freeze(dated))).get(path))
	require.NotContains(t, w.converge(gke.Cluster, cluster(freeze(open))).updates()[0], `"endTime"`)
}

// race runs rival between a task's read and its first write.
func (w *world) race(rival func()) {
	raced := false
	w.before = func(request *http.Request) {
		if request.Method != http.MethodGet && !raced {
			raced = true
			rival()
		}
	}
}

func TestRacingGKETasksKeepEachOthersChanges(t *testing.T) {
	w := withCluster(t, `master_authorized_networks_config: {enabled: true, cidr_blocks: [{cidr_block: 192.0.2.0/24}]}`)
	w.race(func() { w.execute(gke.Cluster, cluster(`master_authorized_networks_config: {cidr_blocks: []}`)) })
	out := w.ok(gke.Cluster, cluster(`master_authorized_networks_config: {gcp_public_cidrs_access_enabled: true}`))
	require.Equal(t, object{"enabled": true, "gcpPublicCidrsAccessEnabled": true}, out.get("masterAuthorizedNetworksConfig"))

	w = withPool(t, `autoscaling: {enabled: true, max_node_count: 5}`)
	w.race(func() { w.execute(gke.NodePool, pool(`{purge_labels: false, config: {labels: {a: x}}}`)) })
	require.Equal(t, object{"a": "x", "b": "y"}, w.ok(gke.NodePool, pool(`{purge_labels: false, config: {labels: {b: "y"}}}`)).get("config.labels"))
	w.race(func() { w.execute(gke.NodePool, pool(`autoscaling: {max_node_count: 9}`)) })
	require.InDelta(t, 9, w.ok(gke.NodePool, pool(`autoscaling: {min_node_count: 1}`)).get("autoscaling.maxNodeCount"), 0)
}
