package cloud

import (
	"context"
	"errors"
	"math"
	"sync"
	"time"
)

// How a Pacer answers throttling: all requests pause, and then keep a gap that doubles each time and fades by itself.
const (
	shortestPause = time.Second
	longestPause  = time.Minute
	shortestGap   = 50 * time.Millisecond
	longestGap    = 2 * time.Second
	gapHalfLife   = 10 * time.Second
)

// Pacer slows all of a task's requests down once a cloud throttles any. Without it, each of a fleet's stacks would find the limit by itself.
type Pacer struct {
	Now   func() time.Time
	Sleep func(context.Context, time.Duration) error

	mu sync.Mutex
	// next is the earliest time for another request.
	next time.Time
	// gap is the time between requests as of slowedAt.
	gap      time.Duration
	slowedAt time.Time
	// slowdowns counts the times that the gap grew.
	slowdowns int
}

// Paced sends a request when its turn has come. A nil Pacer sends at once.
func Paced[R any](ctx context.Context, p *Pacer, send func() (R, error)) (reply R, err error) {
	if p == nil {
		return send()
	}
	wait, slowdowns := p.takeTurn()
	for ; wait > 0; wait, slowdowns = p.takeTurn() {
		if err := p.Sleep(ctx, wait); err != nil {
			return reply, err
		}
	}
	reply, err = send()
	if failure, ok := errors.AsType[*Error](err); ok && failure.Kind == Throttled {
		p.slowDown(slowdowns, failure.RetryAfter)
	}
	return reply, err
}

// takeTurn returns how long to wait before asking again, or zero if the request may go.
func (p *Pacer) takeTurn() (wait time.Duration, slowdowns int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.Now()
	if now.Before(p.next) {
		return p.next.Sub(now), p.slowdowns
	}
	p.next = now.Add(p.gapAt(now))
	return 0, p.slowdowns
}

func (p *Pacer) gapAt(now time.Time) time.Duration {
	return time.Duration(float64(p.gap) * math.Exp2(-now.Sub(p.slowedAt).Seconds()/gapHalfLife.Seconds())).Truncate(time.Millisecond)
}

// slowDown counts the requests that were under way together as one sign.
func (p *Pacer) slowDown(slowdownsWhenSent int, retryAfter time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.Now()
	if slowdownsWhenSent == p.slowdowns {
		p.gap, p.slowedAt, p.slowdowns = min(max(2*p.gapAt(now), shortestGap), longestGap), now, p.slowdowns+1
	}
	if resume := now.Add(min(max(retryAfter, shortestPause), longestPause)); resume.After(p.next) {
		p.next = resume
	}
}
