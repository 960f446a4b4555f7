package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
)

// Apply carries out a plan that this Reconciler made, target by target, and stops at the first failure.
func (r *Reconciler) Apply(ctx context.Context, plan Plan) (Result, error) {
	err := r.waiter.withDeadline(ctx, func(ctx context.Context) error {
		if err := r.checkPlan(plan); err != nil {
			return err
		}
		invalid := r.stale && r.options.Mode == ModeApply
		for i, planned := range plan.Targets {
			t := r.target(planned.ID)
			var err error
			switch {
			// A dependent without steps is planned again, because a change to its owner can put it out of date.
			case len(planned.Steps) == 0 && !invalid && (t.Resource != nil || !r.stale):
			case r.options.Mode != ModeApply, t.GoesWithOwner:
				err = r.predict(ctx, t)
			default:
				moreResources := slices.ContainsFunc(plan.Targets[i+1:], func(later TargetPlan) bool {
					return len(later.Steps) > 0 && r.target(later.ID).Resource != nil
				})
				if len(t.work.steps) > 0 && t.work.steps[0].ByOwner {
					t.record.changes = t.work.changes
					t.record.markDone(t.work.steps[0])
				}
				if err, r.stale = r.converge(ctx, t, r.stale, !t.NoWait || moreResources), true; err != nil {
					err = r.observeAfterFailure(ctx, t, err)
				}
			}
			if err != nil {
				return fmt.Errorf("%s: %w", t, err)
			}
		}
		return r.awaitConditions(ctx)
	})
	if err == nil {
		return r.Result(), nil
	}
	if fate := r.Revert(ctx); fate != "" {
		advice := lo.Ternary(errors.Is(err, ErrDeadline), ". If it only needs more time, raise wait_timeout and run the task again", "")
		return r.Result(), fmt.Errorf("%w%s\n%s", err, advice, fate)
	}
	return r.Result(), r.explainDeadline(err)
}

// converge is the reconcile loop. Each round reads the target, plans all that is left and takes the first step.
// So a lost reply, a stale etag, a lost race and a killed run need no recovery code: they only give another plan.
// The round that finds nothing to do verifies the result.
func (r *Reconciler) converge(ctx context.Context, t *targetState, stale, awaitLast bool) error {
	for ; ; stale = true {
		if stale {
			if err := r.replan(ctx, t); err != nil {
				return errors.Join(t.record.unconfirmedFailure(), err)
			}
		}
		if len(t.work.steps) == 0 || t.turnIsOver() {
			break
		}
		if err := t.checkReviewed(); err != nil {
			return err
		}
		step := t.work.steps[0]
		last := len(t.work.steps) == 1 && !step.NeedsFollowUp
		if !t.created { // a creation's changes already hold those of its follow-up steps
			t.record.addChanges(t.work.changes)
		}
		entry := t.record.entry(step)
		accepted, err := r.execute(ctx, t, entry, awaitLast || !last)
		t.created = t.created || t.work.creates && !step.Adopts && entry.status.mayHaveWritten()
		if err != nil {
			return err
		}
		// A dependent is not verified: one that holds a short-lived credential would seem out of date at once.
		if accepted && last && (!awaitLast || t.Dependent != nil) {
			t.work = work{drift: t.work.drift}
			t.refresh(ctx)
			break
		}
	}
	t.record.verified = true
	return nil
}

// refresh updates the facts after a write, which stands even if this read fails.
func (t *targetState) refresh(ctx context.Context) {
	if t.Resource == nil {
		return
	}
	if observed, err := t.Resource.Observe(ctx); err == nil {
		t.observed = observed
	}
}

// Refresh reads the resources again, for facts that later jobs have changed. After a failed read the earlier facts stay.
func (r *Reconciler) Refresh(ctx context.Context) {
	for _, t := range r.targets {
		t.refresh(ctx)
	}
}

// predict records a target's steps as if they had been taken.
func (r *Reconciler) predict(ctx context.Context, t *targetState) error {
	t.observed, t.created = t.expected(), t.created || t.work.creates
	t.record = record{changes: t.work.changes, verified: true}
	t.record.markDone(t.work.steps...)
	if r.options.Mode != ModeServerDryRun || t.Resource == nil {
		return nil
	}
	for i, step := range t.work.steps {
		if err := r.dryRun(ctx, t, step); err != nil {
			for _, unchecked := range t.record.steps[i:] {
				unchecked.ServerDryRun = nil
			}
			return fmt.Errorf("check the step %s: %w", step.Name, err)
		}
	}
	return nil
}

func (r *Reconciler) dryRun(ctx context.Context, t *targetState, step Step) error {
	if step.ServerDryRun == nil {
		r.options.Warn(fmt.Sprintf("%s: the server cannot check the step %s beforehand", t, step.Name))
		return nil
	}
	var operation *cloud.Operation
	err := r.waiter.retry(ctx, func() (err error) {
		operation, err = step.ServerDryRun(ctx, "")
		return err
	})
	if err != nil || operation == nil {
		return err
	}
	_, err = r.await(ctx, fmt.Sprintf("%s: check the step %s", t, step.Name), operation)
	return err
}
