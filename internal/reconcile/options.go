package reconcile

import (
	"context"
	"time"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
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

// Target is one resource, and what the task wants of it.
type Target struct {
	Resource Resource
	Schema   *schema.Field
	Want     jsondoc.Object
	Init     jsondoc.Object // used at creation where Want says nothing, and never enforced
	Nodeless bool           // deleting it removes no nodes
}

// Job is what one task asks for, in the order in which it is done.
type Job struct {
	// ServerDryRun stops like check mode, after the server has checked each planned step.
	ServerDryRun bool
	// Checks are reads that can refuse the job before its first write.
	Checks []func(ctx context.Context) error
	// Before and After get the first target's observation.
	Before     []Dependent
	Targets    []Target
	After      []Dependent
	Conditions []Condition
}

// Options says how Run does a job.
type Options struct {
	Session
	Policy          schema.Differ
	Permits         Permits
	Absent          bool
	Check           bool
	Wait            bool
	AllowDisruption bool
	// SeeksDrift tells that drift is what the task asks for, and no cause for a warning.
	SeeksDrift bool
}

// Result is what Run did, or in check mode would do. It is meaningful after an error too.
type Result struct {
	Predicted bool // Changes and Steps were foreseen, not made
	Changed   bool
	Changes   []schema.Change
	Drift     []schema.Change  // differences that the policies forbade mending
	Steps     []string         // done, or in check mode planned
	Operation string           // the one that was last started and has not succeeded
	Objects   []jsondoc.Object // each target as last read; nil when absent
	Seen      []any            // the last value of each condition
}
