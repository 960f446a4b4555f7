package reconcile

import (
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"
)

// revertTimeout is apart from the task's own, which may be what has run out.
const revertTimeout = 15 * time.Minute

// Reverter is a Resource whose deletion takes it out of service first. If the deletion then fails, that is undone.
type Reverter interface {
	// OutOfService tells that this run or an earlier one may have begun with that.
	OutOfService() bool
	// PlanRevert returns the next steps that put the resource back into service, and none once it is.
	PlanRevert(ctx context.Context, observed Observation) ([]Step, error)
}

// needsRevert tells that the target is a Reverter whose deletion was planned, and is not under way.
func (t *targetState) needsRevert() bool {
	if _, reverts := t.Resource.(Reverter); !reverts || !t.Policies.Delete || t.observed.Phase.gone() {
		return false
	}
	last := lo.LastOrEmpty(t.record.steps)
	deleting := last != nil && len(t.work.steps) == 1 && last.ID == t.work.steps[0].ID && (last.status == stepRunning || last.status == stepInDoubt)
	return !deleting
}

// Revert puts the job's Reverter back into service after a failure, and says what has become of it. Without one it returns "".
// Apply calls it itself; it is for a job that another's failure keeps from being applied.
func (r *Reconciler) Revert(ctx context.Context) string {
	t, found := lo.Find(r.targets, (*targetState).needsRevert)
	if !found || r.options.Mode != ModeApply {
		return ""
	}
	return fmt.Sprintf("The %s %s", t, r.revert(ctx, t))
}

// revert does nothing after a signal, which asks for an end at once.
func (r *Reconciler) revert(ctx context.Context, t *targetState) string {
	const unfinished = "may be left cordoned, with its autoscaler off, until the task runs again"
	switch {
	case !t.Resource.(Reverter).OutOfService():
		return "was left as it is"
	case ctx.Err() != nil:
		return unfinished
	}
	options := r.options
	options.Timeout = revertTimeout
	reverter := New(options)
	reverter.waiter.answered = true
	undo := &targetState{Target: t.Target, reverting: true}
	undo.NoWait = false
	err := reverter.waiter.withDeadline(ctx, func(ctx context.Context) error { return reverter.converge(ctx, undo, true, true) })
	t.record.steps, t.record.changes = append(t.record.steps, undo.record.steps...), nil
	switch {
	case err != nil:
		return fmt.Sprintf("%s, because it could not be put back into service: %v", unfinished, err)
	case undo.observed.Phase.gone():
		return "is gone"
	}
	return "was not deleted, and is back in service"
}
