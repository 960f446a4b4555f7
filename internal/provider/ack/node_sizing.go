package ack

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// forecastOfPool returns what a stack plans for the pool that has an id or a name. One that is yet to be made, or renamed, is known only by its part.
func forecastOfPool(ctx context.Context, id, name string) (reconcile.Prediction[*pool], bool) {
	return reconcile.PredictionOf(ctx, func(p *pool) bool {
		return id != "" && p.poolID == id || id == "" && name != "" && p.options.name == name
	})
}

func forecastOfLive(ctx context.Context, live jsondoc.Object) (reconcile.Prediction[*pool], bool) {
	return forecastOfPool(ctx, jsondoc.GetAs[string](live, poolIDPath), poolNameOf(live))
}

// predictedPool returns the task's pool as a stack's earlier parts will have made it, or nil.
func (n *nodeSet) predictedPool(ctx context.Context) jsondoc.Object {
	if planned, found := forecastOfPool(ctx, n.options.Pool.id, n.options.Pool.name); found {
		return planned.ForParts().Object
	}
	if !n.unborn() {
		return nil
	}
	return jsondoc.Find(jsondoc.Objects(n.last.Object["nodepools"]), poolNamePath, n.options.Pool.name)
}

// checkResize looks at what else sets the size of a pool that gains or loses nodes, and so would undo that.
func (n *nodeSet) checkResize(ctx context.Context, live jsondoc.Object, gain int) error {
	planned, inStack := forecastOfLive(ctx, live)
	if live == nil || !n.mayWrite || n.tornDown || inStack && planned.Then.Phase == reconcile.Absent {
		return nil
	}
	var given jsondoc.Object
	if inStack {
		given = planned.Resource.given
	}
	name, then := poolNameOf(live), nodeCount(live)+gain
	limit := func(path string) int { return int(jsondoc.Number(jsondoc.Effective(given, live, path))) }
	undone := lo.Ternary(gain > 0, "remove nodes of ACK's choice", "add nodes again")
	switch autoscaled := jsondoc.Effective(given, live, autoscaledPath) == true; {
	case autoscaled && gain > 0:
		n.warn(fmt.Sprintf("the pool %s is autoscaled, with at most %d nodes, so its autoscaler may remove an attached node; a later run would then erase and attach it again",
			name, limit(maximumPath)))
	case autoscaled && then < limit(minimumPath):
		n.warn(fmt.Sprintf("the pool %s falls below its min_instances of %d, so ACK may refuse this, or add nodes again", name, limit(minimumPath)))
	case autoscaled:
		n.warn(fmt.Sprintf("the pool %s is autoscaled, so its autoscaler may add nodes again", name))
	case inStack && planned.Resource.options.keepsSize:
		return fmt.Errorf("this changes the size of the pool %s, so its %s would %s. Take that option out of the pool, or move it under the pool's init_provider",
			name, sizePath, undone)
	case n.forecast == nil && jsondoc.Get(live, sizePath) != nil:
		n.warn(fmt.Sprintf("the desired size of the pool %s %s with this, so a task that still gives the old %s would %s",
			name, lo.Ternary(gain > 0, "may rise", "falls"), sizePath, undone))
	}
	return nil
}

// checkStack refuses a stack whose other parts contradict this one.
func (n *nodeSet) checkStack(ctx context.Context) error {
	for _, other := range reconcile.Predictions[*nodeSet](ctx) {
		if shared := lo.Intersect(n.claims(), other.Resource.claims()); other.Resource != n && len(shared) > 0 {
			return fmt.Errorf("%s is in two entries of nodes; list it once", slices.Min(shared))
		}
	}
	planned, inStack := forecastOfLive(ctx, n.pool)
	if n.removing || !inStack || len(n.options.listed()) == 0 {
		return nil
	}
	shrinks := slices.ContainsFunc(planned.Changes, func(c schema.Change) bool {
		return c.Disruptive && slices.Contains([]string{sizePath, autoscaledPath, minimumPath, maximumPath}, c.Path)
	})
	switch {
	case planned.Then.Phase == reconcile.Absent && planned.Now.Phase != reconcile.Absent:
		return fmt.Errorf("the stack deletes the %s, and keeps these nodes in it. Keep the pool, or give the nodes state: absent", &n.options.Pool)
	case shrinks:
		return fmt.Errorf("the stack shrinks the %s, and ACK could choose these nodes to go. Name the nodes to remove, with state: absent, in place of a smaller size", &n.options.Pool)
	}
	return nil
}

// NodesIn implements provider.NodeSet. A node that is already leaving does not count.
func (n *nodeSet) NodesIn(pool provider.Ref) []string {
	if n.seen == nil {
		differ := func(a, b string) bool { return a != "" && b != "" && a != b }
		return lo.Ternary(differ(n.options.Pool.id, pool.ID) || differ(n.options.Pool.name, pool.Name), nil, n.options.listed())
	}
	inside := lo.Filter(n.found, func(node jsondoc.Object, _ int) bool {
		if pool.ID != "" {
			return node["nodepool_id"] == pool.ID
		}
		return pool.Name == "" || poolNameOf(n.poolOf(node)) == pool.Name
	})
	return lo.Without(instanceIDs(inside), instanceIDs(inPhase(inside, reconcile.Deleting))...)
}

// claims returns all that the task calls its nodes, and their ids.
func (n *nodeSet) claims() []string { return slices.Concat(n.options.listed(), instanceIDs(n.found)) }
