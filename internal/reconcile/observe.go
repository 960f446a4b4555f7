package reconcile

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// replan reads a target and works out what is left to do. It waits while the resource is too busy for that.
func (r *Reconciler) replan(ctx context.Context, t *targetState) error {
	if t.Dependent != nil {
		return r.waiter.retry(ctx, func() error { return r.planDependent(ctx, t) })
	}
	return r.waiter.until(ctx, func() (bool, string, error) {
		observed, err := t.Resource.Observe(ctx)
		if err != nil {
			return false, "", err
		}
		ready, err := r.planFrom(ctx, t, observed)
		// Planning makes reads of its own, and can fail because someone changed the resource after it was observed.
		if err != nil && mayComeFromRace(err) {
			if fresh, readErr := t.Resource.Observe(ctx); readErr == nil && !jsondoc.Equal(fresh.Object, observed.Object) {
				ready, err = r.planFrom(ctx, t, fresh)
			}
		}
		return ready, t.describePhase(), err
	})
}

// mayComeFromRace tells whether an error is not retried, and yet could go away with a newer observation.
func mayComeFromRace(err error) bool {
	return slices.Contains([]cloud.Kind{"", cloud.Invalid, cloud.NotFound}, cloud.KindOf(err))
}

// planFrom plans from an observation, and tells whether the plan can be acted on now.
func (r *Reconciler) planFrom(ctx context.Context, t *targetState, observed Observation) (ready bool, err error) {
	t.observed = observed
	t.existed = t.existed || !observed.Phase.gone() && !observed.Predicted
	if observed.Predicted { // what its owner is yet to make runs no workloads
		t.created, t.KeepsNodes = t.State == StatePresent && t.Policies.Create, true
	}
	// A busy resource is deleted without waiting, because it may be stuck.
	changing := observed.Phase.Changing() && (observed.Phase != Busy || t.State == StatePresent)
	predicting := r.options.Mode != ModeApply
	readOnly := predicting || !t.Policies.AllowWrites(t.State)
	if changing && !t.NoWait && !readOnly {
		return false, observed.Stalled
	}
	if t.work, err = (planner{t, r.options}).plan(ctx); err != nil {
		return false, err
	}
	t.record.resolveDoubts(t.work.steps)
	if slices.Contains([]Phase{Degraded, Failed, Unknown}, observed.Phase) && t.State == StatePresent || changing && readOnly {
		r.options.Warn(t.describePhase())
	}
	// Check mode waits for nothing, but fails where a real run would meet work that never ends.
	waits := changing && !t.NoWait && t.Policies.AllowWrites(t.State) || t.State == StatePresent && len(t.work.steps) > 0
	if predicting && waits && !r.options.ExpectDrift && observed.Stalled != nil {
		return false, observed.Stalled
	}
	changing = changing || observed.Phase == Unknown && t.State == StatePresent
	err = t.checkDisruption(t.work.changes)
	if changing && !predicting && len(t.work.steps) > 0 {
		return false, cmp.Or(err, observed.Stalled)
	}
	return true, err
}

func (r *Reconciler) planDependent(ctx context.Context, t *targetState) error {
	owner := Observation{Phase: Ready}
	switch {
	case slices.ContainsFunc(t.Needs, func(id string) bool { return r.target(id).withheld() }):
		return nil
	case t.State == StateAbsent:
		owner.Phase = Absent
	case len(t.Needs) > 0:
		owner = r.target(t.Needs[0]).expected()
	}
	steps, err := t.Dependent.Plan(ctx, owner)
	if err := r.options.WarnInCheckMode(err); err != nil {
		return err
	}
	changes := lo.FlatMap(steps, func(step Step, _ int) []schema.Change { return step.Changes })
	if t.work = (work{changes: changes, steps: steps}); !t.Policies.AllowWrites(t.State) {
		t.work = work{drift: changes}
	}
	t.record.resolveDoubts(t.work.steps)
	return nil
}

// expected is the observation that a target will give once its work is done, as far as that can be known.
func (t *targetState) expected() Observation {
	switch {
	case t.work.creates:
		return Observation{Phase: Creating, Object: t.work.steps[len(t.work.steps)-1].Preview, Predicted: true}
	case t.State == StateAbsent && len(t.work.steps) > 0:
		return Observation{Phase: Absent}
	}
	return t.observed
}

// withheld tells whether the policies keep a resource from being created or deleted. Its dependents then stay as they are.
func (t *targetState) withheld() bool {
	if t.State == StateAbsent {
		return t.Resource != nil && !t.Policies.Delete
	}
	return t.expected().Phase == Absent
}

// disruptive returns the changes that disturb workloads. A resource that this task has just created runs none.
func (t *targetState) disruptive(changes []schema.Change) []schema.Change {
	return lo.Filter(changes, func(c schema.Change, _ int) bool { return c.Disruptive && !t.created })
}

const halfWayAdvice = "If an earlier run created it and stopped half way, allow that for one run"

func (t *targetState) checkDisruption(changes []schema.Change) error {
	if refused := t.disruptive(changes); len(refused) > 0 && !t.AllowDisruption {
		// A creation leaves these to a later step, and only the run that creates takes that step unasked.
		leftOver := lo.EveryBy(refused, func(c schema.Change) bool {
			return c.Field.AppliedLater() && jsondoc.IsZero(c.Before) && !c.DeletesOther()
		})
		return fmt.Errorf("allow_disruption is false, and this would recreate or remove nodes: %s%s", describe(refused), lo.Ternary(leftOver, ". "+halfWayAdvice, ""))
	}
	return nil
}

func (t *targetState) describePhase() string {
	return fmt.Sprintf("%s is %s (%s)", t, t.observed.Phase, t.observed.Reason)
}
