package reconcile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// plan is everything that separates one observation from the wish.
type plan struct {
	changes []schema.Change
	steps   []Step
	creates bool
	drift   []schema.Change
}

func (c *course) plan(ctx context.Context, have Observation) (plan, error) {
	gone := have.Phase == Absent || have.Phase == Deleting
	switch {
	case c.Absent && gone:
		return plan{}, nil
	case c.Absent:
		steps, err := c.Resource.PlanDelete(ctx, have)
		if leftAlone := len(steps) == 0 && err == nil; !c.Permits.Delete && !leftAlone {
			return c.withheld("Delete", c.stateChange("present", "absent")), nil
		}
		return wholePlan(steps, []schema.Change{c.stateChange("present", "absent")}), err
	case gone && !c.Permits.Create:
		return c.withheld("Create", c.stateChange("absent", "present")), nil
	case gone && c.existed:
		return plan{}, errors.New("it was deleted while this task ran; nothing is recreated unasked")
	case gone:
		return c.planCreate(ctx)
	case have.Phase == Failed && c.mayUpdate():
		if have.UpdatableWhenFailed {
			if p, err := c.planUpdate(ctx, have); err != nil || len(p.steps) > 0 {
				return p, err
			}
		}
		return plan{}, fmt.Errorf("it is unusable (%s); it is never replaced unasked, so delete it with state: absent first", have.Reason)
	}
	return c.planUpdate(ctx, have)
}

// withheld is the plan for changes that the policies forbid.
func (c *course) withheld(policy string, changes ...schema.Change) plan {
	if !c.SeeksDrift {
		c.Warn(fmt.Sprintf("%s: management_policies lacks %s, so this is left as it is: %s", c.Resource, policy, list(changes)))
	}
	return plan{drift: changes}
}

// mayUpdate counts the steps that finish a creation as a part of it.
func (c *course) mayUpdate() bool { return c.Permits.Update || c.created }

// wish is what the task wants now. The initial values count until their creation is finished.
func (c *course) wish(have Observation) jsondoc.Object {
	if have.Phase == Absent || c.created {
		return c.Schema.WithInitial(c.Want, c.Init)
	}
	return jsondoc.Clone(c.Want)
}

func (c *course) stateChange(before, after string) schema.Change {
	path := strings.TrimPrefix(c.Schema.OptionPath()+".state", ".")
	return schema.Change{Path: path, Before: before, After: after, Disrupts: after == "absent" && !c.Nodeless}
}

// wholePlan is a creation or a deletion, whose last step is the one that makes the changes.
func wholePlan(steps []Step, changes []schema.Change) plan {
	if len(steps) == 0 {
		return plan{}
	}
	steps[len(steps)-1].Changes = changes
	return plan{changes: changes, steps: steps}
}

// resolve returns the wish and the live values in the form in which they are compared.
func (c *course) resolve(ctx context.Context, have Observation) (want, live jsondoc.Object, err error) {
	want, live = c.wish(have), have.Compared()
	if resolver, ok := c.Resource.(Resolver); ok {
		var derived jsondoc.Object
		derived, err = resolver.Resolve(ctx, want, have)
		maps.Copy(live, derived)
	}
	return want, live, err
}

func (c *course) planCreate(ctx context.Context) (plan, error) {
	absent := Observation{Phase: Absent}
	want, _, err := c.resolve(ctx, absent)
	if err := c.excuse(err); err != nil {
		return plan{}, err
	}
	body, unfinished := c.Schema.CreateBody(want)
	steps, err := c.Resource.PlanCreate(ctx, c.wish(absent), body)
	if err := c.excuse(err); err != nil {
		return plan{}, err
	}
	last, changes := &steps[len(steps)-1], []schema.Change{c.stateChange("absent", "present")}
	last.Unfinished = last.Unfinished || unfinished
	if !last.Adopts {
		changes = append(changes, c.Schema.CreationChanges(c.wish(absent))...)
	} else if c.Check {
		c.Warn(fmt.Sprintf("%s: what differs from the task can be read only after it is enrolled", c.Resource))
	}
	p := wholePlan(steps, changes)
	p.creates = true
	return p, nil
}

func (c *course) planUpdate(ctx context.Context, have Observation) (plan, error) {
	want, live, err := c.resolve(ctx, have)
	if err != nil {
		return plan{}, err
	}
	changes := c.Policy.Diff(c.Schema, want, live)
	if have.Phase == Creating {
		// The cloud has yet to fill these in.
		changes = slices.DeleteFunc(changes, func(d schema.Change) bool { return d.Field.Route == nil && jsondoc.IsZero(d.Before) })
	}
	if len(changes) == 0 {
		return plan{}, nil
	}
	if !c.mayUpdate() {
		return c.withheld("Update", changes...), nil
	}
	if err := schema.CheckUpdatable(changes); err != nil {
		if c.created {
			return plan{}, fmt.Errorf("it was created, but not as asked: %w", err)
		}
		return plan{}, fmt.Errorf("%w. Nothing is ever replaced: put the live values in the task, use another name, or delete it with state: absent first", err)
	}
	steps, err := c.Resource.PlanUpdate(ctx, have, c.Policy.Calls(c.Schema, want, live, changes))
	if len(steps) > 0 {
		err = c.excuse(err)
	}
	if err != nil {
		return plan{}, err
	}
	for i, change := range changes {
		covered := false
		for _, step := range steps {
			// The step's copy counts, as a resource may know better than the overlay what disrupts.
			if j := slices.Index(schema.Paths(step.Changes), change.Path); j >= 0 {
				changes[i], covered = step.Changes[j], true
			}
		}
		if !covered {
			return plan{}, fmt.Errorf("no step covers %s; this is a bug in the collection", change)
		}
	}
	return plan{changes: changes, steps: steps}, nil
}

// permitted refuses a plan that the task's options forbid.
func (c *course) permitted(p plan) error {
	// Finishing a creation disturbs no workload.
	if c.AllowDisruption || c.created {
		return nil
	}
	disruptive := slices.DeleteFunc(slices.Clone(p.changes), func(d schema.Change) bool { return !d.Disrupts })
	if len(disruptive) == 0 {
		return nil
	}
	return fmt.Errorf("allow_disruption is false, and this would recreate or remove nodes: %s", list(disruptive))
}

func list(changes []schema.Change) string {
	lines := make([]string, len(changes))
	for i, c := range changes {
		lines[i] = c.String()
	}
	return strings.Join(lines, "; ")
}
