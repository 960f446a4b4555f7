package conformance

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func TestAFailedPoolNeverCostsTheHealthyOne(t *testing.T) {
	eachStack(t, func(w *world, s stackOf) {
		t := w.t
		w.ok(fleet.Stack, s.with(s.pool("web-v1", 2)))
		replace := s.with(s.pool("web-v2", 2), gone(s.pool("web-v1", 2)))
		w.Inject(emulator.Fault{Kind: emulator.FaultOperationError, Message: "stockout"})
		failed := w.fails(fleet.Stack, replace, "node_pool/web-v2", "stockout", "Left as they were: node_pool/web-v1")
		require.Equal(t, true, failed.part("node_pool/web-v2")["failed"])
		require.Equal(t, true, failed.part("node_pool/web-v1")["skipped"])
		require.Contains(t, s.names(w), "web-v1")

		// The failed pool has nothing left to change, and must not pass for done.
		require.Contains(t, s.names(w), "web-v2")
		w.refused(fleet.Stack, replace, "node_pool/web-v2")
		w.refused(fleet.Stack, with(s.with(s.pool("web-v2", 2)), args(`purge_node_pools: true`)), "node_pool/web-v2")

		w.ok(fleet.Stack, s.with(gone(s.pool("web-v2", 2)), s.pool("web-v1", 2)))
		w.converge(fleet.Stack, replace)
		require.Equal(t, []string{"web-v2"}, s.names(w))
	})
}

func TestNoPoolGoesUnlessTheOthersCanTakeOver(t *testing.T) {
	w, s := newWorld(t), stacks()["gke"]
	w.ok(gke.Cluster, cluster())
	w.Inject(emulator.Fault{Kind: emulator.FaultOperationError, Message: "stockout"})
	w.fails(fleet.Stack, s.with(s.pool("web-v1", 1)), "stockout")
	w.refused(fleet.Stack, s.with(s.pool("web-v1", 1)), "no nodes are taken from the default pool")
	w.refused(fleet.Stack, s.with(gone(s.pool("web-v1", 1))), "the default pool is the cluster's last")
	keepsDefault := inCluster(s.with(s.pool("web-v1", 1)), `remove_default_node_pool: false`)
	w.refused(fleet.Stack, keepsDefault, "node_pool/web-v1: it does not work")
	w.refused(fleet.Stack, with(keepsDefault, object{"_ansible_check_mode": true}), "node_pool/web-v1: it does not work")
	evicting := args(`{name: default-pool, config: {taints: [{key: old, value: x, effect: NO_EXECUTE}]}}`)
	w.refused(fleet.Stack, with(keepsDefault, object{"node_pools": []any{s.pool("web-v1", 1), evicting}}), "no nodes are taken from node_pool/default-pool")
	w.converge(fleet.Stack, with(keepsDefault, object{"node_pools": []any{gone(s.pool("web-v1", 1))}}))
	w.refused(fleet.Stack, s.with(), "the default pool is the cluster's last")
	require.Equal(t, []string{"default-pool"}, s.names(w))

	w = newWorld(t)
	w.ok(fleet.Stack, s.with(s.pool("web-v1", 2)))
	old := gone(s.pool("web-v1", 2))
	require.Contains(t, w.check(fleet.Stack, s.with(old)).warnings(), "the cluster may have no nodes")
	require.Contains(t, w.check(fleet.Stack, s.with(args(`{name: web-v2, autoscaling: {enabled: true, max_node_count: 3}}`), old)).warnings(), "until its autoscaler")
	w.refused(fleet.Stack, s.with(s.pool("web-v1", 0), args(`name: web-v2`)), "node_pools[1]: has no size")
	w.refused(fleet.Stack, s.with(args(`name: web-v2`), old), "node_pools[0]: has no size")
	w.refused(fleet.Stack, s.with(with(s.pool("web-v2", 1), policies("O")), old), "node_pool/web-v2 is not created")
	w.Inject(emulator.Fault{Kind: emulator.FaultOperationError, Message: "stockout"})
	w.fails(fleet.Stack, s.with(s.pool("web-v1", 0), s.pool("jobs", 2)), "Left as they were: node_pool/web-v1")

	w = newWorld(t)
	w.ok(fleet.Stack, s.with(s.pool("web-v1", 2), s.pool("jobs", 0)))
	w.refused(fleet.Stack, with(s.with(s.pool("jobs", 3), old), policies("OCD")), "node_pool/jobs may not be updated")

	// A pool that breaks while the task runs is seen just before the deletion.
	w = newWorld(t)
	w.ok(fleet.Stack, s.with(s.pool("web-v1", 2), s.pool("jobs", 1)))
	w.before = func(request *http.Request) {
		if request.Method == http.MethodPost {
			w.EditNodePool(emulator.Project, zone, "demo", "jobs", func(pool object) { pool["status"] = "ERROR" })
		}
	}
	w.fails(fleet.Stack, s.with(s.pool("jobs", 1), s.pool("web-v2", 1), old), "node_pool/jobs is degraded")
	require.Contains(t, s.names(w), "web-v1")
}

