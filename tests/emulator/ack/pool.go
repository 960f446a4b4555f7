package ack

import (
	"slices"
	"strings"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	poolModel   = "DescribeClusterNodePoolDetailResponseBody"
	desiredSize = "scaling_group.desired_size"
	totalNodes  = "status.total_nodes"
	autoscaled  = "auto_scaling.enable"
)

// pool is the stored state. What tasks cause is added by poolView.
type pool struct {
	id  string
	doc object
}

func (c *cluster) findPool(id string) (*pool, error) {
	for _, p := range c.pools {
		if p.id == id {
			return p, nil
		}
	}
	return nil, notFound("ErrorNodePoolNotFound", "Node pool %s is not found in cluster %s.", id, c.id)
}

func (c *cluster) poolView(p *pool) object {
	view := doc.Clone(p.doc)
	for _, t := range c.running {
		if t.pool == p {
			doc.Set(view, "status.state", t.poolState)
		}
	}
	return view
}

func (c *cluster) poolViews(nameContains string) []object {
	views := []object{}
	for _, p := range c.pools {
		if strings.Contains(doc.String(p.doc, "nodepool_info.name"), nameContains) {
			views = append(views, c.poolView(p))
		}
	}
	return views
}

func listPools(r *request) (any, error) {
	return object{"nodepools": r.cluster.poolViews(r.query.Get("NodepoolName"))}, nil
}

func getPool(r *request) (any, error) {
	p, err := r.cluster.findPool(r.PathValue("pool"))
	if err != nil {
		return nil, err
	}
	return r.cluster.poolView(p), nil
}

func (s *Service) createPool(r *request) (any, error) {
	c := r.cluster
	p, err := c.newPool(r.body, r.Now)
	if err := firstError(c.idle(), err); err != nil {
		return nil, err
	}
	finished := doc.Clone(p.doc)
	countNodes(p.doc, 0)
	c.pools = append(c.pools, p)
	return s.startOnPool(r, &task{
		kind: "nodepool_create", pool: p, poolState: "scaling", clusterState: "scaling",
		apply: func() error {
			p.doc = finished
			return nil
		},
		abandon: func(failed bool) {
			if doc.Set(p.doc, "status.state", "failed"); !failed {
				c.pools = without(c.pools, p)
			}
		},
	}), nil
}

// startOnPool leaves out of the reply what the action's model lacks.
func (s *Service) startOnPool(r *request, t *task) object {
	reply := s.start(r, t)
	delete(reply, "cluster_id")
	switch r.Action {
	case "CreateClusterNodePool", "ModifyClusterNodePool":
		reply["nodepool_id"] = t.pool.id
	case "ScaleClusterNodePool":
		delete(reply, "request_id")
	case "UpgradeClusterNodepool":
		reply["RequestId"] = reply["request_id"]
		delete(reply, "request_id")
	}
	return reply
}

// writablePool returns the request's pool if it is active, or in one of the other states given.
func (r *request) writablePool(others ...string) (*pool, error) {
	p, err := r.cluster.findPool(r.PathValue("pool"))
	if err := firstError(err, r.cluster.idle()); err != nil {
		return nil, err
	}
	if state := doc.String(p.doc, "status.state"); state != "active" && !slices.Contains(others, state) {
		return nil, aliapi.Busy("Node pool %s is %s, not active.", p.id, state)
	}
	return p, nil
}

// changePool serves a write whose change works on a copy, stored when the task ends.
func (s *Service) changePool(kind string, change func(r *request, document object) error) func(*request) (any, error) {
	return func(r *request) (any, error) {
		p, err := r.writablePool()
		if err != nil {
			return nil, err
		}
		after := doc.Clone(p.doc)
		if err := change(r, after); err != nil {
			return nil, err
		}
		doc.Set(after, "nodepool_info.updated", timestamp(r.Now))
		state := "updating"
		if doc.Int(after, totalNodes) != doc.Int(p.doc, totalNodes) {
			state = "scaling"
		}
		return s.startOnPool(r, &task{kind: kind, pool: p, poolState: state, clusterState: state, apply: func() error {
			p.doc = after
			return nil
		}}), nil
	}
}

func modifyPool(r *request, document object) error {
	// The request's model has these, but they are reported to be set at creation only.
	doc.Delete(r.body, "scaling_group.security_group_ids")
	doc.Delete(r.body, "kubernetes_config.node_name_mode")
	doc.Delete(r.body, "auto_scaling.type")
	doc.Patch(document, project(poolModel, r.body))
	if doc.String(r.body, "scaling_group.login_password") != "" {
		doc.Set(document, "scaling_group.key_pair", "")
	}
	if doc.Bool(document, autoscaled) && doc.Has(r.body, desiredSize) {
		return sizeConflict()
	}
	return settlePool(document, r.body)
}

func scalePool(r *request, document object) error {
	if doc.Bool(document, autoscaled) {
		return sizeConflict()
	}
	resize(document, doc.Int(document, totalNodes)+doc.Int(r.body, "count"))
	return firstError(required(r.body, "count"), between(r.body, "count", 1, 500))
}

func upgradePool(r *request, document object) error {
	if version := doc.String(r.body, "kubernetes_version"); version != "" {
		if version != r.cluster.version() {
			return aliapi.Invalid("kubernetes_version must be the control plane's, %s.", r.cluster.version())
		}
		kubelet(document)["version"] = version
	}
	for field, path := range map[string]string{
		"image_id": "scaling_group.image_id", "runtime_type": "kubernetes_config.runtime", "runtime_version": "kubernetes_config.runtime_version",
	} {
		if value := doc.String(r.body, field); value != "" {
			doc.Set(document, path, value)
		}
	}
	return nil
}

func (s *Service) deletePool(r *request) (any, error) {
	p, err := r.writablePool("failed")
	if err != nil {
		return nil, err
	}
	if nodes := doc.Int(p.doc, totalNodes); nodes > 0 && !r.flag("force") {
		return nil, refuse("ErrorNodePoolNotEmpty", "Node pool %s has %d nodes: remove them, or set force.", p.id, nodes)
	}
	return s.startOnPool(r, &task{kind: "nodepool_delete", pool: p, poolState: "deleting", clusterState: "removing", apply: func() error {
		r.cluster.pools = without(r.cluster.pools, p)
		return nil
	}}), nil
}
