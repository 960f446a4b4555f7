package conformance

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func TestWhatGKEWouldRefuseOfAClusterIsRefusedFirst(t *testing.T) {
	const first, check = `{resource_labels: {a: b}, master_version: "1.34"}`, `_ansible_check_mode: true`
	w := withCluster(t)
	for task, message := range map[string]string{
		`master_authorized_networks_config: {cidr_blocks: [{cidr_block: 192.0.2.0/24}]}`:                                                "needs authorized networks to be on",
		`{control_plane_endpoints_config: {ip_endpoints_config: {enabled: false}}, master_authorized_networks_config: {enabled: true}}`: "which are off",
		`private_cluster_config: {enable_private_endpoint: true}`:                                                                       "must be true while the public endpoint is off",
		`workload_identity_config: {workload_pool: demo-project}`:                                                                       "PROJECT_ID.svc.id.goog",
		`maintenance_policy: {window: {recurring_window: {recurrence: FREQ=DAILY}}}`:                                                    "after its start_time",
		`fleet: {membership_type: LIGHTWEIGHT}`:                                                                                         "needs fleet.project",
		`labels: {a: b}`:                                                                                                                "resource_labels",
		`database_encryption: {state: ENCRYPTED}`:                                                                                       "key_name: is needed",
		`resource_usage_export_config: {enable_network_egress_metering: true}`:                                                          "dataset_id",
		`{network_policy: {enabled: true}, addons_config: {network_policy_config: {disabled: true}}}`:                                   "needs its add-on",
		`maintenance_policy: {window: {maintenance_exclusions: {a: {start_time: "2030-01-02", end_time: "2030-01-01"}}}}`:               "after its start_time",
		`rollback_safe_upgrade: {control_plane_soak_duration: 1h}`:                                                                      "between 6 hours and 7 days",
		`network_config: {datapath_provider: ADVANCED_DATAPATH}`:                                                                        "starts no migration",
		`{name: new, node_config: {workload_metadata_config: {mode: GKE_METADATA}}}`:                                                    "needs Workload Identity",
	} {
		require.NotContains(t, w.refused(gke.Cluster, cluster(first, task), message).msg(), "state: absent")
		w.refused(gke.Cluster, cluster(first, task, check), message)
	}
	w = withAutopilot(t)
	w.refused(gke.Cluster, autopilot(first, `autoscaling: {autoprovisioning_node_pool_defaults: {service_account: a@example.com}}`), "cannot change on Autopilot")
	w.refused(gke.Cluster, autopilot(first, `shielded_nodes: {enabled: false}`), "always true on Autopilot")
	w.refused(gke.Cluster, autopilot(first, `workload_identity_config: {workload_pool: ""}`), "cannot be cleared on Autopilot")

	w = withCluster(t, `{workload_identity_config: {workload_pool: demo-project.svc.id.goog}, release_channel: {channel: UNSPECIFIED}}`)
	w.ok(gke.NodePool, pool(`management: {auto_upgrade: false}`))
	w.refused(gke.Cluster, cluster(first, `workload_identity_config: {workload_pool: ""}`), "in use by the pools default-pool, web")
	w.refused(gke.Cluster, cluster(first, `release_channel: {channel: REGULAR}`), "off in the pool web")
}

func TestWhatGKEWouldRefuseOfAPoolIsRefusedFirst(t *testing.T) {
	const first = `upgrade_settings: {max_surge: 3}`
	w := withPool(t, `{autoscaling: {enabled: true, max_node_count: 3},
		config: {accelerators: [{accelerator_type: nvidia-l4, accelerator_count: 1}], storage_pools: [projects/p/zones/z/storagePools/s], max_run_duration: 1h}}`)
	for task, message := range map[string]string{
		`config: {accelerators: []}`:                    "cannot be cleared",
		`config: {storage_pools: []}`:                   "cannot be cleared",
		`config: {max_run_duration: ""}`:                "cannot be cleared",
		`config: {image_type: cos}`:                     "GKE offers COS_CONTAINERD",
		`config: {boot_disk: {provisioned_iops: 4000}}`: "is for Hyperdisk",
		`config: {node_image_config: {image: a, image_project: b}, image_type: COS_CONTAINERD}`: "must be a custom type",
		`config: {disk_size_gb: 5}`:                                       "disk_size_gb: must be from 10",
		`config: {kubelet_config: {pod_pids_limit: 100}}`:                 "pod_pids_limit: must be from 1024",
		`config: {kubelet_config: {cpu_cfs_quota_period: 2s}}`:            "from 1ms to 1s",
		`config: {kubelet_config: {cpu_manager_policy: statik}}`:          "none or static",
		`config: {kubelet_config: {image_gc_high_threshold_percent: 50}}`: "would be 80, and must be below",
		`upgrade_settings: {max_surge: 0, max_unavailable: 0}`:            "cannot be 0 together",
		`config: {labels: {"bad key!": a}}`:                               `config.labels: "bad key!" is not allowed`,
		`config: {taints: [{key: "a=b", effect: NoSchedule}]}`:            `config.taints: "a=b" is not allowed`,
		`config: {tags: [Bad_Tag]}`:                                       `not "Bad_Tag"`,
		`autoscaling: {min_node_count: 4}`:                                "not below the minimum",
	} {
		w.refused(gke.NodePool, pool(first, task), message)
		w.refused(gke.NodePool, pool(first, task, `_ansible_check_mode: true`), message)
	}
	// An earlier task could change the cluster.
	for task, message := range map[string]string{
		`config: {machine_type: e2-small, workload_metadata_config: {mode: GKE_METADATA}}`: "needs Workload Identity",
		`management: {auto_upgrade: false}`:                                                "release channel REGULAR",
	} {
		for _, name := range []string{`name: web`, `name: new`} {
			w.refused(gke.NodePool, pool(first, task, name), message)
			require.Contains(t, w.check(gke.NodePool, pool(first, task, name)).warnings(), message)
		}
	}
}