func TestAClusterThatMayNotBeDeletedKeepsItsParts(t *testing.T) {
	eachStack(t, func(w *world, s stackOf) {
		t := w.t
		task := with(s.with(s.pool("web-v1", 1)), object{"kubeconfig": object{"path": w.env["HOME"] + "/config"}})
		if s.base["provider"] == "ack" {
			task["addons"] = []any{"logtail-ds"}
		}
		w.ok(fleet.Stack, inCluster(task, `deletion_protection: true`))
		w.refused(fleet.Stack, gone(task), "deletion_protection is on")
		w.refused(fleet.Stack, gone(inCluster(task, `deletion_protection: false`)), "deletion_protection is on")
		w.converge(fleet.Stack, inCluster(task, `deletion_protection: false`))

		for _, kept := range []string{`management_policies: [Observe, Create, Update]`, `deletion_policy: orphan`} {
			out := w.same(fleet.Stack, gone(inCluster(task, kept)))
			require.Subset(t, jsondoc.Pluck(jsondoc.Objects(out.get("drift")), "resource"), []string{"cluster", "node_pool/web-v1"})
		}
		require.Empty(t, w.same(fleet.Stack, gone(inCluster(task, `management_policies: []`))).requests)
		w.refused(fleet.Stack, gone(inCluster(task, `allow_disruption: false`)), "allow_disruption")
		w.refused(fleet.Stack, gone(inCluster(s.with(with(s.pool("web-v1", 1), policies("O"))), map[bool]string{true: `force: true`}[s.base["provider"] == "bare_metal"])),
			"node_pool/web-v1: its policy forbids its deletion")
		w.same(fleet.Stack, task)
	})
}

func TestADeniedTeardownKeepsThePools(t *testing.T) {
	for name, path := range map[string]string{"gke": "/clusters/demo", "ack": "/clusters/"} {
		w, s := newWorld(t), stacks()[name]
		w.ok(fleet.Stack, s.with(s.pool("web-v1", 1), s.pool("old", 1)))
		teardown := gone(s.with(s.pool("web-v1", 1)))
		require.Contains(t, w.check(fleet.Stack, teardown).steps(), "node_pool/old: delete with its cluster")
		w.Inject(emulator.Fault{Kind: emulator.Fault403, Method: http.MethodDelete, Path: path, Times: -1})
		require.False(t, w.fails(fleet.Stack, teardown, "HTTP 403").changed())
		require.Equal(t, []string{"old", "web-v1"}, s.names(w))
	}
}

