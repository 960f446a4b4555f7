package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/kubetest"
)

func ackStackAt(version, pools string) object {
	return args(`{provider: ack, cluster: {name: shop, kubernetes_version: "` + version + `"}, node_pools: [` + pools + `]}`)
}

func TestAnACKStackLeavesAPoolThatItMayNotUpdate(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	c.ok(ack.NodePool, ackPool(`{name: jobs, scaling_group: {desired_size: 1}}`))
	const observed = `{name: web, management_policies: [Observe]}`
	c.refused(fleet.Stack, ackStackAt("1.34", observed), "would leave the pool web", "management_policies lacks Update")
	for _, policies := range []string{`[]`, `[Observe, Create]`} {
		require.NotContains(t, c.check(fleet.Stack, ackStackAt("1.32", `{name: web, management_policies: `+policies+`}`)).get("steps_planned"),
			"cluster: upgrade the pool web to "+ack132)
	}
	task := ackStackAt("1.32", observed)
	const warning = "the pool web run " + ack131 + ", behind the control plane's " + ack132 + "; the pool's management_policies lacks Update"
	require.Contains(t, c.check(fleet.Stack, task).warnings(), warning)
	require.Contains(t, c.converge(fleet.Stack, task).warnings(), warning)
	require.Equal(t, map[any]int{ack131: 3, ack132: 1}, c.versions())
}

func TestAGKEStackDoesNotDisturbAPoolThatItMayNotUpdate(t *testing.T) {
	w, s := newWorld(t), stacks()["gke"]
	observed := args(`management_policies: [Observe]`)
	old, current := with(s.pool("old", 1), args(`version: "1.31"`)), s.pool("jobs", 1)
	w.ok(fleet.Stack, inCluster(s.with(old, current), `master_version: "1.33"`))
	const upgrade = `{master_version: "1.34", upgrade_trailing_pools: true}`
	w.refused(fleet.Stack, inCluster(s.with(with(old, observed), current), upgrade), "node_pool/old: its management_policies lacks Update", "upgrade the node pool old")
	w.refused(fleet.Stack, inCluster(s.with(old, with(current, observed)), `network_config: {enable_intra_node_visibility: true}`), "node_pool/jobs: its management_policies")
	w.converge(fleet.Stack, inCluster(s.with(old, with(current, observed)), upgrade))
}

func TestAnACKPoolsOwnIgnoreWarningCheckWins(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	c.SetACKQuirks(emulator.ACKQuirks{CheckFindings: []emulator.ACKFinding{{Target: "web", Level: "warning", Name: "Disk", Message: "It is full."}}})
	c.fails(fleet.Stack, ackStackAt("1.32", `{name: web, ignore_warning_check: false}`), "pre-check has warnings", "It is full.")
	require.Equal(t, map[any]int{ack131: 3}, c.versions())
	c.converge(fleet.Stack, ackStackAt("1.32", `{name: web}`))
	c.converge(fleet.Stack, inCluster(ackStackAt("1.33", `{name: web, ignore_warning_check: true}`), `ignore_warning_check: false`))
	require.Equal(t, map[any]int{ack133: 3}, c.versions())
}

func TestAnACKStackDoesNotUpgradeAPoolThatItDeletes(t *testing.T) {
	const jobs, absent = `{name: jobs}`, `, {name: web, state: absent, force: true}`
	start := func() oldACK {
		c := newOldACK(t, emulator.Options{})
		c.ok(ack.NodePool, ackPool(`{name: jobs, scaling_group: {desired_size: 1}}`))
		return c
	}
	for _, task := range []object{ackStackAt("1.33", jobs+absent), with(ackStackAt("1.33", jobs), args(`purge_node_pools: true`))} {
		c := start()
		c.SetACKQuirks(emulator.ACKQuirks{CheckFindings: []emulator.ACKFinding{{Target: "web", Name: "Disk", Message: "It is full."}}})
		out := c.converge(fleet.Stack, task)
		require.Len(t, sent(out, "UpgradeClusterNodepool"), 2, "both are for jobs")
		require.NotContains(t, out.warnings(), "behind")
		require.Equal(t, map[any]int{ack133: 1}, c.versions())
	}

	c := start()
	upgrade := "cluster: upgrade the pool web to " + ack132
	require.Contains(t, c.check(fleet.Stack, ackStackAt("1.32", jobs+`, {name: web, state: absent, deletion_policy: orphan}`)).get("steps_planned"), upgrade, "it stays")

	far := c.converge(fleet.Stack, ackStackAt("1.34", jobs+absent))
	require.Contains(t, far.warnings(), "the pool web is upgraded before it is deleted")
	require.Contains(t, far.get("steps_done"), "cluster: upgrade the pool web to "+ack133)
	require.Len(t, sent(far, "UpgradeClusterNodepool"), 4, "three for jobs, and one for web")
}

func TestAnACKStackDoesNotUpgradeAPoolThatItReplaces(t *testing.T) {
	t.Parallel()
	c := newOldACK(t, emulator.Options{Kube: kubetest.RequireControllers(t)})
	steps := c.check(fleet.Stack, ackStackAt("1.32", `{name: jobs, replaces: web, scaling_group: {instance_types: [ecs.a], vswitch_ids: [vsw-1]}}`)).get("steps_planned")
	require.Contains(t, steps, "cluster: upgrade to "+ack132)
	require.NotContains(t, steps, "cluster: upgrade the pool web to "+ack132)
}

func TestTheWarningOfATrailingACKPool(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	alone := args(`{name: shop, kubernetes_version: "1.32", master_only: true}`)
	require.Contains(t, c.check(ack.Cluster, alone).warnings(), "the pool web run "+ack131+", behind the control plane's "+ack132)
	task := inCluster(ackStackAt("1.32", `{name: web, kubernetes_version: "1.32"}`), `master_only: true`)
	require.NotContains(t, c.check(fleet.Stack, task).warnings(), "behind")
	require.NotContains(t, c.converge(fleet.Stack, task).warnings(), "behind")
}

func TestAGKEStackKeepsADefaultPoolThatItMayNotDelete(t *testing.T) {
	w, s := newWorld(t), stacks()["gke"]
	w.ok(fleet.Stack, inCluster(s.with(), `{remove_default_node_pool: false, initial_node_count: 1}`))
	task := s.with(s.pool("web", 1), args(`{name: default-pool, state: absent, management_policies: [Observe]}`))
	w.refused(fleet.Stack, inCluster(task, `remove_default_node_pool: true`), "node_pool/default-pool: its policy forbids its deletion")
}
