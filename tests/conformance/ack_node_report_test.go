package conformance

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func TestOnlyTheInstanceThatFailedToJoinIsToBeRemoved(t *testing.T) {
	w, id := withWebPool(t, 1)
	w.SetACKQuirks(emulator.ACKQuirks{UnjoinableInstances: []string{"i-b"}})
	w.fails(ackNode, attaching())
	msg := w.refused(ackNode, attaching()).msg()
	require.True(t, strings.HasSuffix(msg, "so first remove only i-b, in a task with state: absent"), msg)

	drift := w.ok(fleet.Drift, object{"cluster": id, "spec": args(`nodes: [{nodepool_name: web, instance_ids: [i-a, i-b]}]`)}).get("drift")
	require.Equal(t, []any{object{
		"resource": "node/i-a,i-b", "path": "instance_ids", "before": []any{"i-a"}, "after": []any{"i-a", "i-b"},
		"recreates_nodes": true, "effect": "i-b failed to join, and must be removed and attached again",
	}}, drift)
}

func TestADeletionNamesTheAttachedInstancesThatGoWithIt(t *testing.T) {
	w := withMembers(t)
	deletion := args(`{name: shop, state: absent}`)
	require.Contains(t, w.check(ack.Cluster, deletion).warnings(), "the cluster shop in cn-hangzhou holds the attached instances i-a, i-b, which")
	require.NotContains(t, w.same(ack.Cluster, with(deletion, args(`deletion_policy: orphan`))).warnings(), "attached")

	for _, task := range []string{`state: absent`, `node_pools: [{name: web, state: absent, force: true}, {name: jobs}]`} {
		for listed, left := range map[string][]string{"i-a": {"i-b"}, "i-a, i-b": {}} {
			for _, check := range []bool{true, false} {
				out := withMembers(t).ok(fleet.Stack, with(shopStack(task, `nodes: [{state: absent, instance_ids: [`+listed+`]}]`), object{"_ansible_check_mode": check}))
				require.Equal(t, len(left), strings.Count(out.warnings(), "holds the attached"), out.warnings())
				for _, id := range left {
					require.Contains(t, out.warnings(), "the pool web holds the attached instances "+id+", which")
				}
			}
		}
	}

	for _, fault := range []emulator.Fault{{Kind: emulator.Fault403}, {Kind: emulator.Fault503}, {Kind: emulator.Fault429}} {
		w := withMembers(t)
		fault.Action, fault.Times = "DescribeClusterNodes", -1
		w.Inject(fault)
		out := w.ok(ack.Cluster, deletion)
		require.Equal(t, []string{"DeleteCluster"}, out.actions())
		require.Contains(t, out.warnings(), "could not be checked")
	}
}

func TestARemovalThatFailsHalfWayReportsWhatWent(t *testing.T) {
	for _, fault := range []emulator.Fault{
		{Kind: emulator.FaultOperationError, Action: "RemoveNodePoolNodes", Skip: 1},
		{Kind: emulator.Fault403, Action: "DescribeClusterNodes", Times: -1},
	} {
		w := withMembers(t)
		w.ok(ackNode, attaching(`{nodepool_name: jobs, instance_ids: [i-c]}`))
		w.before = func(request *http.Request) {
			if request.Header.Get("X-Acs-Action") == "RemoveNodePoolNodes" {
				w.before = nil
				w.Inject(fault)
			}
		}
		out := w.fails(ackNode, removing(`{instance_ids: [i-a, i-c], release_node: true, _ansible_diff: true}`))
		gone, left := "i-a", "i-c"
		if w.ACKInstance(left).Released {
			gone, left = left, gone
		}
		require.Equal(t, []bool{true, false}, []bool{w.ACKInstance(gone).Released, w.ACKInstance(left).Released}, out.msg())
		require.True(t, out.changed())
		require.Equal(t, []any{object{
			"path": "instance_ids", "before": []any{"i-a", "i-c"}, "after": []any{left},
			"recreates_nodes": true, "effect": "removed " + gone + ", releasing the instances",
		}}, out.get("changes"))
		require.Contains(t, jsondoc.Format(out.get("diff")), "1 changed, 0 deleted")
	}
}
