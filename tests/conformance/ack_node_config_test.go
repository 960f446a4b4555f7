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

func TestSysctlRestartsEachACKNodeOnce(t *testing.T) {
	const configure, tag, path = "ModifyNodePoolNodeConfig", "ModifyClusterNodePool", "node_os_config.sysctl"
	c := newOldACK(t, emulator.Options{})
	sysctl := func(value string) object {
		return ackPool(`node_config: {node_os_config: {sysctl: {a: "` + value + `"}}}`)
	}
	onAll := func(value string) { require.Equal(t, map[any]int{`{"a":"` + value + `"}`: 3}, c.configured(path)) }

	c.Inject(emulator.Fault{Action: configure, Kind: emulator.FaultReset, After: true})
	require.Len(t, sent(c.converge(ack.NodePool, sysctl("1")), configure), 1, "the reply was lost")
	onAll("1")
	c.Inject(emulator.Fault{Action: configure, Kind: emulator.FaultReset})
	c.converge(ack.NodePool, sysctl("2"))
	onAll("2")

	c.Inject(emulator.Fault{Action: tag, Kind: emulator.Fault403})
	require.Empty(t, sent(c.fails(ack.NodePool, sysctl("3"), "HTTP 403"), configure), "a caller who may not tag restarts nothing")
	c.Inject(emulator.Fault{Action: tag, Kind: emulator.Fault403, Skip: 1})
	c.fails(ack.NodePool, sysctl("3"), "record what ACK does not report")
	require.Equal(t, []string{tag}, c.converge(ack.NodePool, with(sysctl("3"), args(`allow_disruption: false`))).actions())
	onAll("3")

	c.Inject(emulator.Fault{Action: configure, Kind: emulator.FaultOperationError})
	c.fails(ack.NodePool, sysctl("4"))
	c.converge(ack.NodePool, sysctl("4"))
	onAll("4")

	c.Inject(emulator.Fault{Action: configure, Kind: emulator.Fault403})
	c.fails(ack.NodePool, sysctl("5"))
	c.converge(ack.NodePool, ackPool(`node_config: {kubelet_configuration: {max_pods: 64}}`))
	c.converge(ack.NodePool, sysctl("5"))
	onAll("5")

	c.SetACKQuirks(emulator.ACKQuirks{SkippedNodes: 1})
	c.fails(ack.NodePool, sysctl("6"), "it passed over")
	require.Len(t, jsondoc.Get(sent(c.converge(ack.NodePool, sysctl("6")), configure)[0], "node_names"), 1)
	onAll("6")
}

func TestANewACKPoolThatStoppedHalfWaySaysHowToGoOn(t *testing.T) {
	w, _ := withACK(t)
	task := ackPool(`{scaling_group: {desired_size: 2}, node_config: {node_os_config: {sysctl: {a: "1"}}}, allow_disruption: false}`)
	w.Inject(emulator.Fault{Action: "ModifyNodePoolNodeConfig", Kind: emulator.FaultOperationError})
	w.fails(ack.NodePool, task, "update node_config")
	w.refused(ack.NodePool, task, "stopped half way, allow that for one run")
	w.converge(ack.NodePool, with(task, args(`allow_disruption: true`)))
}
