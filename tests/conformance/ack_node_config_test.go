package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func TestAPaceThatACKCannotKeepForNodeConfigIsRefused(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	task := ackPool(`{node_config: {kubelet_configuration: {max_pods: 64}}, kubernetes_config: {labels: {a: b}}}`)
	pausing := with(task, args(`rolling_policy: {pause_policy: FirstBatch}`))
	c.refused(ack.NodePool, pausing, "rolling_policy.pause_policy: cannot be kept")
	c.refused(ack.NodePool, with(task, args(`rolling_policy: {batch_interval: 5}`)), "rolling_policy.batch_interval: cannot be kept")
	c.converge(ack.NodePool, with(task, args(`rolling_policy: {pause_policy: NotPause, batch_interval: 0}`)))
	c.same(ack.NodePool, pausing)
}

func configOf(node emulator.ACKInstance, path string) string {
	return jsondoc.Format(jsondoc.Get(viaJSON[object](node.Config), path))
}

func (c oldACK) configured(path string) map[any]int {
	return c.running(func(node emulator.ACKInstance) any { return configOf(node, path) })
}

func TestANodeThatMissesNodeConfigFailsTheTaskAndIsMended(t *testing.T) {
	const maxPods = "kubelet_configuration.maxPods"
	for fault, quirks := range map[string]emulator.ACKQuirks{"it failed for ": {FailingUpdates: 1}, "it passed over ": {SkippedNodes: 1}} {
		c := newOldACK(t, emulator.Options{})
		task := ackPool(`{node_config: {kubelet_configuration: {max_pods: 64}}, rolling_policy: {max_failed_nodes: 1}}`)
		c.SetACKQuirks(quirks)
		out := c.fails(ack.NodePool, task)
		left := c.nodeWhere(func(node emulator.ACKInstance) bool { return configOf(node, maxPods) != "64" })
		require.Contains(t, out.msg(), fault+left.ID)

		c.refused(ack.NodePool, with(task, args(`allow_disruption: false`)), "1 of its 3 nodes that lack node_config")
		c.SetACKQuirks(quirks)
		c.fails(ack.NodePool, task, fault+left.ID)
		out = c.converge(ack.NodePool, task)
		require.Equal(t, []string{"unconfigured_nodes"}, out.paths())
		require.Len(t, jsondoc.Get(sent(out, "ModifyNodePoolNodeConfig")[0], "node_names"), 1, "the others do not restart again")
		require.Equal(t, map[any]int{"64": 3}, c.configured(maxPods))

		c.ok(ack.NodePool, ackPool(`scaling_group: {desired_size: 4}`))
		require.Empty(t, c.same(ack.NodePool, task).get("warnings"), "a later node was not missed")

		c.SetACKQuirks(quirks)
		c.fails(ack.NodePool, deepMerge(task, args(`node_config: {kubelet_configuration: {max_pods: 32}}`)), fault)
		c.converge(ack.NodePool, ackPool(`node_config: {containerd_config: {limit_no_file: 2048}}`))
		require.Equal(t, map[any]int{"32": 4}, c.configured(maxPods), "a change of another block makes up for it")
	}
}

func TestANodeConfigTaskThatNamesNoNodeDrawsAWarning(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	c.SetACKQuirks(emulator.ACKQuirks{SkippedNodes: 3})
	require.Contains(t, c.ok(ack.NodePool, ackPool(`node_config: {kubelet_configuration: {max_pods: 64}}`)).warnings(), "does not say which nodes got node_config")
}
