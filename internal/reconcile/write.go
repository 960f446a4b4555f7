package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"cloudkube/clusters/internal/cloud"
)

// patienceForEffect is how long a change that the cloud reported done is looked for.
const patienceForEffect = 3 * time.Second

// writer sends the steps of one resource or companion.
type writer struct {
	*run
	journal
	subject   fmt.Stringer
	tries     map[string]*try
	abandoned bool  // a step has surely failed
	refusal   error // the verdict that the next read is to confirm, which must not be lost if that read fails
}

// try is the history of one step.
type try struct {
	attempts
	requestID string
	verdict   error     // ends the task, unless the next read shows that the step is not needed
	quietTill time.Time // until then, a read may not show the last attempt's effect yet
}

func (r *run) newWriter(subject fmt.Stringer) *writer {
	w := &writer{run: r, subject: subject, tries: map[string]*try{}}
	r.writers = append(r.writers, w)
	return w
}

// take sends a step, or pauses in its place. It reports false when the caller should plan again first.
func (w *writer) take(ctx context.Context, step Step, await bool) (started bool, err error) {
	t := w.tries[step.Name]
	if t == nil {
		t = &try{requestID: uuid.NewString()}
		w.tries[step.Name] = t
	}
	switch {
	case ctx.Err() != nil:
		return false, context.Cause(ctx)
	case w.Clock.Now().Before(t.quietTill):
		return false, w.pace.pause(ctx, max(time.Second, step.Lag/30))
	case w.isDone(step):
		w.disown(step)
		return false, w.abandon(ctx, step, fmt.Errorf("the cloud reported success, but the change did not take: %s", list(step.Changes)))
	case t.verdict != nil:
		return false, w.abandon(ctx, step, t.verdict)
	}

	w.refusal = nil
	w.pace.show(fmt.Sprintf("%s: %s", w.subject, step.Name))
	operation, err := step.Start(ctx, t.requestID)
	if err != nil {
		return false, w.refused(ctx, step, t, err)
	}
	w.accept(step)
	w.pace.patient = true
	if operation != nil {
		w.operation = operation.ID
		if !await {
			return true, nil
		}
		if err := w.await(ctx, step, operation); err != nil {
			return true, err
		}
	}
	w.finish(step)
	t.quietTill = w.Clock.Now().Add(max(patienceForEffect, step.Lag))
	return true, nil
}

// refused pauses after a write that may be tried again, and otherwise returns its error.
func (w *writer) refused(ctx context.Context, step Step, t *try, err error) error {
	kind := cloud.KindOf(err)
	unanswered := kind == cloud.Transient || ctx.Err() != nil
	if unanswered {
		w.doubt(step)
		t.quietTill = w.Clock.Now().Add(step.Lag)
	}
	final := w.pace.backOff(ctx, &t.attempts, err, false)
	switch {
	case final == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%s: %w", step.Name, final)
	// Another run may have made the same change since it was planned.
	case unanswered || kind == cloud.NotFound || kind == cloud.Invalid:
		t.verdict, w.refusal = final, fmt.Errorf("%s: %w", step.Name, final)
		return nil
	}
	return w.abandon(ctx, step, final)
}

func (w *writer) await(ctx context.Context, step Step, operation *cloud.Operation) error {
	var failure error
	err := w.pace.until(ctx, func() (bool, string, error) {
		progress, err := operation.Poll(ctx)
		failure = progress.Failure
		return progress.Done, fmt.Sprintf("%s: %s: %s", w.subject, step.Name, progress.Detail), err
	})
	if err != nil {
		return fmt.Errorf("%s: wait for operation %s: %w", step.Name, operation.ID, err)
	}
	if failure != nil {
		return w.abandon(ctx, step, fmt.Errorf("operation %s failed: %w", operation.ID, failure))
	}
	return nil
}

// abandon gives up a step that has surely failed.
func (w *writer) abandon(ctx context.Context, step Step, cause error) error {
	w.abandoned = true
	if step.Cleanup != nil {
		cause = errors.Join(cause, step.Cleanup(ctx))
	}
	return fmt.Errorf("%s: %w", step.Name, cause)
}

func hasStep(steps []Step, name string) bool {
	return slices.ContainsFunc(steps, func(s Step) bool { return s.Name == name })
}
