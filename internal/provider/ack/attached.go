package ack

import (
	"context"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
)

func attachedIDs(nodes []jsondoc.Object) []string {
	return instanceIDs(lo.Filter(nodes, func(node jsondoc.Object, _ int) bool { return isAttached(node) }))
}

// attachedWarning is for a pool or a cluster that is about to be deleted. It is empty without instances.
func attachedWarning(holder string, ids []string) []string {
	if len(ids) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the %s holds the attached instances %s, which ACK may release with it; those that ali_cs_node removes first are kept",
		holder, strings.Join(ids, ", "))}
}

// noteAttached warns of a doomed pool's attached instances. In a stack that waits until it is known which of them are removed first.
func (p *pool) noteAttached(ctx context.Context, live jsondoc.Object, nodes []jsondoc.Object) {
	holder, ids := "pool "+poolNameOf(live), attachedIDs(nodes)
	reconcile.AfterForecast(ctx, func() {
		for _, planned := range reconcile.Predictions[*nodeSet](ctx) {
			if planned.Resource.removing && planned.Then.Phase == reconcile.Absent {
				ids = lo.Without(ids, instanceIDs(planned.Resource.found)...)
			}
		}
		for _, warning := range attachedWarning(holder, ids) {
			p.warn(warning)
		}
	})
}

// attachedWarnings is for a cluster's own task, since in a stack each pool warns. The deletion never depends on its read.
func (c *cluster) attachedWarnings(ctx context.Context, live jsondoc.Object) ([]string, error) {
	if c.inStack = c.inStack || reconcile.Forecasting(ctx); c.inStack || !mayHaveNodes(live) {
		return nil, nil
	}
	nodes, err := c.Nodes(ctx, c.id, nil)
	switch {
	case cloud.KindOf(err) == cloud.Throttled && !c.slowedDown:
		c.slowedDown = true
		return nil, err // so that the loop pauses as it was asked to, once
	case err != nil:
		return []string{fmt.Sprintf("whether the %s has attached instances, which ACK may release with it, could not be checked: %v", c.clusterScope, err)}, nil
	}
	return attachedWarning(c.String(), attachedIDs(nodes)), nil
}
