package conformance

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func pool(more ...string) object {
	return args(append([]string{`{name: web, cluster: demo, location: us-central1-a, initial_node_count: 2}`}, more...)...)
}

func withPool(t *testing.T, more ...string) *world {
	t.Helper()
	w := withCluster(t)
	w.ok(gke.NodePool, pool(more...))
	return w
}

func (w *world) editPool(change func(object)) {
	w.edit(func(c object) {
		for _, entry := range jsondoc.GetAs[[]any](c, "nodePools") {
			if jsondoc.Get(entry, "name") == "web" {
				change(jsondoc.GetAs[object](entry, ""))
			}
		}
	})
}

func TestPoolLifecycle(t *testing.T) {
	w := withCluster(t)
	require.Equal(t, "RUNNING", w.converge(gke.NodePool, pool()).get("status"))
	require.Len(t, w.same(gke.NodePool, pool()).requests, 1)
	require.Len(t, w.ok(gke.NodePoolInfo, args(`{cluster: {name: demo}, zone: us-central1-a}`)).get("resources"), 2)
	w.converge(gke.NodePool, args(`{name: web, cluster: demo, region: us-central1-a, state: absent}`))
	require.Len(t, w.live("nodePools"), 1)
}

func TestPoolFindsItsClusterByAnyReference(t *testing.T) {
	w := withPool(t)
	registered := w.ok(gke.Cluster, cluster()).result
	for _, reference := range []any{
		registered, object{"name": "demo"}, registered["selfLink"], "projects/demo-project/locations/us-central1-a/clusters/demo",
	} {
		w.same(gke.NodePool, with(pool(), object{"cluster": reference}))
	}
	w.env["GCP_PROJECT"] = "elsewhere"
	w.same(gke.NodePool, object{"name": "web", "cluster": registered})
	w.refused(gke.NodePool, with(pool(`location: us-east1-b`), object{"cluster": registered}), "cluster: is in us-central1-a, but location is us-east1-b")
	w.refused(gke.NodePool, with(pool(`project: other`), object{"cluster": registered}), "cluster: is in the project demo-project")
	w.refused(gke.NodePool, pool(`cluster: demo/../other`), "cluster: needs a name")
	w.refused(gke.NodePool, pool(`cluster: {changed: false}`), "cluster: needs a name")
}

func TestPoolOfAMissingCluster(t *testing.T) {
	w := newWorld(t)
	w.refused(gke.NodePool, pool(), "the cluster demo does not exist")
	w.same(gke.NodePool, pool(`state: absent`))
	require.Equal(t, []any{}, w.ok(gke.NodePoolInfo, args(`{cluster: demo, location: us-central1-a}`)).get("resources"))

	previewed := w.check(gke.NodePool, with(pool(), object{"cluster": w.check(gke.Cluster, cluster()).result}))
	require.True(t, previewed.changed())
	require.Contains(t, previewed.warnings(), "an earlier task creates it")
}

func TestNodeCountIsTheRealSizePerZone(t *testing.T) {
	const zones = `locations: [us-central1-a, us-central1-b]`
	w := withPool(t, zones)
	w.SetPoolSize(emulator.Project, zone, "demo", "web", 5)
	w.same(gke.NodePool, pool(`initial_node_count: 2`))
	require.Len(t, w.same(gke.NodePool, pool(`node_count: 5`)).requests, 1+2)

	w.refused(gke.NodePool, pool(`{node_count: 2, allow_disruption: false}`), "node_count (have 5, want 2)")
	w.converge(gke.NodePool, pool(`{node_count: 6, allow_disruption: false}`))
	require.Equal(t, []string{`{"nodeCount":0}`}, w.converge(gke.NodePool, pool(`node_count: 0`)).updates())
	require.Len(t, w.converge(gke.NodePool, pool(`{name: sized, initial_node_count: null, node_count: 3}`)).writes(), 1)
}

