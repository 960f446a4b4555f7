package reconcile

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/schema"
)

// Plan is every step that a job needs. It is plain data, without secrets, so it can be shown, stored and compared.
type Plan struct {
	Targets []TargetPlan // in the order in which they are applied
}

// TargetPlan is one target's part of a Plan.
type TargetPlan struct {
	ID      string
	Name    string // as messages name it
	State   State
	Changes []schema.Change
	Drift   []schema.Change // differences that the management policies leave in place
	Steps   []PlannedStep
}

// PlannedStep is one write of a Plan.
type PlannedStep struct {
	ID         string   // the target's id and the step's own, joined by a slash
	Needs      []string // the ids of the steps that must end before it starts
	Name       string
	Changes    []schema.Change
	Disruptive bool // it recreates or removes nodes
}

// Plan reads every target and plans all of its steps. It writes nothing, so whatever can be refused is refused here.
func (r *Reconciler) Plan(ctx context.Context, job Job) (Plan, error) {
	r.conditions, r.conditionValues = job.Conditions, make([]any, len(job.Conditions))
	err := r.withDeadline(ctx, func(ctx context.Context) error {
		if err := r.findTargets(ctx, job); err != nil {
			return err
		}
		if err := r.planTargets(ctx, func(t *targetState) bool { return t.Resource != nil }); err != nil {
			return err
		}
		for _, check := range job.Checks {
			if err := r.waiter.retry(ctx, func() error { return r.options.WarnInCheckMode(check(ctx)) }); err != nil {
				return err
			}
		}
		// Last, because a dependent is planned against what its owner will be.
		return r.planTargets(ctx, func(t *targetState) bool { return t.Dependent != nil })
	})
	if err != nil {
		return Plan{}, err
	}
	return r.snapshot(), nil
}

func (r *Reconciler) findTargets(ctx context.Context, job Job) error {
	targets := job.Targets
	for _, find := range job.Finders {
		var found []Target
		if err := r.waiter.retry(ctx, func() (err error) { found, err = find(ctx); return err }); err != nil {
			return err
		}
		targets = slices.Concat(targets, found)
	}
	targets, err := inApplyOrder(targets)
	for _, target := range targets {
		r.targets = append(r.targets, &targetState{Target: target})
	}
	return err
}

func (r *Reconciler) planTargets(ctx context.Context, selected func(*targetState) bool) error {
	for _, t := range r.targets {
		if !selected(t) {
			continue
		}
		if err := r.replan(ctx, t); err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
	}
	return nil
}

// snapshot copies the targets' work into a Plan.
func (r *Reconciler) snapshot() Plan {
	var plan Plan
	// A target without steps passes on its own needs, so that the order holds through it.
	lastSteps := map[string][]string{}
	for _, t := range r.targets {
		needs := slices.Compact(slices.Sorted(slices.Values(lo.FlatMap(t.Needs, func(id string, _ int) []string { return lastSteps[id] }))))
		planned := TargetPlan{ID: t.ID, Name: t.String(), State: t.State, Changes: t.work.changes, Drift: t.work.drift}
		for _, step := range t.work.steps {
			id := t.ID + "/" + step.ID
			planned.Steps = append(planned.Steps, PlannedStep{
				ID: id, Needs: needs, Name: step.Name, Changes: step.Changes, Disruptive: len(t.disruptive(step.Changes)) > 0,
			})
			needs = []string{id}
		}
		plan.Targets, lastSteps[t.ID] = append(plan.Targets, planned), needs
	}
	return plan
}

// checkPlan refuses a plan that is of another job, or in which a step comes without one that it needs.
func (r *Reconciler) checkPlan(plan Plan) error {
	earlier := map[string]bool{}
	for _, target := range plan.Targets {
		if r.target(target.ID) == nil {
			return bugf("the plan's target %s is not in the job", target.ID)
		}
		for _, step := range target.Steps {
			if slices.ContainsFunc(step.Needs, func(id string) bool { return !earlier[id] }) {
				return bugf("the plan lacks a step that %s needs", step.ID)
			}
			earlier[step.ID] = true
		}
	}
	return nil
}
