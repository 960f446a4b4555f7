package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
)

// shopStack is a stack that names the cluster shop, with those parts.
func shopStack(more ...string) object {
	return with(args(`{provider: ack, cluster: {name: shop}}`), args(more...))
}

// withMembers returns a world whose pool web has i-a and i-b attached, beside the pool jobs and a grant.
func withMembers(t *testing.T) *world {
	t.Helper()
	w, _ := withWebPool(t, 1)
	w.ok(ack.NodePool, ackPool(`{name: jobs, scaling_group: {desired_size: 1}}`))
	w.ok(ackNode, attaching())
	w.ok(ackPermission, granting())
	return w
}

func TestAProtectedMemberDoesNotGoWithItsClusterOrItsPool(t *testing.T) {
	w := withMembers(t)
	const forbids, dropWeb = "its policy forbids its deletion", `node_pools: [{name: web, state: absent, force: true}, {name: jobs}]`
	for _, policy := range []string{"deletion_policy: orphan", "management_policies: [Observe]", "management_policies: []"} {
		nodes := `nodes: [{instance_ids: [i-a], state: absent, ` + policy + `}]`
		w.refused(fleet.Stack, shopStack(nodes, `state: absent`), "node/i-a: "+forbids, "go with the cluster")
		w.refused(fleet.Stack, shopStack(`permissions: [{uid: `+developer+`, role_name: dev, `+policy+`}]`, `state: absent`), "/dev: "+forbids)
		w.refused(fleet.Stack, shopStack(nodes, dropWeb), forbids, "i-a would go with node_pool/web")
		w.refused(fleet.Stack, shopStack(nodes, `{node_pools: [{name: jobs}], purge_node_pools: true}`), "i-a would go with node_pool/web")
		w.refused(fleet.Stack, shopStack(nodes, `node_pools: [{name: web, scaling_group: {desired_size: 1}}]`), "i-a could go when node_pool/web shrinks")
		w.same(fleet.Stack, shopStack(nodes))
	}
	const kept = `nodes: [{nodepool_name: web, instance_ids: [i-a], state: absent, deletion_policy: orphan}]`
	require.Equal(t, []string{"DeleteClusterNodepool"},
		w.ok(fleet.Stack, shopStack(kept, `node_pools: [{name: jobs, state: absent, force: true}, {name: web}]`)).actions())
	require.Equal(t, []string{"DeleteCluster"}, w.ok(fleet.Stack, shopStack(`{state: absent, nodes: [{instance_ids: [i-gone], deletion_policy: orphan}]}`)).actions())
}

func TestANullThatWouldWidenAGrantOrARemovalIsRefused(t *testing.T) {
	w := withMembers(t)
	lifecycle := []string{"state", "management_policies", "deletion_policy", "allow_disruption"}
	refuses := func(m ansible.Module, list string, task object, options ...string) {
		for _, option := range append(options, lifecycle...) {
			for _, null := range []object{{option: nil}, {"for_provider": object{option: nil}}} {
				entry := with(without(task, option), null)
				require.Empty(t, w.refused(m, entry, option+": is null").requests)
				stack := with(shopStack(`state: present`), object{list: []any{without(entry, "cluster_name")}})
				require.Empty(t, w.refused(fleet.Stack, stack, list+"[0]."+option+": is null").requests)
			}
		}
	}
	refuses(ackPermission, "permissions", granting(), "namespace", "is_custom")
	refuses(ackPermission, "permissions", granting(`state: absent`), "namespace", "is_custom")
	refuses(ackNode, "nodes", removing(`instance_ids: [i-a]`), "nodepool_name", "nodepool_id")
	w.refused(ackNode, removing(`{instance_ids: [i-a], node_pool_name: null}`), "nodepool_name: is null")

	w.same(fleet.Stack, shopStack(`nodes: [{nodepool_name: web, nodepool_id: null, instance_ids: [i-a], cluster_name: null, wait: null}]`,
		`permissions: [{uid: `+developer+`, role_name: dev, is_ram_role: null}]`))
}

func TestAPoolThatForbidsDisruptionKeepsItsNodes(t *testing.T) {
	w := withMembers(t)
	const spared = `node_pools: [{name: web, allow_disruption: false}]`
	for _, entry := range []string{`instance_ids: [i-a]`, `node_names: [` + w.ACKInstance("i-a").Name + `]`} {
		w.refused(fleet.Stack, shopStack(spared, `nodes: [{state: absent, `+entry+`}]`), "node_pool/web: its allow_disruption is false, and nodes[0] would remove its nodes i-a")
	}
	w.refused(fleet.Stack, shopStack(`node_pools: [{name: web, management_policies: [Observe]}]`, `nodes: [{state: absent, instance_ids: [i-a]}]`),
		"node_pool/web: its management_policies lacks Update, and nodes[0] would remove its nodes i-a")
	w.converge(fleet.Stack, shopStack(spared, `nodes: [{nodepool_name: web, instance_ids: [i-c]}]`))
	const removal = `nodes: [{state: absent, instance_ids: [i-a]}]`
	w.converge(fleet.Stack, shopStack(removal, `node_pools: [{name: jobs, allow_disruption: false}]`))
	w.same(fleet.Stack, shopStack(removal, spared))
}

func TestNothingIsRemovedWhileAPolicyWithholdsItsSuccessor(t *testing.T) {
	w := withMembers(t)
	const (
		withheld, observe = "a policy withholds what it adds, so nothing is taken from ", `management_policies: [Observe]`
		attach, remove    = `{nodepool_name: web, instance_ids: [i-c], ` + observe + `}`, `{instance_ids: [i-a], state: absent}`
		grant, revoke     = `{uid: ` + developer + `, role_name: ops}`, `{uid: ` + developer + `, role_name: dev, state: absent}`
	)
	w.refused(fleet.Stack, shopStack(`nodes: [`+attach+`, `+remove+`]`), "node/i-c: "+withheld+"node/i-a")
	w.refused(fleet.Stack, shopStack(`nodes: [`+attach+`]`, `node_pools: [{name: web}, {name: jobs, state: absent, force: true}]`), withheld+"node_pool/jobs")
	w.refused(fleet.Stack, shopStack(`nodes: [`+remove+`]`, `node_pools: [{name: next, `+observe+`}]`), "node_pool/next: "+withheld+"node/i-a")
	swap := shopStack(`permissions: [` + grant + `, ` + revoke + `]`)
	w.refused(fleet.Stack, with(swap, policies("OD")), "/ops: "+withheld+"permission/"+developer+"/dev")
	require.Len(t, w.same(fleet.Stack, with(swap, policies("O"))).get("drift"), 2)

	// A node does not take a grant's place.
	require.Equal(t, []string{"UpdateUserPermissions"}, w.ok(fleet.Stack, shopStack(`nodes: [`+attach+`]`, `permissions: [`+revoke+`]`)).actions())
}

func TestAProtectedNodeDoesNotGoWithAPoolThatIsReplaced(t *testing.T) {
	s := newLab(t, poolClouds()["ack"])
	node := jsondoc.Objects(s.ok(ackNodeInfo, args(`cluster_name: shop`)).get("resources"))[0]["instance_id"]
	kept := object{"instance_ids": []any{node}, "state": "absent", "deletion_policy": "orphan"}
	s.refused(fleet.Stack, with(s.with(s.entry(s.fresh, `replaces: `+s.old)), object{"nodes": []any{kept}}), "would go with node_pool/"+s.old)
}
