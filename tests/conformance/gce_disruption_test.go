package conformance

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func (w *world) nodeNames() []string {
	return jsondoc.Pluck(w.Nodes(emulator.Project, zone, "metal"), "name")
}

func TestTwoTasksThatGrowAGroupEndAtItsSize(t *testing.T) {
	for _, allowed := range []string{`allow_disruption: false`, `allow_disruption: true`} {
		w := withGroup(t)
		first := w.nodeNames()
		w.RaceAddNodes(emulator.Project, zone, "metal", 6)
		out := w.ok(gce.NodeGroup, group(`size: 8`, allowed))
		require.Equal(t, 8, w.groupSize())
		require.Subset(t, w.nodeNames(), first)
		require.Empty(t, w.Disruptions())
		require.Equal(t, []any{object{"path": "size", "before": 2.0, "after": 8.0, "recreates_nodes": false}}, out.get("changes"))
	}
}

func TestSurplusNodesInUseAreNotTakenBack(t *testing.T) {
	w := withGroup(t)
	first := strings.Join(w.nodeNames(), " ")
	w.RaceAddNodes(emulator.Project, zone, "metal", 1)
	w.before = func(r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "listNodes") || w.groupSize() < 4 {
			return
		}
		for i, name := range w.nodeNames() {
			if !strings.Contains(first, name) {
				w.PlaceVM(emulator.Project, zone, "metal", i, "vm-"+name)
			}
		}
	}
	w.fails(gce.NodeGroup, group(`{size: 3, allow_disruption: false}`), "allow_disruption is false", "removes the empty nodes")
	require.Equal(t, 4, w.groupSize())
}

func TestAnAutoscalerThatMayRemoveNodesIsDisruptive(t *testing.T) {
	w := withGroup(t, `initial_size: 4`)
	careful := func(policy string) object {
		return group(`{allow_disruption: false, autoscaling_policy: ` + policy + `}`)
	}
	w.refused(gce.NodeGroup, careful(`{mode: "ON", min_nodes: 1, max_nodes: 9}`), "the autoscaler may remove 3 of the 4 nodes")
	w.converge(gce.NodeGroup, careful(`{mode: ONLY_SCALE_OUT, min_nodes: 1, max_nodes: 2}`))
	w.converge(gce.NodeGroup, careful(`{mode: "ON", min_nodes: 4, max_nodes: 9}`))
	w.refused(gce.NodeGroup, careful(`{min_nodes: 3}`), "autoscaling_policy.min_nodes")
	for node := range 4 {
		w.PlaceVM(emulator.Project, zone, "metal", node, "vm")
	}
	w.converge(gce.NodeGroup, careful(`{min_nodes: 1}`))
	w.refused(gce.NodeGroup, careful(`{max_nodes: 3}`), "the autoscaler may remove 1 of the 4 nodes")
	require.Empty(t, w.Disruptions())
}
