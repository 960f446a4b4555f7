package stack

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Outcome is what a stack did, or in check mode would do. It is plain data, and far smaller than the Stack.
type Outcome struct {
	Changed        bool
	Changes, Drift []PartChange
	// Done holds what took, in the form of a plan.
	Done reconcile.Plan
	// Steps names each step that ended well, after its part.
	Steps    []string
	Unlisted []string
	// kept holds those of Unlisted that stay.
	kept []string
	// Alternates tells that the parts take turns, so Steps has another order than Done.
	Alternates bool
}

// PartChange is a change of the part that Resource names.
type PartChange struct {
	Resource string
	schema.Change
}

// Outcome sums up the outcomes of the parts.
func (s *Stack) Outcome() Outcome {
	results := lo.Associate(s.Parts, func(p *Part) (*Part, reconcile.Result) { return p, p.Outcome() })
	o := s.outline(func(p *Part) reconcile.Plan { return results[p].Done })
	for _, p := range s.Ordered() {
		ofPart := func(c schema.Change, _ int) PartChange { return PartChange{p.Resource, c} }
		o.Changed = o.Changed || results[p].Changed
		o.Changes, o.Drift = append(o.Changes, lo.Map(results[p].Changes, ofPart)...), append(o.Drift, lo.Map(results[p].Drift, ofPart)...)
	}
	return o
}

// outline fills in what Details needs.
func (s *Stack) outline(planOf func(*Part) reconcile.Plan) Outcome {
	doomed := lo.Map(s.parts(provider.RoleNodePool, (*Part).absent, (*Part).hasSteps), func(p *Part, _ int) string { return s.ref(p).Name })
	return Outcome{
		Done: s.combine(planOf).WithSteps(), Steps: s.steps(planOf), Alternates: s.Alternates(),
		Unlisted: append([]string{}, s.Unlisted...), kept: lo.Without(s.Unlisted, doomed...),
	}
}

// combine joins a plan of each part into one.
func (s *Stack) combine(planOf func(*Part) reconcile.Plan) reconcile.Plan {
	return reconcile.Plan{Targets: lo.FlatMap(s.Ordered(), func(p *Part, _ int) []reconcile.TargetPlan { return planOf(p).Targets })}
}

func (s *Stack) steps(planOf func(*Part) reconcile.Plan) []string {
	steps, inTurns := []string{}, map[*Part]int{}
	for _, st := range s.stages {
		for _, p := range st.parts {
			own := lo.Drop(st.steps(planOf(p)), lo.Ternary(st.deferred, 0, inTurns[p]))
			if st.isTurn() {
				inTurns[p] += len(own)
			}
			for _, step := range own {
				mark := lo.Ternary(step.Checkable, " (validated only)", " (not validated)")
				steps = append(steps, p.Resource+": "+step.Name+lo.Ternary(p.binding.ServerDryRun, mark, ""))
			}
		}
	}
	return steps
}

// Details shows the resources with their changes and steps, for a reader.
func (o Outcome) Details() string {
	details := o.Done.Details()
	if o.Alternates {
		details += "The parts take turns:\n  " + strings.Join(o.Steps, "\n  ") + "\n\n"
	}
	if len(o.kept) > 0 {
		details += "Pools that the task does not list: " + strings.Join(o.kept, ", ") + "\n"
	}
	return details
}

func (p *Part) planOf() reconcile.Plan { return p.plan }

// Expect refuses the stack's plan unless it has that id or nothing to do, and otherwise keeps Apply within it.
func (s *Stack) Expect(id string) error {
	plan := s.combine((*Part).planOf)
	if !plan.Satisfies(id) {
		return reconcile.UnexpectedPlan(id, fmt.Sprintf("Plan id: %s\n\n%s%s", plan.ID(), s.outline((*Part).planOf).Details(), plan.Count(false)))
	}
	s.restrict()
	return nil
}
