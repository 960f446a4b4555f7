// Package reconcile brings resources to their desired state: Plan says what would be done, and Apply does it.
// Resources only describe their steps. Check mode, policies, waiting and retries are all handled here.
package reconcile

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// Mode says what Apply does with a plan's steps.
type Mode int

// The modes.
const (
	ModeApply        Mode = iota
	ModeCheck             // reports the steps, and sends none
	ModeServerDryRun      // like ModeCheck, but has the server validate each step
)

// Options holds what applies to a whole task.
type Options struct {
	Mode     Mode
	Clock    Clock
	Timeout  time.Duration
	Progress func(text string)
	Warn     func(text string)
	// ExpectDrift turns off the warning about drift, for a task whose purpose is to find it.
	ExpectDrift bool
}

// Result is what Apply did, or in check mode would do. It is meaningful after an error too.
type Result struct {
	Predicted       bool // Changes and Steps were planned, not made
	Changed         bool
	Changes         []schema.Change
	Drift           []schema.Change // differences that the management policies left in place
	Steps           []DoneStep
	Names           []string         // of the targets that changed
	Operation       string           // the id of one that was started and has not succeeded
	Objects         []jsondoc.Object // each Resource as last read; nil when absent
	ConditionValues []any            // the last value read for each Condition
}

// DoneStep is a step that ended well, or in check mode one that would be taken.
type DoneStep struct {
	Name       string
	Disruptive bool
}

// Reconciler plans one job and applies it, within one deadline.
type Reconciler struct {
	options         Options
	waiter          *waiter
	targets         []*targetState // in the order in which they are applied
	conditions      []Condition
	conditionValues []any
}

// targetState is what a Reconciler knows about one target.
type targetState struct {
	Target
	observed Observation
	work     work // what is left to do, by the latest observation
	record   record
	existed  bool // it was seen to exist, so if it is absent now, someone else deleted it
	created  bool // by this task
}

// New starts the clock of options.Timeout.
func New(options Options) *Reconciler {
	return &Reconciler{options: options, waiter: newWaiter(options)}
}

// Run plans a job and applies the plan.
func Run(ctx context.Context, job Job, options Options) (Result, error) {
	r := New(options)
	plan, err := r.Plan(ctx, job)
	if err != nil {
		return r.result(), err
	}
	return r.Apply(ctx, plan)
}

// withDeadline runs one phase, and says what a timeout in it leaves behind.
func (r *Reconciler) withDeadline(ctx context.Context, phase func(context.Context) error) error {
	switch err := r.waiter.withDeadline(ctx, phase); {
	case !errors.Is(err, ErrDeadline):
		return err
	case r.waiter.workUnderWay || r.result().Changed:
		return fmt.Errorf("%w. Work in the cloud goes on: run the task again to resume, or raise wait_timeout", err)
	default:
		return fmt.Errorf("%w. Nothing was changed: run the task again, or raise wait_timeout", err)
	}
}

// target returns nil for an unknown id.
func (r *Reconciler) target(id string) *targetState {
	return lo.FindOrElse(r.targets, nil, func(t *targetState) bool { return t.ID == id })
}

func (r *Reconciler) result() Result {
	result := Result{Predicted: r.options.Mode != ModeApply, ConditionValues: r.conditionValues}
	for _, t := range r.targets {
		before := len(result.Changes)
		if t.record.addTo(&result, t.created); len(result.Changes) > before {
			result.Names = append(result.Names, t.String())
		}
		result.Drift = append(result.Drift, t.work.drift...)
		if t.Resource != nil {
			result.Objects = append(result.Objects, t.observed.Object)
		}
	}
	result.Changed = result.Changed && r.options.Mode != ModeServerDryRun
	return result
}
