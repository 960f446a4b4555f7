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
)

// ErrDeadline is wrapped by the error of a task that ran out of time.
var ErrDeadline = errors.New("wait_timeout")

// pacer owns a task's one deadline, and every pause within it.
type pacer struct {
	Session
	deadline time.Time
	answered bool // the cloud has replied at least once
	patient  bool // work is under way, so only the deadline ends an outage
	shown    string
}

func newPacer(ctx context.Context, s Session) (*pacer, context.Context, context.CancelFunc) {
	// The grace lets the last read, at the deadline, tell the true state.
	const grace = 5 * time.Second
	p := &pacer{Session: s, deadline: s.Clock.Now().Add(s.Timeout)}
	ctx, cancel := context.WithTimeoutCause(ctx, s.Timeout+grace, p.expired())
	return p, ctx, cancel
}

func (p *pacer) expired() error {
	return fmt.Errorf("%w of %.0f s ran out", ErrDeadline, p.Timeout.Seconds())
}

// pause sleeps for d, or until the deadline if that comes first. Past the deadline it fails.
func (p *pacer) pause(ctx context.Context, d time.Duration) error {
	left := p.deadline.Sub(p.Clock.Now())
	if left <= 0 {
		return p.expired()
	}
	if p.Clock.Sleep(ctx, min(d, left)) != nil {
		return context.Cause(ctx)
	}
	return nil
}

// pollInterval notices the end of short work at once, and spends few requests on long work.
func pollInterval(elapsed time.Duration) time.Duration {
	const brief, shortest, longest = 6 * time.Second, 200 * time.Millisecond, 15 * time.Second
	if elapsed < brief {
		return shortest
	}
	return min(elapsed/10, longest)
}

// until calls look, with retries, until it reports done. look returns the state to show meanwhile.
func (p *pacer) until(ctx context.Context, look func() (done bool, state string, err error)) error {
	start := p.Clock.Now()
	for {
		var done bool
		var state string
		err := p.retry(ctx, func() (err error) {
			done, state, err = look()
			return err
		})
		if err != nil || done {
			return err
		}
		p.patient = true
		p.show(state)
		if err := p.pause(ctx, pollInterval(p.Clock.Now().Sub(start))); err != nil {
			return fmt.Errorf("%w; last seen: %s", err, state)
		}
	}
}

func (p *pacer) show(state string) {
	if state != p.shown {
		p.shown = state
		p.Progress(state)
	}
}

// retry repeats a read until it succeeds or its error is final.
func (p *pacer) retry(ctx context.Context, read func() error) error {
	var tries attempts
	for {
		err := read()
		if err == nil {
			p.answered = true
			return nil
		}
		if err := p.backOff(ctx, &tries, err, p.patient); err != nil {
			return err
		}
	}
}

// attempts counts the failures of one request.
type attempts struct {
	failures int
	delays   *backoff.ExponentialBackOff
}

// backOff pauses after a failure that another try may mend, and otherwise returns the final error.
func (p *pacer) backOff(ctx context.Context, tries *attempts, err error, patient bool) error {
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
		if failure.Kind == cloud.Unreachable && !failure.Prior && !p.answered {
			limit = triesWhileUnreachable
		}
		if tries.failures++; tries.failures >= limit && !patient {
			return fmt.Errorf("%w (tried %d times)", err, tries.failures)
		}
	default:
		return err
	}
	if tries.delays == nil {
		tries.delays = &backoff.ExponentialBackOff{InitialInterval: 500 * time.Millisecond, MaxInterval: 20 * time.Second, RandomizationFactor: 0.3}
	}
	// A busy server is in no distress, and tasks that queue for it should not leave it idle for long.
	tries.delays.Multiplier = map[bool]float64{true: 1.2, false: 2}[failure.Kind == cloud.Busy]
	if failure.RetryAfter > max(0, p.deadline.Sub(p.Clock.Now())) {
		return fmt.Errorf("the cloud asks for a pause of %s, which is past %w: %w", failure.RetryAfter, ErrDeadline, err)
	}
	p.show("trying again: " + err.Error())
	if stop := p.pause(ctx, max(tries.delays.NextBackOff(), failure.RetryAfter)); stop != nil {
		return fmt.Errorf("%w; last answer: %w", stop, err)
	}
	return nil
}