func TestTheAutoscalerIsNeverUndone(t *testing.T) {
	const limits = `autoscaling: {enabled: true, min_node_count: 1, max_node_count: 10}`
	w := withPool(t, limits)
	w.SetPoolSize(emulator.Project, zone, "demo", "web", 7)
	w.same(gke.NodePool, pool(limits))
	for _, task := range []object{pool(limits, `node_count: 3`), pool(`node_count: 3`)} {
		require.Contains(t, w.same(gke.NodePool, task).warnings(), "node_count is not enforced while autoscaling is on")
	}
	w.converge(gke.NodePool, pool(`autoscaling: {total_min_node_count: 0, total_max_node_count: 12}`))
	out := w.converge(gke.NodePool, pool(`{autoscaling: {enabled: false}, node_count: 3}`))
	require.Equal(t, []any{"update autoscaling", "update node_count"}, out.get("steps_done"))
}

func TestPoolFalseDifferences(t *testing.T) {
	task := `config: {machine_type: t2a-standard-1, oauth_scopes: [logging-write], metadata: {a: true}, resource_labels: {team: blue},
		tags: [a, b], taints: [{key: k, effect: NoSchedule}, {key: j, value: v, effect: no_execute}], spot: true}`
	w := withPool(t, task)
	w.editPool(func(p object) { jsondoc.Put(p, "config.resourceLabels.goog-gke-example", "x") })
	for _, same := range []string{
		task, `config: {image_type: cos_containerd}`, `config: {tags: "b,a"}`, `config: {resource_labels: {team: blue}}`,
		`config: {service_account: "", min_cpu_platform: automatic, preemptible: false, local_ssd_count: 0, accelerators: []}`,
		`config: {disk_size_gb: "100", boot_disk: {size_gb: 100}, kubelet_config: {cpu_cfs_quota: true}}`,
		`{version: "-", locations: [], upgrade_settings: {max_unavailable: 0}, management: {upgrade_options: {}}}`,
	} {
		w.same(gke.NodePool, pool(same))
	}
	require.Equal(t, "x", w.converge(gke.NodePool, pool(`config: {resource_labels: {team: red}}`)).get("config.resourceLabels.goog-gke-example"))

	cleared := w.converge(gke.NodePool, pool(`config: {taints: [{key: j, effect: NO_EXECUTE}], tags: []}`))
	require.ElementsMatch(t, []any{
		object{"key": "j", "effect": "NO_EXECUTE"}, object{"key": "kubernetes.io/arch", "value": "arm64", "effect": "NO_SCHEDULE"},
	}, cleared.get("config.taints"))
	w.refused(gke.NodePool, pool(`config: {spot: false, oauth_scopes: [cloud-platform]}`), "config.spot cannot change", "config.oauth_scopes cannot change")
}

func TestPartialBlocksKeepTheirSiblings(t *testing.T) {
	w := withPool(t, `{upgrade_settings: {max_surge: 2, max_unavailable: 1}, config: {kubelet_config: {pod_pids_limit: 2048, cpu_cfs_quota: false}}}`)
	out := w.converge(gke.NodePool, pool(`{upgrade_settings: {max_surge: 3}, management: {auto_repair: false}, config: {kubelet_config: {cpu_manager_policy: static}}}`))
	require.InDelta(t, 1, out.get("upgradeSettings.maxUnavailable"), 0)
	require.Equal(t, true, out.get("management.autoUpgrade"))
	require.Equal(t, "2048", out.get("config.kubeletConfig.podPidsLimit"))
	require.Equal(t, false, out.get("config.kubeletConfig.cpuCfsQuota"))
}

func TestMachineAndDiskChangesRecreateNodesOnce(t *testing.T) {
	w := withPool(t)
	task := pool(`config: {machine_type: n2-standard-4, disk_size_gb: 200, disk_type: pd-ssd}`)
	w.refused(gke.NodePool, with(task, args(`allow_disruption: false`)), "config.machine_type", "config.disk_size_gb")
	require.Equal(t, []string{`{"diskSizeGb":"200","diskType":"pd-ssd","machineType":"n2-standard-4"}`}, w.converge(gke.NodePool, task).updates())

	mixed := w.converge(gke.NodePool, pool(`config: {disk_type: pd-balanced, boot_disk: {size_gb: 300}}`))
	require.Equal(t, []string{`{"bootDisk":{"diskType":"pd-balanced","sizeGb":"300"}}`}, mixed.updates())
	w.refused(gke.NodePool, pool(`config: {disk_size_gb: 1, boot_disk: {size_gb: 2}}`), "config.disk_size_gb: contradicts")
}

