package reconcile

import (
	"context"
	"fmt"
	"slices"
	"time"

	"cloudkube/clusters/internal/jsondoc"
)

// Trigger says in which runs a Condition is evaluated.
type Trigger int

// The triggers.
const (
	Never Trigger = iota
	EveryRun
	AfterCreate
	AfterUpdate
)

// Condition is something outside the targets that must hold before the task ends.
type Condition struct {
	Name    string
	Trigger Trigger
	Timeout time.Duration // from when the writes are done
	// NoWait reads the value once, whether or not the condition holds.
	NoWait   bool
	Evaluate func(ctx context.Context) (holds bool, value any, err error)
	// Explain, if set, says what the last evaluation did not find, or returns "".
	Explain func() string
}

// lastSeen describes a value that does not meet the condition.
func (c Condition) lastSeen(value any) string {
	if c.Explain == nil || c.Explain() == "" {
		return jsondoc.Format(value)
	}
	return jsondoc.Format(value) + ", because " + c.Explain()
}

func (r *Reconciler) triggered(trigger Trigger) bool {
	return trigger == EveryRun || slices.ContainsFunc(r.targets, func(t *targetState) bool {
		return t.Resource != nil && t.record.written() && (trigger == AfterCreate && t.created || trigger == AfterUpdate && !t.created)
	})
}

// awaitConditions evaluates all conditions in each round, so that they hold at the same time.
func (r *Reconciler) awaitConditions(ctx context.Context) error {
	if slices.ContainsFunc(r.targets, (*targetState).withheld) {
		return nil
	}
	// Waiting is pointless when the changes that would make a condition hold were not made.
	noWait := r.options.Mode != ModeApply || len(r.Result().Drift) > 0
	start := r.options.Clock.Now()
	return r.waiter.until(ctx, func() (bool, string, error) {
		pending := ""
		for i, c := range r.conditions {
			if !r.triggered(c.Trigger) {
				continue
			}
			holds, value, err := c.Evaluate(ctx)
			if err == nil {
				r.conditionValues[i] = value
			}
			late := r.options.Clock.Now().Sub(start) >= c.Timeout
			switch {
			case err != nil && late:
				// The error is not wrapped, so that it is not retried past the condition's own timeout.
				return false, "", fmt.Errorf("%s cannot be read after %.0f s: %s", c.Name, c.Timeout.Seconds(), err.Error())
			case err != nil:
				return false, "", fmt.Errorf("%s: %w", c.Name, err)
			case holds || noWait || c.NoWait:
			case late:
				return false, "", fmt.Errorf("%s does not hold after %.0f s; last value seen: %s", c.Name, c.Timeout.Seconds(), c.lastSeen(value))
			case pending == "":
				pending = fmt.Sprintf("waiting for %s; value: %.200s", c.Name, c.lastSeen(value))
			}
		}
		return pending == "", pending, nil
	})
}
