package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

// memberStack is a stack of the pool web with those options, which keeps i-a and i-b attached and a grant.
func memberStack(pool string, more ...string) object {
	return with(object{
		"provider": "ack", "cluster": ackCluster(), "node_pools": []any{without(ackPool(pool), "cluster_name")},
		"nodes": []any{without(attaching(), "cluster_name")}, "permissions": []any{without(granting(), "cluster_name")},
	}, args(more...))
}

const firstSize = `init_provider: {scaling_group: {desired_size: 1}}`

func TestAStackAttachesAndGrants(t *testing.T) {
	w := newWorld(t)
	w.refused(fleet.Stack, memberStack(firstSize, `allow_disruption: false`), "node/i-a,i-b", "erases the system disk")
	require.NotEmpty(t, w.same(fleet.Stack, with(memberStack(firstSize), policies("O"))).get("drift"))
	planID := w.check(fleet.Stack, memberStack(firstSize)).get("plan_id")
	out := w.converge(fleet.Stack, expecting(memberStack(firstSize), planID))
	require.Equal(t, []string{"CreateCluster", "CreateClusterNodePool", "AttachInstancesToNodePool", "UpdateUserPermissions"}, out.actions())
	require.Equal(t, []any{"permission/" + developer + "/dev"}, out.get("listed.permissions"))
	id := jsondoc.Text(out.get("parts.cluster.cluster_id"))
	require.Len(t, w.ACKNodes(id), 3)

	swapped := memberStack(firstSize, `nodes: [{instance_ids: [i-a], state: absent}, {nodepool_name: web, instance_ids: [i-b, i-c]}]`,
		`permissions: [{uid: `+developer+`, role_name: dev, state: absent}, {uid: `+developer+`, role_name: ops}]`)
	drift := w.ok(fleet.Drift, object{"cluster": id, "spec": without(swapped, "provider")}).get("drift")
	require.ElementsMatch(t, []string{"node/i-a", "node/i-b,i-c", "permission/" + developer + "/dev", "permission/" + developer + "/ops"},
		jsondoc.Pluck(jsondoc.Objects(drift), "resource"))
	require.Equal(t, []string{"AttachInstancesToNodePool", "UpdateUserPermissions", "RemoveNodePoolNodes", "UpdateUserPermissions"}, w.converge(fleet.Stack, swapped).actions())
	require.Equal(t, []emulator.ACKGrant{{Cluster: id, Role: "ops"}}, w.ACKGrants(developer))

	teardown := with(swapped, args(`state: absent`))
	w.same(fleet.Stack, with(teardown, object{"cluster": with(ackCluster(), policies("OCU"))}))
	require.Equal(t, []string{"RemoveNodePoolNodes", "DeleteCluster"}, w.converge(fleet.Stack, teardown).actions())
	for _, instance := range []string{"i-a", "i-b", "i-c"} {
		require.False(t, w.ACKInstance(instance).Released, instance)
		require.Equal(t, 1, w.ACKInstance(instance).SystemDisksReplaced, instance)
	}
}

func TestAStackThatContradictsItsNodesIsRefused(t *testing.T) {
	w := newWorld(t)
	size := func(n string) string { return `scaling_group: {desired_size: ` + n + `}` }
	w.refused(fleet.Stack, memberStack(size("1")), "its scaling_group.desired_size would remove nodes of ACK's choice", "init_provider")
	w.refused(fleet.Stack, memberStack(firstSize, `nodes: [{nodepool_name: wbe, instance_ids: [i-a]}]`), "the node pool wbe does not exist")
	w.ok(fleet.Stack, memberStack(firstSize))

	w.same(fleet.Stack, memberStack(size("3")))
	w.refused(fleet.Stack, memberStack(size("2")), "the stack shrinks the node pool web")
	w.refused(fleet.Stack, memberStack(`auto_scaling: {enable: true, min_instances: 0, max_instances: 2}`), "the stack shrinks the node pool web")
	w.refused(fleet.Stack, memberStack(size("3"), `nodes: [{instance_ids: [i-a], state: absent}]`), "desired_size would add nodes again")
	w.refused(fleet.Stack, memberStack(`{state: absent, force: true}`), "the stack deletes the node pool web")
	w.refused(fleet.Stack, memberStack(`{name: jobs, scaling_group: {desired_size: 1}}`, `purge_node_pools: true`), "the stack deletes the node pool web")
	w.refused(fleet.Stack, memberStack(firstSize, `nodes: [{nodepool_name: web, instance_ids: [i-a]}, {state: absent, node_names: [`+w.ACKInstance("i-a").Name+`]}]`),
		"i-a is in two entries")
	w.refused(fleet.Stack, memberStack(firstSize, `permissions: [{uid: 1, role_name: dev}, {uid: "1", role_name: Dev, state: absent}]`), "repeats permissions[0]")

	// Nodes that are named leave a pool that goes with a drain, and are kept.
	out := w.converge(fleet.Stack, memberStack(`{state: absent, force: true}`, `nodes: [{instance_ids: [i-a, i-b], state: absent}]`))
	require.Equal(t, []string{"RemoveNodePoolNodes", "DeleteClusterNodepool"}, out.actions())
	require.False(t, w.ACKInstance("i-a").Released)
}

func TestAnExportKeepsAttachedNodes(t *testing.T) {
	w := newWorld(t)
	w.ok(fleet.Stack, memberStack(firstSize))
	for _, asStack := range []bool{false, true} {
		empty := newWorld(t)
		tasks := requireRoundTrip(w, empty, object{"kind": ack.Cluster.Name, "name": "shop", "as_stack": asStack})
		require.Contains(t, jsondoc.Format(tasks), `"init_provider":{"scaling_group":{"desired_size":1}}`)
		require.Len(t, empty.ACKInstances(), 3)
		eachExported(tasks, func(m ansible.Module, options object) { empty.same(m, options) })
	}

	w.SetACKQuirks(emulator.ACKQuirks{UnjoinableInstances: []string{"i-c"}})
	w.fails(ackNode, attaching(`instance_ids: [i-c]`))
	alone := w.ok(fleet.Export, args(`{kind: ali_cs_node, cluster: shop}`))
	require.Equal(t, []object{attaching(`alicloud_region: cn-hangzhou`)}, tasksIn(alone.get("tasks"), ackNode.Name))
	require.Contains(t, alone.warnings(), "left out: i-c has the state failed")
	w.refused(fleet.Export, args(`kind: ali_cs_node`), "cluster: is required")
	w.refused(fleet.Export, args(`{kind: ali_cs_node, cluster: shpo}`), "does not exist")

	w.Inject(emulator.Fault{Kind: emulator.Fault403, Action: "DescribeClusterNodes", Times: -1})
	require.Contains(t, w.ok(fleet.Export, object{"kind": ack.Cluster.Name, "name": "shop"}).warnings(), "has attached nodes could not be checked")
}

func TestAMisplacedStateDoesNotDeleteAClusterWithItsGrants(t *testing.T) {
	w, _ := withACK(t)
	w.refused(fleet.Stack, args(`{provider: ack, cluster: {name: shop, state: absent}, permissions: [{uid: "12345", role_name: dev}]}`), "cluster.state: would delete the cluster")
}

func TestDeletingAPoolNamesItsAttachedInstances(t *testing.T) {
	w, _, _ := withACKPool(t)
	w.ok(ackNode, args(`{cluster_name: shop, nodepool_name: web, instance_ids: [i-mine]}`))
	require.Contains(t, w.check(ack.NodePool, ackPool(`{state: absent, force: true}`)).warnings(), "holds the attached instances i-mine")
}
