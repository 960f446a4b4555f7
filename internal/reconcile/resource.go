package reconcile

import (
	"context"
	"time"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// Resource is one cloud object, bound to its identity and its client.
// Only a Step's functions may write. Every method may be called again after an error.
type Resource interface {
	// String names the resource in messages.
	String() string
	// Observe reports absence as a Phase, not as an error.
	Observe(ctx context.Context) (Observation, error)
	// PlanCreate gets the desired fields, and the part of them that a creation can send. Its last step creates.
	PlanCreate(ctx context.Context, desired, body jsondoc.Object) ([]Step, error)
	// PlanUpdate turns the calls that the overlay's routes give into steps.
	PlanUpdate(ctx context.Context, observed Observation, calls []schema.Call) ([]Step, error)
	// PlanDelete returns no step for a resource that is to be left alone.
	PlanDelete(ctx context.Context, observed Observation) ([]Step, error)
}

// Unwrap returns the resource that a wrapper adds steps to, or else the resource itself.
func Unwrap(resource Resource) Resource {
	if wrapper, ok := resource.(interface{ Unwrap() Resource }); ok {
		return wrapper.Unwrap()
	}
	return resource
}

// Resolver is a Resource whose desired fields depend on the cloud: on an alias, a reference or an autoscaler.
type Resolver interface {
	// Resolve may change desired, which is a copy. It returns the live values that took a further read.
	Resolve(ctx context.Context, desired jsondoc.Object, observed Observation) (derived jsondoc.Object, err error)
}

// DisruptionAssessor is a Resource that can tell from its live nodes what a change does to them.
type DisruptionAssessor interface {
	// AssessDisruption corrects each change's Disruptive, which so far follows from its field alone, and can set its Effect.
	AssessDisruption(ctx context.Context, changes []schema.Change, desired jsondoc.Object, observed Observation) error
}

// Divisible is a Resource that stands for several things, so that a deletion can fail with only some of them gone.
type Divisible interface {
	// PartlyDeleted returns what has gone during the task. It is empty if that is nothing, or all.
	PartlyDeleted() []schema.Change
}

// Dependent is something that follows the state of a resource, its owner. A kubeconfig entry is one.
type Dependent interface {
	String() string
	// Plan reads the dependent, and returns the steps that bring it in line with its owner.
	Plan(ctx context.Context, owner Observation) ([]Step, error)
}

// StartFunc sends a step's request. A nil Operation means that the work is done.
// requestID stays the same while the same step is retried.
type StartFunc func(ctx context.Context, requestID string) (*cloud.Operation, error)

// Then returns the StartFunc with a function that is called once the work has succeeded. It is for a write that no read shows.
func (start StartFunc) Then(done func()) StartFunc {
	return func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		operation, err := start(ctx, requestID)
		if err != nil {
			return nil, err
		}
		return operation.OnSuccess(done), nil
	}
}

// Synchronous is the StartFunc of a write that is done when it returns.
func Synchronous(write func(ctx context.Context) error) StartFunc {
	return func(ctx context.Context, _ string) (*cloud.Operation, error) { return nil, write(ctx) }
}

// Blocked is the StartFunc of a step that must wait for something else, and then be planned again.
func Blocked(reason string) StartFunc {
	return Synchronous(func(context.Context) error { return &cloud.Error{Kind: cloud.Busy, Message: reason} })
}

// Step is one write. The loop reads and plans again before each, so a step is never stale.
type Step struct {
	// ID is unique within the target, and the same whenever the same write is planned.
	// If it is planned again after it was done, the change did not take.
	ID string
	// Name says to the user what the step does.
	Name    string
	Changes []schema.Change
	Start   StartFunc
	// ServerDryRun, if set, has the server validate the write without making it.
	ServerDryRun StartFunc
	// Cleanup, if set, undoes what earlier steps prepared for this one, once it has surely failed. Its error joins the failure.
	Cleanup func(ctx context.Context) error
	// Warnings say what a deletion does. They are given only if the policies allow it.
	Warnings []string
	// Adopts tells that a creation only registers something that already runs, so what follows is an update.
	Adopts bool
	// ReadLag is how long reads may take to show the write. After a lost reply, it is not sent again sooner.
	ReadLag time.Duration
	// NeedsFollowUp tells that more steps may follow, which cannot be planned before this one is done.
	NeedsFollowUp bool
	// Turn, if not zero, places the step among those of other jobs that must alternate with this one's. Turns come before all other steps.
	Turn int
	// Goal, for a step with a Turn, holds the desired fields that stand in for the target's own during that turn.
	Goal jsondoc.Object
	// Routine tells that the need for the step depends on the machine or the hour, as a kubeconfig's does. A plan's id leaves it out.
	Routine bool
	// ReadOnly tells that the step only waits for something, so taking it changes nothing.
	ReadOnly bool
	// ByOwner tells that the step has no request, because a step of the resource's owner does its work.
	ByOwner bool
	// Preview stands in for a resource that is yet to be created.
	Preview jsondoc.Object
}

// StepFor is the step that makes one of an overlay's calls.
func StepFor(call schema.Call, start StartFunc) Step {
	return Step{ID: call.ID, Name: call.Name, Changes: call.Changes, Start: start}
}

// WriteStep is the plan of a Dependent that is missing or out of date. option is the one that asks for the dependent.
// Bringing one up to date is routine, because credentials expire.
func WriteStep(option, what string, exists bool, write func(context.Context) error) []Step {
	change := schema.Change{Path: option, Before: "absent", After: "present"}
	if exists {
		change.Before = "outdated"
	}
	return []Step{{ID: "write", Name: "write " + what, Changes: []schema.Change{change}, Start: Synchronous(write), Routine: exists}}
}

// DeleteStep is the plan of a Dependent whose owner is absent.
func DeleteStep(option, name string, remove func(context.Context) error) []Step {
	return []Step{{ID: "delete", Name: name, Changes: []schema.Change{{Path: option, Before: "present", After: "absent"}}, Start: Synchronous(remove)}}
}
