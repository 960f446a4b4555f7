package ack

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
)

// isAttached tells a node that was an instance before from one that its pool made, whose source is ess.
// Alibaba's sample replies have ess_attach, and its reference speaks of manual.
func isAttached(node jsondoc.Object) bool {
	source := strings.ToLower(jsondoc.Text(node["source"]))
	return strings.Contains(source, "attach") || source == "manual"
}

// Export makes a task of the attached nodes of each pool.
func (q *nodeQuery) Export(ctx context.Context) ([]provider.ExportedTask, error) {
	s := q.Parent.scope
	if err := s.mustExist(false)(ctx); err != nil {
		return nil, err
	}
	pools, err := s.poolsNamed(ctx, "")
	if err != nil {
		return nil, err
	}
	nodes, err := s.Nodes(ctx, s.id, nil)
	return s.exportAttached(pools, nodes), err
}

// exportAttached leaves out the nodes that a task would fail on, or would attach again.
func (s *clusterScope) exportAttached(pools, nodes []jsondoc.Object) (tasks []provider.ExportedTask) {
	attached := lo.Filter(nodes, func(node jsondoc.Object, _ int) bool { return isAttached(node) })
	unusable := slices.Concat(inPhase(attached, reconcile.Failed), inPhase(attached, reconcile.Deleting))
	if len(unusable) > 0 {
		s.warn("these attached nodes are left out: " + describeNodes(unusable))
	}
	for _, live := range pools {
		own := lo.Filter(attached, func(node jsondoc.Object, _ int) bool { return node["nodepool_id"] == jsondoc.Get(live, poolIDPath) })
		if ids := slices.Sorted(slices.Values(lo.Without(instanceIDs(own), instanceIDs(unusable)...))); len(ids) > 0 {
			tasks = append(tasks, provider.ExportedTask{
				Kind: Nodes, Ref: s.ref(""), Options: jsondoc.Object{"nodepool_name": poolNameOf(live), instancesPath: lo.ToAnySlice(ids)},
			})
		}
	}
	return tasks
}

// withAttached adds the attached nodes to a cluster's export. Their pools' sizes then count at creation only, and only for the nodes
// that ACK is to make: an enforced size would undo each attachment and removal.
func (s *clusterScope) withAttached(ctx context.Context, tasks []provider.ExportedTask, pools []jsondoc.Object) ([]provider.ExportedTask, error) {
	if len(pools) == 0 {
		return tasks, nil
	}
	nodes, err := s.Nodes(ctx, s.id, nil)
	if err != nil {
		return tasks, s.skipCheck(ctx, fmt.Sprintf("whether the %s has attached nodes", s), err)
	}
	attached := s.exportAttached(pools, nodes)
	for _, task := range tasks {
		for _, part := range attached {
			if size := jsondoc.Get(task.Options, sizePath); task.Kind == NodePool && task.Ref.Name == part.Options["nodepool_name"] && size != nil {
				jsondoc.Remove(task.Options, sizePath)
				jsondoc.Put(task.Options, "init_provider."+sizePath, number(max(0, int(jsondoc.Number(size))-len(jsondoc.AsList(part.Options[instancesPath])))))
			}
		}
	}
	return append(tasks, attached...), nil
}
