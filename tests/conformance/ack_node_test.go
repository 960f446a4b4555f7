package conformance

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/modules"
	"cloudkube/clusters/tests/emulator"
)

var ackNode, ackNodeInfo = modules.Named("ali_cs_node"), modules.Named("ali_cs_node_info")

func attaching(more ...string) object {
	return args(append([]string{`{cluster_name: shop, nodepool_name: web, instance_ids: [i-a, i-b]}`}, more...)...)
}

func removing(more ...string) object {
	return args(append([]string{`{cluster_name: shop, state: absent}`}, more...)...)
}

func nodeSubject() subject {
	return subject{
		module: ackNode, label: "i-a, i-b",
		prepare: func(w *world) {
			w.AddACKCluster("shop")
			w.ok(ack.NodePool, ackPool(`scaling_group: {desired_size: 1}`))
		},
		create: attaching(), remove: attaching(`state: absent`), another: attaching(`instance_ids: [i-bystander]`),
		verify: func(w *world) {
			for _, instance := range w.ACKInstances() {
				require.Equal(w.t, lo.Ternary(instance.Attached, 1, 0), instance.SystemDisksReplaced, instance.ID)
				require.False(w.t, instance.Released || instance.DataDiskFormatted, instance.ID)
				require.True(w.t, instance.Attached || instance.Cluster != "", "the pool's own node was removed")
			}
		},
	}
}

// shownNodes has the same value under both paths, because attaching changes instance_ids, and removing state.
func shownNodes(w *world, clusterID string) object {
	ids := jsondoc.Format(w.nodeIDs(clusterID))
	return object{"instance_ids": ids, "state": ids}
}

func (w *world) nodeIDs(clusterID string) []string {
	return lo.Map(w.ACKNodes(clusterID), func(node emulator.ACKInstance, _ int) string { return node.ID })
}

// withWebPool returns a world whose pool web has that many nodes of its own, and the cluster's id.
func withWebPool(t *testing.T, size int) (*world, string) {
	t.Helper()
	w, id := withACK(t)
	w.ok(ack.NodePool, ackPool(fmt.Sprintf(`scaling_group: {desired_size: %d}`, size)))
	return w, id
}

func TestAttachingIsDisruptiveAndHappensOnce(t *testing.T) {
	w, id := withWebPool(t, 1)
	w.refused(ackNode, attaching(`allow_disruption: false`), "allow_disruption is false", "erases the system disk of i-a, i-b")
	w.refused(ackNode, attaching(`{allow_disruption: false, _ansible_check_mode: true}`), "allow_disruption is false")
	require.Contains(t, w.check(ackNode, attaching(`_ansible_diff: true`)).get("diff.prepared"), "1. attach i-a, i-b (recreates or removes nodes)")

	out := w.converge(ackNode, attaching(`password: Secret-Pass1`))
	require.True(t, out.disruptive())
	require.Equal(t, []string{"AttachInstancesToNodePool"}, out.actions())
	require.Equal(t, []string{"i-a", "i-b"}, jsondoc.Pluck(jsondoc.Objects(out.get("nodes")), "instance_id"))
	require.Equal(t, id, out.get("cluster_id"))
	require.Contains(t, out.warnings(), "old scaling_group.desired_size would remove nodes")
	require.NotContains(t, jsondoc.Format([]any{out.result, out.progress}), "Secret-Pass1")
	require.Equal(t, "Secret-Pass1", w.ACKInstance("i-a").Password)
	require.False(t, w.ACKInstance("i-a").DataDiskFormatted)

	respelt := object{"cluster_id": id, "nodepool_id": out.get("nodepool_id"), "instances": " I-B, i-a,i-a", "format_disk": true, "allow_disruption": false}
	require.Nil(t, w.same(ackNode, respelt).get("warnings"))

	more := w.converge(ackNode, attaching(`{instance_ids: [i-c, i-a], format_disk: true, keep_instance_name: false}`))
	require.Equal(t, []string{`{"format_disk":true,"instances":["i-c"],"keep_instance_name":false}`}, more.bodies())
	require.Contains(t, jsondoc.Format(more.get("changes")), "erases the system disk of i-c, and may erase a data disk")
	require.Equal(t, 1, w.ACKInstance("i-a").SystemDisksReplaced)
	require.Len(t, w.ACKNodes(id), 4)
}

