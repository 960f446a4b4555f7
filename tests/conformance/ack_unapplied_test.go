package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func TestANewPasswordForAnACKPoolWarns(t *testing.T) {
	w, _ := withACK(t)
	require.Empty(t, w.converge(ack.NodePool, ackPool(`scaling_group: {login_password: MARKER-pw1}`)).get("warnings"))
	out := w.same(ack.NodePool, ackPool(`scaling_group: {login_password: MARKER-pw2}`))
	require.Contains(t, out.warnings(), "login_password is not checked or applied on an existing pool")
	require.NotContains(t, jsondoc.Format(out.result), "MARKER")
}

func TestAnExactACKVersionThatIsNotOnOffer(t *testing.T) {
	w := newWorld(t)
	task := ackCluster(`kubernetes_version: 1.32.3-aliyun.1`)
	require.Contains(t, w.check(ack.Cluster, task).warnings(), "1.32.7-aliyun.1 is taken")
	w.converge(ack.Cluster, task)
	require.Contains(t, w.same(ack.Cluster, task).warnings(), "versions are minimums")
}

func TestThePoolsInAnExistingACKClustersTask(t *testing.T) {
	w := newWorld(t)
	nested := func(name, instanceType string) string {
		return `{nodepool_info: {name: ` + name + `}, auto_scaling: {enable: true, max_instances: 3},
			scaling_group: {instance_types: ` + instanceType + `, vswitch_ids: vsw-1, desired_size: 2, soc_enabled: false}}`
	}
	task := ackCluster(`nodepools: [` + nested("web", "ecs.a") + `]`)
	require.Contains(t, w.converge(ack.Cluster, task).warnings(), "nodepools[0].scaling_group.desired_size is not enforced")
	require.Empty(t, w.same(ack.Cluster, task).get("warnings"))
	out := w.same(ack.Cluster, ackCluster(`nodepools: [`+nested("web", "ecs.b")+`, `+nested("gpu", "ecs.a")+`]`))
	require.Regexp(t, `the pool web: scaling_group.instance_types .*ecs.b.*ali_cs_node_pool would apply it`, out.warnings())
	require.Contains(t, out.warnings(), "the pool gpu: it does not exist")
}

func TestACKNodesThatFailToJoin(t *testing.T) {
	w, _ := withACK(t)
	w.SetACKQuirks(emulator.ACKQuirks{FailingNodes: 3})
	task := ackPool(`scaling_group: {desired_size: 3}`)
	require.Contains(t, w.ok(ack.NodePool, task).warnings(), "but it failed for i-")
	require.Contains(t, w.same(ack.NodePool, task).warnings(), "3 of its 3 nodes have failed")
}

func TestAFailedRolloutOfAnAddonsConfig(t *testing.T) {
	w, _ := withACK(t)
	w.SetACKQuirks(emulator.ACKQuirks{FailedRollouts: map[string]string{"coredns": "no room for its pods"}})
	task := addons(`addons: [{name: coredns, config: {CpuRequest: "64"}}]`)
	require.True(t, w.fails(ack.Addons, task, "no room for its pods").changed())
	require.Contains(t, w.same(ack.Addons, task).warnings(), "no room for its pods")

	w.SetACKQuirks(emulator.ACKQuirks{})
	require.Empty(t, w.converge(ack.Addons, addons(`addons: [{name: coredns, config: {CpuRequest: "1"}}]`)).get("warnings"))
	w.Inject(emulator.Fault{Action: "DescribeClusterAddonsUpgradeStatus", Kind: emulator.Fault403, Times: -1})
	require.Contains(t, w.converge(ack.Addons, task).warnings(), "could not be checked")
}