func TestUnlistedPoolsAreShownAndPurgedOnlyWhenAsked(t *testing.T) {
	eachStack(t, func(w *world, s stackOf) {
		t := w.t
		web, purge := s.pool("web-v1", 1), args(`purge_node_pools: true`)
		w.ok(fleet.Stack, s.with(web, s.pool("old", 1)))
		require.Equal(t, []any{"old"}, w.same(fleet.Stack, s.with(web)).get("unlisted"))

		compare := with(without(s.base, "cluster"), object{"cluster": jsondoc.Get(s.base, "cluster.name"), "spec": object{"node_pools": []any{web}}})
		found := w.ok(fleet.Drift, compare)
		require.Equal(t, []any{"old"}, found.get("unlisted"))
		require.Empty(t, found.get("drift"))
		require.Equal(t, []string{"node_pool/old"}, jsondoc.Pluck(jsondoc.Objects(w.ok(fleet.Drift, deepMerge(compare, object{"spec": purge})).get("drift")), "resource"))

		for _, task := range []object{s.base, s.with(), s.with(gone(web))} {
			w.refused(fleet.Stack, with(task, purge), "purge_node_pools: would delete every pool")
		}
		w.refused(fleet.Stack, with(s.with(web), args(`{purge_node_pools: true, allow_disruption: false}`)), "node_pool/old", "allow_disruption")
		w.same(fleet.Stack, with(with(s.with(web), purge), policies("OCU")))
		w.same(fleet.Stack, inCluster(with(s.with(web), purge), `management_policies: [Observe]`))
		purged := w.converge(fleet.Stack, with(s.with(s.pool("web-v2", 1)), purge))
		require.Equal(t, []string{"node_pool/web-v2: create", "node_pool/old: delete", "node_pool/web-v1: delete"}, purged.steps())
	})
}

func TestAPurgeSparesWhatTheCloudOrTheClusterTaskMade(t *testing.T) {
	w, s := newWorld(t), stacks()["gke"]
	task := with(s.with(s.pool("web-v1", 1)), args(`{purge_node_pools: true, cluster: {name: demo, node_pools: [{name: first, initial_node_count: 1}]}}`))
	w.converge(fleet.Stack, task)
	w.AddAutoprovisionedPool(emulator.Project, zone, "demo", "nap-1", 1)
	require.Equal(t, []any{"nap-1"}, w.same(fleet.Stack, task).get("unlisted"))

	w, s = newWorld(t), stacks()["ack"]
	id := jsondoc.Text(w.ok(fleet.Stack, s.with(s.pool("web-v1", 1), s.pool("old", 1))).part("cluster")["cluster_id"])
	poolID := func(name string) string {
		return jsondoc.GetAs[string](jsondoc.Find(w.ACKNodePools(id), "nodepool_info.name", name), "nodepool_info.nodepool_id")
	}
	w.EditACKNodePool(id, poolID("old"), func(pool object) { jsondoc.Put(pool, "nodepool_info.is_default", true) })
	byID := with(s.with(object{"nodepool_id": poolID("web-v1")}), object{"purge_node_pools": true, "cluster": object{"cluster_id": id}})
	require.Equal(t, []any{"old"}, w.same(fleet.Stack, byID).get("unlisted"))

	// A caller who may not list the pools can still do all but purge.
	w.Inject(emulator.Fault{Kind: emulator.Fault403, Action: "DescribeClusterNodePools", Times: -1})
	w.refused(fleet.Stack, byID, "list the cluster's node pools")
	require.Contains(t, w.same(fleet.Stack, without(byID, "purge_node_pools")).warnings(), "unlisted pools could not be looked for")
}

func TestAWithheldClusterGetsNoParts(t *testing.T) {
	eachStack(t, func(w *world, s stackOf) {
		t := w.t
		task := with(inCluster(s.with(s.pool("web-v1", 1)), `management_policies: [Observe]`), args(`kubeconfig: {}`))
		out := w.same(fleet.Stack, task)
		require.Contains(t, out.warnings(), "the cluster is not created")
		require.Equal(t, true, out.part("kubeconfig")["skipped"])
	})
}