func TestBadNodeOptionsSendNothing(t *testing.T) {
	w := newWorld(t)
	for task, message := range map[string]string{
		`instance_ids: null`:                     "instance_ids: is required",
		`{instance_ids: null, state: absent}`:    "instance_ids: is required, unless node_names",
		`instance_ids: [cn-hangzhou.10.0.0.1]`:   "belongs in node_names",
		`instance_ids: [i-a, "i-b/../c"]`:        "instance_ids[1]: needs an ECS instance's id",
		`node_names: [cn-hangzhou.10.0.0.1]`:     "node_names: is for state: absent",
		`{node_names: ["a b"], state: absent}`:   "node_names[0]: must hold only",
		`nodepool_name: null`:                    "nodepool_name: is required to attach",
		`{nodepool_name: " ", state: absent}`:    "nodepool_name: is empty",
		`{nodepool_name: null, nodepool_id: ""}`: "nodepool_id: names no pool",
		`nodepool_id: np1`:                       "cannot be given together with nodepool_id",
		`init_provider: {instance_ids: [i-c]}`:   "init_provider: does not apply",
	} {
		require.Empty(t, w.refused(ackNode, attaching(task), message).requests)
	}
}

func TestAttachingNeedsItsPoolAndMovesNoNode(t *testing.T) {
	w := newWorld(t)
	w.refused(ackNode, attaching(), "the cluster shop in cn-hangzhou does not exist")
	predictedPool := w.check(ack.NodePool, ackPool()).result
	early := w.check(ackNode, with(attaching(`nodepool_name: null`), object{"nodepool_id": predictedPool}))
	require.True(t, early.disruptive())
	require.Contains(t, early.warnings(), "check mode assumes")

	id := w.AddACKCluster("shop")
	w.refused(ackNode, attaching(), "the node pool web does not exist")
	w.ok(ack.NodePool, ackPool())
	w.ok(ack.NodePool, ackPool(`name: jobs`))
	w.ok(ackNode, attaching(`{nodepool_name: jobs, instance_ids: [i-b]}`))
	w.refused(ackNode, attaching(), "i-b is in the pool jobs, and not in the node pool web", "never moved")
	w.refused(ackNode, attaching(`state: absent`), "i-b is in the pool jobs", "nothing was removed")
	w.refused(ackNode, attaching(`{state: absent, nodepool_name: wbe}`), "i-b is in the pool jobs")
	require.Contains(t, w.same(ackNode, attaching(`instance_ids: []`)).warnings(), "lists no nodes")
	require.Contains(t, w.same(ackNode, removing(`instance_ids: []`)).warnings(), "lists no nodes")
	require.Equal(t, []string{"i-b"}, w.nodeIDs(id))
}

func TestANodeThatFailsToJoinFailsEveryRun(t *testing.T) {
	w, _ := withWebPool(t, 1)
	w.SetACKQuirks(emulator.ACKQuirks{UnjoinableInstances: []string{"i-b"}, AbsentInstances: []string{"i-c"}})
	out := w.fails(ackNode, attaching(), "it failed for i-b", "i-b has the state failed: The node did not join")
	require.True(t, out.changed())
	require.Len(t, out.writes(), 1)
	w.refused(ackNode, attaching(), "The node did not join", "state: absent")
	require.False(t, w.fails(ackNode, attaching(`instance_ids: [i-c]`), "i-c is not found").changed())

	failed := w.ok(ackNodeInfo, args(`{cluster_name: shop, state: failed}`)).get("resources")
	require.Equal(t, []string{"i-b"}, jsondoc.Pluck(jsondoc.Objects(failed), "instance_id"))
	w.converge(ackNode, removing(`instance_ids: [i-b]`))
	w.SetACKQuirks(emulator.ACKQuirks{})
	w.converge(ackNode, attaching())
	require.Equal(t, 1, w.ACKInstance("i-a").SystemDisksReplaced)
}

