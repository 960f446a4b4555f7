package reconcile

import (
	"context"
	"time"

	"cloudkube/clusters/internal/field"
)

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

// Session is what every use of the cloud needs, reading or writing.
type Session struct {
	Clock    Clock
	Timeout  time.Duration // for the whole task
	Progress func(text string)
	Warn     func(text string)
}

// Options says how Run treats a resource.
type Options struct {
	Session
	Policy          field.Policy
	Absent          bool
	Check           bool
	Wait            bool
	AllowDisruption bool
	Companions      []Companion
}

// Result is what Run did, or in check mode would do. It is meaningful after an error too.
type Result struct {
	Changed   bool
	Changes   []field.Change
	Steps     []string     // done, or in check mode planned
	Operation string       // the one that was last started and has not succeeded
	Object    field.Object // the resource as last read; nil when absent
}
