// Package reconcile brings resources to their desired state: Plan says what would be done, and Apply does it.
// Resources only describe their steps. Check mode, policies, waiting and retries are all handled here.
package reconcile

import (
	"cmp"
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
	// Strict makes check mode fail on a PreconditionError too, unless that is about something missing. A stack holds all else that it depends on.
	Strict bool
	// Conclusive makes a Strict check fail on what is missing too, because no earlier task will make it.
	Conclusive bool
	// MinPollInterval keeps many jobs that run side by side from polling too often together.
	MinPollInterval time.Duration
	// OptionPrefix is the path of the job's options in the task.
	OptionPrefix string
}

// Result is what Apply did, or in check mode would do. It is meaningful after an error too.
type Result struct {
	Predicted       bool // Changes and Steps were planned, not made
	Changed         bool
	Changes         []schema.Change
	Drift           []schema.Change  // differences that the management policies left in place
	Done            Plan             // each target with the changes that took and the steps that ended well
	PlanID          string           // empty if planning failed
	Operation       string           // the id of one that was started and has not succeeded
	Objects         []jsondoc.Object // each Resource as last read; nil when absent
	ConditionValues []any            // the last value read for each Condition
}

// Reconciler plans one job and applies it, within one deadline.
type Reconciler struct {
	options         Options
	waiter          *waiter
	targets         []*targetState // in the order in which they are applied
	conditions      []Condition
	conditionValues []any
	planID          string
	turns           map[int]turn
	// stale tells that something was done since the plan was made.
	stale bool
}

// targetState is what a Reconciler knows about one target.
type targetState struct {
	Target
	observed Observation
	work     work        // what is left to do, by the latest observation
	deferred work        // what was planned for ApplyDeferred
	reviewed *TargetPlan // if set, Apply stays within it
	record   record
	through  string // during a turn, the id of the step that ends it
	existed  bool   // it was seen to exist, so if it is absent now, someone else deleted it
	created  bool   // by this task
	// reverting tells that its deletion has failed, and what is planned puts it back into service.
	reverting bool
}

// New returns a Reconciler whose phases share options.Timeout.
func New(options Options) *Reconciler {
	return &Reconciler{options: options, waiter: newWaiter(options)}
}

// Run plans a job and applies the plan.
func Run(ctx context.Context, job Job, options Options) (Result, error) {
	r := New(options)
	plan, err := r.Plan(ctx, job)
	if err == nil && job.ExpectPlan != "" {
		err = plan.Expect(job.ExpectPlan)
		r.Restrict(plan)
	}
	if err != nil {
		return r.Result(), err
	}
	return r.Apply(ctx, plan)
}

// Invalidate makes Apply read and plan each target again, because other jobs have changed the cloud since the plan was made.
func (r *Reconciler) Invalidate() { r.stale = true }

// AwaitLast overrides NoWait, for a job that others follow.
func (r *Reconciler) AwaitLast() {
	for _, t := range r.targets {
		t.NoWait = false
	}
}

// withDeadline runs one phase, and says what a timeout in it leaves behind.
func (r *Reconciler) withDeadline(ctx context.Context, phase func(context.Context) error) error {
	return r.explainDeadline(r.waiter.withDeadline(ctx, phase))
}

func (r *Reconciler) explainDeadline(err error) error {
	switch {
	case !errors.Is(err, ErrDeadline):
		return err
	case r.waiter.workUnderWay || r.Result().Changed:
		return fmt.Errorf("%w. Work in the cloud goes on: run the task again to resume, or raise wait_timeout", err)
	default:
		return fmt.Errorf("%w. Nothing was changed: run the task again, or raise wait_timeout", err)
	}
}

// target returns nil for an unknown id.
func (r *Reconciler) target(id string) *targetState {
	return lo.FindOrElse(r.targets, nil, func(t *targetState) bool { return t.ID == id })
}

// Result says what has been done so far.
func (r *Reconciler) Result() Result {
	result := Result{Predicted: r.options.Mode != ModeApply, PlanID: r.planID, ConditionValues: r.conditionValues}
	for _, t := range r.targets {
		changes, steps := t.record.reached()
		// A creation's changes hold the deferred ones from the start.
		changes = lo.Reject(changes, func(c schema.Change, _ int) bool { return len(t.deferred.steps) > 0 && t.defers(c) })
		result.Done.Targets = append(result.Done.Targets, t.summarize(changes, steps))
		result.Changes, result.Drift = append(result.Changes, changes...), append(result.Drift, t.work.drift...)
		result.Changed, result.Operation = result.Changed || t.record.written(), cmp.Or(t.record.operation(), result.Operation)
		if t.Resource != nil {
			result.Objects = append(result.Objects, t.observed.Object)
		}
	}
	result.Changed = result.Changed && r.options.Mode != ModeServerDryRun
	return result
}
