package reconcile

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// observeAfterFailure reads what a failed run left behind, so that the result tells what took. It returns the task's error.
func (r *Reconciler) observeAfterFailure(ctx context.Context, t *targetState, failure error) error {
	if t.Resource == nil || !t.record.sentAny() {
		return failure
	}
	const tries = 3
	remaining, err := r.remainingChanges(ctx, t)
	passing := []cloud.Kind{cloud.Throttled, cloud.Transient, cloud.Unreachable}
	for try := 1; try < tries && slices.Contains(passing, cloud.KindOf(err)) && r.waiter.pause(ctx, time.Second) == nil; try++ {
		remaining, err = r.remainingChanges(ctx, t)
	}
	if set, ok := t.Resource.(Divisible); ok && t.State == StateAbsent && len(set.PartlyDeleted()) > 0 {
		t.record.verified, t.record.changes = true, set.PartlyDeleted()
		return failure
	}
	absent := t.observed.Phase == Absent
	switch {
	case err != nil:
		// Without a read, what the creation could not carry is all that is known to be missing.
		remaining = lo.Filter(t.record.changes, func(c schema.Change, _ int) bool { return c.Field != nil && c.Field.AppliedLater() })
	case absent != (t.State == StateAbsent):
		t.record.keepNothing(t.work.creates)
		return failure
	default:
		t.record.keepReached(remaining)
	}
	forgotten := lo.Filter(remaining, func(c schema.Change, _ int) bool {
		return t.created && jsondoc.Get(t.Desired, c.Field.Path()) == nil && jsondoc.Get(t.Initial, c.Field.Path()) != nil
	})
	if len(forgotten) > 0 && t.observed.Phase != Failed {
		return fmt.Errorf("%w. A rerun finds it created, and so will not apply this from init_provider: %s. Give that as an option of the task once",
			failure, strings.Join(schema.Paths(forgotten), ", "))
	}
	return failure
}

// remainingChanges reads a resource, and returns how it still differs from its desired fields.
func (r *Reconciler) remainingChanges(ctx context.Context, t *targetState) ([]schema.Change, error) {
	observed, err := t.Resource.Observe(ctx)
	if err != nil {
		return nil, err
	}
	if t.observed = observed; observed.Phase == Absent || t.State == StateAbsent {
		return nil, nil
	}
	desired, live, err := planner{t, r.options}.resolve(ctx, observed)
	return t.Differ.Diff(t.Schema, desired, live), err
}
