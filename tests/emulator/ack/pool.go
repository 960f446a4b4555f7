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
	failedNodes = "status.failed_nodes"
	autoscaled  = "auto_scaling.enable"
	autoMode    = "auto_mode.enable"
)

// pool is the stored state. What tasks cause is added by poolView.
type pool struct {
	id, clusterID string
	doc           object
	// nodes are oldest first, and as many as the status counts.
	nodes    []*node
	password string
}

func (c *cluster) findPool(id string) (*pool, error) {
	for _, p := range c.pools {
		if p.id == id {
			return p, nil
		}
	}
	return nil, notFound("ErrorNodePoolNotFound", "Node pool %s is not found in cluster %s.", id, c.id)
}

func (s *Service) poolView(c *cluster, p *pool) object {
	view := doc.Clone(p.doc)
	doc.Delete(view, sysctls)
	if s.quirks.NoKubeletVersion {
		components := slices.DeleteFunc(doc.List[object](view, "node_components"), func(c object) bool { return c["name"] == "kubelet" })
		doc.Set(view, "node_components", append([]object{}, components...))
	}
	for _, t := range c.running {
		if t.pool == p {
			doc.Set(view, "status.state", t.poolState)
		}
	}
	return view
}

func (s *Service) poolViews(c *cluster, nameContains string) []object {
	views := []object{}
	for _, p := range c.pools {
		if strings.Contains(doc.String(p.doc, "nodepool_info.name"), nameContains) {
			views = append(views, s.poolView(c, p))
		}
	}
	return views
}

func (s *Service) listPools(r *request) (any, error) {
	return object{"nodepools": s.poolViews(r.cluster, r.query.Get("NodepoolName"))}, nil
}

func (s *Service) getPool(r *request) (any, error) {
	p, err := r.cluster.findPool(r.PathValue("pool"))
	if err != nil {
		return nil, err
	}
	return s.poolView(r.cluster, p), nil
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
	t := &task{kind: "nodepool_create", pool: p, poolState: "scaling", clusterState: "scaling"}
	t.apply = func() error {
		p.doc = finished
		t.results = nodeResults(s.addNodes(p))
		return nil
	}
	t.abandon = func(failed bool) {
		if doc.Set(p.doc, "status.state", "failed"); !failed {
			c.pools = without(c.pools, p)
		}
	}
	return s.startOnPool(r, t), nil
}

func (s *Service) startOnPool(r *request, t *task) object { return poolReply(r, t, s.start(r, t)) }

// poolReply leaves out of a task's reply what the action's model lacks.
func poolReply(r *request, t *task, reply object) object {
	delete(reply, "cluster_id")
	switch r.Action {
	case "CreateClusterNodePool", "ModifyClusterNodePool", "ModifyNodePoolNodeConfig":
		reply["nodepool_id"] = t.pool.id
	case "ScaleClusterNodePool":
		delete(reply, "request_id")
	case "UpgradeClusterNodepool":
		reply["RequestId"] = reply["request_id"]
		delete(reply, "request_id")
	}
	return reply
}

// writablePool returns the request's pool if it is active. A deletion waits only for work under way.
func (r *request) writablePool() (*pool, error) {
	p, err := r.cluster.findPool(r.PathValue("pool"))
	if err := firstError(err, r.cluster.idle()); err != nil {
		return nil, err
	}
	state := doc.String(p.doc, "status.state")
	if slices.Contains(busyStates, state) || state != "active" && r.Action != "DeleteClusterNodepool" {
		return nil, aliapi.WrongState(aliapi.StatusUnsupported, state)
	}
	return p, nil
}

func (s *Service) deletePool(r *request) (any, error) {
	p, err := r.writablePool()
	if err != nil {
		return nil, err
	}
	if nodes := doc.Int(p.doc, totalNodes); nodes > 0 && !r.flag("force") {
		return nil, refuse("ErrorNodePoolNotEmpty", "Node pool %s has %d nodes: remove them, or set force.", p.id, nodes)
	}
	return s.startOnPool(r, &task{kind: "nodepool_delete", pool: p, poolState: "deleting", clusterState: "removing", apply: func() error {
		s.dropNodes(r.cluster, p, p.nodes, removal{cause: r.Action, release: true})
		r.cluster.pools = without(r.cluster.pools, p)
		return nil
	}}), nil
}
