package stack

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// checkSwaps refuses to remove a member while a policy withholds what may be meant to take its place.
// Nodes and pools can take each other's place. checkCapacity compares pools with pools.
func (s *Stack) checkSwaps() (errs []error) {
	refuse := func(withheld *Part, removals []*Part) {
		if len(removals) > 0 {
			errs = append(errs, fmt.Errorf("%s: a policy withholds what it adds, so nothing is taken from %s. Allow that, or take it out",
				withheld.Resource, describeRemovals(removals)))
		}
	}
	removals := s.tier(provider.Member, (*Part).absent, (*Part).changesResource)
	for _, p := range s.tier(provider.Member, (*Part).present, (*Part).hasDrift) {
		sameKind := lo.Filter(removals, func(other *Part, _ int) bool { return other.kind == p.kind })
		refuse(p, slices.Concat(sameKind, lo.Ternary(p.binding.Nodes != nil, s.removals(), nil)))
	}
	for _, pool := range s.keptPools() {
		if pool.phase() == reconcile.Absent && !pool.changesResource() || pool.growthWithheld() {
			refuse(pool, lo.Filter(removals, func(p *Part, _ int) bool { return p.binding.Nodes != nil }))
		}
	}
	return errs
}

func (p *Part) hasDrift() bool { return len(lo.FirstOrEmpty(p.plan.Targets).Drift) > 0 }

func (p *Part) growthWithheld() bool {
	return slices.ContainsFunc(lo.FirstOrEmpty(p.plan.Targets).Drift, func(c schema.Change) bool { return c.Resizes() && !c.Disruptive })
}
