package conformance

import "testing"

func TestEveryClusterPath(t *testing.T) {
	const (
		endpoints  = "control_plane_endpoints_config.ip_endpoints_config."
		authorized = `master_authorized_networks_config: {enabled: true}`
	)
	pathCases{
		module: gke.Cluster,
		start:  func(t *testing.T) (*world, object) { t.Helper(); return newWorld(t), cluster() },
		setups: map[string]string{
			endpoints + "authorized_networks_config.cidr_blocks": authorized,
			endpoints + "enable_public_endpoint":                 authorized,
			"master_authorized_networks_config.cidr_blocks":      authorized,
			"private_cluster_config.enable_private_endpoint":     authorized,
			"network_policy":               `addons_config: {network_policy_config: {disabled: false}}`,
			"resource_usage_export_config": `resource_usage_export_config: {bigquery_destination: {dataset_id: usage}}`,
			"maintenance_policy.window.recurring_window.recurrence": `maintenance_policy: {window: {recurring_window:
				{recurrence: FREQ=DAILY, window: {start_time: "2030-01-01T00:00:00Z", end_time: "2030-01-01T12:00:00Z"}}}}`,
			"fleet.membership_type": `fleet: {project: demo-project}`,
			"database_encryption":   `database_encryption: {state: ENCRYPTED, key_name: projects/p/locations/l/keyRings/r/cryptoKeys/k}`,
		},
		changes: map[string]string{
			"locations":                 `locations: [us-central1-a, us-central1-b]`,
			"database_encryption.state": `database_encryption: {state: DECRYPTED}`,
			"maintenance_policy.window.maintenance_exclusions": `maintenance_policy: {window: {maintenance_exclusions:
				{freeze: {start_time: "2030-01-01", end_time: "2030-01-05"}}}}`,
			"autoscaling.autoprovisioning_node_pool_defaults.upgrade_settings.blue_green_settings.node_pool_soak_duration": `autoscaling:
				{autoprovisioning_node_pool_defaults: {upgrade_settings: {blue_green_settings: {node_pool_soak_duration: 2h}}}}`,
			"logging_service":    `logging_service: none`,
			"monitoring_service": `monitoring_service: none`,
			"master_version":     `master_version: "1.34"`,
		},
	}.run(t)
}

func TestEveryPoolPath(t *testing.T) {
	pathCases{
		module: gke.NodePool,
		start: func(t *testing.T) (*world, object) {
			t.Helper()
			return withCluster(t, `{workload_identity_config: {workload_pool: demo-project.svc.id.goog}, release_channel: {channel: UNSPECIFIED}}`), pool()
		},
		setups: map[string]string{
			"version":                     `version: "1.32"`,
			"autoscaling.autoprovisioned": `autoscaling: {enabled: true, max_node_count: 3}`,
			"config.boot_disk":            `config: {disk_type: hyperdisk-balanced}`,
		},
		changes: map[string]string{
			"locations": `locations: [us-central1-b]`,
			"upgrade_settings.blue_green_settings.node_pool_soak_duration": `upgrade_settings: {blue_green_settings: {node_pool_soak_duration: 2h}}`,
			"config.image_type":   `config: {image_type: ubuntu_containerd}`,
			"autoscaling.enabled": `autoscaling: {enabled: true, max_node_count: 3}`,
			"version":             `version: "1.33"`,
		},
	}.run(t)
}
