package stack

import (
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
)

// stage is parts of one kind that may be applied side by side. It starts once all stages before it have succeeded.
type stage struct {
	parts []*Part
	// deferred tells that this is the turn of the steps that the part has deferred.
	deferred bool
	// turn, if set, is the last step that the part takes in this stage.
	turn reconcile.PlannedStep
}

func (st stage) isTurn() bool { return st.turn.Turn != 0 }

// together makes one stage of the parts that disturb no nodes, and then one of each other part.
func together(parts []*Part) []stage {
	gentle, disruptive := lo.FilterReject(parts, func(p *Part, _ int) bool { return !p.disturbsNodes() })
	working, idle := lo.FilterReject(gentle, func(p *Part, _ int) bool { return p.hasSteps() })
	// An idle part is read again, and then may need any step.
	return slices.Concat([]stage{{parts: working}}, inTurn(idle), inTurn(disruptive))
}

func inTurn(parts []*Part) []stage {
	return lo.Map(parts, func(p *Part, _ int) stage { return stage{parts: []*Part{p}} })
}

// schedule orders the planned parts, so that what makes capacity comes before what removes it.
func (s *Stack) schedule() []stage {
	planned := func(role provider.Role, tests ...func(*Part) bool) []*Part {
		return s.parts(role, append(tests, (*Part).planned)...)
	}
	inTier := func(tier provider.Tier, tests ...func(*Part) bool) []stage {
		return inTurn(s.tier(tier, append(tests, (*Part).planned)...))
	}
	present, absent, shrinks := (*Part).present, (*Part).absent, (*Part).removesNodes
	cluster, addons := inTurn(planned(provider.RoleCluster)), inTurn(planned(provider.RoleAddons))
	// Drains come last, or their pods could land on a pool that is then deleted without one.
	deleted := inTurn(slices.Concat(planned(provider.RoleNodePool, absent, not((*Part).replaced)), planned(provider.RoleNodePool, (*Part).replaced)))

	var inner []stage
	switch {
	case !s.teardown:
		deferred := lo.Map(cluster, func(st stage, _ int) stage { return stage{parts: st.parts, deferred: true} })
		inner = slices.Concat(cluster, together(planned(provider.RoleNodePool, present, not(shrinks))),
			inTier(provider.Member, present), addons, inTier(provider.Member, absent),
			inTurn(planned(provider.RoleNodePool, present, shrinks, not((*Part).needsOthersReady))),
			inTurn(planned(provider.RoleNodePool, present, shrinks, (*Part).needsOthersReady)), deferred, deleted)
	case s.poolKind().InStack.GoesWithCluster:
		inner = slices.Concat(addons, inTier(provider.Member, not((*Part).goesWithCluster)), cluster, inTier(provider.Member, (*Part).goesWithCluster), deleted)
	default:
		inner = slices.Concat(addons, inTier(provider.Member), reversed(deleted), cluster)
	}
	return slices.Concat(
		together(planned(provider.RoleNodeTemplate, present)),
		together(planned(provider.RoleNodeGroup, present, not(shrinks))),
		s.turns(),
		inTier(provider.Foundation, present),
		inner,
		inTier(provider.Foundation, absent),
		inTurn(planned(provider.RoleNodeGroup, present, shrinks)),
		together(planned(provider.RoleNodeGroup, absent)),
		together(planned(provider.RoleNodeTemplate, absent)),
		inTurn(planned(roleKubeconfig)),
	)
}

// steps returns those of a part's steps that belong to the stage, or to a turn before it.
func (st stage) steps(plan reconcile.Plan) []reconcile.PlannedStep {
	steps := lo.Filter(plan.Steps(), func(step reconcile.PlannedStep, _ int) bool { return step.Deferred == st.deferred })
	if st.isTurn() {
		return steps[:slices.IndexFunc(steps, func(step reconcile.PlannedStep) bool { return step.ID == st.turn.ID })+1]
	}
	return steps
}

// hasWork also counts a kubeconfig that is only returned, which needs the cluster to be ready.
func (st stage) hasWork() bool {
	sends := func(step reconcile.PlannedStep) bool { return !step.ByOwner }
	return slices.ContainsFunc(st.parts, func(p *Part) bool {
		return slices.ContainsFunc(st.steps(p.plan), sends) || p.kubeconfig != nil && p.present()
	})
}

// Ordered returns the parts in the order in which they are applied, followed by those that are not.
func (s *Stack) Ordered() []*Part {
	return lo.Uniq(append(lo.FlatMap(s.stages, func(st stage, _ int) []*Part { return lo.Ternary(st.isTurn(), nil, st.parts) }), s.Parts...))
}
