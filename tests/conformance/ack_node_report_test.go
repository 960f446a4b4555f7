package conformance

import (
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
