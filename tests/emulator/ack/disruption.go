package ack

import (
	"slices"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

// disrupt puts those of the nodes that are running in the ledger.
func (s *Service) disrupt(c *cluster, p *pool, effect core.Effect, nodes []*node, cause string) {
	s.Disruptions.Record(c.id+"/"+p.id, effect, countRunning(nodes), cause)
}

func changed(before, after object, paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return !doc.Equal(doc.Get(before, path), doc.Get(after, path)) })
}

// firstChange returns the first path whose meaning differs, or "". An empty value means the same as none.
func firstChange(before, after object, paths []string) string {
	meaning := func(document object, path string) string {
		if text := doc.Text(doc.Get(document, path)); !slices.Contains([]string{`null`, `false`, `0`, `""`, `[]`}, text) {
			return text
		}
		return ""
	}
	for _, path := range paths {
		if meaning(before, path) != meaning(after, path) {
			return path
		}
	}
	return ""
}

// judgePool records what ModifyClusterNodePool did to the nodes that it left in the pool. A node counts once.
func (s *Service) judgePool(r *request, p *pool, before object) {
	var emptied []*node
	if doc.Bool(r.body, "update_nodes") && doc.Has(r.body, taints) {
		wanted := evicting(doc.List[object](p.doc, taints))
		for _, n := range p.nodes {
			if slices.ContainsFunc(wanted, func(taint string) bool { return !slices.Contains(evicting(n.taints), taint) }) {
				emptied = append(emptied, n)
			}
			n.taints = copyList(p.doc, taints)
		}
	}
	recreating := poolMembers[undocumented]
	if doc.Bool(p.doc, autoMode) && doc.Bool(p.doc, "management.drift_enabled") {
		recreating = slices.Concat(recreating, poolMembers[rotation], poolMembers[newNodes])
	}
	if cause := firstChange(before, p.doc, recreating); cause != "" {
		s.disrupt(r.cluster, p, core.Recreated, p.nodes, cause)
	} else {
		s.disrupt(r.cluster, p, core.Emptied, emptied, taints)
	}
}

// judgeCluster records what ModifyCluster did to the control plane and the nodes.
func (s *Service) judgeCluster(c *cluster, before object) {
	if firstChange(before, c.doc, append([]string{"extra_sans"}, clusterMembers[restarting]...)) != "" { // The names read back there.
		c.restarts++
	}
	if cause := firstChange(nodeRoutes(before), nodeRoutes(c.doc), clusterMembers[undocumented]); cause != "" {
		for _, p := range c.pools {
			s.disrupt(c, p, core.Recreated, p.nodes, cause)
		}
	}
}

// nodeRoutes returns a copy of a cluster with only the ids of the load balancers that nodes may use.
func nodeRoutes(document object) object {
	var ids []string
	for _, balancer := range doc.List[object](document, loadBalancers) {
		if balancer["endpoint_type"] != "public" {
			ids = append(ids, doc.String(balancer, "load_balancer_id"))
		}
	}
	slices.Sort(ids)
	document = doc.Clone(document)
	doc.Set(document, loadBalancers, ids)
	return document
}
