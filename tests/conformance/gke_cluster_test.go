package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

const zone = "us-central1-a"

func cluster(more ...string) object {
	return args(append([]string{`{name: demo, location: us-central1-a, initial_node_count: 1}`}, more...)...)
}

func withCluster(t *testing.T, more ...string) *world {
	t.Helper()
	w := newWorld(t)
	w.ok(gke.Cluster, cluster(more...))
	return w
}

func (w *world) live(path string) any {
	return jsondoc.Get(viaJSON[object](w.Cluster(emulator.Project, zone, "demo")), path)
}

func (w *world) edit(change func(object)) { w.EditCluster(emulator.Project, zone, "demo", change) }

// updates is bodies without the etags.
func (o outcome) updates() []string {
	var bodies []string
	for _, write := range o.writes() {
		body := jsondoc.Clone(write.Body)
		jsondoc.Remove(body, "etag", "update.etag")
		bodies = append(bodies, jsondoc.Format(body))
	}
	return bodies
}

func TestClusterLifecycle(t *testing.T) {
	w := newWorld(t)
	created := w.converge(gke.Cluster, cluster())
	require.Equal(t, "RUNNING", created.get("status"))
	require.Len(t, created.get("nodePools"), 1)
	require.Equal(t, []string{"state", "initial_node_count"}, created.paths())
	require.Len(t, w.same(gke.Cluster, cluster()).requests, 1)

	deleted := w.converge(gke.Cluster, args(`{name: demo, zone: us-central1-a, state: absent}`))
	require.Equal(t, "demo", deleted.get("name"))
	require.Nil(t, deleted.get("status"))
	require.Nil(t, w.Cluster(emulator.Project, zone, "demo"))
}

