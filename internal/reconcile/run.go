package reconcile

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/google/uuid"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/field"
)

// rereads is how often a change that does not show yet is looked for again, a second apart.
const rereads = 3

// Run brings a resource to the wanted state.
//
// Each round observes, plans the whole remaining change and takes the plan's first step. So a lost
// reply, a stale fingerprint, a lost race and a killed run all end the same way: in a fresh plan.
// The round that finds nothing to do is the verification.
func Run(ctx context.Context, resource Resource, schema *field.Field, want field.Object, o Options) (result Result, err error) {
	p, ctx, cancel := newPacer(ctx, o.Session)
	defer cancel()
	r := &run{Options: o, pace: p, resource: resource, schema: schema, want: want, tries: map[string]*try{}}
	defer func() {
		if cause := recover(); cause != nil {
			result, err = r.summary(true), &PanicError{Cause: cause, Stack: debug.Stack()}
		}
	}()
	err = r.converge(ctx)
	for _, companion := range o.Companions {
		if err == nil {
			err = r.accompany(ctx, companion)
		}
	}
	return r.result(err), r.explain(err)
}

// PanicError is a crash turned into an error, so that the result still tells what was written.
type PanicError struct {
	Cause any
	Stack []byte
}

func (p *PanicError) Error() string {
	return fmt.Sprintf("a bug in the collection stopped the task: %v", p.Cause)
}

type run struct {
	Options
	journal
	pace     *pacer
	resource Resource
	schema   *field.Field
	want     field.Object
	have     Observation
	existed  bool // it was seen in place, so its absence is someone else's doing
	created  bool // by this task
	tries    map[string]*try
}

// try is the history of one step.
type try struct {
	attempts
	requestID string
	verdict   error // ends the task, unless the next read shows that the step is not needed
	rereads   int
}

func (r *run) converge(ctx context.Context) error {
	for {
		p, err := r.nextPlan(ctx)
		if err != nil {
			return err
		}
		if r.Check {
			r.predict(p)
			if p.creates {
				r.have = Observation{Phase: Creating, Object: p.steps[0].Preview, Predicted: true}
			}
			return nil
		}
		if len(p.steps) == 0 {
			return nil
		}
		r.announce(p, r.created)
		step := p.steps[0]
		await := r.Wait || len(p.steps) > 1 || step.Unfinished
		started, err := r.take(ctx, step, await)
		r.created = r.created || p.creates && r.mayHaveStarted(step)
		if err != nil {
			return err
		}
		if started && !await {
			// The write stands whether or not the facts can be refreshed.
			if have, err := r.resource.Observe(ctx); err == nil {
				r.have = have
			}
			return nil
		}
	}
}

// nextPlan waits until the resource can be acted on, unless the task need not wait, and plans.
func (r *run) nextPlan(ctx context.Context) (plan, error) {
	var p plan
	err := r.pace.until(ctx, func() (bool, string, error) {
		have, err := r.resource.Observe(ctx)
		if err != nil {
			return false, "", err
		}
		r.have = have
		state := fmt.Sprintf("%s is %s (%s)", r.resource, have.Phase, have.Reason)
		// A deletion is tried on a busy resource, which may never come to rest.
		unsettled := have.Phase == Creating || have.Phase == Deleting || have.Phase == Busy && !r.Absent
		r.existed = r.existed || have.Phase != Absent && have.Phase != Deleting
		if unsettled && r.Wait && !r.Check {
			return false, state, nil
		}
		if p, err = r.plan(ctx, have); err != nil {
			return false, "", err
		}
		if err := r.permitted(p); err != nil {
			return false, "", err
		}
		r.settle(p)
		if have.Phase == Degraded && !r.Absent || unsettled && r.Check {
			r.Warn(state)
		}
		return !unsettled || r.Check || len(p.steps) == 0, state, nil
	})
	return p, err
}

// take sends a step, or pauses in its place. It reports false when the caller should plan again first.
func (r *run) take(ctx context.Context, step Step, await bool) (started bool, err error) {
	t := r.tries[step.Name]
	if t == nil {
		t = &try{requestID: uuid.NewString()}
		r.tries[step.Name] = t
	}
	switch {
	case r.isDone(step):
		if t.rereads++; t.rereads > rereads {
			r.disown(step)
			return false, fmt.Errorf("%s: the cloud reported success, but the change did not take: %s", step.Name, list(step.Changes))
		}
		return false, r.pace.pause(ctx, time.Second)
	case t.verdict != nil:
		return false, t.verdict
	case ctx.Err() != nil:
		return false, context.Cause(ctx)
	}

	r.pace.show(fmt.Sprintf("%s: %s", r.resource, step.Name))
	operation, err := step.Start(ctx, t.requestID)
	if err != nil {
		return false, r.refused(ctx, step, t, err)
	}
	r.accept(step)
	r.pace.patient = true
	if operation != nil {
		r.operation = operation.ID()
		if !await {
			return true, nil
		}
		if err := r.await(ctx, step, operation); err != nil {
			return true, stepError(step, err)
		}
	}
	r.finish(step)
	return true, nil
}

// refused pauses after a write that may be tried again, and otherwise returns its error.
func (r *run) refused(ctx context.Context, step Step, t *try, err error) error {
	kind := cloud.KindOf(err)
	unanswered := kind == cloud.Transient || ctx.Err() != nil
	if unanswered {
		r.doubt(step)
	}
	final := stepError(step, r.pace.backOff(ctx, &t.attempts, err, false))
	if ctx.Err() == nil && (unanswered || kind == cloud.NotFound) {
		t.verdict = final
		return nil
	}
	return final
}

func (r *run) await(ctx context.Context, step Step, operation Operation) error {
	var failure error
	err := r.pace.until(ctx, func() (bool, string, error) {
		progress, err := operation.Poll(ctx)
		failure = progress.Failure
		return progress.Done, fmt.Sprintf("%s: %s: %s", r.resource, step.Name, progress.Detail), err
	})
	if err != nil {
		return fmt.Errorf("wait for operation %s: %w", operation.ID(), err)
	}
	if failure != nil {
		return fmt.Errorf("operation %s failed: %w", operation.ID(), failure)
	}
	return nil
}

func (r *run) accompany(ctx context.Context, companion Companion) error {
	have := r.have
	if r.Absent {
		have = Observation{Phase: Absent}
	}
	for {
		var step *Step
		err := r.pace.retry(ctx, func() (err error) {
			step, err = companion.Plan(ctx, have)
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", companion, err)
		}
		if step == nil {
			r.settle(plan{})
			return nil
		}
		p := plan{changes: step.Changes, steps: []Step{*step}}
		if r.Check {
			r.predict(p)
			return nil
		}
		r.settle(p)
		r.announce(p, false)
		if started, err := r.take(ctx, *step, true); err != nil || started {
			return err
		}
	}
}

func stepError(step Step, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", step.Name, err)
}

func (r *run) result(err error) Result {
	result := r.summary(err != nil)
	if r.have.Phase != Absent && (!r.Absent || !r.Check) {
		result.Object = r.have.Object
	}
	return result
}

func (r *run) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ErrDeadline):
		return fmt.Errorf("%s: %w. Work in the cloud goes on: run the task again to resume, or raise wait_timeout", r.resource, err)
	}
	return fmt.Errorf("%s: %w", r.resource, err)
}

func hasStep(steps []Step, name string) bool {
	return slices.ContainsFunc(steps, func(s Step) bool { return s.Name == name })
}