func TestPoolOnASoleTenantGroup(t *testing.T) {
	task := pool(`config: {node_group: {selfLink: "https://www.googleapis.com/compute/v1/projects/demo-project/zones/us-central1-a/nodeGroups/metal"}}`)
	require.Equal(t, "metal", withCluster(t).converge(gke.NodePool, task).get("config.nodeGroup"))
}

func TestPoolsWaitTheirTurn(t *testing.T) {
	w := withPool(t)
	w.ok(gke.Cluster, cluster(`{wait: false, legacy_abac: {enabled: true}}`))
	out := w.ok(gke.NodePool, pool(`config: {machine_type: e2-small}`))
	require.Equal(t, http.StatusBadRequest, out.writes()[0].Status)
	require.Equal(t, "e2-small", out.get("config.machineType"))

	w.Inject(emulator.Fault{Kind: emulator.FaultBusy, Method: http.MethodPut, Message: "The key is disabled."})
	require.Len(t, w.fails(gke.NodePool, pool(`config: {tags: [a]}`), "HTTP 400").writes(), 1, "other 400s fail at once")

	w.Inject(emulator.Fault{Kind: emulator.FaultOperationQuota, Times: 30})
	w.ok(gke.NodePool, pool(`name: sixth`))
	require.Len(t, w.live("nodePools"), 3)
}

func TestParallelTasksOnOneCluster(t *testing.T) {
	w := withCluster(t)
	w.StartOperation(emulator.Project, zone, "demo", "REPAIR_CLUSTER", time.Minute)
	outcomes := make([]outcome, 6)
	var tasks sync.WaitGroup
	for i := range outcomes {
		// The tasks share one clock, so each sees the others' pauses pass too.
		tasks.Go(func() {
			outcomes[i] = w.execute(gke.NodePool, pool(fmt.Sprintf(`{name: p%d, wait_timeout: 1000000}`, i)))
		})
	}
	tasks.Wait()
	for _, out := range outcomes {
		require.False(t, out.failed(), out.msg())
		require.True(t, out.changed())
	}
	require.Len(t, w.live("nodePools"), 1+len(outcomes))
}

func TestLimitsThatGiveWayToOthersShowAsChanges(t *testing.T) {
	w := withPool(t, `autoscaling: {enabled: true, min_node_count: 2, max_node_count: 10}`)
	out := w.converge(gke.NodePool, pool(`autoscaling: {total_max_node_count: 30}`))
	require.Equal(t, []string{"autoscaling.total_max_node_count", "autoscaling.min_node_count", "autoscaling.max_node_count"}, out.paths())
	require.Nil(t, out.get("warnings"))
}

func TestLimitsWithoutAnAutoscalerDrawAWarning(t *testing.T) {
	require.Contains(t, withPool(t).check(gke.NodePool, pool(`autoscaling: {max_node_count: 4}`)).warnings(), "no effect without enabled: true")
}

func TestAnOptionAtTheWrongDepthIsPointedToItsPlace(t *testing.T) {
	w := newWorld(t)
	w.refused(gke.NodePool, pool(`{labels: {a: b}, machine_type: e2-small, node_config: {}}`),
		"did you mean purge_labels or config.labels?", "did you mean config.machine_type?", "did you mean config?")
}

func TestAQueueForABusyClusterMovesSoonAfterItIsFree(t *testing.T) {
	w := withPool(t)
	var times []time.Time
	w.before = func(request *http.Request) {
		if request.Method != http.MethodGet {
			times = append(times, w.clock.Now())
		}
	}
	w.Inject(emulator.Fault{Kind: emulator.FaultBusy, Times: 10})
	w.ok(gke.NodePool, pool(`node_count: 4`))
	require.Less(t, times[10].Sub(times[9]), 4*time.Second)
}

func TestSpacesInASysctlAndANullLabel(t *testing.T) {
	w := withPool(t, `config: {labels: {a: b}, linux_node_config: {sysctls: {net.ipv4.tcp_rmem: "4096 87380 6291456"}}}`)
	w.same(gke.NodePool, pool(`config: {linux_node_config: {sysctls: {net.ipv4.tcp_rmem: "4096  87380\t6291456"}}}`))
	require.Contains(t, w.check(gke.NodePool, pool(`config: {labels: {a: null}}`)).warnings(), "a purge removes it")
}