func TestAPoolsOwnAllowDisruptionBindsItsCluster(t *testing.T) {
	w, s := newWorld(t), stacks()["gke"]
	spared := args(`allow_disruption: false`)
	old, current := with(s.pool("old", 1), args(`version: "1.31"`)), s.pool("jobs", 1)
	w.ok(fleet.Stack, inCluster(s.with(old, current), `master_version: "1.33"`))
	const upgrade = `{master_version: "1.34", upgrade_trailing_pools: true}`
	w.refused(fleet.Stack, inCluster(s.with(with(old, spared), current), upgrade), "node_pool/old: its allow_disruption is false", "upgrade the node pool old")
	w.refused(fleet.Stack, inCluster(s.with(old, with(current, spared)), `network_config: {enable_intra_node_visibility: true}`), "node_pool/jobs: its allow_disruption")
	w.converge(fleet.Stack, inCluster(s.with(old, with(current, spared)), upgrade))
}

func TestEntriesThatContradictEachOtherAreRefused(t *testing.T) {
	w, s := newWorld(t), stacks()["ack"]
	id := jsondoc.Get(w.ok(fleet.Stack, s.with(s.pool("web-v1", 3))).part("node_pool/web-v1"), "nodepool_info.nodepool_id")
	w.refused(fleet.Stack, s.with(object{"name": "old", "nodepool_id": id}, s.pool("web-v1", 1)), "node_pools[1]: is the same pool as node_pools[0]")
	w.refused(fleet.Stack, s.with(object{"nodepool_id": id}, gone(s.pool("web-v1", 3))), "is the same pool")
	w.refused(fleet.Stack, inCluster(s.with(s.pool("web-v1", 3)), `state: absent`), "cluster.state: would delete the cluster")

	s = stacks()["bare_metal"]
	w.ok(fleet.Stack, s.with(s.pool("web-v1", 2)))
	renamed := with(s.pool("web-v1", 2), object{"name": "web-v2"})
	for _, task := range []object{with(s.with(renamed), args(`purge_node_pools: true`)), s.with(s.pool("web-v1", 1), renamed), s.with(renamed, gone(s.pool("web-v1", 2)))} {
		w.refused(fleet.Stack, task, "would be in this pool and in")
	}
	w.refused(fleet.Stack, gone(args(`{project: demo-project, location: us-west1, cluster: {name: site}}`)), "provider: is required")
}

func TestAChangeToAFailedPoolDoesNotPassForItsRepair(t *testing.T) {
	w, s := newWorld(t), stacks()["gke"]
	w.ok(fleet.Stack, s.with(s.pool("old", 3), s.pool("jobs", 3)))
	w.Inject(emulator.Fault{Kind: emulator.FaultOperationError})
	w.fails(fleet.Stack, s.with(s.pool("old", 0), s.pool("web-v2", 3)))
	w.ClearDisruptions()
	retry := s.with(s.pool("old", 0), s.pool("web-v2", 2))
	require.Contains(t, w.check(fleet.Stack, retry).warnings(), "unless its changes mend it")
	w.fails(fleet.Stack, retry, "no nodes are taken from node_pool/old")
	require.NotContains(t, jsondoc.Format(w.Disruptions()), `old"`)

	// Pools that are only degraded can all shrink, which may be what mends them.
	for _, name := range []string{"old", "jobs"} {
		w.EditNodePool(emulator.Project, zone, "demo", name, func(pool object) { pool["status"] = "RUNNING_WITH_ERROR" })
	}
	w.converge(fleet.Stack, s.with(s.pool("old", 2), s.pool("jobs", 2)))
	require.Contains(t, jsondoc.Format(w.Disruptions()), `old"`)
	w.EditNodePool(emulator.Project, zone, "demo", "old", func(pool object) { pool["status"] = "ERROR" })
	w.refused(fleet.Stack, s.with(s.pool("web-v2", 2), gone(s.pool("old", 2))), "no nodes are taken from node_pool/old")
}
