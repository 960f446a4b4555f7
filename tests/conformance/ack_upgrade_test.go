package conformance

import (
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/kubetest"
)

const (
	ack131, ack132, ack133 = "1.31.1-aliyun.1", "1.32.7-aliyun.1", "1.33.3-aliyun.1"
	newImage               = "aliyun_3_x64_20G_alibase_20250629.vhd"
)

// oldACK is a cluster on 1.31 whose pool web has three nodes.
type oldACK struct {
	*world
	id string
}

func newOldACK(t *testing.T, options emulator.Options) oldACK {
	t.Helper()
	options.OperationTime = operationTime
	w := newWorldWith(t, options)
	t.Cleanup(w.Reset)
	id := jsondoc.Text(w.ok(ack.Cluster, ackCluster(`kubernetes_version: "1.31"`)).get("cluster_id"))
	w.ok(ack.NodePool, ackPool(`scaling_group: {desired_size: 3}`))
	return oldACK{w, id}
}

// running counts the nodes by one of their true values.
func (c oldACK) running(value func(emulator.ACKInstance) any) map[any]int {
	return lo.CountValuesBy(c.ACKNodes(c.id), value)
}

func (c oldACK) versions() map[any]int {
	return c.running(func(node emulator.ACKInstance) any { return node.Version })
}

func (c oldACK) controlPlaneOnly(version string) {
	c.ok(ack.Cluster, object{"name": "shop", "kubernetes_version": version, "master_only": true})
}

func sent(out outcome, action string) []any {
	return lo.FilterMap(out.writes(), func(write emulator.Request, _ int) (any, bool) { return write.Body, write.Action == action })
}

func TestAnACKUpgradeTakesTheControlPlaneAndThenEachPool(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	c.ok(ack.NodePool, ackPool(`name: empty`))
	task := args(`{name: shop, kubernetes_version: "1.33", rolling_policy: {max_parallelism: 2}}`)
	c.refused(ack.Cluster, with(task, args(`allow_disruption: false`)), "kubernetes_version", "upgrades the nodes of web")
	c.refused(ack.Cluster, args(`{name: shop, kubernetes_version: "1.40"}`), "no way from")

	var steps []any
	for _, version := range []string{ack132, ack133} {
		steps = append(steps, "run ACK's pre-check of the cluster", "upgrade to "+version,
			"run ACK's pre-check of the pool web", "upgrade the pool web to "+version, "upgrade the pool empty to "+version)
	}
	require.Equal(t, steps, c.check(ack.Cluster, task).get("steps_planned"))
	out := c.converge(ack.Cluster, task)
	require.Equal(t, steps, out.get("steps_done"))
	require.Equal(t, []string{"kubernetes_version", "node_pool_versions"}, out.paths())
	require.Equal(t, true, jsondoc.Get(sent(out, "UpgradeCluster")[0], "master_only"))
	require.Equal(t, "2", jsondoc.Text(jsondoc.Get(sent(out, "UpgradeClusterNodepool")[0], "rolling_policy.max_parallelism")))
	require.Equal(t, map[any]int{ack133: 3}, c.versions())

	c.same(ack.Cluster, args(`{name: shop, kubernetes_version: "1.31"}`))
	require.Equal(t, "1.34.1-aliyun.1", c.converge(ack.Cluster, args(`{name: shop, kubernetes_version: latest}`)).get("current_version"))
}

func TestAnACKClusterCatchesUpThePoolsThatWereLeftBehind(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	task := args(`{name: shop, kubernetes_version: "1.32"}`)
	alone := with(task, args(`{master_only: true, allow_disruption: false}`))
	require.Contains(t, c.converge(ack.Cluster, alone).warnings(), "the pool web run "+ack131+", behind the control plane's "+ack132)
	require.Contains(t, c.same(ack.Cluster, args(`{name: shop, kubernetes_version: "1.31"}`)).warnings(), "behind the control plane's")
	require.Len(t, c.ok(ack.Cluster, with(task, args(`management_policies: [Observe]`))).get("drift"), 1)

	further := c.check(ack.Cluster, args(`{name: shop, kubernetes_version: "1.33"}`))
	require.Equal(t, "upgrade the pool web to "+ack132, jsondoc.AsList(further.get("steps_planned"))[1], "before the control plane moves on")
	require.Equal(t, []string{"node_pool_versions"}, c.converge(ack.Cluster, task).paths())
	require.Equal(t, map[any]int{ack132: 3}, c.versions())
}

