package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func TestACKOptionsThatOnlyACreationApplies(t *testing.T) {
	w := newWorld(t)
	task := ackCluster(`{cluster_spec: ack.pro.small, pod_vswitch_ids: [vsw-2], extra_sans: [a.example, b.example], encryption_provider_key: key-1,
		audit_log_config: {enabled: true}, controlplane_log_ttl: 30}`)
	created := w.converge(ack.Cluster, task)
	require.Empty(t, created.get("warnings"))

	again := w.same(ack.Cluster, with(task, args(`extra_sans: [b.example, a.example]`)))
	require.Len(t, again.get("warnings"), 2)
	require.Contains(t, again.warnings(), "audit_log_config is not checked or applied on an existing cluster")
	require.Contains(t, again.warnings(), "controlplane_log_ttl is not checked or applied")
	require.Empty(t, w.same(ack.Cluster, ackCluster(`init_provider: {audit_log_config: {enabled: true}}`)).get("warnings"))

	other := w.same(ack.Cluster, ackCluster(`{extra_sans: [c.example], encryption_provider_key: key-2}`)).warnings()
	require.Regexp(t, `extra_sans counts at creation only.*a.example.*c.example`, other)
	require.Regexp(t, `encryption_provider_key counts at creation only.*key-1.*key-2`, other)

	w.EditACKCluster(jsondoc.Text(created.get("cluster_id")), patchWith(`meta_data: '{"AuditProjectName": "", "ControlPlaneLogConfig": {"log_ttl": "30"}}'`))
	reported := w.same(ack.Cluster, ackCluster(`{audit_log_config: {enabled: true}, controlplane_log_ttl: 30}`))
	require.Len(t, reported.get("warnings"), 1)
	require.Contains(t, reported.warnings(), "enabled (have false, want true)")
}

func TestANewPasswordForAnACKPoolWarns(t *testing.T) {
	w, _ := withACK(t)
	require.Empty(t, w.converge(ack.NodePool, ackPool(`scaling_group: {login_password: MARKER-pw1}`)).get("warnings"))
	out := w.same(ack.NodePool, ackPool(`scaling_group: {login_password: MARKER-pw2}`))
	require.Contains(t, out.warnings(), "login_password is not checked or applied on an existing pool")
	require.NotContains(t, jsondoc.Format(out.result), "MARKER")
}

func TestACKNodesThatTrailTheControlPlane(t *testing.T) {
	for _, masterOnly := range []bool{true, false} {
		w := newWorld(t)
		w.SetACKQuirks(emulator.ACKQuirks{NodesStayBehind: true})
		w.ok(ack.Cluster, ackCluster(`kubernetes_version: "1.30"`))
		w.ok(ack.NodePool, ackPool(`scaling_group: {desired_size: 1}`))
		require.Empty(t, w.same(ack.Cluster, ackCluster(`kubernetes_version: "1.30"`)).get("warnings"))

		task := ackCluster(`kubernetes_version: "1.33"`)
		for _, out := range []outcome{w.converge(ack.Cluster, with(task, object{"master_only": masterOnly})), w.same(ack.Cluster, task)} {
			require.Len(t, out.get("warnings"), 1)
			require.Contains(t, out.warnings(), "the pool web run 1.30.1-aliyun.1, behind the control plane's 1.33.3-aliyun.1")
		}
		w.Inject(emulator.Fault{Action: "DescribeClusterNodePools", Kind: emulator.Fault403, Times: -1})
		require.Contains(t, w.same(ack.Cluster, task).warnings(), "pools could not be checked")
	}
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
