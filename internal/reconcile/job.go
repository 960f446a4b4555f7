package reconcile

import (
	"context"
	"slices"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// Job is what one task asks for.
type Job struct {
	Targets []Target
	// Finders add targets that only a read can name, such as the pools of a cluster that the task does not list.
	Finders []func(ctx context.Context) ([]Target, error)
	// Checks are reads that can refuse the job before its first write.
	Checks []func(ctx context.Context) error
	// Conditions must hold before the task ends.
	Conditions []Condition
}

// State is the desired state of a target.
type State string

// The desired states.
const (
	StatePresent State = "present"
	StateAbsent  State = "absent"
)

// Target is one Resource or one Dependent, and what the task wants of it.
type Target struct {
	// ID is unique in the job, and the same in every run.
	ID string
	// Needs holds the ids of the targets that are applied before this one. The first is a Dependent's owner.
	Needs    []string
	State    State
	Policies ManagementPolicies

	Dependent Dependent

	Resource Resource
	Schema   *schema.Field
	Desired  jsondoc.Object
	// Initial is used at creation for the fields that Desired omits, and is never enforced.
	Initial         jsondoc.Object
	Differ          schema.Differ
	AllowDisruption bool
	// KeepsNodes tells that deleting the resource removes no nodes.
	KeepsNodes bool
	// NoWait ends the task once the last write is accepted.
	NoWait bool
}

func (t Target) String() string {
	if t.Dependent != nil {
		return t.Dependent.String()
	}
	return t.Resource.String()
}

// inApplyOrder moves each target behind those that it needs, and otherwise keeps the order.
func inApplyOrder(targets []Target) ([]Target, error) {
	var ordered []Target
	for pending := slices.Clone(targets); len(pending) > 0; {
		placed := func(id string) bool { return slices.ContainsFunc(ordered, func(t Target) bool { return t.ID == id }) }
		next := slices.IndexFunc(pending, func(t Target) bool {
			return !placed(t.ID) && !slices.ContainsFunc(t.Needs, func(id string) bool { return !placed(id) })
		})
		if next < 0 {
			return nil, bugf("the target %s repeats an id, or needs a target that cannot come before it", pending[0].ID)
		}
		ordered, pending = append(ordered, pending[next]), slices.Delete(pending, next, next+1)
	}
	return ordered, nil
}
