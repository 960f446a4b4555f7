package ack

import (
	"cmp"
	"maps"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

const defaultParallelism = 10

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
		t.results = nodeResults(s.addNodes(p))
		return nil
	}
	return t
}

func (s *Service) modifyPool(r *request) (any, error) {
	p, err := r.writablePool()
	if err != nil {
		return nil, err
	}
	after, err := s.patchPool(r, p.doc)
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
func (s *Service) patchPool(r *request, before object) (object, error) {
	if !s.quirks.AcceptDisputedUpdates { // The request's model has these, but they are reported to be set at creation only.
		doc.Delete(r.body, "scaling_group.security_group_ids")
		doc.Delete(r.body, "kubernetes_config.node_name_mode")
	}
	after := doc.Clone(before)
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
		resize(after, withinLimits(after, doc.Int(after, totalNodes)))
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

func checkPoolUpgrade(r *request) error {
	if version := doc.String(r.body, versionKey); version != "" && version != r.cluster.version() {
		return aliapi.Invalid("kubernetes_version must be the control plane's, %s.", r.cluster.version())
	}
	return firstError(
		between(r.body, "rolling_policy.max_parallelism", 0, defaultParallelism),
		oneOf(r.body, "rolling_policy.pause_policy", "FirstBatch", "EveryBatch", "NotPause"),
	)
}

func (s *Service) upgradePool(r *request) (any, error) {
	p, err := r.writablePool()
	if err := firstError(err, checkPoolUpgrade(r)); err != nil {
		return nil, err
	}
	after, wanted, pending := doc.Clone(p.doc), setup{}, p.nodes
	if version := doc.String(r.body, versionKey); version != "" {
		kubelet(after)["version"], wanted[versionKey] = version, version
	}
	for field, path := range upgradable {
		if value := doc.String(r.body, field); value != "" {
			doc.Set(after, path, value)
			wanted[field] = value
		}
	}
	if names := doc.List[string](r.body, "node_names"); len(names) > 0 {
		if pending, err = p.pick(names, func(n *node) string { return n.name }); err != nil {
			return nil, err
		}
	}
	replace := doc.Bool(r.body, "use_replace")
	if replace { // A new system disk is made from the pool's settings.
		wanted = setupOf(after)
		delete(wanted, chargeKey)
	} else {
		pending = behind(pending, wanted)
	}
	upgrade := func(count int) {
		s.upgradeNodes(r.cluster, p, pending[:count], wanted, r.Action)
		for _, n := range pending[:count] {
			if replace {
				n.labels, n.taints = copyList(after, poolLabels), copyList(after, taints)
			}
		}
		pending = pending[count:]
	}
	t := s.poolTask(r, "nodepool_upgrade", p, after, func(object) { upgrade(len(pending)) })
	batch, first := cmp.Or(doc.Int(r.body, "rolling_policy.max_parallelism"), defaultParallelism), true
	t.batch = func() bool {
		policy := doc.String(r.body, "rolling_policy.pause_policy")
		pause := len(pending) > batch && (policy == "EveryBatch" || policy == "FirstBatch" && first)
		if first = false; pause {
			upgrade(batch)
		}
		return pause
	}
	return s.startOnPool(r, t), nil
}

// behind returns the nodes that differ from what an upgrade asks for.
func behind(nodes []*node, wanted setup) []*node {
	return only(nodes, func(n *node) bool {
		for key, value := range wanted {
			if n.setup[key] != value {
				return true
			}
		}
		return false
	})
}

func (s *Service) upgradeNodes(c *cluster, p *pool, nodes []*node, wanted setup, cause string) {
	s.disrupt(c, p, core.Recreated, nodes, cause)
	for _, n := range nodes {
		maps.Copy(n.setup, wanted)
	}
}
