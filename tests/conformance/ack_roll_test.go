package conformance

import (
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/kubetest"
)

func (c oldACK) disksReplaced() map[any]int {
	return c.running(func(node emulator.ACKInstance) any { return node.SystemDisksReplaced })
}

func (c oldACK) runtimes() map[any]int {
	return c.running(func(node emulator.ACKInstance) any { return node.RuntimeVersion })
}

func TestANewImageReachesACKNodesOnlyWhenAsked(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	task := ackPool(`{scaling_group: {image_id: ` + newImage + `, desired_size: 4}, allow_disruption: false}`)
	c.converge(ack.NodePool, task)
	require.Contains(t, c.same(ack.NodePool, task).warnings(), "3 of the 4 nodes of the pool web run another image")
	require.Equal(t, map[any]int{0: 4}, c.disksReplaced())

	c.refused(ack.NodePool, with(task, args(`roll_nodes: true`)), "drains 3 of its 4 nodes and replaces their system disks")
	roll := with(task, args(`{roll_nodes: true, allow_disruption: true}`))
	c.SetACKQuirks(emulator.ACKQuirks{SkippedNodes: 1})
	c.fails(ack.NodePool, roll, "did not take")
	require.Equal(t, []string{"roll_nodes"}, c.converge(ack.NodePool, roll).paths())
	require.Equal(t, map[any]int{0: 1, 1: 3}, c.disksReplaced(), "no node is wiped twice, nor one that had the image")
	require.Empty(t, c.same(ack.NodePool, task).get("warnings"))
}

func TestOneRollBringsAVersionAnImageAndARuntime(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	c.controlPlaneOnly("1.32")
	out := c.converge(ack.NodePool, ackPool(`{kubernetes_version: "1.32", roll_nodes: true,
		scaling_group: {image_type: AliyunLinux3ContainerOptimized}, kubernetes_config: {runtime_version: 2.1.5}}`))
	require.Len(t, sent(out, "UpgradeClusterNodepool"), 1)
	require.Contains(t, out.get("steps_done"), "upgrade the nodes to "+ack132+", and replace their system disks")
	require.Equal(t, map[any]int{ack132: 3}, c.versions())
	require.Equal(t, map[any]int{"2.1.5": 3}, c.runtimes())
	require.Equal(t, map[any]int{1: 3}, c.disksReplaced())
}

func TestANewRuntimeWithoutARouteToKubernetes(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	task := ackPool(`{kubernetes_config: {runtime_version: 1.6.38}, roll_nodes: true}`)
	c.SetACKQuirks(emulator.ACKQuirks{FailingUpdates: 1})
	c.fails(ack.NodePool, task, "failed")
	require.Contains(t, c.converge(ack.NodePool, task).warnings(), "could not be read from Kubernetes")
	require.Equal(t, map[any]int{"1.6.38": 3}, c.runtimes())
	require.Equal(t, map[any]int{0: 3}, c.disksReplaced())
}

func TestTheRuntimeOfEachACKNode(t *testing.T) {
	t.Parallel()
	c := newOldACK(t, emulator.Options{Kube: kubetest.RequireControllers(t)})
	task := ackPool(`{kubernetes_config: {runtime_version: 1.6.38}, scaling_group: {desired_size: 4}}`)
	c.converge(ack.NodePool, task)
	require.Contains(t, c.same(ack.NodePool, task).warnings(), "3 of the 4 nodes")
	out := c.converge(ack.NodePool, with(task, args(`roll_nodes: true`)))
	require.Len(t, jsondoc.Get(sent(out, "UpgradeClusterNodepool")[0], "node_names"), 3)
	require.Equal(t, map[any]int{"1.6.38": 4}, c.runtimes())
	require.Empty(t, c.same(ack.NodePool, task).get("warnings"))
}