func TestClusterUpdatesSendOneChangeACall(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		bodies        []string
	}{
		"add-ons": {
			`{}`, `addons_config: {http_load_balancing: {disabled: yes}}`,
			[]string{`{"update":{"desiredAddonsConfig":{"httpLoadBalancing":{"disabled":true}}}}`},
		},
		"an add-on back on, which the reply omits": {
			`addons_config: {http_load_balancing: {disabled: true}}`, `addons_config: {http_load_balancing: {disabled: false}}`,
			[]string{`{"update":{"desiredAddonsConfig":{"httpLoadBalancing":{"disabled":false}}}}`},
		},
		"an add-on that is off while it is absent": {
			`{}`, `addons_config: {cloud_run_config: {disabled: false}}`,
			[]string{`{"update":{"desiredAddonsConfig":{"cloudRunConfig":{"disabled":false}}}}`},
		},
		"one service takes the other along": {
			`{}`, `logging_service: none`,
			[]string{`{"update":{"desiredLoggingService":"none","desiredMonitoringService":"monitoring.googleapis.com/kubernetes"}}`},
		},
		"zones are added before any is removed": {
			`locations: [us-central1-a, us-central1-b]`, `locations: [us-central1-a, us-central1-c]`, nil,
		},
		"authorized networks": {
			`master_authorized_networks_config: {enabled: true, cidr_blocks: [{cidr_block: 192.0.2.0/24}]}`,
			`master_authorized_networks_config: {cidr_blocks: [{cidr_block: 198.51.100.0/24}]}`, nil,
		},
		"authorized networks emptied": {
			`master_authorized_networks_config: {enabled: true, cidr_blocks: [{cidr_block: 192.0.2.0/24}]}`,
			`master_authorized_networks_config: {cidr_blocks: []}`, nil,
		},
		"authorized networks off": {
			`master_authorized_networks_config: {enabled: true, cidr_blocks: [{cidr_block: 192.0.2.0/24}]}`,
			`master_authorized_networks_config: {enabled: false}`,
			[]string{`{"update":{"desiredMasterAuthorizedNetworksConfig":{"enabled":false}}}`},
		},
		"network policy follows its add-on": {
			`{}`, `{network_policy: {enabled: true, provider: calico}, addons_config: {network_policy_config: {disabled: false}}}`,
			[]string{
				`{"update":{"desiredAddonsConfig":{"networkPolicyConfig":{"disabled":false}}}}`,
				`{"networkPolicy":{"enabled":true,"provider":"CALICO"}}`,
			},
		},
		"the endpoint goes private after authorized networks are on": {
			`private_cluster_config: {enable_private_nodes: true}`,
			`{private_cluster_config: {enable_private_endpoint: true}, master_authorized_networks_config: {enabled: true}}`, nil,
		},
		"and public before they are off": {
			`{private_cluster_config: {enable_private_nodes: true, enable_private_endpoint: true}, master_authorized_networks_config: {enabled: true}}`,
			`{private_cluster_config: {enable_private_endpoint: false}, master_authorized_networks_config: {enabled: false}}`,
			[]string{
				`{"update":{"desiredEnablePrivateEndpoint":false}}`,
				`{"update":{"desiredMasterAuthorizedNetworksConfig":{"enabled":false}}}`,
			},
		},
		"only new beta APIs are sent": {
			`enable_k8s_beta_apis: {enabled_apis: [a.k8s.io/v1beta1/as]}`, `enable_k8s_beta_apis: {enabled_apis: [b.k8s.io/v1beta1/bs, a.k8s.io/v1beta1/as]}`,
			[]string{`{"update":{"desiredK8sBetaApis":{"enabledApis":["b.k8s.io/v1beta1/bs"]}}}`},
		},
		"pod ranges travel as deltas": {
			`ip_allocation_policy: {additional_pod_ranges_config: {pod_range_names: [a, b]}}`,
			`ip_allocation_policy: {additional_pod_ranges_config: {pod_range_names: [b, c]}}`,
			[]string{`{"update":{"additionalPodRangesConfig":{"podRangeNames":["c"]},"removedAdditionalPodRangesConfig":{"podRangeNames":["a"]}}}`},
		},
		"another kind of maintenance window": {
			`maintenance_policy: {window: {daily_maintenance_window: {start_time: "3:00"}}}`,
			`maintenance_policy: {window: {recurring_window: {recurrence: FREQ=DAILY, window: {start_time: "2030-01-01T01:00:00+01:00", end_time: "2030-01-01 06:00:00"}}}}`,
			nil,
		},
		"the older switch of Binary Authorization": {
			`binary_authorization: {evaluation_mode: PROJECT_SINGLETON_POLICY_ENFORCE}`, `binary_authorization: {enabled: false}`,
			[]string{`{"update":{"desiredBinaryAuthorization":{"evaluationMode":"DISABLED"}}}`},
		},
		"leaving the release channel": {`{}`, `release_channel: {channel: unspecified}`, nil},
	} {
		t.Run(name, func(t *testing.T) {
			out := withCluster(t, c.before).converge(gke.Cluster, cluster(c.after))
			if c.bodies != nil {
				require.Equal(t, c.bodies, out.updates())
			}
		})
	}
}

func TestZonesGrowBeforeTheyShrink(t *testing.T) {
	out := withCluster(t, `locations: [us-central1-a, us-central1-b]`).converge(gke.Cluster, cluster(`locations: us-central1-c, us-central1-a`))
	require.Len(t, out.writes(), 2)
	require.ElementsMatch(t, []any{zone, "us-central1-b", "us-central1-c"}, jsondoc.Get(out.writes()[0].Body, "update.desiredLocations"))
	require.ElementsMatch(t, []any{zone, "us-central1-c"}, out.get("locations"))
}

func TestNetworkPolicyGoesOffBeforeItsAddon(t *testing.T) {
	w := withCluster(t, `{network_policy: {enabled: true, provider: CALICO}, addons_config: {network_policy_config: {disabled: false}}}`)
	out := w.check(gke.Cluster, cluster(`{network_policy: {enabled: false}, addons_config: {network_policy_config: {disabled: true}}}`))
	require.Equal(t, []any{"update network_policy", "update addons_config"}, out.get("steps_planned"))
}