func TestANodeThatSomeoneIsRemovingIsNotAttachedAgain(t *testing.T) {
	w, _ := withWebPool(t, 1)
	w.ok(ackNode, attaching())
	w.ok(ackNode, removing(`{instance_ids: [i-a], wait: false}`))
	w.refused(ackNode, attaching(), "i-a left the cluster while this task ran")
}

func TestAnAttachmentThatACKIgnoresIsNotSentTwice(t *testing.T) {
	w, _ := withWebPool(t, 1)
	w.Inject(emulator.Fault{Kind: emulator.FaultIgnore, Action: "AttachInstancesToNodePool"})
	out := w.fails(ackNode, attaching(), "did not take")
	require.Len(t, out.writes(), 1)
	require.Empty(t, out.get("changes"))
}

func TestALongListIsAttachedInBatches(t *testing.T) {
	w, id := withWebPool(t, 1)
	task := with(attaching(), object{"instance_ids": lo.Times(201, func(i int) any { return fmt.Sprintf("i-n%03d", i) })})
	require.Len(t, w.check(ackNode, task).get("steps_planned"), 3)
	w.Inject(emulator.Fault{Kind: emulator.FaultOperationError, Action: "AttachInstancesToNodePool", Skip: 1, Message: "the true cause"})
	failed := w.fails(ackNode, task, "the true cause")
	require.Len(t, jsondoc.Objects(failed.get("changes"))[0]["after"], 100, "only what took")

	w.Inject(emulator.Fault{Kind: emulator.FaultReset, Action: "AttachInstancesToNodePool", After: true})
	require.Len(t, w.converge(ackNode, task).writes(), 2)
	require.Len(t, w.ACKNodes(id), 202)
	nodeSubject().verify(w)
}

func TestARivalThatEndsBetweenThePlanAndTheWriteIsSeen(t *testing.T) {
	w, _ := withWebPool(t, 1)
	listed := false
	w.before = func(request *http.Request) {
		if listed {
			w.before = nil
			w.execute(ackNode, attaching())
		}
		listed = request.Header.Get("X-Acs-Action") == "DescribeClusterNodes"
	}
	out := w.ok(ackNode, attaching())
	require.False(t, out.changed())
	require.Len(t, out.writes(), 1, "the rival's")
}

func TestRemovalDrainsAndKeepsUnlessAsked(t *testing.T) {
	w, id := withWebPool(t, 4)
	w.ok(ack.NodePool, ackPool(`{name: jobs, scaling_group: {desired_size: 1, instance_charge_type: PrePaid, period: 1, period_unit: Month}}`))
	nodes := w.ACKNodes(id)
	both := with(removing(), object{"instance_ids": []any{nodes[0].ID, nodes[1].ID}, "node_names": []any{nodes[1].Name, "cn-hangzhou.10.9.9.9"}})
	w.refused(ackNode, with(both, args(`allow_disruption: false`)), "allow_disruption is false")
	out := w.converge(ackNode, both)
	require.Equal(t, []string{"RemoveNodePoolNodes"}, out.actions())
	require.Contains(t, out.warnings(), "has no node cn-hangzhou.10.9.9.9, so that was removed before or is misspelt")
	require.Contains(t, out.warnings(), "old scaling_group.desired_size would add nodes again")
	require.Empty(t, out.get("nodes"))
	w.same(ack.NodePool, ackPool(`scaling_group: {desired_size: 2}`))

	abrupt := with(removing(`drain_node: false`), object{"node_name": nodes[2].Name})
	require.NotEqual(t, w.check(ackNode, abrupt).get("plan_id"), w.check(ackNode, without(abrupt, "drain_node")).get("plan_id"))
	w.converge(ackNode, abrupt)

	last := w.converge(ackNode, with(removing(`release_node: true`), object{"instance_ids": []any{nodes[3].ID, nodes[4].ID}}))
	require.Len(t, last.writes(), 2, "one for each pool")
	require.Contains(t, last.warnings(), "still billed until you release them in ECS: "+nodes[4].ID+`"`)
	require.Contains(t, last.warnings(), "the last nodes")
	removed := func(i int, drained, released bool) emulator.ACKRemovedNode {
		return emulator.ACKRemovedNode{ID: nodes[i].ID, Pool: nodes[i].Pool, Drained: drained, Released: released}
	}
	require.ElementsMatch(t, []emulator.ACKRemovedNode{
		removed(0, true, false), removed(1, true, false), removed(2, false, false), removed(3, true, true), removed(4, true, false),
	}, w.ACKRemovedNodes(id))
}

