package ack

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

func (s *Service) nodeView(c *cluster, p *pool, n *node) object {
	view := object{
		"instance_id": n.id, "node_name": n.name, "nodepool_id": p.id, "instance_role": "Worker", "is_aliyun_node": true,
		"instance_charge_type": n.setup[chargeKey], "image_id": n.setup["image_id"], "source": "ess",
		"instance_status": "Running", "state": running, "node_status": "Ready", "error_message": "",
		"instance_name": n.instanceName, "host_name": "iZ" + n.id[2:] + "Z", "ip_address": []string{n.address},
		"instance_type": n.instanceType, "instance_type_family": n.instanceType[:max(strings.LastIndex(n.instanceType, "."), 0)],
		"spot_strategy": n.spotStrategy, "creation_time": n.created.UTC().Format(time.RFC3339), "expired_time": "2099-12-31T15:59:00Z",
	}
	if n.setup[chargeKey] == "PrePaid" {
		view["expired_time"] = n.created.UTC().AddDate(0, 1, 0).Format(time.RFC3339)
	}
	if n.attached {
		view["source"] = "manual"
	}
	if s.Booting != nil && s.Booting(n.name) {
		view["node_status"] = "NotReady"
	}
	if n.failed {
		doc.Patch(view, object{"state": "failed", "node_status": "Unknown", "error_message": "The node did not join the cluster."})
	}
	for _, t := range c.running {
		if slices.Contains(t.joining, n) {
			view["state"], view["node_status"] = "initial", "Unknown"
		} else if slices.Contains(t.leaving, n) {
			view["state"] = "removing"
		}
	}
	return view
}

// listedNodes returns a pool's nodes and those that are being attached to it.
func (c *cluster) listedNodes(p *pool) []*node {
	nodes := slices.Clone(p.nodes)
	for _, t := range c.running {
		if t.pool == p {
			nodes = append(nodes, t.joining...)
		}
	}
	return nodes
}

// selects applies the filters of DescribeClusterNodes, but for the state.
func (r *request) selects(p *pool, n *node) bool {
	for name, value := range map[string]string{"instanceIds": n.id, "nodeNames": n.name, "nodeIps": n.address} {
		if !slices.Contains(strings.Split(cmp.Or(r.query.Get(name), value), ","), value) {
			return false
		}
	}
	labels := r.cluster.kubeNode(p, n).Labels
	for pair := range strings.SplitSeq(r.query.Get("nodeLabels"), ",") {
		key, wanted, _ := strings.Cut(pair, "=")
		if value, has := labels[key]; pair != "" && (!has || value != wanted) {
			return false
		}
	}
	return cmp.Or(r.query.Get("nodepool_id"), p.id) == p.id
}

func (s *Service) listNodes(r *request) (any, error) {
	state := cmp.Or(r.query.Get("state"), "all")
	if err := oneOf(object{"state": state}, "state", "all", running, "removing", "initial", "failed"); err != nil {
		return nil, err
	}
	if r.number("pageSize", 0) > 100 {
		return nil, aliapi.Invalid("pageSize must be from 1 to 100.")
	}
	var views []object
	for _, p := range r.cluster.pools {
		for _, n := range r.cluster.listedNodes(p) {
			if view := s.nodeView(r.cluster, p, n); (state == "all" || state == view["state"]) && r.selects(p, n) {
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