func TestTheNodeConfigOfAnACKPool(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	config := func(text string) object { return ackPool(`node_config: ` + text) }
	onNodes := func(path string) map[any]int {
		return c.running(func(node emulator.ACKInstance) any {
			return jsondoc.Format(jsondoc.Get(viaJSON[object](node.Config), path))
		})
	}
	first := config(`{kubelet_configuration: {max_pods: 64, serialize_image_pulls: false}, containerd_config: {limit_core: 0}}`)
	c.refused(ack.NodePool, with(first, args(`allow_disruption: false`)), "restarts the kubelet")
	require.Equal(t, []string{"ModifyNodePoolNodeConfig"}, c.converge(ack.NodePool, first).actions())
	c.converge(ack.NodePool, config(`{kubelet_config: {maxPods: 32}, containerd_config: {limit_no_file: 2048}}`))
	require.Equal(t, map[any]int{`{"maxPods":32,"serializeImagePulls":false}`: 3}, onNodes("kubelet_configuration"))
	require.Equal(t, map[any]int{`{"limitCore":0,"limitNoFile":2048}`: 3}, onNodes("containerd_config"))
	c.refused(ack.NodePool, deepMerge(config(`{containerd_config: {limit_no_file: 5, registry_mirrors: [x]}}`), args(`kubernetes_config: {labels: {a: b}}`)),
		"limit_no_file: must be at least 1024", "registry_mirrors: needs entries such as")

	sysctl := config(`{node_os_config: {sysctl: {vm.max_map_count: 262144}}}`)
	c.Inject(emulator.Fault{Action: "ModifyClusterNodePool", Kind: emulator.Fault403, Skip: 1})
	c.fails(ack.NodePool, sysctl, "record what ACK does not report")
	require.Equal(t, []string{"ModifyClusterNodePool"}, c.converge(ack.NodePool, sysctl).actions())
	require.Equal(t, map[any]int{`{"vm.max_map_count":"262144"}`: 3}, onNodes("node_os_config.sysctl"))
	require.Contains(t, jsondoc.Format(c.ACKNodePools(c.id)), `{"key":"cloudkube-sent.node_os_config.sysctl","value":"1-47fefc4617f5c5eb"}`, "users' pools store this")
	c.converge(ack.NodePool, ackPool(`scaling_group: {tags: {a: b}}`))
	c.same(ack.NodePool, sysctl)

	pages := config(`{node_os_config: {hugepage: {transparent_enabled: never}}}`)
	c.refused(ack.NodePool, pages, "node_config.node_os_config.sysctl: was set by an earlier task and would be lost")
	c.converge(ack.NodePool, deepMerge(pages, sysctl))
	c.converge(ack.NodePool, config(`{node_os_config: {sysctl: {}}}`))
	require.Equal(t, map[any]int{`{"hugepage":{"transparentEnabled":"never"},"sysctl":{}}`: 3}, onNodes("node_os_config"))
	c.converge(ack.NodePool, config(`{node_os_config: {hugepage: {transparent_enabled: always}}}`))
	require.Equal(t, map[any]int{`"always"`: 3}, onNodes("node_os_config.hugepage.transparentEnabled"))
}

func TestAnACKRuntimeIsNotRolledBack(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	c.ok(ack.NodePool, ackPool(`{kubernetes_config: {runtime_version: 2.1.5}, roll_nodes: true}`))
	back := ackPool(`{kubernetes_config: {runtime_version: 1.6.38}, roll_nodes: true}`)
	c.refused(ack.NodePool, back, "runtime_version: is older than what 3 of the nodes run", "replaces")
	c.converge(ack.NodePool, deepMerge(back, args(`scaling_group: {image_id: `+newImage+`}`)))
	require.Equal(t, map[any]int{"1.6.38": 3}, c.runtimes(), "new disks bring it")

	out := c.converge(ack.NodePool, ackPool(`kubernetes_config: {runtime_version: 1.6.36}`))
	require.Contains(t, out.warnings(), "3 of the 3 nodes of the pool web keep a newer runtime than the 1.6.36")
	require.Equal(t, map[any]int{"1.6.38": 3}, c.runtimes())
}

// nodeWhere returns the one node that passes a test.
func (c oldACK) nodeWhere(test func(emulator.ACKInstance) bool) emulator.ACKInstance {
	c.t.Helper()
	found := lo.Filter(c.ACKNodes(c.id), func(node emulator.ACKInstance, _ int) bool { return test(node) })
	require.Len(c.t, found, 1)
	return found[0]
}

func TestAToleratedFailureOfAnACKNodeFailsTheTaskAtOnce(t *testing.T) {
	tolerant := args(`{rolling_policy: {max_failed_nodes: 1}, wait_timeout: 40}`)
	c := newOldACK(t, emulator.Options{})
	c.SetACKQuirks(emulator.ACKQuirks{FailingUpdates: 1})
	roll := with(ackPool(`{scaling_group: {image_id: `+newImage+`}, roll_nodes: true}`), tolerant)
	out := c.fails(ack.NodePool, roll, "it has ended")
	require.Contains(t, out.msg(), "it failed for "+c.nodeWhere(func(node emulator.ACKInstance) bool { return node.SystemDisksReplaced == 0 }).ID)
	require.NotContains(t, out.msg(), "wait_timeout")
	c.converge(ack.NodePool, roll)
	require.Equal(t, map[any]int{1: 3}, c.disksReplaced())

	c.SetACKQuirks(emulator.ACKQuirks{FailingUpdates: 1})
	upgrade := with(args(`{name: shop, kubernetes_version: "1.32"}`), tolerant)
	out = c.fails(ack.Cluster, upgrade, "upgrade the pool web")
	named := "failed for " + c.nodeWhere(func(node emulator.ACKInstance) bool { return node.Version == ack131 }).ID
	require.Contains(t, out.msg(), named)
	require.Contains(t, c.same(ack.Cluster, upgrade).warnings(), named, "without Kubernetes, the rerun can only warn")
}

func TestTheRerunCountsTheACKNodesThatAreLeft(t *testing.T) {
	t.Parallel()
	c := newOldACK(t, emulator.Options{Kube: kubetest.RequireControllers(t)})
	c.controlPlaneOnly("1.32")
	c.SetACKQuirks(emulator.ACKQuirks{FailingUpdates: 1})
	task := ackPool(`{kubernetes_version: "1.32", rolling_policy: {max_failed_nodes: 1}}`)
	c.fails(ack.NodePool, task, "it failed for i-")
	c.refused(ack.NodePool, with(task, args(`allow_disruption: false`)), "upgrades 1 of its 3 nodes")
	c.converge(ack.NodePool, task)
	require.Equal(t, map[any]int{ack132: 3}, c.versions())
}
