package ack

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// PlanDelete removes the nodes with one call for each pool. ACK takes those of a call one after the other.
func (n *nodeSet) PlanDelete(ctx context.Context, _ reconcile.Observation) ([]reconcile.Step, error) {
	if n.options.Pool.given() {
		if err := n.checkPool("nothing was removed"); err != nil {
			return nil, err
		}
	}
	if master := jsondoc.Find(n.found, "instance_role", "Master"); master != nil {
		return nil, fmt.Errorf("%s is a part of the control plane, and only workers can be removed", master["instance_id"])
	}
	leaving := instanceIDs(inPhase(n.found, reconcile.Deleting))
	doomed := lo.Reject(n.found, func(node jsondoc.Object, _ int) bool {
		return slices.Contains(leaving, jsondoc.Text(node["instance_id"]))
	})
	byPool := lo.GroupBy(doomed, func(node jsondoc.Object) string { return jsondoc.Text(node["nodepool_id"]) })
	var steps []reconcile.Step
	for _, poolID := range slices.Sorted(maps.Keys(byPool)) {
		nodes := byPool[poolID]
		if err := n.checkResize(ctx, n.poolOf(nodes[0]), -len(nodes)); err != nil {
			return nil, err
		}
		steps = append(steps, n.removalStep(poolID, nodes))
	}
	if n.mayWrite {
		n.warnOfRemoval(doomed)
	}
	return steps, nil
}

func (n *nodeSet) removalStep(poolID string, nodes []jsondoc.Object) reconcile.Step {
	how := jsondoc.Object{"drain_node": n.options.Drain, "release_node": n.options.Release}
	request := alibaba.RemovePoolNodes.Request(lo.Assign(how, jsondoc.Object{"instance_ids": instanceIDs(nodes)}), n.id, poolID)
	if poolID == "" {
		request = alibaba.DeleteNodes.Request(lo.Assign(how, jsondoc.Object{"nodes": jsondoc.Pluck(nodes, "node_name")}), n.id)
	}
	ids := strings.Join(instanceIDs(nodes), ", ")
	return reconcile.Step{
		ID:      "remove/" + ids,
		Name:    fmt.Sprintf(lo.Ternary(n.options.Drain, "drain and remove %s", "remove %s without a drain"), ids) + n.fateOfInstances(),
		Changes: []schema.Change{{Path: "state", Before: "present", After: "absent", Disruptive: true}},
		ReadLag: readLag, Start: n.whenPoolIdle(n.poolOf(nodes[0]), n.startStrictly(request)).Then(func() {
			// The next read may fail, and the result must still tell that these went.
			n.found = lo.Reject(n.found, func(node jsondoc.Object, _ int) bool { return node["nodepool_id"] == nodes[0]["nodepool_id"] })
		}),
	}
}

// PartlyDeleted implements reconcile.Divisible.
func (n *nodeSet) PartlyDeleted() []schema.Change {
	before, left := slices.Compact(slices.Sorted(maps.Values(n.seen))), instanceIDs(n.found)
	gone := lo.Without(before, left...)
	if len(gone) == 0 || len(left) == 0 {
		return nil
	}
	return []schema.Change{{
		Path: instancesPath, Field: Nodes.Fields().Member(instancesPath), Before: lo.ToAnySlice(before), After: lo.ToAnySlice(left), Disruptive: true,
		Effect: "removed " + strings.Join(gone, ", ") + n.fateOfInstances(),
	}}
}

func (n *nodeSet) fateOfInstances() string {
	return lo.Ternary(n.options.Release, ", releasing the instances", ", keeping the instances")
}

func (n *nodeSet) warnOfRemoval(nodes []jsondoc.Object) {
	subscribed := lo.Filter(nodes, func(node jsondoc.Object, _ int) bool { return node["instance_charge_type"] == prePaid })
	if n.options.Release && len(subscribed) > 0 {
		n.warn(fmt.Sprintf("ACK does not release an instance on a subscription, so these are still billed until you release them in ECS: %s",
			strings.Join(instanceIDs(subscribed), ", ")))
	}
	if len(n.found) == n.total && !n.tornDown {
		n.warn(fmt.Sprintf("these are the last nodes of the %s, so their pods have nowhere to go unless others are added first", n.clusterScope))
	}
}

// warnOfUnknown names what a removal did not find, which can be misspelt. It suggests nothing, since a near name is just another node.
func (n *nodeSet) warnOfUnknown(context.Context) error {
	if unknown := lo.Without(n.options.listed(), lo.Keys(n.seen)...); len(unknown) > 0 && !n.missing() && !n.tornDown {
		n.warn(fmt.Sprintf("the %s has no node %s, so that was removed before or is misspelt; no instance outside the cluster is released",
			n.clusterScope, strings.Join(unknown, " or ")))
	}
	return nil
}
