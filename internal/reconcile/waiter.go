package reconcile

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"cloudkube/clusters/internal/cloud"
)

const (
	// An endpoint that has never answered is most likely misconfigured.
	triesWhileUnreachable = 3
	// Before a task has started anything, an outage of a few minutes ends it.
	triesWhileFailing = 10

	longestPollInterval = 15 * time.Second
	// Work that the task drives itself stands still between two polls.
	drivenPollInterval = 2 * time.Second
)

// waiter owns a task's one deadline, and every pause within it.
type waiter struct {
	Options
	deadline     time.Time     // by Clock
	left         time.Duration // of Timeout, between two phases
	answered     bool          // the cloud has replied at least once
	workUnderWay bool          // so an outage is waited out, up to the deadline
	lastProgress string
}

func newWaiter(o Options) *waiter {
	return &waiter{Options: o, deadline: o.Clock.Now().Add(o.Timeout), left: o.Timeout}
}

// withDeadline runs one phase. The time between two phases is other jobs', and does not count.
// It also recovers from a panic, which in a goroutine would end the process without a result.
func (w *waiter) withDeadline(ctx context.Context, run func(context.Context) error) (err error) {
	// The grace period lets a last read, at the deadline, tell the true state.
	const grace = 5 * time.Second
	w.deadline = w.Clock.Now().Add(w.left)
	defer func() { w.left = w.deadline.Sub(w.Clock.Now()) }()
	ctx, cancel := context.WithTimeoutCause(ctx, w.left+grace, w.expired())
	defer cancel()
	defer Recover(&err)
	return run(ctx)
}

func (w *waiter) expired() error {
	return fmt.Errorf("%w of %.0f s ran out", ErrDeadline, w.Timeout.Seconds())
}

// pause sleeps for d, or until the deadline if that comes first. Past the deadline it fails.
func (w *waiter) pause(ctx context.Context, d time.Duration) error {
	left := w.deadline.Sub(w.Clock.Now())
	if left <= 0 {
		return w.expired()
	}
	if w.Clock.Sleep(ctx, min(d, left)) != nil {
		return context.Cause(ctx)
	}
	return nil
}

// pollInterval notices the end of short work at once, and spends few requests on long work.
func pollInterval(elapsed time.Duration) time.Duration {
	const brief, shortest = 6 * time.Second, 200 * time.Millisecond
	if elapsed < brief {
		return shortest
	}
	return min(elapsed/10, longestPollInterval)
}

// until calls poll, with retries, until it reports done. poll also returns the state to show as progress.
func (w *waiter) until(ctx context.Context, poll func() (done bool, state string, err error)) error {
	return w.untilEvery(ctx, longestPollInterval, poll)
}

// untilEvery is until with a limit on the time between two polls.
func (w *waiter) untilEvery(ctx context.Context, longest time.Duration, poll func() (done bool, state string, err error)) error {
	start := w.Clock.Now()
	for {
		var done bool
		var state string
		err := w.retry(ctx, func() (err error) {
			done, state, err = poll()
			return err
		})
		if err != nil || done {
			return err
		}
		w.workUnderWay = true
		w.report(state)
		if err := w.pause(ctx, min(longest, max(w.MinPollInterval, pollInterval(w.Clock.Now().Sub(start))))); err != nil {
			return fmt.Errorf("%w; last seen: %s", err, state)
		}
	}
}

func (w *waiter) report(state string) {
	if state != w.lastProgress {
		w.lastProgress = state
		w.Progress(state)
	}
}

// retry repeats a read until it succeeds or its error is final.
func (w *waiter) retry(ctx context.Context, read func() error) error {
	var tries attempts
	for {
		err := read()
		if err == nil {
			w.answered = true
			return nil
		}
		if err := w.backOff(ctx, &tries, err, w.workUnderWay); err != nil {
			return err
		}
	}
}

// attempts counts the failures of one request.
type attempts struct {
	failures int
	delays   *backoff.ExponentialBackOff
}

// backOff pauses after a retryable error, and otherwise returns the final one. With unlimited, only the deadline ends the retries.
func (w *waiter) backOff(ctx context.Context, tries *attempts, err error, unlimited bool) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	failure, ok := errors.AsType[*cloud.Error](err)
	if !ok {
		return err
	}
	switch failure.Kind {
	case cloud.Busy, cloud.Throttled:
	case cloud.Transient, cloud.Unreachable, cloud.Stale, cloud.Exists:
		limit := triesWhileFailing
		if failure.Kind == cloud.Unreachable && !failure.Prior && !w.answered {
			limit = triesWhileUnreachable
		}
		if tries.failures++; tries.failures >= limit && !unlimited {
			return fmt.Errorf("%w (tried %d times)", err, tries.failures)
		}
	default:
		return err
	}
	if tries.delays == nil {
		tries.delays = &backoff.ExponentialBackOff{InitialInterval: 500 * time.Millisecond, MaxInterval: 20 * time.Second, RandomizationFactor: 0.3}
	}
	tries.delays.Multiplier = 2
	if failure.Kind == cloud.Busy {
		// Busy is not overload, and long pauses would leave the resource idle between the tasks that queue for it.
		tries.delays.Multiplier = 1.2
	}
	if failure.RetryAfter > max(0, w.deadline.Sub(w.Clock.Now())) {
		return fmt.Errorf("the cloud asks for a pause of %s, which is past %w: %w", failure.RetryAfter, ErrDeadline, err)
	}
	w.report("trying again: " + err.Error())
	if stop := w.pause(ctx, max(tries.delays.NextBackOff(), failure.RetryAfter)); stop != nil {
		return fmt.Errorf("%w; last answer: %w", stop, err)
	}
	return nil
}

// Clock lets tests run hours of waiting at once.
type Clock interface {
	Now() time.Time
	// Sleep returns early, with the context's error, when that ends.
	Sleep(ctx context.Context, d time.Duration) error
}

// SystemClock is the real time.
type SystemClock struct{}

// Now implements Clock.
func (SystemClock) Now() time.Time { return time.Now() }

// Sleep implements Clock.
func (SystemClock) Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
