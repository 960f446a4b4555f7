package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// course brings one target to its wanted state.
//
// Each round observes, plans the whole remaining change and takes the plan's first step. So a lost
// reply, a stale fingerprint, a lost race and a killed run all end the same way: in a fresh plan.
// The round that finds nothing to do is the verification.
type course struct {
	*run
	Target
	w       *writer // nil until the course has a step to take
	have    Observation
	next    plan
	existed bool // it was seen in place, so its absence is someone else's doing
	created bool // by this task
}

func (c *course) converge(ctx context.Context, awaitLast bool) error {
	if len(c.next.steps) == 0 {
		return nil
	}
	outdated := c.wrote()
	c.w = c.newWriter(c.Resource)
	if c.Check {
		c.predict()
		return c.rehearse(ctx)
	}
	for ; ; outdated = true {
		if outdated {
			if err := c.replan(ctx); err != nil {
				return errors.Join(c.w.refusal, err)
			}
		}
		p := c.next
		if len(p.steps) == 0 {
			c.w.succeeded = true
			return nil
		}
		c.w.announce(p, c.created)
		step := p.steps[0]
		await := awaitLast || len(p.steps) > 1 || step.Unfinished
		started, err := c.w.take(ctx, step, await)
		c.created = c.created || p.creates && !step.Adopts && c.w.mayHaveStarted(step)
		if err != nil {
			c.takeStock(ctx, step)
			return err
		}
		if started && !await {
			// The write stands whether or not the facts can be refreshed.
			if have, err := c.Resource.Observe(ctx); err == nil {
				c.have = have
			}
			c.w.succeeded = true
			return nil
		}
	}
}

// takeStock reads what a step that surely failed left behind. A creation that left nothing changed nothing.
func (c *course) takeStock(ctx context.Context, step Step) {
	if !c.w.abandoned || !c.w.mayHaveStarted(step) {
		return
	}
	have, err := c.Resource.Observe(ctx)
	if err != nil {
		return
	}
	// Where reads lag, one that finds nothing proves nothing.
	if c.have = have; c.next.creates && have.Phase == Absent && step.Lag == 0 {
		c.w.accepted = slices.DeleteFunc(c.w.accepted, func(s Step) bool { return s.Name == step.Name })
	}
}

// predict is check mode's whole course.
func (c *course) predict() {
	c.w.predict(c.next)
	switch {
	case c.next.creates:
		c.created = true
		c.have = Observation{Phase: Creating, Object: c.next.steps[len(c.next.steps)-1].Preview, Predicted: true}
	case c.Absent:
		c.have = Observation{Phase: Absent}
	}
}

func (c *course) rehearse(ctx context.Context) error {
	if !c.rehearsing {
		return nil
	}
	for _, step := range c.next.steps {
		if step.ServerDryRun == nil {
			c.Warn(fmt.Sprintf("%s: the server cannot check the step %s beforehand", c.Resource, step.Name))
			continue
		}
		var operation *cloud.Operation
		err := c.pace.retry(ctx, func() (err error) {
			operation, err = step.ServerDryRun(ctx, "")
			return err
		})
		if err != nil {
			return fmt.Errorf("check the step %s: %w", step.Name, err)
		}
		if operation != nil {
			if err := c.w.await(ctx, Step{Name: "check the step " + step.Name}, operation); err != nil {
				return err
			}
		}
	}
	return nil
}

// replan waits until the resource can be acted on, unless the task need not wait, and plans.
func (c *course) replan(ctx context.Context) error {
	return c.pace.until(ctx, func() (bool, string, error) {
		have, err := c.Resource.Observe(ctx)
		if err != nil {
			return false, "", err
		}
		done, err := c.consider(ctx, have)
		// A plan makes reads of its own, and finds no way if someone changed the resource after it was observed.
		if err != nil && mayStemFromARace(err) {
			if fresh, failed := c.Resource.Observe(ctx); failed == nil && !jsondoc.Equal(fresh.Object, have.Object) {
				done, err = c.consider(ctx, fresh)
			}
		}
		return done, c.state(), err
	})
}

// mayStemFromARace tells a final error that a newer state of the resource could make void.
func mayStemFromARace(err error) bool {
	failure, fromCloud := errors.AsType[*cloud.Error](err)
	return !fromCloud || failure.Kind == cloud.Invalid || failure.Kind == cloud.NotFound
}

func (c *course) state() string {
	return fmt.Sprintf("%s is %s (%s)", c.Resource, c.have.Phase, c.have.Reason)
}

// consider plans from an observation, and tells whether the plan can be acted on now.
func (c *course) consider(ctx context.Context, have Observation) (ready bool, err error) {
	c.have = have
	// A deletion is tried on a busy resource, which may never come to rest.
	unsettled := have.Phase.Changing() && (have.Phase != Busy || !c.Absent)
	c.existed = c.existed || have.Phase != Absent && have.Phase != Deleting
	readOnly := c.Check || !c.writes()
	if unsettled && c.Wait && !readOnly {
		return false, nil
	}
	if c.next, err = c.plan(ctx, have); err != nil {
		return false, err
	}
	if c.w != nil {
		c.w.settle(c.next)
	}
	if (have.Phase == Degraded || have.Phase == Failed) && !c.Absent || unsettled && readOnly {
		c.Warn(c.state())
	}
	return !unsettled || c.Check || len(c.next.steps) == 0, c.permitted(c.next)
}