func TestLabels(t *testing.T) {
	w := withCluster(t, `resource_labels: {team: blue, old: "1"}`)
	w.edit(func(c object) { jsondoc.Put(c, "resourceLabels.goog-gke-example", "x") })
	w.same(gke.Cluster, cluster(`resource_labels: {team: blue, old: 1}`))
	w.same(gke.Cluster, cluster(`{resource_labels: {team: blue}, purge_labels: false}`))

	added := w.converge(gke.Cluster, cluster(`{resource_labels: {cost_center: ""}, purge_labels: false}`))
	require.Equal(t, object{"team": "blue", "old": "1", "cost_center": "", "goog-gke-example": "x"}, added.get("resourceLabels"))
	purged := w.converge(gke.Cluster, cluster(`resource_labels: {}`))
	require.Equal(t, object{"goog-gke-example": "x"}, purged.get("resourceLabels"))
}

func TestDiffShowsOptionsAsATaskSpellsThem(t *testing.T) {
	w := withCluster(t, `master_authorized_networks_config: {enabled: true, cidr_blocks: [{cidr_block: 192.0.2.0/24, display_name: office}]}`)
	out := w.check(gke.Cluster, cluster(`{_ansible_diff: true, legacyAbac: {enabled: true},
		master_authorized_networks_config: {cidr_blocks: [{cidrBlock: 198.51.100.0/24}]}}`))
	sides := args(`
before: {legacy_abac: {enabled: false}, master_authorized_networks_config: {cidr_blocks: [{cidr_block: 192.0.2.0/24, display_name: office}]}}
after: {legacy_abac: {enabled: true}, master_authorized_networks_config: {cidr_blocks: [{cidr_block: 198.51.100.0/24}]}}`)
	require.Equal(t, sides["before"], out.get("diff.before"))
	require.Equal(t, sides["after"], out.get("diff.after"))
	require.Contains(t, out.get("diff.before_header"), "cluster demo")
	require.Nil(t, w.check(gke.Cluster, cluster(`legacy_abac: {enabled: true}`)).get("diff"))
}

func TestEveryAttributeOfTheOlderModule(t *testing.T) {
	task := args(`
state: present
name: demo
description: the shop
zone: us-central1-a
location: [us-central1-a, us-central1-b]
initial_node_count: "2"
node_config: {machine_type: n1-standard-4, disk_size_gb: 500, oauth_scopes: [storage-ro]}
master_auth: {username: "", client_certificate_config: {issue_client_certificate: true}}
logging_service: logging.googleapis.com
monitoring_service: monitoring.googleapis.com
network: {name: shop, selfLink: "https://www.googleapis.com/compute/v1/projects/demo-project/global/networks/shop", changed: true}
subnetwork: nodes
cluster_ipv4_cidr: /14
addons_config: {horizontal_pod_autoscaling: {disabled: true}}`)
	w := newWorld(t)
	out := w.converge(gke.Cluster, task)
	require.Equal(t, zone, out.get("location"))
	require.ElementsMatch(t, []any{zone, "us-central1-b"}, out.get("locations"))
	require.Equal(t, "logging.googleapis.com/kubernetes", out.get("loggingService"))
	require.Equal(t, "monitoring.googleapis.com/kubernetes", out.get("monitoringService"))
	require.Contains(t, out.warnings(), "logging.googleapis.com is retired")
	require.Contains(t, out.warnings(), "monitoring.googleapis.com is retired")
	require.Equal(t, "shop", out.get("network"))
	require.Equal(t, "n1-standard-4", out.get("nodeConfig.machineType"))

	require.NotEmpty(t, w.live("masterAuth.clientKey"))
	require.NotEmpty(t, out.get("masterAuth.clientCertificate"))
	require.NotContains(t, jsondoc.Format(out.result), w.live("masterAuth.clientKey"))
	require.NotContains(t, jsondoc.Format(w.ok(gke.ClusterInfo, args(`zone: us-central1-a`)).result), w.live("masterAuth.clientKey"))

	w.same(gke.Cluster, with(task, args(`{logging_service: "", cluster_ipv4_cidr: "", network: shop}`)))
}

