package reconcile

import (
	"context"
	"errors"
	"slices"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// Job is what one task asks for.
type Job struct {
	Targets []Target
	// Checks are reads that can refuse the job before its first write.
	Checks []func(ctx context.Context) error
	// Conditions must hold before the task ends.
	Conditions []Condition
	// ExpectPlan, if set, is the id that the plan must have.
	ExpectPlan string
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
	// ReplaceAdvice, if set, tells how to change what is fixed at creation.
	ReplaceAdvice string
	// NoWait ends the task once the last write is accepted.
	NoWait bool
	// DefersDeletions keeps the changes that delete another resource for ApplyDeferred. They are planned only in a forecast.
	DefersDeletions bool
	// GoesWithOwner tells that deleting the resource's owner deletes it too. Apply, which must follow that, only records it.
	GoesWithOwner bool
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

// ManagementPolicies says what a task may do to a target.
type ManagementPolicies struct {
	Observe, Create, Update, Delete bool
	// NoCreate, NoUpdate and NoDelete give the reason, where it is not that management_policies lacks that very policy.
	NoCreate, NoUpdate, NoDelete string
}

// FullControl is the policy *.
var FullControl = ManagementPolicies{Observe: true, Create: true, Update: true, Delete: true}

// ParsePolicies reads Crossplane's management policies, which are a set. LateInitialize is accepted
// and has no effect, because an omitted option is never managed.
func ParsePolicies(policies []string) (ManagementPolicies, error) {
	has := func(policy string) bool { return slices.Contains(policies, policy) }
	p := ManagementPolicies{Observe: has("Observe"), Create: has("Create"), Update: has("Update"), Delete: has("Delete")}
	switch {
	case has("*") && slices.ContainsFunc(policies, func(policy string) bool { return policy != "*" }):
		return p, errors.New("* cannot be given together with another policy")
	case has("*"):
		return FullControl, nil
	case len(policies) > 0 && !p.Observe:
		return p, errors.New("must include Observe, unless it is empty")
	case p.Delete && !p.Create && (p.Update || has("LateInitialize")):
		return p, errors.New("is not a set that Crossplane allows: without Create, Delete can only be given with Observe alone")
	}
	return p, nil
}

// AllowWrites tells whether anything may be written on the way to a desired state.
func (p ManagementPolicies) AllowWrites(state State) bool {
	if state == StateAbsent {
		return p.Delete
	}
	return p.Create || p.Update
}
