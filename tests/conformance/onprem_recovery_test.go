package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
)

func TestAnUnchangedTaskRetriesAKeptRecord(t *testing.T) {
	for _, version := range []string{`"1.32"`, "latest"} {
		w, task := newWorld(t), metal(metalLB, `allow_preflight_failure: true`, noDrain, `bare_metal_version: `+version)
		w.Inject(emulator.Fault{Kind: emulator.FaultPreflight, Times: 2})
		require.Contains(t, w.fails(onprem.Cluster, task, "these checks failed:").warnings(), "run the task again")
		again := w.fails(onprem.Cluster, task, "try the creation again", "these checks failed:")
		require.Empty(t, again.get("changes"))
		require.NotContains(t, again.msg(), "state: absent")

		out := w.converge(onprem.Cluster, task)
		require.Equal(t, "RUNNING", out.get("state"))
		require.Equal(t, []any{object{"path": "bare_metal_version", "before": nil, "after": out.get("status.version"), "recreates_nodes": false}}, out.get("changes"))
	}
}

func TestACorrectedTaskMendsAKeptRecordInOneTry(t *testing.T) {
	w := newWorld(t)
	w.Inject(emulator.Fault{Kind: emulator.FaultPreflight})
	w.fails(onprem.Cluster, metal(metalLB, `allow_preflight_failure: true`))
	out := w.converge(onprem.Cluster, site(noDrain, `{bare_metal_version: "1.33", proxy: {uri: "http://proxy"}}`))
	require.Len(t, out.writes(), 1)
	require.Equal(t, "1.33.200-gke.50", out.get("status.version"))
}

func TestACheckThatWarnsIsNotListedAsFailed(t *testing.T) {
	w := newWorld(t)
	w.AddPreflightWarning("LowDisk")
	w.Inject(emulator.Fault{Kind: emulator.FaultPreflight})
	require.Regexp(t, `these checks failed:(\n- .*(SSH|Registry).*){2}\nthese checks gave a warning:\n- .*LowDisk`, w.fails(onprem.Cluster, metal(metalLB)).msg())
	w.converge(onprem.Cluster, metal(metalLB))
}

func TestADeletionWithoutTheAdminClusterNamesTheWayOut(t *testing.T) {
	w := withMetal(t)
	w.ok(onprem.NodePool, workers())
	w.Inject(emulator.Fault{Kind: emulator.FaultOperationError})
	require.Nil(t, w.fails(onprem.NodePool, workers(`state: absent`)).get("warnings"))
	w.SetAdminUnreachable(true)
	const wayOut, ignoring = "option ignore_errors: true", `{state: absent, ignore_errors: true}`
	require.Contains(t, w.fails(onprem.NodePool, workers(`state: absent`), wayOut).warnings(), "the admin cluster of workers is gone or out of reach")
	w.fails(onprem.Cluster, site(`{state: absent, force: true}`), "out of reach", wayOut)
	out := w.fails(onprem.NodePool, workers(ignoring, unenroll), wayOut+" and deletion_policy: delete")
	require.Contains(t, out.warnings(), "ignore_errors has no effect")
	require.NotContains(t, out.writes()[0].Query, "ignoreErrors")

	require.Contains(t, w.converge(onprem.NodePool, workers(ignoring)).warnings(), "may be left as they are")
	w.converge(onprem.Cluster, site(ignoring))
	require.Nil(t, w.site())
	require.True(t, w.RunsOnPremises("site"))
}

func TestAStackOnDeadMachinesIsTakenDown(t *testing.T) {
	for _, ignoring := range []string{`ignore_errors: true`, `cluster: {ignore_errors: true}`} {
		w := withMetal(t)
		w.ok(onprem.NodePool, workers())
		w.KillMachine(emulator.Project, region, "site", "workers", "10.0.0.21")
		w.BlockDeletionOnDeadMachines()
		task := args(`{provider: bare_metal, location: us-west1, state: absent, cluster: {name: site}, node_pools: [{name: workers}]}`)
		w.fails(fleet.Stack, task, "option ignore_errors: true")
		w.convergeInSteps(fleet.Stack, deepMerge(task, args(ignoring)), "node_pool/workers: delete, ignoring errors", "cluster: delete, ignoring errors")
	}
	newWorld(t).refused(fleet.Stack, with(stacks()["gke"].base, args(`ignore_errors: true`)), "ignore_errors: does not apply to gke")
}

func TestAnAdminClusterThatWasNeverBuiltIsUnenrolledAndNotUpgraded(t *testing.T) {
	w := newWorld(t)
	w.Inject(emulator.Fault{Kind: emulator.FaultOperationError})
	w.fails(onprem.Admin, newAdmin())
	for _, task := range []object{newAdmin(), adminTask(), adminTask(`bare_metal_version: latest`), adminTask(`bare_metal_version: "1.34"`)} {
		w.refused(onprem.Admin, task, "it is unusable", "first remove its record with state: absent and deletion_policy: unenroll")
	}
	require.NotContains(t, w.refused(onprem.Admin, adminTask(`state: absent`), "must be unenroll").msg(), "keeps running")
	warnings := w.converge(onprem.Admin, adminTask(unenroll)).warnings()
	require.Contains(t, warnings, "admin was never built")
	require.NotContains(t, warnings, "keeps running")
	w.converge(onprem.Admin, newAdmin())

	w = newWorld(t)
	w.Inject(emulator.Fault{Kind: emulator.FaultOperationError})
	w.fails(onprem.Cluster, metal(metalLB))
	w.refused(onprem.Cluster, site(`bare_metal_version: latest`), "it is unusable", "delete it with state: absent first")
}
