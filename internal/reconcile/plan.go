package reconcile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cloudkube/clusters/internal/field"
)

// plan is everything that separates one observation from the wish.
type plan struct {
	changes []field.Change
	steps   []Step
	creates bool
}

func (r *run) plan(ctx context.Context, have Observation) (plan, error) {
	gone := have.Phase == Absent || have.Phase == Deleting
	switch {
	case r.Absent && gone:
		return plan{}, nil
	case r.Absent:
		step, err := r.resource.PlanDelete(ctx, have)
		step.Changes = append([]field.Change{stateChange("present", "absent")}, step.Changes...)
		return plan{changes: step.Changes, steps: []Step{step}}, err
	case gone && r.existed:
		return plan{}, errors.New("it was deleted while this task ran; nothing is recreated unasked")
	case gone:
		return r.planCreate(ctx)
	case have.Phase == Failed:
		return plan{}, fmt.Errorf("it is unusable (%s); it is never replaced unasked, so delete it with state: absent first", have.Reason)
	}
	return r.planUpdate(ctx, have)
}

func stateChange(before, after string) field.Change {
	return field.Change{Path: "state", Before: before, After: after, Disrupts: after == "absent"}
}

// resolve returns the wish and the live values in the form in which they are compared.
func (r *run) resolve(ctx context.Context, have Observation) (want, live field.Object, err error) {
	want, live = field.Clone(r.want), field.Object{}
	maps.Copy(live, have.Object)
	maps.Copy(live, have.Derived)
	if resolver, ok := r.resource.(Resolver); ok {
		var derived field.Object
		derived, err = resolver.Resolve(ctx, want, have)
		maps.Copy(live, derived)
	}
	return want, live, err
}

func (r *run) planCreate(ctx context.Context) (plan, error) {
	want, _, err := r.resolve(ctx, Observation{Phase: Absent})
	if err != nil {
		return plan{}, err
	}
	body, unfinished := r.schema.CreateBody(want)
	step, err := r.resource.PlanCreate(ctx, body)
	if r.Check && errors.Is(err, ErrParentMissing) {
		r.Warn(err.Error() + "; check mode assumes that an earlier task creates it")
		err = nil
	}
	step.Unfinished = step.Unfinished || unfinished
	step.Changes = append([]field.Change{stateChange("absent", "present")}, r.schema.Given(r.want)...)
	return plan{changes: step.Changes, steps: []Step{step}, creates: true}, err
}

func (r *run) planUpdate(ctx context.Context, have Observation) (plan, error) {
	want, live, err := r.resolve(ctx, have)
	if err != nil {
		return plan{}, err
	}
	changes := r.Policy.Diff(r.schema, want, live)
	if have.Phase == Creating {
		// The cloud has yet to fill these in.
		changes = slices.DeleteFunc(changes, func(c field.Change) bool { return c.Field.Route == nil && field.IsZero(c.Before) })
	}
	if len(changes) == 0 {
		return plan{}, nil
	}
	if err := field.Impossible(changes); err != nil {
		if r.created {
			return plan{}, fmt.Errorf("it was created, but not as asked: %w", err)
		}
		return plan{}, fmt.Errorf("%w. Nothing is ever replaced: put the live values in the task, or delete it with state: absent first", err)
	}
	steps, err := r.resource.PlanUpdate(ctx, have, r.Policy.Calls(r.schema, want, live, changes))
	if err != nil {
		return plan{}, err
	}
	for _, c := range changes {
		if !slices.ContainsFunc(steps, func(s Step) bool { return field.Touches(s.Changes, c.Path) }) {
			return plan{}, fmt.Errorf("no step covers %s; this is a bug in the collection", c)
		}
	}
	return plan{changes: changes, steps: steps}, nil
}

// permitted refuses a plan that the task's options forbid.
func (r *run) permitted(p plan) error {
	// Finishing a creation disturbs no workload.
	if r.AllowDisruption || r.created {
		return nil
	}
	disruptive := slices.DeleteFunc(slices.Clone(p.changes), func(c field.Change) bool { return !c.Disrupts })
	if len(disruptive) == 0 {
		return nil
	}
	return fmt.Errorf("allow_disruption is false, and this would recreate or remove nodes: %s", list(disruptive))
}

func list(changes []field.Change) string {
	lines := make([]string, len(changes))
	for i, c := range changes {
		lines[i] = c.String()
	}
	return strings.Join(lines, "; ")
}
