package reconcile

import (
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// stepStatus is how far a step has come.
type stepStatus int

const (
	stepPending     stepStatus = iota // not sent, or refused
	stepUnseen                        // sent without a clear answer, and a later read did not show it
	stepLeftNothing                   // a creation that failed, and left no resource behind
	// From here on, the cloud may have changed.
	stepInDoubt     // sent without a clear answer
	stepRunning     // accepted
	stepDone        // ended well
	stepFailed      // accepted, and then its operation failed
	stepIneffective // ended well, but reads do not show its change
)

func (s stepStatus) mayHaveWritten() bool { return s >= stepInDoubt }

// stepRecord is the history of one step. Step is as it was last planned.
type stepRecord struct {
	Step
	status    stepStatus
	requestID string
	operation string // the id, until it has succeeded
	attempts  attempts
	failure   error           // ends the task, unless the next read shows that the step is not needed
	visibleAt time.Time       // before then, a read may not show the last attempt
	sent      []schema.Change // as they were at the last attempt
	resent    int             // how often it was sent again because it was overwritten
}

// overwritten tells that a list or map which the step wrote holds neither the old value nor the new, so another client has written it.
// Only a cloud without etags allows that. The step is then worth sending again, unless it would disturb nodes twice.
func (s *stepRecord) overwritten() bool {
	const most = 3
	return s.resent < most && !slices.ContainsFunc(s.Changes, isDisruptive) && slices.ContainsFunc(s.Changes, func(now schema.Change) bool {
		then, found := lo.Find(s.sent, func(c schema.Change) bool { return c.Path == now.Path })
		return found && now.Field != nil && now.Field.Elem != nil && !jsondoc.Equal(then.Before, now.Before)
	})
}

// record holds what was done to one target, so that the result is true however the task ends.
type record struct {
	changes  []schema.Change // all that were planned or, once verified, those that took
	steps    []*stepRecord   // in the order of their last attempts
	verified bool            // changes is what a read showed, or in check mode what is predicted
}

// entry returns the record of the step that is attempted next.
func (r *record) entry(step Step) *stepRecord {
	entry := &stepRecord{requestID: uuid.NewString()}
	if i := slices.IndexFunc(r.steps, func(s *stepRecord) bool { return s.ID == step.ID }); i >= 0 {
		entry, r.steps = r.steps[i], slices.Concat(r.steps[:i], r.steps[i+1:])
	}
	entry.Step, r.steps = step, append(r.steps, entry)
	return entry
}

func (r *record) sentAny() bool {
	return slices.ContainsFunc(r.steps, func(s *stepRecord) bool { return s.status != stepPending })
}

// addChanges keeps the first Before value of each option. Until something is sent, a plan replaces the one before it.
func (r *record) addChanges(changes []schema.Change) {
	if !r.sentAny() {
		r.changes = nil
	}
	for _, change := range changes {
		i := slices.Index(schema.Paths(r.changes), change.Path)
		if i < 0 {
			r.changes = append(r.changes, change)
			continue
		}
		// An alias such as latest can stand for more after each step. In any other value, what is new is not this task's doing.
		if change.Field != nil && change.Field.Format == "version" {
			r.changes[i].After = change.After
		}
		r.changes[i].Disruptive = r.changes[i].Disruptive || change.Disruptive
	}
}

// resolveDoubts settles the steps that got no clear answer: one that a fresh plan lacks did happen.
func (r *record) resolveDoubts(planned []Step) {
	for _, s := range r.steps {
		switch {
		case s.status != stepInDoubt && s.status != stepUnseen:
		case slices.ContainsFunc(planned, func(step Step) bool { return step.ID == s.ID }):
			s.status = stepUnseen
		default:
			s.status, s.failure = stepDone, nil
		}
	}
}

// keepReached reduces the changes to what took, given those that a read after a failure shows to remain.
func (r *record) keepReached(remaining []schema.Change) {
	r.verified = true
	r.changes = lo.FilterMap(r.changes, func(change schema.Change, _ int) (schema.Change, bool) {
		left, remains := lo.Find(remaining, func(c schema.Change) bool { return c.Path == change.Path })
		if !remains {
			return change, true
		}
		change.After, change.Effect = left.Before, "" // the effect was that of the whole change
		return change, !jsondoc.Equal(change.Before, change.After) && (change.Before != nil || !jsondoc.IsZero(change.After))
	})
}

// keepNothing records that a resource is still absent after its creation, or still there after its deletion.
func (r *record) keepNothing(creating bool) {
	r.verified, r.changes = true, nil
	// A step that its owner was to take has not been taken.
	r.steps = slices.DeleteFunc(r.steps, func(s *stepRecord) bool { return s.ByOwner })
	// Where reads lag behind writes, finding nothing does not prove that nothing was written.
	if last := lo.LastOrEmpty(r.steps); creating && last != nil && last.ReadLag == 0 && (last.status == stepFailed || last.status == stepIneffective) {
		last.status = stepLeftNothing
	}
}

// unconfirmedFailure returns the error that the next read was to confirm, so that it is not lost if that read fails.
func (r *record) unconfirmedFailure() error {
	if n := len(r.steps); n > 0 && r.steps[n-1].failure != nil {
		return fmt.Errorf("%s: %w", r.steps[n-1].Name, r.steps[n-1].failure)
	}
	return nil
}

// markDone records steps that this task does not send.
func (r *record) markDone(steps ...Step) {
	for _, step := range steps {
		r.steps = append(r.steps, &stepRecord{Step: step, status: stepDone})
	}
}

func (r *record) written() bool {
	return slices.ContainsFunc(r.steps, func(s *stepRecord) bool { return s.status.mayHaveWritten() && !s.ReadOnly })
}

// operation returns the id of the last operation that was started and has not succeeded.
func (r *record) operation() string {
	return lo.LastOrEmpty(lo.Compact(lo.Map(r.steps, func(s *stepRecord, _ int) string { return s.operation })))
}

// reached returns what took, and the steps that ended well. Where no read has verified the changes, only those of such steps count.
func (r *record) reached() (changes []schema.Change, done []Step) {
	done = lo.FilterMap(r.steps, func(s *stepRecord, _ int) (Step, bool) { return s.Step, s.status == stepDone })
	for _, change := range r.changes {
		switch last, touched := lastChange(done, change.Path); {
		case r.verified && r.written():
			changes = append(changes, change)
		case touched && !r.verified:
			change.After = last.After
			changes = append(changes, change)
		}
	}
	return changes, done
}

func isDisruptive(c schema.Change) bool { return c.Disruptive }