func TestDefaultPool(t *testing.T) {
	w := withCluster(t)
	w.same(gke.Cluster, cluster(`{remove_default_node_pool: false, initial_node_count: 5, node_config: {machine_type: e2-small}}`))
	w.refused(gke.Cluster, cluster(`{remove_default_node_pool: true, allow_disruption: false}`), "allow_disruption", "remove_default_node_pool")
	require.Nil(t, w.converge(gke.Cluster, cluster(`remove_default_node_pool: true`)).get("nodePools"))
	w.same(gke.Cluster, cluster(`remove_default_node_pool: false`))

	bare := args(`{name: bare, location: us-central1, remove_default_node_pool: true, allow_disruption: false}`)
	require.Nil(t, w.converge(gke.Cluster, bare).get("nodePools"))
}

func TestCreationFinishesWhatGKECannotTakeAtOnce(t *testing.T) {
	for _, task := range []string{
		`addons_config: {gce_persistent_disk_csi_driver_config: {enabled: false}}`,
		`node_pool_auto_config: {linux_node_config: {cgroup_mode: CGROUP_MODE_V2}}`,
		`{monitoring_service: none, logging_config: {component_config: {enable_components: [SYSTEM_COMPONENTS]}}}`,
	} {
		require.Len(t, newWorld(t).converge(gke.Cluster, cluster(task)).writes(), 2, task)
		require.Len(t, newWorld(t).ok(gke.Cluster, cluster(task, `wait: false`)).writes(), 2, task)
	}
}

func TestCreateOnlyDifferencesFailTogether(t *testing.T) {
	w := withCluster(t, `{description: one, network: a, network_config: {enable_l4ilb_subsetting: true}}`)
	w.refused(gke.Cluster, cluster(`{description: two, network: b, resource_labels: {a: b}, network_config: {enable_l4ilb_subsetting: false}}`),
		`description cannot change after creation (have "one", want "two")`,
		`network cannot change after creation (have "projects/demo-project/global/networks/a", want "b")`,
		`network_config.enable_l4ilb_subsetting cannot be turned off`)
	w.refused(gke.Cluster, cluster(`network: projects/host-project/global/networks/a`), "network cannot change")
}

func TestDisruptionIsShownAndCanBeRefused(t *testing.T) {
	w := withCluster(t, `locations: [us-central1-a, us-central1-b]`)
	for task, disrupts := range map[string]bool{
		`locations: [us-central1-a]`:                               true,
		`locations: [us-central1-a, us-central1-b, us-central1-c]`: false,
		`network_config: {enable_intra_node_visibility: true}`:     true,
		`resource_labels: {a: b}`:                                  false,
		`state: absent`:                                            true,
	} {
		change := jsondoc.GetAs[[]any](w.check(gke.Cluster, cluster(task)).result, "changes")[0]
		require.Equal(t, disrupts, jsondoc.Get(change, "recreates_nodes"), task)
		if disrupts {
			w.refused(gke.Cluster, cluster(task, `allow_disruption: no`), "allow_disruption is false")
		} else {
			w.check(gke.Cluster, cluster(task, `allow_disruption: no`))
		}
	}
}

func TestAutopilot(t *testing.T) {
	w := newWorld(t)
	task := args(`{name: auto, location: us-central1, autopilot: {enabled: true}}`)
	created := w.converge(gke.Cluster, task)
	require.Equal(t, []string{`{"cluster":{"autopilot":{"enabled":true},"name":"auto"}}`}, created.updates())

	scoped := with(task, args(`{name: scoped, node_config: {oauth_scopes: [cloud-platform]}}`))
	w.converge(gke.Cluster, scoped)
	w.refused(gke.Cluster, with(scoped, args(`autopilot: {enabled: false}`)), "autopilot.enabled cannot change after creation")
	w.refused(gke.NodePool, args(`{name: web, cluster: auto, location: us-central1}`), "Autopilot")
}

