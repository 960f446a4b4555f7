package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// work is everything that separates one observation of a target from its desired state.
type work struct {
	changes []schema.Change
	steps   []Step
	creates bool
	drift   []schema.Change
}

// planner turns a resource's latest observation into work.
type planner struct {
	*targetState
	options Options
}

func (p planner) plan(ctx context.Context) (work, error) {
	gone := p.observed.Phase.gone()
	switch {
	case p.State == StateAbsent && gone:
		return work{}, nil
	case p.reverting:
		steps, err := p.Resource.(Reverter).PlanRevert(ctx, p.observed)
		return work{steps: steps}, err
	case p.State == StateAbsent:
		return p.planDelete(ctx)
	case gone && !p.Policies.Create:
		return p.withhold("Create", p.stateChange()), nil
	case gone && p.existed:
		return work{}, errors.New("it was deleted while this task ran; nothing is recreated unasked")
	case gone:
		return p.planCreate(ctx)
	case p.observed.Predicted && p.created:
		return p.planCompletion(ctx)
	case p.observed.Phase == Failed && p.mayUpdate():
		if p.observed.UpdatableWhenFailed {
			if update, err := p.planUpdate(ctx); err != nil || len(update.steps) > 0 {
				return update, err
			}
		}
		return work{}, p.observed.Unusable()
	}
	return p.planUpdate(ctx)
}

// withhold reports changes as drift, because the policies forbid them.
func (p planner) withhold(policy string, changes ...schema.Change) work {
	if !p.options.ExpectDrift {
		reason := cmp.Or(map[string]string{"Create": p.Policies.NoCreate, "Update": p.Policies.NoUpdate, "Delete": p.Policies.NoDelete}[policy], "management_policies lacks "+policy)
		p.options.Warn(fmt.Sprintf("%s: %s, so this is left as it is: %s", p.Resource, reason, describe(changes)))
	}
	return work{drift: changes}
}

// mayUpdate counts the updates that complete a creation as a part of that creation.
func (p planner) mayUpdate() bool { return p.Policies.Update || p.created }

// desired returns a copy of the desired fields. The initial ones count too, until the creation is complete.
func (p planner) desired() jsondoc.Object {
	if p.observed.Phase.gone() || p.created {
		return p.Schema.WithInitial(p.Desired, p.Initial)
	}
	return jsondoc.Clone(p.Desired)
}

func (p planner) stateChange() schema.Change {
	change := schema.Change{Path: strings.TrimPrefix(p.Schema.OptionPath()+".state", "."), Before: "absent", After: "present"}
	if p.State == StateAbsent {
		change.Before, change.After, change.Disruptive = "present", "absent", !p.KeepsNodes
	}
	return change
}

// resolve returns the desired and the live fields in the form in which they are compared.
func (p planner) resolve(ctx context.Context, observed Observation) (desired, live jsondoc.Object, err error) {
	desired, live = p.desired(), observed.Comparable()
	if resolver, ok := p.Resource.(Resolver); ok {
		var derived jsondoc.Object
		derived, err = resolver.Resolve(ctx, desired, observed)
		maps.Copy(live, derived)
	}
	return desired, live, err
}

func (p planner) planCreate(ctx context.Context) (work, error) {
	resolved, _, err := p.resolve(ctx, Observation{Phase: Absent})
	if err := p.options.WarnInCheckMode(err); err != nil {
		return work{}, err
	}
	body, needsFollowUp := p.Schema.CreateBody(resolved)
	steps, err := p.Resource.PlanCreate(ctx, p.desired(), body)
	if err := p.options.WarnInCheckMode(err); err != nil {
		return work{}, err
	}
	create := &steps[len(steps)-1]
	create.Changes, create.NeedsFollowUp = []schema.Change{p.stateChange()}, create.NeedsFollowUp || needsFollowUp
	if !create.Adopts {
		create.Changes = append(create.Changes, p.Schema.CreationChanges(p.desired())...)
	} else if p.options.Mode != ModeApply {
		p.options.Warn(fmt.Sprintf("%s: what differs from the task can be read only after it is enrolled", p.Resource))
	}
	return work{changes: create.Changes, steps: steps, creates: true}, nil
}

// planCompletion plans a resource that its owner's creation will make. To the user that is a creation, which updates may have to complete.
func (p planner) planCompletion(ctx context.Context) (work, error) {
	updates, err := p.planUpdate(ctx)
	if err != nil {
		return work{}, err
	}
	changes := append([]schema.Change{p.stateChange()}, p.Schema.CreationChanges(p.desired())...)
	arrival := Step{ID: "arrive", Name: "create with its cluster", Changes: changes[:1], ByOwner: true}
	return work{changes: changes, steps: append([]Step{arrival}, updates.steps...)}, nil
}