func TestAnACKUpgradeThatStopsAtAPool(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	task := args(`{name: shop, kubernetes_version: "1.32"}`)
	c.SetACKQuirks(emulator.ACKQuirks{FailingUpdates: 1})
	require.Equal(t, []string{"kubernetes_version"}, c.fails(ack.Cluster, task, "upgrade the pool web").paths(), "only the control plane took")
	c.converge(ack.Cluster, task)
	require.Equal(t, map[any]int{ack132: 3}, c.versions())
}

func TestAnACKUpgradeByACallerWithTheRightsOfTheFirstRelease(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	for _, action := range []string{"DescribeClusterNodePools", "RunClusterCheck"} {
		c.Inject(emulator.Fault{Action: action, Kind: emulator.Fault403, Times: -1})
	}
	out := c.converge(ack.Cluster, args(`{name: shop, kubernetes_version: "1.32"}`))
	require.True(t, out.disruptive())
	require.Contains(t, out.warnings(), "pools could not be checked")
	require.Contains(t, out.warnings(), "whether the cluster can be upgraded could not be checked")
	require.Equal(t, map[any]int{ack132: 3}, c.versions())
}

func TestTheVersionOfAnACKPool(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	task := ackPool(`kubernetes_version: "1.32"`)
	c.refused(ack.NodePool, task, "cannot be newer than the control plane", "ali_cs_cluster")
	c.refused(ack.NodePool, with(task, args(`name: new`)), "cannot be newer than the control plane")
	require.Contains(t, c.check(ack.NodePool, task).warnings(), "assumes that an earlier task upgrades the cluster")
	c.same(ack.NodePool, ackPool(`kubernetes_version: latest`))

	c.controlPlaneOnly("1.33")
	c.refused(ack.NodePool, with(task, args(`allow_disruption: false`)), "upgrades its 3 nodes")
	out := c.converge(ack.NodePool, task)
	require.Contains(t, out.warnings(), ack133+" is taken")
	require.Equal(t, []any{viaJSON[any](args(`{kubernetes_version: ` + ack133 + `, rolling_policy: {max_parallelism: 1}}`))},
		viaJSON[[]any](sent(out, "UpgradeClusterNodepool")))
	require.Equal(t, map[any]int{ack133: 3}, c.versions())
	c.converge(ack.NodePool, with(task, args(`name: new`)))

	for policy, message := range map[string]string{
		`{max_parallelism: 11}`: "max_parallelism: must be at most 10", `{batch_interval: 3}`: "from 5 to 120", `{batch_interval: 5, pause_policy: every_batch}`: "no effect",
	} {
		c.refused(ack.NodePool, ackPool(`rolling_policy: `+policy), message)
	}
}

func TestACKPoolsThatReportNoVersion(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	c.SetACKQuirks(emulator.ACKQuirks{NoKubeletVersion: true})
	require.Contains(t, c.converge(ack.Cluster, args(`{name: shop, kubernetes_version: "1.33"}`)).warnings(), "does not report the version of the pool web")
	require.Equal(t, map[any]int{ack133: 3}, c.versions())
	c.same(ack.NodePool, ackPool(`kubernetes_version: "1.31"`))
	c.refused(ack.NodePool, ackPool(`kubernetes_version: "1.33"`), "kubernetes_version: cannot be checked")
}

func TestWhatACKsPrecheckFinds(t *testing.T) {
	for _, quiet := range []bool{false, true} {
		c := newOldACK(t, emulator.Options{})
		find := func(target, level string) {
			c.SetACKQuirks(emulator.ACKQuirks{ChecksAlwaysSucceed: quiet, CheckFindings: []emulator.ACKFinding{
				{Target: target, Level: level, Name: "NodeDiskSpace", Message: "The disk is full."}, {Target: target, Level: level, Name: "VSwitch", Message: "No address is free."},
			}})
		}
		stopped := func(out outcome) {
			require.False(t, out.changed())
			require.Equal(t, []string{"RunClusterCheck"}, out.actions())
			require.Contains(t, out.msg(), "\n- NodeDiskSpace: The disk is full.\n- VSwitch: No address is free.")
		}
		cluster, pool := args(`{name: shop, kubernetes_version: "1.32", master_only: true}`), ackPool(`kubernetes_version: "1.32"`)
		find("shop", "error")
		stopped(c.fails(ack.Cluster, cluster))
		find("shop", "warning")
		stopped(c.fails(ack.Cluster, with(cluster, args(`ignore_warning_check: false`))))
		require.Contains(t, c.converge(ack.Cluster, cluster).warnings(), "The disk is full.")

		find("web", "error")
		stopped(c.fails(ack.NodePool, with(pool, args(`ignore_warning_check: true`))))
		find("web", "warning")
		stopped(c.fails(ack.NodePool, pool, "ignore_warning_check: true"))
		require.Contains(t, c.converge(ack.NodePool, with(pool, args(`ignore_warning_check: true`))).warnings(), "No address is free.")
	}
}

