package ack

import (
	"cmp"

	"cloudkube/clusters/tests/emulator/doc"
)

// poolTask returns a task that stores a changed copy of a pool and fits the nodes to its size.
// Before nodes are added, reach may act on those that stay.
func (s *Service) poolTask(r *request, kind string, p *pool, after object, reach func(before object)) *task {
	doc.Set(after, "nodepool_info.updated", timestamp(r.Now))
	t := &task{kind: kind, pool: p, poolState: "updating", clusterState: "updating"}
	if changed(p.doc, after, totalNodes) {
		t.poolState, t.clusterState = "scaling", "scaling"
	}
	t.apply = func() error {
		before, cause := p.doc, desiredSize
		if p.doc = after; doc.Bool(after, autoscaled) {
			cause = maxInstances
		}
		s.dropNodes(r.cluster, p, p.surplus(), removal{cause: cause, release: true})
		reach(before)
		t.results = append(t.results, nodeResults(s.addNodes(p))...)
		return nil
	}
	return t
}

func (s *Service) modifyPool(r *request) (any, error) {
	p, err := r.writablePool()
	if err != nil {
		return nil, err
	}
	after, err := s.patchPool(r, p)
	if err != nil {
		return nil, err
	}
	return s.startOnPool(r, s.poolTask(r, "nodepool_update", p, after, func(before object) {
		if password := doc.String(r.body, loginPassword); password != "" || doc.String(r.body, "scaling_group.key_pair") != "" {
			p.password = password
		}
		if doc.Bool(r.body, "update_nodes") && doc.Has(r.body, poolLabels) {
			for _, n := range p.nodes {
				n.labels = copyList(p.doc, poolLabels)
			}
		}
		s.judgePool(r, p, before)
	})), nil
}

// patchPool returns a copy of a pool as ModifyClusterNodePool leaves it.
func (s *Service) patchPool(r *request, p *pool) (object, error) {
	if !s.quirks.AcceptDisputedUpdates { // The request's model has these, but they are reported to be set at creation only.
		doc.Delete(r.body, "scaling_group.security_group_ids")
		doc.Delete(r.body, "kubernetes_config.node_name_mode")
	}
	before, after := p.doc, doc.Clone(p.doc)
	if doc.Has(r.body, "management") {
		delete(after, "management")
	}
	doc.Patch(after, project(poolModel, r.body))
	doc.Set(after, scalingType, doc.Get(before, scalingType))
	if doc.Bool(after, autoscaled) {
		if doc.Has(r.body, desiredSize) {
			return nil, sizeConflict()
		}
		doc.Default(after, object{scalingType: cmp.Or(doc.String(r.body, scalingType), "cpu")})
	}
	if doc.String(r.body, loginPassword) != "" {
		doc.Set(after, "scaling_group.key_pair", "")
	}
	if doc.Has(r.body, poolTags) {
		keepReservedTags(before, after)
	}
	if doc.Has(r.body, desiredSize) {
		resize(after, doc.Int(r.body, desiredSize))
	} else if changed(before, after, poolMembers[size]...) {
		resize(after, p.allowedSize(after, doc.Int(after, totalNodes)))
	}
	return after, r.cluster.settlePool(after, r.body)
}

func (s *Service) scalePool(r *request) (any, error) {
	p, err := r.writablePool()
	if err := firstError(err, required(r.body, "count"), between(r.body, "count", 1, 500)); err != nil {
		return nil, err
	}
	if doc.Bool(p.doc, autoscaled) {
		return nil, sizeConflict()
	}
	after := doc.Clone(p.doc)
	resize(after, len(p.nodes)+doc.Int(r.body, "count"))
	return s.startOnPool(r, s.poolTask(r, "nodepool_scaleout", p, after, func(object) {})), nil
}