func (p planner) planDelete(ctx context.Context) (work, error) {
	steps, err := p.Resource.PlanDelete(ctx, p.observed)
	switch {
	case len(steps) == 0 && err == nil:
		return work{}, nil
	case !p.Policies.Delete:
		return p.withhold("Delete", p.stateChange()), nil
	case err != nil:
		return work{}, err
	}
	for _, warning := range lo.FlatMap(steps, func(step Step, _ int) []string { return step.Warnings }) {
		p.options.Warn(warning)
	}
	if p.GoesWithOwner {
		steps = []Step{{ID: "delete", Name: "delete with its cluster", ByOwner: true}}
	}
	changes := []schema.Change{p.stateChange()}
	steps[len(steps)-1].Changes = changes
	return work{changes: changes, steps: steps}, nil
}

// warnOfUnenforced says where the resource differs from the task, though no update follows.
func (p planner) warnOfUnenforced(live jsondoc.Object) {
	if p.observed.Phase != Creating && !p.observed.Predicted {
		for _, note := range p.Differ.Unenforced(p.Schema, p.Desired, live) {
			p.options.Warn(fmt.Sprintf("%s: %s", p.Resource, note))
		}
	}
}

func (p planner) planUpdate(ctx context.Context) (work, error) {
	desired, live, err := p.resolve(ctx, p.observed)
	if err != nil {
		return work{}, err
	}
	p.warnOfUnenforced(live)
	changes := p.Differ.Diff(p.Schema, desired, live)
	// The cloud fills in some immutable fields only as the creation goes on, though it turns no switch on unasked.
	changes = slices.DeleteFunc(changes, func(c schema.Change) bool {
		return c.Field.Route == nil && jsondoc.IsZero(c.Before) && (p.observed.Phase == Creating || p.observed.Predicted && c.Field.Kind != schema.Bool)
	})
	if assessor, ok := p.Resource.(DisruptionAssessor); ok && len(changes) > 0 && !p.observed.Predicted {
		if err := assessor.AssessDisruption(ctx, changes, desired, p.observed); err != nil {
			return work{}, err
		}
	}
	if len(changes) > 0 && !p.mayUpdate() {
		return p.withhold("Update", changes...), nil
	}
	deletions, changes := lo.FilterReject(changes, func(c schema.Change, _ int) bool { return c.Field.Deletes && !p.Policies.Delete && !p.created })
	planned, err := p.planChanges(ctx, p.observed, desired, live, slices.DeleteFunc(changes, p.defers))
	if len(deletions) > 0 {
		planned.drift = p.withhold("Delete", deletions...).drift
	}
	return planned, err
}

func (p planner) planChanges(ctx context.Context, observed Observation, desired, live jsondoc.Object, changes []schema.Change) (work, error) {
	switch err := schema.CheckUpdatable(changes); {
	case len(changes) == 0:
		return work{}, nil
	case err != nil && observed.Predicted:
		return work{}, fmt.Errorf("the creation of its cluster makes it, and then %w. Give that value in the cluster's options too", err)
	case err != nil && p.created:
		return work{}, fmt.Errorf("it was created, but not as asked: %w", err)
	case err != nil && p.ReplaceAdvice != "" && !slices.ContainsFunc(changes, func(c schema.Change) bool { return c.Field.Instead != "" }):
		return work{}, fmt.Errorf("%w. Nothing is ever replaced unasked. %s", err, p.ReplaceAdvice)
	case err != nil && slices.ContainsFunc(changes, func(c schema.Change) bool { return c.Field.Instead != "" || c.Field.NeverEmpty }):
		return work{}, err
	case err != nil:
		return work{}, fmt.Errorf("%w. Nothing is ever replaced: put the live values in the task, use another name, or delete it with state: absent first", err)
	}
	steps, err := p.Resource.PlanUpdate(ctx, observed, p.Differ.Calls(p.Schema, desired, live, changes))
	if len(steps) > 0 {
		err = p.options.WarnInCheckMode(err)
	}
	if err != nil {
		return work{}, err
	}
	for i, change := range changes {
		// The step's copy is used, because a resource may know better than the overlay what is disruptive.
		var covered bool
		if changes[i], covered = lastChange(steps, change.Path); !covered {
			return work{}, bugf("no step covers %s", change)
		}
	}
	return work{changes: changes, steps: steps}, nil
}

// lastChange returns the change to an option that the last step to touch it makes. It is disruptive if any step's is.
func lastChange(steps []Step, path string) (last schema.Change, found bool) {
	for _, step := range steps {
		if i := slices.Index(schema.Paths(step.Changes), path); i >= 0 {
			change := step.Changes[i]
			change.Disruptive, change.Effect = change.Disruptive || last.Disruptive, cmp.Or(change.Effect, last.Effect)
			last, found = change, true
		}
	}
	return last, found
}

func describe(changes []schema.Change) string {
	return strings.Join(lo.Map(changes, func(c schema.Change, _ int) string { return c.String() }), "; ")
}
