package reconcile

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// defers tells whether a change waits for ApplyDeferred. One from Initial does not, because no rerun would make it.
func (t *targetState) defers(change schema.Change) bool {
	return t.DefersDeletions && change.DeletesOther() && jsondoc.Get(t.Desired, change.Field.Path()) != nil
}

// planDeferred plans the deferred changes against the resource as its other changes will leave it.
func (p planner) planDeferred(ctx context.Context, then Observation) (err error) {
	if p.State == StateAbsent || then.Phase.gone() || !p.work.creates && (!p.Policies.Update || !p.Policies.Delete) {
		return nil
	}
	live := then.Comparable()
	changes := lo.Filter(p.Differ.Diff(p.Schema, p.Desired, live), func(c schema.Change, _ int) bool { return p.defers(c) })
	if p.deferred, err = p.planChanges(ctx, then, p.Desired, live, changes); p.work.creates {
		p.deferred.changes = nil // a creation's changes hold them already
	}
	if err != nil {
		return err
	}
	if err := p.checkDisruption(p.deferred.changes); err != nil {
		return fmt.Errorf("%w. %s", err, halfWayAdvice)
	}
	return nil
}

// ApplyDeferred takes the steps that Apply left out for the targets with DefersDeletions.
func (r *Reconciler) ApplyDeferred(ctx context.Context) (Result, error) {
	err := r.withDeadline(ctx, func(ctx context.Context) error {
		for _, t := range r.targets {
			if len(t.deferred.steps) == 0 {
				continue
			}
			if t.DefersDeletions = false; r.options.Mode != ModeApply {
				t.record.changes = slices.Concat(t.record.changes, t.deferred.changes)
				t.record.markDone(t.deferred.steps...)
				continue
			}
			t.record.verified = false
			if err := r.converge(ctx, t, true, !t.NoWait); err != nil {
				return fmt.Errorf("%s: %w", t, r.observeAfterFailure(ctx, t, err))
			}
		}
		return nil
	})
	return r.Result(), err
}
