package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

const (
	keepNodes  = `allow_disruption: false`
	threeZones = `locations: [us-central1-a, us-central1-b, us-central1-c]`
)

func autopilot(more ...string) object {
	return args(append([]string{`{name: demo, location: us-central1, autopilot: {enabled: true}}`}, more...)...)
}

func withAutopilot(t *testing.T) *world {
	t.Helper()
	w := newWorld(t)
	w.ok(gke.Cluster, autopilot())
	return w
}

func withUnevenPool(t *testing.T, more ...string) *world {
	t.Helper()
	w := withPool(t, append(more, threeZones)...)
	w.SetPoolZoneSizes(emulator.Project, zone, "demo", "web", map[string]int{zone: 1, "us-central1-b": 9, "us-central1-c": 9})
	return w
}

func TestAGKEPoolsSizeIsJudgedInEachZone(t *testing.T) {
	w := withUnevenPool(t)
	w.refused(gke.NodePool, pool(`node_count: 2`, keepNodes), "removes 14 nodes", "us-central1-a has 1, us-central1-b has 9, us-central1-c has 9")
	w.converge(gke.NodePool, pool(`node_count: 9`, keepNodes))
	require.Empty(t, w.Disruptions())
}

func TestAGKEPoolsMaximumIsJudgedByItsNodes(t *testing.T) {
	w := withUnevenPool(t)
	w.refused(gke.NodePool, pool(`autoscaling: {enabled: true, max_node_count: 8}`, keepNodes), "removes 2 nodes")
	w.converge(gke.NodePool, pool(`autoscaling: {enabled: true, max_node_count: 20}`, keepNodes))
	w.converge(gke.NodePool, pool(`autoscaling: {max_node_count: 9}`, keepNodes))
	w.refused(gke.NodePool, pool(`autoscaling: {total_max_node_count: 18}`, keepNodes), "removes 1 node ")
	w.converge(gke.NodePool, pool(`autoscaling: {total_max_node_count: 19}`, keepNodes))
	require.Empty(t, w.Disruptions())
}

func TestAGKEClustersZonesMoveEveryPool(t *testing.T) {
	w := withPool(t, `{name: gpu, locations: [us-central1-f]}`)
	task := cluster(`locations: [us-central1-a, us-central1-b]`)
	w.refused(gke.Cluster, with(task, args(keepNodes)), "the pool gpu moves from [us-central1-f]", "removes 2 nodes")
	diff := jsondoc.Format(w.check(gke.Cluster, with(task, args(`_ansible_diff: true`))).get("diff"))
	require.Contains(t, diff, "the pool gpu moves")
	require.Contains(t, diff, "the pool default-pool moves")

	w.SetPoolSize(emulator.Project, zone, "demo", "gpu", 0)
	w.converge(gke.Cluster, with(task, args(keepNodes)))
	require.Empty(t, w.Disruptions())
}

func TestAutoprovisioningLimitsAreJudgedByWhatIsInUse(t *testing.T) {
	limits := func(cpu string) string {
		return `autoscaling: {enable_node_autoprovisioning: true, resource_limits: [{resource_type: cpu, maximum: ` + cpu + `}, {resource_type: memory, maximum: 99}]}`
	}
	w := withCluster(t, limits("99"))
	w.AddAutoprovisionedPool(emulator.Project, zone, "demo", "nap", 3)
	w.refused(gke.Cluster, cluster(limits("7"), keepNodes), "the pool nap", "8 of cpu")
	w.converge(gke.Cluster, cluster(limits("8"), keepNodes))
	require.Empty(t, w.Disruptions())
}

func TestGKEClusterSettingsThatReachNodes(t *testing.T) {
	for task, onStandard := range map[string]bool{
		`node_pool_auto_config: {node_kubelet_config: {insecure_kubelet_readonly_port_enabled: true}}`: false,
		`node_pool_auto_config: {linux_node_config: {cgroup_mode: CGROUP_MODE_V2}}`:                    false,
		`network_config: {default_enable_private_nodes: true}`:                                         false,
		`master_version: "1.34"`: false,
		`network_config: {in_transit_encryption_config: IN_TRANSIT_ENCRYPTION_INTER_NODE_TRANSPARENT}`:         true,
		`node_pool_defaults: {node_config_defaults: {gcfs_config: {enabled: true}}}`:                           true,
		`node_pool_defaults: {node_config_defaults: {containerd_config: {writable_cgroups: {enabled: true}}}}`: true,
		`addons_config: {lustre_csi_driver_config: {enabled: true}}`:                                           true,
	} {
		withAutopilot(t).refused(gke.Cluster, autopilot(task, keepNodes), "recreates Autopilot's nodes")
		w := withCluster(t)
		if onStandard {
			w.refused(gke.Cluster, cluster(task, keepNodes), "recreates the nodes of the pool default-pool")
			w.SetPoolSize(emulator.Project, zone, "demo", "default-pool", 0)
		}
		w.converge(gke.Cluster, cluster(task, keepNodes))
		require.Empty(t, w.Disruptions(), task)
	}
}

func TestGKETaintsDisruptOnlyIfTheyEvict(t *testing.T) {
	w := withPool(t, `config: {machine_type: t2a-standard-1}`)
	w.refused(gke.NodePool, pool(`config: {taints: [{key: a, effect: NoExecute}]}`, keepNodes), "evicts")
	w.converge(gke.NodePool, pool(`config: {taints: [{key: a, effect: NoSchedule}], taint_config: {architecture_taint_behavior: NONE}}`, keepNodes))
}

func TestAnEmptyGKEPoolHasNothingToDisrupt(t *testing.T) {
	w := withPool(t, `initial_node_count: 0`)
	w.converge(gke.NodePool, pool(`config: {machine_type: e2-small}`, keepNodes))
	out := w.converge(gke.NodePool, pool(`{node_count: 2, locations: [us-central1-a, us-central1-b], config: {machine_type: e2-medium}}`, keepNodes))
	require.Contains(t, out.bodies()[0], "machineType", "it changes before it grows")
	require.Empty(t, w.Disruptions())
	w.refused(gke.NodePool, pool(`config: {machine_type: e2-small}`, keepNodes), "config.machine_type")
}

func TestGKENodesThatCannotBeCountedAreTakenToExist(t *testing.T) {
	w := withPool(t, `initial_node_count: 0`)
	w.Inject(emulator.Fault{Kind: emulator.Fault403, Path: "instanceGroupManagers", Times: -1})
	const limits = `autoscaling: {enabled: true, max_node_count: 5}`
	w.refused(gke.NodePool, pool(limits, keepNodes), "allow_disruption is false", "compute.instanceGroupManagers.get")
	require.True(t, w.converge(gke.NodePool, pool(limits, `config: {machine_type: e2-small}`)).disruptive())
	require.True(t, w.converge(gke.Cluster, cluster(`shielded_nodes: {enabled: false}`)).disruptive())
}

func TestKubeletAndLinuxSettingsRollAPoolOnce(t *testing.T) {
	w := withPool(t)
	out := w.converge(gke.NodePool, pool(`config: {kubelet_config: {pod_pids_limit: 2048}, linux_node_config: {sysctls: {net.core.somaxconn: 2048}}}`))
	require.Len(t, out.writes(), 1)
	require.Len(t, w.Disruptions(), 1)
}