func TestNodesOfAnAutoscaledPoolDrawAWarning(t *testing.T) {
	w, id := withACK(t)
	w.ok(ack.NodePool, ackPool(`auto_scaling: {enable: true, min_instances: 1, max_instances: 5}`))
	require.Contains(t, w.converge(ackNode, with(removing(), object{"instance_ids": w.nodeIDs(id)})).warnings(), "falls below its min_instances of 1")
	require.Contains(t, w.converge(ackNode, attaching()).warnings(), "its autoscaler may remove an attached node")
	require.Contains(t, w.converge(ackNode, attaching(`state: absent`)).warnings(), "its autoscaler may add nodes again")
}

func TestARemovalThatIsUnderWayIsAwaited(t *testing.T) {
	w, id := withWebPool(t, 1)
	w.ok(ackNode, attaching())
	require.NotEmpty(t, w.ok(ackNode, attaching(`{state: absent, wait: false}`)).get("operation"))
	start := w.clock.Now()
	w.same(ackNode, attaching(`state: absent`))
	require.Greater(t, w.clock.Now().Sub(start), time.Second)
	require.Len(t, w.ACKNodes(id), 1)
}

func TestNodeInfoFiltersOverAllPages(t *testing.T) {
	w, id := withWebPool(t, 130)
	jobs := w.ok(ack.NodePool, ackPool(`{name: jobs, scaling_group: {desired_size: 2}}`))
	all := w.ACKNodes(id)
	list := func(filter object) []string {
		return jsondoc.Pluck(jsondoc.Objects(w.check(ackNodeInfo, with(args(`cluster_name: shop`), filter)).get("resources")), "instance_id")
	}
	require.Equal(t, w.nodeIDs(id), list(nil))
	require.Equal(t, w.nodeIDs(id)[:130], list(args(`{nodepool_name: web, state: Running}`)))
	require.Equal(t, w.nodeIDs(id)[130:], list(object{"nodepool_id": jobs.result}))
	require.Equal(t, []string{all[3].ID, all[120].ID}, list(object{"instance_ids": all[120].ID, "node_names": []any{all[3].Name}}))
	for _, none := range []string{`state: failed`, `instance_ids: []`, `node_names: ""`} {
		require.Empty(t, list(args(none)), none)
	}
	misspelt := w.ok(ackNodeInfo, args(`{cluster_name: shop, nodepool_name: wbe}`))
	require.Empty(t, misspelt.get("resources"))
	require.Contains(t, misspelt.warnings(), "node pool wbe of cluster shop in cn-hangzhou was not found")

	w.converge(ackNode, with(removing(), object{"node_names": all[129].Name}))
	w.ok(ackNode, attaching(`wait: false`))
	joined := w.ok(ackNodeInfo, attaching(`wait: true`)).get("resources")
	require.Equal(t, []string{"running", "running"}, jsondoc.Pluck(jsondoc.Objects(joined), "state"))
}
