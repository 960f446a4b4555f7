package ack

import (
	"slices"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

// removeNodes serves RemoveNodePoolNodes, which lowers the pool's size.
func (s *Service) removeNodes(r *request) (any, error) {
	p, err := r.writablePool()
	ids, idsErr := queryList[string](r, "instance_ids")
	if err := firstError(err, idsErr); err != nil {
		return nil, err
	}
	if len(ids) == 0 {
		return nil, missing("instance_ids")
	}
	gone, err := p.pick(ids, func(n *node) string { return n.id })
	if err != nil {
		return nil, err
	}
	t := &task{kind: "nodepool_remove_nodes", pool: p, poolState: "removing_nodes", clusterState: "removing", leaving: gone}
	t.apply = func() error {
		s.dropNodes(r.cluster, p, gone, removal{cause: r.Action, drain: r.flag("drain_node"), release: r.flag("release_node"), named: true})
		resize(p.doc, p.allowedSize(p.doc, len(p.nodes)))
		t.results = append(leftResults(gone), nodeResults(s.addNodes(p))...)
		return nil
	}
	return s.startOnPool(r, t), nil
}

// deleteNodes serves DeleteClusterNodes, after which a pool with a desired size makes new nodes.
func (s *Service) deleteNodes(r *request) (any, error) {
	c, names := r.cluster, doc.List[string](r.body, "nodes")
	if err := c.idle(); err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, missing("nodes")
	}
	t := &task{kind: "cluster_remove_nodes", clusterState: "removing"}
	for _, p := range c.pools {
		gone := only(p.nodes, func(n *node) bool { return slices.Contains(names, n.name) })
		if state := doc.String(p.doc, "status.state"); len(gone) > 0 && slices.Contains(busyStates, state) {
			return nil, aliapi.WrongState(aliapi.StatusUnsupported, state)
		}
		t.leaving = append(t.leaving, gone...)
	}
	for _, name := range names {
		if !slices.ContainsFunc(t.leaving, func(n *node) bool { return n.name == name }) {
			return nil, notFound("ErrorNodeNotFound", "Node %s is not in cluster %s.", name, c.id)
		}
	}
	how := removal{cause: r.Action, drain: doc.Bool(r.body, "drain_node"), release: doc.Bool(r.body, "release_node"), named: true}
	t.apply = func() error {
		t.results = leftResults(t.leaving)
		for _, p := range c.pools {
			size, gone := len(p.nodes), only(p.nodes, func(n *node) bool { return slices.Contains(t.leaving, n) })
			if len(gone) == 0 {
				continue
			}
			if s.dropNodes(c, p, gone, how); !doc.Has(p.doc, desiredSize) || doc.Bool(p.doc, autoscaled) {
				size = p.allowedSize(p.doc, len(p.nodes))
			}
			resize(p.doc, size)
			s.addNodes(p)
		}
		return nil
	}
	return s.start(r, t), nil
}

// leftResults is the task_result of a task that removed the nodes.
func leftResults(nodes []*node) []object {
	var results []object
	for _, n := range nodes {
		results = append(results, object{"data": n.id, "status": "success"})
	}
	return results
}
