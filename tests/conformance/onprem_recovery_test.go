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
	require.Contains(t, w.fails(onprem.NodePool, workers(`state: absent`)).warnings(), "node-pools delete --ignore-errors")
	out := w.fails(onprem.Cluster, site(`{state: absent, force: true}`), "out of reach")
	require.Contains(t, out.warnings(), "ignoreErrors, which this module cannot send yet: use gcloud container bare-metal clusters delete --ignore-errors")
}
