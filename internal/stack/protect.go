package stack

import (
	"fmt"
	"slices"
	"strings"

	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// checkTeardown refuses to delete a cluster with a pool that may not be deleted.
func (s *Stack) checkTeardown() (errs []error) {
	if !s.teardown || !s.cluster.changesResource() {
		return nil
	}
	for _, p := range s.parts(provider.RoleNodePool) {
		if !p.binding.Policies.Delete && p.phase() != reconcile.Absent {
			errs = append(errs, fmt.Errorf("%s: its policy forbids its deletion, but it would go with the cluster. Allow its deletion, or protect the cluster too", p.Resource))
		}
	}
	return errs
}

// checkSparedPools refuses a change of the cluster that would disturb a pool whose own options forbid that.
func (s *Stack) checkSparedPools() (errs []error) {
	if s.teardown {
		return nil
	}
	for _, p := range s.parts(provider.RoleNodePool, func(p *Part) bool { return p.spared && p.phase() != reconcile.Absent }) {
		for _, step := range s.cluster.plan.Steps() {
			if step.Disruptive && slices.ContainsFunc(step.Changes, func(c schema.Change) bool {
				return c.Disruptive && !c.DeletesOther() && (c.Pools == nil || slices.Contains(c.Pools, s.ref(p).Name))
			}) {
				errs = append(errs, fmt.Errorf("%s: its allow_disruption is false, and this step of the cluster would recreate or remove its nodes: %s", p.Resource, step.Name))
				break
			}
		}
	}
	return errs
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
