package reconcile

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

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
	failure   error     // ends the task, unless the next read shows that the step is not needed
	visibleAt time.Time // before then, a read may not show the last attempt
}

// record holds what was done to one target, so that the result is true however the task ends.
type record struct {
	changes  []schema.Change // all that were planned
	steps    []*stepRecord   // in the order of their last attempts
	complete bool            // nothing is left to do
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

// addChanges keeps the first Before value of each option. Until something is sent, a plan replaces the one before it.
func (r *record) addChanges(changes []schema.Change) {
	if !slices.ContainsFunc(r.steps, func(s *stepRecord) bool { return s.status != stepPending }) {
		r.changes = nil
	}
	for _, change := range changes {
		if !schema.HasPath(r.changes, change.Path) {
			r.changes = append(r.changes, change)
		}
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

// markIneffective withdraws the changes of a step that did not take. The write itself still counts.
func (r *record) markIneffective(step *stepRecord) {
	step.status = stepIneffective
	r.changes = slices.DeleteFunc(r.changes, func(c schema.Change) bool { return schema.HasPath(step.Changes, c.Path) })
}

// unconfirmedFailure returns the error that the next read was to confirm, so that it is not lost if that read fails.
func (r *record) unconfirmedFailure() error {
	if n := len(r.steps); n > 0 && r.steps[n-1].failure != nil {
		return fmt.Errorf("%s: %w", r.steps[n-1].Name, r.steps[n-1].failure)
	}
	return nil
}

// addTo reports what was written. If work is left, a change shows the value that the steps reached.
func (r *record) addTo(result *Result) {
	var written []Step
	for _, s := range r.steps {
		result.Operation = cmp.Or(s.operation, result.Operation)
		if s.status == stepDone {
			result.Steps = append(result.Steps, s.Name)
		}
		if s.status.mayHaveWritten() {
			result.Changed, written = true, append(written, s.Step)
		}
	}
	for _, change := range r.changes {
		switch reached, touched := lastChange(written, change.Path); {
		case r.complete && len(written) > 0:
			result.Changes = append(result.Changes, change)
		case touched:
			change.After = reached.After
			result.Changes = append(result.Changes, change)
		}
	}
}