func TestEqualMeaningsAreNoChange(t *testing.T) {
	w := withCluster(t, `
locations: [us-central1-a, us-central1-b]
ip_allocation_policy: {cluster_ipv4_cidr_block: /20}
database_encryption: {state: ENCRYPTED, key_name: projects/demo-project/locations/us-central1/keyRings/r/cryptoKeys/k}
maintenance_policy:
  window:
    daily_maintenance_window: {start_time: "12:00"}
    maintenance_exclusions: {Year.End: {start_time: "2030-12-24T00:00:00Z", end_time: "2030-12-26T00:00:00Z"}}`)
	for _, task := range []string{
		`locations: US-CENTRAL1-B,us-central1-a`,
		`nodeLocations: '["us-central1-b", "us-central1-a", "us-central1-a"]'`,
		`ip_allocation_policy: {cluster_ipv4_cidr_block: /20, use_ip_aliases: "yes", stack_type: ipv4}`,
		`network: https://www.googleapis.com/compute/v1/projects/demo-project/global/networks/default`,
		`database_encryption: {state: all_objects_encryption_enabled}`,
		`maintenance_policy: {window: {daily_maintenance_window: {start_time: 720}}}`,
		`maintenance_policy: {window: {maintenance_exclusions: {Year.End: {start_time: "2030-12-24T01:00:00+01:00", end_time: "2030-12-26",
			maintenance_exclusion_options: {scope: NO_UPGRADES}}}}}`,
		`{legacy_abac: {enabled: false}, network_policy: {enabled: false}, description: "", resource_labels: {}, enable_tpu: null}`,
		`shielded_nodes: '{"enabled": true}'`,
		`default_max_pods_constraint: {max_pods_per_node: 110}`,
		`network_config: {datapath_provider: LEGACY_DATAPATH}`,
		`{master_version: "1.20", initial_cluster_version: "1.19"}`,
	} {
		w.same(gke.Cluster, cluster(task))
	}
}

func TestNetworkPolicyWithoutItsAddonWritesNothing(t *testing.T) {
	w := withCluster(t)
	task := cluster(`{network_policy: {enabled: true}, workload_identity_config: {workload_pool: demo-project.svc.id.goog}}`)
	w.refused(gke.Cluster, task, "network_policy: needs its add-on", "addons_config.network_policy_config.disabled: false")
	require.Contains(t, w.check(gke.Cluster, task).warnings(), "needs its add-on")
}

func TestNetworkPolicyOffSaysWhenToRunAgain(t *testing.T) {
	w := withCluster(t, `{network_policy: {enabled: true}, addons_config: {network_policy_config: {disabled: false}},
		maintenance_policy: {window: {daily_maintenance_window: {start_time: "03:00"}}}}`)
	task := cluster(`{network_policy: {enabled: false}, addons_config: {network_policy_config: {disabled: true}}}`)
	require.True(t, w.fails(gke.Cluster, task, "requires recreation", "run the task again after that").changed())
}

func TestAnEmptyValueRemovesAMaintenanceWindow(t *testing.T) {
	window := func(kinds string) string { return `maintenance_policy: {window: {` + kinds + `}}` }
	const (
		noDaily, noRecurring = `daily_maintenance_window: {start_time: ""}`, `recurring_window: {recurrence: ""}`
		recurring            = `recurring_window: {recurrence: FREQ=DAILY, window: {start_time: "2030-01-01T01:00:00Z", end_time: "2030-01-01T09:00:00Z"}}`
		freeze               = `maintenance_exclusions: {sale: {start_time: "2030-02-01T00:00:00Z", end_time: "2030-02-03T00:00:00Z"}}`
	)
	w := withCluster(t, window(noDaily))
	w.converge(gke.Cluster, cluster(window(`daily_maintenance_window: {start_time: "03:00"}`)))
	w.converge(gke.Cluster, cluster(window(noDaily)))
	require.Nil(t, w.live("maintenancePolicy.window.dailyMaintenanceWindow"))

	w.converge(gke.Cluster, cluster(window(recurring)))
	w.converge(gke.Cluster, cluster(window(noDaily+", "+freeze)))
	require.NotNil(t, w.live("maintenancePolicy.window.recurringWindow"))
	w.converge(gke.Cluster, cluster(window(noRecurring)))
	require.Nil(t, w.live("maintenancePolicy.window.recurringWindow"))
	require.NotNil(t, w.live("maintenancePolicy.window.maintenanceExclusions.sale"))
}
