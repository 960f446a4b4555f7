package reconcile

import (
	"context"
	"fmt"
	"slices"
	"time"

	"cloudkube/clusters/internal/jsondoc"
)

// Occasion says in which runs a Condition counts.
type Occasion int

// The occasions.
const (
	Never Occasion = iota
	EveryRun
	AfterCreate
	AfterUpdate
)

// Condition is something outside the targets that must hold before the task ends.
type Condition struct {
	Name    string
	When    Occasion
	Timeout time.Duration // from when the writes are done
	Look    func(ctx context.Context) (holds bool, value any, err error)
}

func (r *run) counts(when Occasion) bool {
	return when == EveryRun || slices.ContainsFunc(r.courses, func(c *course) bool {
		return c.w != nil && c.w.summary().Changed && (when == AfterCreate && c.created || when == AfterUpdate && !c.created)
	})
}

// awaitConditions looks at all conditions in each round, so that they hold together.
// A run that does not bring its changes about, such as check mode, looks once.
func (r *run) awaitConditions(ctx context.Context, conditions []Condition) error {
	start := r.Clock.Now()
	return r.pace.until(ctx, func() (bool, string, error) {
		pending := ""
		for i, c := range conditions {
			if !r.counts(c.When) {
				continue
			}
			holds, value, err := c.Look(ctx)
			if err == nil {
				r.seen[i] = value
			}
			late := r.Clock.Now().Sub(start) >= c.Timeout
			switch {
			case err != nil && late:
				// Without its kind, the error is not retried past the condition's own timeout.
				return false, "", fmt.Errorf("%s cannot be read after %.0f s: %s", c.Name, c.Timeout.Seconds(), err.Error())
			case err != nil:
				return false, "", fmt.Errorf("%s: %w", c.Name, err)
			case holds || r.Check || !r.writes() || len(r.result().Drift) > 0:
			case late:
				return false, "", fmt.Errorf("%s does not hold after %.0f s; last value seen: %s", c.Name, c.Timeout.Seconds(), jsondoc.Format(value))
			case pending == "":
				pending = fmt.Sprintf("waiting for %s; value: %.200s", c.Name, jsondoc.Format(value))
			}
		}
		return pending == "", pending, nil
	})
}
