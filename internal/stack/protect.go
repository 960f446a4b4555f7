package stack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// NotUpdatable tells whether the cluster's policy forbids an update, and returns the pools whose own policy does.
func (s *Stack) NotUpdatable() (cluster bool, pools []provider.Ref) {
	forbids := func(p *Part) bool { return !p.binding.Policies.Update }
	return s.cluster != nil && forbids(s.cluster), lo.Map(s.parts(provider.RoleNodePool, forbids), func(p *Part, _ int) provider.Ref { return s.ref(p) })
}

// checkTeardown refuses to delete a cluster with a pool or a member that may not be deleted.
func (s *Stack) checkTeardown() (errs []error) {
	if !s.teardown || !s.cluster.changesResource() {
		return nil
	}
	for _, p := range slices.Concat(s.parts(provider.RoleNodePool), s.tier(provider.Member)) {
		if p.protected() && p.mayExist() {
			errs = append(errs, fmt.Errorf("%s: its policy forbids its deletion, but it would go with the cluster. Allow its deletion, or protect the cluster too", p.Resource))
		}
	}
	return errs
}

func (p *Part) protected() bool { return !p.binding.Policies.Delete }

// mayExist is also true for a part that its policies did not let be read.
func (p *Part) mayExist() bool {
	return p.phase() != reconcile.Absent && (p.binding.Nodes == nil || len(p.nodesIn(provider.Ref{})) > 0)
}

func (p *Part) nodesIn(pool provider.Ref) []string {
	if p.binding.Nodes == nil {
		return nil
	}
	return p.binding.Nodes.NodesIn(pool)
}

// checkProtectedNodes refuses to delete or shrink a pool that holds nodes which may not be removed.
func (s *Stack) checkProtectedNodes() (errs []error) {
	if s.teardown && s.cluster.changesResource() {
		return nil // checkTeardown names them
	}
	for _, pool := range s.parts(provider.RoleNodePool, (*Part).losesNodes) {
		for _, p := range s.tier(provider.Member, (*Part).protected) {
			if nodes := p.nodesIn(s.ref(pool)); len(nodes) > 0 {
				errs = append(errs, fmt.Errorf("%s: its policy forbids its deletion, but %s %s. Allow its deletion, or leave the pool as it is", p.Resource,
					strings.Join(nodes, ", "), fmt.Sprintf(lo.Ternary(pool.absent(), "would go with %s", "could go when %s shrinks"), pool.Resource)))
			}
		}
	}
	return errs
}

// losesNodes tells that a pool is deleted or shrinks. Unlike removesNodes, it leaves out a taint that only evicts pods.
func (p *Part) losesNodes() bool {
	return p.changesResource() && (p.absent() || slices.ContainsFunc(p.plan.Targets[0].Changes, func(c schema.Change) bool { return c.Disruptive && c.Resizes() }))
}

// checkSparedPools refuses a change of the cluster, or a removal of nodes, that would disturb a pool whose own options forbid that.
func (s *Stack) checkSparedPools() (errs []error) {
	if s.teardown {
		return nil
	}
	spared := func(p *Part) bool { return (p.spared || !p.binding.Policies.Update) && p.phase() != reconcile.Absent }
	for _, p := range s.parts(provider.RoleNodePool, spared) {
		reason := lo.Ternary(p.spared, "allow_disruption is false", "management_policies lacks Update")
		if step, found := s.clusterStepThatDisturbs(p); found {
			errs = append(errs, fmt.Errorf("%s: its %s, and this step of the cluster would recreate or remove its nodes: %s", p.Resource, reason, step.Name))
		}
		for _, removal := range s.tier(provider.Member, (*Part).absent, (*Part).changesResource) {
			if nodes := removal.nodesIn(s.ref(p)); len(nodes) > 0 {
				errs = append(errs, fmt.Errorf("%s: its %s, and %s would remove its nodes %s",
					p.Resource, reason, strings.TrimSuffix(removal.prefix, "."), strings.Join(nodes, ", ")))
			}
		}
	}
	return errs
}

// checkDefaultPool refuses remove_default_node_pool where the stack lists that pool, and its own policy forbids its deletion.
func (s *Stack) checkDefaultPool() (errs []error) {
	removes := func(step reconcile.PlannedStep) bool {
		return slices.ContainsFunc(step.Changes, schema.Change.DeletesOther)
	}
	for _, p := range s.parts(provider.RoleNodePool, func(p *Part) bool { return !p.binding.Policies.Delete && s.ref(p).Name == "default-pool" }) {
		if s.cluster.phase() != reconcile.Absent && slices.ContainsFunc(s.cluster.plan.Steps(), removes) {
			errs = append(errs, fmt.Errorf("%s: its policy forbids its deletion, but remove_default_node_pool would delete it", p.Resource))
		}
	}
	return errs
}

func (s *Stack) clusterStepThatDisturbs(pool *Part) (reconcile.PlannedStep, bool) {
	return lo.Find(s.cluster.plan.Steps(), func(step reconcile.PlannedStep) bool {
		return step.Disruptive && slices.ContainsFunc(step.Changes, func(c schema.Change) bool {
			return c.Disruptive && !c.DeletesOther() && (c.Pools == nil || slices.Contains(c.Pools, s.ref(pool).Name))
		})
	})
}

// checkDistinctPools refuses two entries that turn out to be one pool, as a name and an id can.
func (s *Stack) checkDistinctPools() (errs []error) {
	seen := map[string]*Part{}
	for _, p := range s.parts(provider.RoleNodePool) {
		id := s.ref(p).ID
		if first := seen[id]; first != nil && id != "" {
			errs = append(errs, schema.OptionErrorf(strings.TrimSuffix(p.prefix, "."), "is the same pool as %s, %s; list it once", strings.TrimSuffix(first.prefix, "."), id))
		}
		seen[id] = p
	}
	return errs
}

// checkStates refuses a cluster whose state is at odds with the stack's, as a wrong indent would make it.
func (b *binder) checkStates() {
	r := b.request
	if isAbsent(r.Shared["state"]) && !b.teardown {
		b.refuse("cluster.state", "contradicts state: absent, which would take the whole stack down; take one of the two out")
	}
	keepsParts := !jsondoc.IsZero(r.Addons) || slices.ContainsFunc(r.Kinds.Listed(), func(kind *provider.Kind) bool {
		held := kind.Role == provider.RoleNodePool || kind.InStack.Tier == provider.Member
		return held && slices.ContainsFunc(r.entries(kind.InStack.Option), func(part jsondoc.Object) bool { return !isAbsent(part["state"]) })
	})
	if b.teardown && !isAbsent(r.Shared["state"]) && r.Pinned == nil && keepsParts {
		b.refuse("cluster.state", "would delete the cluster with the parts that the task keeps; to take it all down, give state: absent beside the parts")
	}
}

// checkPurge refuses a purge that would leave no pool, as a variable that was not set would ask for.
func (b *binder) checkPurge() {
	pools := b.parts(provider.RoleNodePool)
	switch {
	case !b.request.PurgeNodePools:
	case len(b.request.entries(poolsOption)) == 0 && b.teardown:
		b.refuse("purge_node_pools", "needs node_pools, which is empty or omitted; list the pools, or take the option out")
	case len(b.request.entries(poolsOption)) == 0:
		b.refuse("purge_node_pools", "would delete every pool, because node_pools is empty or omitted; list the pools to keep")
	case !b.teardown && len(pools) > 0 && lo.EveryBy(pools, (*Part).absent):
		b.refuse("purge_node_pools", "would delete every pool, because all of node_pools have state: absent; list the pools to keep")
	}
}