func TestNodesThatAnACKUpgradePassesOverAreFound(t *testing.T) {
	t.Parallel()
	c := newOldACK(t, emulator.Options{Kube: kubetest.RequireControllers(t)})
	task := args(`{name: shop, kubernetes_version: "1.32"}`)
	c.SetACKQuirks(emulator.ACKQuirks{SkippedNodes: 1})
	c.fails(ack.Cluster, task, "upgrade the pool web", "did not take")
	require.True(t, c.check(ack.NodePool, ackPool(`kubernetes_version: "1.32"`)).changed())
	require.Empty(t, c.converge(ack.Cluster, task).get("warnings"))
	require.Equal(t, map[any]int{ack132: 3}, c.versions())
}

func TestAnACKStackUpgradesEachPoolUnderItsOwnPolicy(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	stack := func(cluster, pool string) object {
		return args(`{provider: ack, cluster: {name: shop, kubernetes_version: "1.32", ` + cluster + `}, node_pools: [{name: web, ` + pool + `}]}`)
	}
	c.refused(fleet.Stack, stack(``, `allow_disruption: false`), "node_pool/web: its allow_disruption is false")
	c.refused(fleet.Stack, stack(``, `kubernetes_version: "1.33"`), "node_pool/web", "kubernetes_version", "newer than the control plane")
	out := c.converge(fleet.Stack, stack(`rolling_policy: {max_parallelism: 2}`, `kubernetes_version: latest, rolling_policy: {max_parallelism: 3}`))
	require.Len(t, sent(out, "UpgradeClusterNodepool"), 1)
	require.Equal(t, "3", jsondoc.Text(jsondoc.Get(sent(out, "UpgradeClusterNodepool")[0], "rolling_policy.max_parallelism")))

	further := args(`{provider: ack, cluster: {name: shop, kubernetes_version: "1.33", master_only: true}, node_pools: [{name: web, kubernetes_version: "1.33"}]}`)
	c.converge(fleet.Stack, further)
	require.Equal(t, map[any]int{ack133: 3}, c.versions())
}

func TestSteeringACKTasks(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	c.ok(ack.NodePool, ackPool(`name: other`))
	c.controlPlaneOnly("1.32")
	steer := func(more string) object { return args(`{cluster: shop, provider: ack}`, more) }
	for _, state := range []string{"paused", "resumed", "cancelled"} {
		c.same(fleet.Upgrade, steer(`state: `+state))
	}
	c.refused(fleet.Upgrade, steer(`state: rolled_back`), "paused, resumed, cancelled")
	c.refused(fleet.Upgrade, steer(`{state: paused, node_pool: wbe}`), "the pool wbe does not exist")

	task := ackPool(`{kubernetes_version: "1.32", rolling_policy: {pause_policy: FirstBatch}}`)
	c.fails(ack.NodePool, task, "is paused", "cluster_upgrade")
	require.Equal(t, map[any]int{ack131: 2, ack132: 1}, c.versions())
	require.Equal(t, "web", jsondoc.Get(jsondoc.AsList(c.ok(fleet.UpgradeInfo, steer(`{}`)).get("in_progress"))[0], "node_pool"))
	require.Contains(t, c.same(fleet.Upgrade, steer(`{state: cancelled, node_pool: other}`)).warnings(), "of the pool web is paused")
	require.Equal(t, []string{"ResumeTask"}, c.converge(fleet.Upgrade, steer(`{state: resumed, node_pool: web}`)).actions())
	require.Equal(t, []string{"PauseTask"}, c.converge(fleet.Upgrade, steer(`state: paused`)).actions())
	require.Equal(t, []string{"CancelTask"}, c.converge(fleet.Upgrade, steer(`state: cancelled`)).actions())
	require.Equal(t, map[any]int{ack131: 2, ack132: 1}, c.versions())

	c.converge(ack.NodePool, ackPool(`kubernetes_version: "1.32"`))
	require.Equal(t, map[any]int{ack132: 3}, c.versions())

	c.ok(ack.NodePool, ackPool(`{scaling_group: {desired_size: 4}, wait: false}`))
	require.Contains(t, c.same(fleet.Upgrade, steer(`state: cancelled`)).warnings(), "is no upgrade, and is left alone")
}
