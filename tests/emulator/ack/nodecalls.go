package ack

import (
	"cmp"
	"slices"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
)

func (s *Service) nodeView(p *pool, n *node) object {
	view := object{
		"instance_id": n.id, "node_name": n.name, "nodepool_id": p.id, "instance_role": "Worker", "is_aliyun_node": true,
		"instance_charge_type": n.setup[chargeKey], "image_id": n.setup["image_id"], "source": "ess",
		"instance_status": "Running", "state": running, "node_status": "Ready", "error_message": "",
	}
	if s.Booting != nil && s.Booting(n.name) {
		view["node_status"] = "NotReady"
	}
	if n.failed {
		doc.Patch(view, object{"state": "failed", "node_status": "Unknown", "error_message": "The node did not join the cluster."})
	}
	return view
}

func (s *Service) listNodes(r *request) (any, error) {
	state, ids := cmp.Or(r.query.Get("state"), "all"), r.query.Get("instanceIds")
	var views []object
	for _, p := range r.cluster.pools {
		if cmp.Or(r.query.Get("nodepool_id"), p.id) != p.id {
			continue
		}
		for _, n := range p.nodes {
			view := s.nodeView(p, n)
			if (state == "all" || state == view["state"]) && (ids == "" || slices.Contains(strings.Split(ids, ","), n.id)) {
				views = append(views, view)
			}
		}
	}
	number, size := r.number("pageNumber", 1), min(r.number("pageSize", maxPageSize), maxPageSize)
	return object{"nodes": pageOf(views, number, size), "page": object{"page_number": number, "page_size": size, "total_count": len(views)}}, nil
}

// pick returns the nodes with the given ids or names.
func (p *pool) pick(wanted []string, key func(*node) string) ([]*node, error) {
	for _, name := range wanted {
		if !slices.ContainsFunc(p.nodes, func(n *node) bool { return key(n) == name }) {
			return nil, notFound("ErrorNodeNotFound", "Node %s is not in node pool %s.", name, p.id)
		}
	}
	return only(p.nodes, func(n *node) bool { return slices.Contains(wanted, key(n)) }), nil
}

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
	return s.startOnPool(r, &task{kind: "nodepool_remove_nodes", pool: p, poolState: "removing_nodes", clusterState: "removing", apply: func() error {
		s.dropNodes(r.cluster, p, gone, removal{cause: r.Action, drain: r.flag("drain_node"), release: r.flag("release_node")})
		resize(p.doc, len(p.nodes))
		return nil
	}}), nil
}
