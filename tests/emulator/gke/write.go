package gke

import (
	"slices"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// maxPoolOperations is GKE's quota of operations that run side by side in a cluster.
const maxPoolOperations = 5

// plan is what a write will do.
type plan struct {
	kind string
	pool string
	// members are those of an update's body that ask for a change.
	members []string
	change  mutation
}

// planner checks a request against the cluster as it is now, and must not change it.
type planner func(*request, *cluster) (plan, error)

// write makes a handler of a call that changes an existing cluster or pool.
func (s *Service) write(prepare planner) handler {
	return func(r *request) (any, error) {
		c, err := s.findUsable(r, r.pool)
		if err != nil {
			return nil, err
		}
		p, err := prepare(r, c)
		if err != nil {
			return nil, err
		}
		after := c.draft(r.Now)
		if err := p.apply(after); err != nil {
			return nil, err
		}
		if p.members == nil {
			p.members = []string{r.verb}
		}
		u, err := s.planUpgrade(c, after, p)
		if err != nil {
			return nil, err
		}
		op := &operation{kind: p.kind, pool: p.pool, nodes: c.nodeCount(findPool(c.doc, p.pool))}
		op.succeed = func() error { return s.carryOut(r.id, p) }
		reply := s.accept(r, op)
		if u != nil {
			s.track(u, op)
		}
		return reply, nil
	}
}

func (p plan) apply(c *cluster) error {
	if err := p.change(c); err != nil {
		return err
	}
	return c.validate()
}

// carryOut makes a write take effect, on the state and on the nodes.
func (s *Service) carryOut(id ID, p plan) error {
	before := s.clusters[id]
	if err := s.commit(id, p.apply); err != nil {
		return err
	}
	if recreated := s.recordWrite(before, s.clusters[id], p.members); slices.Contains(recreated, p.pool) {
		_ = s.commit(id, func(c *cluster) error { // It cannot fail.
			c.outdated = without(c.outdated, []string{p.pool})
			return nil
		})
	}
	s.recreateOutdatedNodes(id, s.now)
	return nil
}

func (s *Service) running(id ID) []*operation {
	var running []*operation
	for _, op := range s.operations {
		if !op.done && op.cluster == id {
			running = append(running, op)
		}
	}
	return running
}

// blocker returns the operation that holds up work on a pool, or with no pool on the cluster.
func (s *Service) blocker(id ID, pool string) *operation {
	for _, op := range s.running(id) {
		if pool == "" || op.pool == "" || op.pool == pool {
			return op
		}
	}
	return nil
}

// findIdle is find for a write to a pool, or with no pool to the whole cluster.
func (s *Service) findIdle(r *request, pool string) (*cluster, error) {
	c, err := s.find(r)
	if err != nil {
		return nil, err
	}
	if op := s.blocker(c.ID, pool); op != nil {
		return nil, gapi.Busy(op.name)
	}
	if len(s.running(c.ID)) >= maxPoolOperations {
		return nil, gapi.Refuse(core.Fault{Kind: core.FaultOperationQuota})
	}
	if slices.Contains([]string{"PROVISIONING", "RECONCILING", "STOPPING"}, doc.String(c.doc, "status")) {
		return nil, gapi.Precondition("Cluster is currently being created, deleted, updated or repaired and cannot be updated.")
	}
	return c, nil
}

// findUsable is findIdle for a write other than a delete.
func (s *Service) findUsable(r *request, pool string) (*cluster, error) {
	c, err := s.findIdle(r, pool)
	if err == nil && c.doc["status"] == "ERROR" {
		return nil, gapi.Precondition("Cluster %q is in ERROR and can only be deleted.", c.Name)
	}
	return c, err
}
