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
	ID    string
	Name  string // as messages name it
	State State
	// Dependent tells that the target is no cloud resource.
	Dependent bool
	// Phase and UID are the resource's at the time of the plan.
	Phase   Phase
	UID     string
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
	Deferred   bool // ApplyDeferred takes it
	Routine    bool // as in Step
	Turn       int  // as in Step; ApplyTurn takes it
	Checkable  bool // the server can validate it, and in a dry run has
	ByOwner    bool // it sends nothing, because a step of the resource's owner does its work
}

// Plan reads every target and plans all of its steps. It writes nothing, so whatever can be refused is refused here.
func (r *Reconciler) Plan(ctx context.Context, job Job) (Plan, error) {
	r.conditions, r.conditionValues = job.Conditions, make([]any, len(job.Conditions))
	err := r.withDeadline(ctx, func(ctx context.Context) error {
		targets, err := inApplyOrder(job.Targets)
		if err != nil {
			return err
		}
		r.targets = lo.Map(targets, func(target Target, _ int) *targetState { return &targetState{Target: target} })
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
	plan := r.snapshot()
	r.planID, r.turns = plan.ID(), r.plannedTurns()
	return plan, nil
}

func (r *Reconciler) planTargets(ctx context.Context, selected func(*targetState) bool) error {
	for _, t := range r.targets {
		if !selected(t) {
			continue
		}
		err := r.replan(ctx, t)
		if err == nil && t.Resource != nil {
			err = r.waiter.retry(ctx, func() error { return r.extendForecast(ctx, t) })
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t, schema.Below(r.options.OptionPrefix, err))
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
		planned := t.summarize(slices.Concat(t.work.changes, t.deferred.changes), slices.Concat(t.work.steps, t.deferred.steps))
		for i := range planned.Steps {
			planned.Steps[i].Needs, needs = needs, []string{planned.Steps[i].ID}
		}
		plan.Targets, lastSteps[t.ID] = append(plan.Targets, planned), needs
	}
	return plan
}

// summarize turns the target's changes and steps, planned or done, into plain data.
func (t *targetState) summarize(changes []schema.Change, steps []Step) TargetPlan {
	planned := TargetPlan{ID: t.ID, Name: t.String(), State: t.State, Dependent: t.Dependent != nil, Changes: changes, Drift: t.work.drift}
	planned.Phase, planned.UID = t.observed.Phase, t.observed.UID
	for _, step := range steps {
		planned.Steps = append(planned.Steps, PlannedStep{
			ID: t.ID + "/" + step.ID, Name: step.Name, Changes: step.Changes, Routine: step.Routine, Turn: step.Turn, ByOwner: step.ByOwner,
			Checkable:  step.ServerDryRun != nil,
			Disruptive: !t.work.creates && len(t.disruptive(step.Changes)) > 0,
			Deferred:   slices.ContainsFunc(t.deferred.steps, func(deferred Step) bool { return deferred.ID == step.ID }),
		})
	}
	return planned
}

// Steps returns the steps of all targets.
func (p Plan) Steps() []PlannedStep {
	return lo.FlatMap(p.Targets, func(t TargetPlan, _ int) []PlannedStep { return t.Steps })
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
