package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
)

// minReadLag is how long reads get to show a write that the cloud reported as done.
const minReadLag = 3 * time.Second

// operationLag is how long a poll may fail to find an operation, whose work goes on all the same.
const operationLag = time.Minute

// execute sends a step, or pauses if it is too early for that. Without an error or an accepted write, the caller plans again.
func (r *Reconciler) execute(ctx context.Context, t *targetState, step *stepRecord, await bool) (accepted bool, err error) {
	switch {
	case ctx.Err() != nil:
		return false, context.Cause(ctx)
	case r.options.Clock.Now().Before(step.visibleAt):
		return false, r.waiter.pause(ctx, max(time.Second, step.ReadLag/30))
	case step.status == stepDone && step.overwritten():
		step.requestID, step.resent = uuid.NewString(), step.resent+1
	case step.status == stepDone:
		step.status = stepIneffective
		return false, step.fail(ctx, fmt.Errorf("the cloud reported success, but the change did not take: %s", describe(step.Changes)))
	case step.failure != nil:
		return false, step.fail(ctx, step.failure)
	}

	label := fmt.Sprintf("%s: %s", t, step.Name)
	r.waiter.report(label)
	step.sent = step.Changes
	operation, err := step.Start(ctx, step.requestID)
	if err != nil {
		return false, r.handleSendError(ctx, step, err)
	}
	step.status, r.waiter.workUnderWay = stepRunning, true
	if operation != nil {
		if step.operation = operation.ID; !await {
			return true, nil
		}
		switch ended, err := r.await(ctx, label, operation); {
		case err != nil && ended:
			step.status = stepFailed
			return true, step.fail(ctx, err)
		case err != nil:
			return true, fmt.Errorf("%s: %w", step.Name, err)
		}
	}
	step.status, step.operation, step.visibleAt = stepDone, "", r.options.Clock.Now().Add(max(minReadLag, step.ReadLag))
	return true, nil
}

// handleSendError returns nil if the target should be planned again, after any back-off.
func (r *Reconciler) handleSendError(ctx context.Context, step *stepRecord, err error) error {
	kind := cloud.KindOf(err)
	if kind == cloud.Transient || ctx.Err() != nil && kind != cloud.Busy {
		step.status, step.visibleAt = stepInDoubt, r.options.Clock.Now().Add(step.ReadLag)
	}
	switch final := r.waiter.backOff(ctx, &step.attempts, err, false); {
	case final == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%s: %w", step.Name, final)
	case kind == cloud.Transient || kind == cloud.NotFound || kind == cloud.Invalid:
		// The change may be there all the same, from this write or from another run's. The next read decides.
		step.failure = final
		return nil
	default:
		return step.fail(ctx, final)
	}
}

// await polls an operation. With an error, ended tells a failed operation from one whose end was not seen.
func (r *Reconciler) await(ctx context.Context, label string, operation *cloud.Operation) (ended bool, err error) {
	var progress cloud.Progress
	lastSeen := r.options.Clock.Now()
	err = r.waiter.untilEvery(ctx, lo.Ternary(operation.ID == "", drivenPollInterval, longestPollInterval), func() (done bool, state string, err error) {
		if progress, err = operation.Poll(ctx); err == nil {
			lastSeen = r.options.Clock.Now()
		} else if cloud.KindOf(err) == cloud.NotFound && r.options.Clock.Now().Sub(lastSeen) < operationLag {
			return false, label + ": not listed yet", nil
		}
		return progress.Done, label + ": " + progress.Detail, err
	})
	switch {
	case operation.ID == "":
		return err == nil, cmp.Or(err, progress.Failure)
	case err != nil:
		return false, fmt.Errorf("wait for operation %s: %w", operation.ID, err)
	case progress.Failure != nil:
		return true, fmt.Errorf("operation %s failed: %w", operation.ID, progress.Failure)
	}
	return true, nil
}

// fail cleans up after a step that has surely failed, and returns the task's error.
func (s Step) fail(ctx context.Context, cause error) error {
	if s.Cleanup != nil {
		cause = errors.Join(cause, s.Cleanup(ctx))
	}
	return fmt.Errorf("%s: %w", s.Name, cause)
}
