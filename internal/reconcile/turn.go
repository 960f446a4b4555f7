package reconcile

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"
)

// turn is a planned step that another job's steps follow, before the rest of its own target's.
type turn struct {
	target *targetState
	step   Step
}

func (r *Reconciler) plannedTurns() map[int]turn {
	turns := map[int]turn{}
	for _, t := range r.targets {
		for _, step := range t.work.steps {
			if step.Turn != 0 {
				turns[step.Turn] = turn{t, step}
			}
		}
	}
	return turns
}

func (t *targetState) turnIsOver() bool {
	return t.through != "" && !slices.ContainsFunc(t.work.steps, func(step Step) bool { return step.ID == t.through })
}

// ApplyTurn takes a target's steps up to the one with that Turn, and leaves the others to Apply.
// The target is planned afresh towards the step's Goal, because its own desired fields are out of reach until the other job has moved.
func (r *Reconciler) ApplyTurn(ctx context.Context, number int) error {
	if r.options.Mode != ModeApply {
		return nil // Apply predicts all steps
	}
	t, step := r.turns[number].target, r.turns[number].step
	desired := t.Desired
	t.Desired, t.through, r.stale = lo.Assign(desired, step.Goal), step.ID, true
	defer func() { t.Desired, t.through = desired, "" }()
	return r.withDeadline(ctx, func(ctx context.Context) error {
		if err := r.converge(ctx, t, true, true); err != nil {
			return fmt.Errorf("%s: %w", t, r.observeAfterFailure(ctx, t, err))
		}
		t.record.verified = false // its changes include those that are still to come
		return nil
	})
}
