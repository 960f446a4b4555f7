package reconcile

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"cloudkube/clusters/internal/schema"
)

// PanicError is a crash turned into an error, so that the result still tells what was written.
type PanicError struct {
	Cause any
	Stack []byte
}

func (p *PanicError) Error() string {
	return fmt.Sprintf("a bug in the collection stopped the task: %v", p.Cause)
}

// Run does a job. Every target is planned before the first write, so what is impossible fails early.
func Run(ctx context.Context, job Job, o Options) (result Result, err error) {
	p, ctx, cancel := newPacer(ctx, o.Session)
	defer cancel()
	r := &run{Options: o, pace: p, rehearsing: job.ServerDryRun && !o.Check}
	r.seen = make([]any, len(job.Conditions))
	r.Check = o.Check || job.ServerDryRun
	defer func() {
		if cause := recover(); cause != nil {
			err = &PanicError{Cause: cause, Stack: debug.Stack()}
		}
		result = r.result()
		result.Predicted, result.Changed = r.Check, result.Changed && !job.ServerDryRun
	}()
	err = r.do(ctx, job)
	switch {
	case !errors.Is(err, ErrDeadline):
	case p.patient || r.wrote():
		err = fmt.Errorf("%w. Work in the cloud goes on: run the task again to resume, or raise wait_timeout", err)
	default:
		err = fmt.Errorf("%w. Nothing was changed: run the task again, or raise wait_timeout", err)
	}
	return result, err
}

// Keep brings one companion in line with a resource that the caller has read.
func Keep(ctx context.Context, companion Dependent, have Observation, o Options) (Result, error) {
	o.Permits = Permits{Observe: true, Create: true, Update: true, Delete: true}
	return Run(ctx, Job{After: []Dependent{observed{companion, have}}}, o)
}

type observed struct {
	Dependent
	have Observation
}

func (o observed) Plan(ctx context.Context, _ Observation) ([]Step, error) {
	return o.Dependent.Plan(ctx, o.have)
}

type run struct {
	Options
	pace       *pacer
	rehearsing bool
	courses    []*course
	writers    []*writer // of the courses and the companions, in the order in which they acted
	seen       []any
	drift      []schema.Change // of companions
}

func (r *run) do(ctx context.Context, job Job) error {
	if !r.Permits.Observe {
		r.Warn("management_policies is empty, so nothing was read or changed")
		return nil
	}
	for _, target := range job.Targets {
		c := &course{run: r, Target: target}
		r.courses = append(r.courses, c)
		if err := c.replan(ctx); err != nil {
			return about(c.Resource, err)
		}
	}
	for _, check := range job.Checks {
		if err := r.pace.retry(ctx, func() error { return r.excuse(check(ctx)) }); err != nil {
			return err
		}
	}
	if err := r.accompany(ctx, job.Before, r.writes()); err != nil {
		return err
	}
	for i, c := range r.courses {
		last := !slices.ContainsFunc(r.courses[i+1:], func(later *course) bool { return len(later.next.steps) > 0 })
		if err := c.converge(ctx, r.Wait || !last); err != nil {
			return about(c.Resource, err)
		}
	}
	// What follows a resource stays as it is when the resource's creation or deletion was withheld.
	if r.Absent && !r.Permits.Delete || slices.ContainsFunc(r.courses, func(c *course) bool { return !r.Absent && c.have.Phase == Absent }) {
		return nil
	}
	if err := r.accompany(ctx, job.After, true); err != nil {
		return err
	}
	return r.awaitConditions(ctx, job.Conditions)
}

// excuse lets check mode go on past what an earlier task may mend.
func (r *run) excuse(err error) error {
	if r.Check && Excuse(err, r.Warn) {
		return nil
	}
	return err
}

// Excuse tells whether err is a PreconditionError, and if so gives check mode's warning in its place.
func Excuse(err error, warn func(string)) bool {
	premature, ok := errors.AsType[*PreconditionError](err)
	if ok {
		warn(err.Error() + "; check mode assumes that an earlier task " + premature.Remedy)
	}
	return ok
}

func about(subject fmt.Stringer, err error) error { return fmt.Errorf("%s: %w", subject, err) }

func (r *run) accompany(ctx context.Context, companions []Dependent, permitted bool) error {
	for _, companion := range companions {
		have := Observation{Phase: Absent}
		if !r.Absent && len(r.courses) > 0 {
			have = r.courses[0].have
		}
		w := r.newWriter(companion)
		if err := w.accompany(ctx, companion, have, permitted); err != nil {
			return about(companion, err)
		}
		w.succeeded = true
	}
	return nil
}

// accompany takes the steps of one plan, and plans again only after a refusal.
func (w *writer) accompany(ctx context.Context, companion Dependent, have Observation, permitted bool) error {
	for {
		var p plan
		err := w.pace.retry(ctx, func() (err error) {
			p.steps, err = companion.Plan(ctx, have)
			return err
		})
		if err != nil {
			return err
		}
		for _, step := range p.steps {
			p.changes = append(p.changes, step.Changes...)
		}
		if !permitted {
			w.drift = append(w.drift, p.changes...)
			return nil
		}
		if w.Check {
			w.predict(p)
			return nil
		}
		w.settle(p)
		w.announce(p, false)
		started := true
		for i := 0; started && i < len(p.steps); i++ {
			if started, err = w.take(ctx, p.steps[i], true); err != nil {
				return err
			}
		}
		if started {
			return nil
		}
	}
}

func (r *run) wrote() bool {
	return slices.ContainsFunc(r.writers, func(w *writer) bool { return w.summary().Changed })
}

func (r *run) result() Result {
	result := Result{Seen: r.seen, Drift: r.drift}
	for _, w := range r.writers {
		part := w.summary()
		result.Changed = result.Changed || part.Changed
		result.Changes = append(result.Changes, part.Changes...)
		result.Steps = append(result.Steps, part.Steps...)
		if part.Operation != "" {
			result.Operation = part.Operation
		}
	}
	for _, c := range r.courses {
		result.Objects = append(result.Objects, c.have.Object)
		result.Drift = append(result.Drift, c.next.drift...)
	}
	return result
}