func TestASoakHoldsBackPoolsAndMinorUpgrades(t *testing.T) {
	w := withPool(t)
	w.StartTwoStepUpgrade(emulator.Project, zone, "demo", "1.34", 24*time.Hour)
	w.same(gke.NodePool, pool(`version: latest`))
	require.Equal(t, "1.33.10-gke.1200000", w.converge(gke.NodePool, pool(`{name: new, version: latest}`)).get("version"))
	w.refused(gke.NodePool, pool(`version: "1.34"`), "soak")
	w.refused(gke.Cluster, cluster(`master_version: "1.35"`), "soak")
	require.Contains(t, w.same(gke.Cluster, cluster(`master_version: "1.34"`)).warnings(), "acts as 1.33")
}

func TestOnlyTheLastMinorUpgradeSoaks(t *testing.T) {
	const soak = `rollback_safe_upgrade: {control_plane_soak_duration: 6h}`
	w := withCluster(t)
	require.Equal(t, []string{`{"update":{"desiredMasterVersion":"1.33.7-gke.1150000"}}`},
		w.converge(gke.Cluster, cluster(soak, `master_version: 1.33.7-gke.1150000`)).updates(), "a patch that only a newer channel lists")
	updates := w.converge(gke.Cluster, cluster(soak, `master_version: "1.35"`)).updates()
	require.NotContains(t, updates[0], "Soak")
	require.Contains(t, updates[1], `"controlPlaneSoakDuration":"21600s"`)
}

func TestAFailedGKEUpgradeReportsTheVersionReached(t *testing.T) {
	w := withCluster(t)
	w.Inject(emulator.Fault{Kind: emulator.FaultOperationError, Method: http.MethodPut, Skip: 1})
	changes := jsondoc.Objects(w.fails(gke.Cluster, cluster(`master_version: "1.35"`)).get("changes"))
	require.Equal(t, []string{"1.34.10-gke.1200000"}, jsondoc.Pluck(changes, "after"))
}

func TestAGKEPoolInErrorIsStillUpdated(t *testing.T) {
	w := withPool(t)
	w.editPool(func(p object) { p["status"] = "ERROR" })
	require.Contains(t, w.converge(gke.NodePool, pool(`node_count: 1`)).warnings(), "status ERROR")
}

func TestWhichGKEErrorsAreTriedAgain(t *testing.T) {
	w := withCluster(t)
	w.Inject(emulator.Fault{Kind: emulator.Fault429, Method: http.MethodPost, Times: -1, Message: "Reservation does not have enough resources for the request."})
	require.Len(t, w.fails(gke.NodePool, pool(), "enough resources").writes(), 1)
	w.ClearFaults()
	w.Inject(emulator.Fault{Kind: emulator.FaultBusy, Method: http.MethodPost, Message: "Operation o is currently upgrading cluster demo. Please wait and try again once it's done."})
	w.Inject(emulator.Fault{Kind: emulator.Fault404, Path: "/operations/"})
	require.Len(t, w.ok(gke.NodePool, pool()).writes(), 2)
}

func TestIPEndpointsThatComeBackOnAreNeverOpenUnasked(t *testing.T) {
	const on = `control_plane_endpoints_config: {ip_endpoints_config: {enabled: true}}`
	off := cluster(`control_plane_endpoints_config: {ip_endpoints_config: {enabled: false}, dns_endpoint_config: {allow_external_traffic: true}}`)
	w := withCluster(t)
	w.ok(gke.Cluster, off)
	require.Contains(t, w.ok(gke.Cluster, cluster(on)).warnings(), "open to every address")
	w.ok(gke.Cluster, off)
	out := w.converge(gke.Cluster, cluster(on,
		`{private_cluster_config: {enable_private_endpoint: true}, master_authorized_networks_config: {enabled: true, cidr_blocks: [10.0.0.0/8, 192.0.2.1]}}`))
	require.Len(t, out.writes(), 1)
	require.Nil(t, out.get("warnings"))
	require.Equal(t, false, out.get("controlPlaneEndpointsConfig.ipEndpointsConfig.enablePublicEndpoint"))
	require.ElementsMatch(t, []string{"10.0.0.0/8", "192.0.2.1/32"}, jsondoc.Pluck(jsondoc.Objects(out.get("masterAuthorizedNetworksConfig.cidrBlocks")), "cidrBlock"))
}

func TestAnUpgradeThatStopsClaimsNoPoolThatItMissed(t *testing.T) {
	w := withCluster(t, `master_version: "1.30"`)
	w.Inject(emulator.Fault{Kind: emulator.FaultOperationError, Method: http.MethodPut, Skip: 2})
	out := w.fails(gke.Cluster, cluster(`{master_version: "1.34", upgrade_trailing_pools: true}`), "default-pool")
	require.Contains(t, jsondoc.Format(out.get("changes")), "1.32.")
	require.NotContains(t, jsondoc.Format(out.get("changes")), "default-pool")
}

func TestAnExclusionNeverInheritsTheEndOfSupport(t *testing.T) {
	exclusion := func(more string) string {
		return `maintenance_policy: {window: {maintenance_exclusions: {f: {start_time: "2027-01-01"` + more + `}}}}`
	}
	w := withCluster(t, exclusion(`, maintenance_exclusion_options: {scope: NO_MINOR_UPGRADES, end_time_behavior: UNTIL_END_OF_SUPPORT}`))
	w.refused(gke.Cluster, cluster(exclusion(``)), "needs an end_time")
}
