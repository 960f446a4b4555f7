// Package reconcile is the one loop that brings any resource to its wanted state.
// Resources describe; only this package knows about state, check mode, waiting and retries.
package reconcile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// Phase is a provider's status in the terms that the loop acts on.
type Phase string

// The phases.
const (
	Absent   Phase = "absent"
	Creating Phase = "being created"
	Busy     Phase = "busy"
	Deleting Phase = "being deleted"
	Ready    Phase = "ready"
	Degraded Phase = "degraded" // may be updated, which can be the cure
	Failed   Phase = "failed"   // may only be deleted
)

// Changing tells whether work on the resource is under way.
func (p Phase) Changing() bool { return p == Creating || p == Busy || p == Deleting }

// Observation is one read of a resource.
type Observation struct {
	Phase  Phase
	Reason string         // the provider's status and its explanation
	Object jsondoc.Object // as the API returned it
	// Derived holds the live values of virtual options, and of fields that read back in another form.
	Derived jsondoc.Object
	// UpdatableWhenFailed tells that an update may be tried on a resource that has Failed.
	UpdatableWhenFailed bool
	// Predicted tells a Companion that Object is only check mode's preview.
	Predicted bool
}

// Compared returns the live values in the form in which they are compared.
func (o Observation) Compared() jsondoc.Object {
	live := jsondoc.Object{}
	maps.Copy(live, o.Object)
	maps.Copy(live, o.Derived)
	return live
}

// Observed turns a read into an Observation, by the status at statusPath. Only NotFound means absent.
// An unknown status is an error, beside an Observation that still holds the object.
func Observed(object jsondoc.Object, err error, statusPath string, phases map[string]Phase, explanations ...string) (Observation, error) {
	status := jsondoc.GetAs[string](object, statusPath)
	switch {
	case cloud.KindOf(err) == cloud.NotFound, err == nil && phases[status] == Absent:
		return Observation{Phase: Absent}, nil
	case err != nil:
		return Observation{}, fmt.Errorf("read: %w", err)
	}
	label := statusPath[strings.LastIndex(statusPath, ".")+1:]
	reasons := slices.DeleteFunc(append([]string{label + " " + status}, explanations...), func(reason string) bool { return reason == "" })
	seen := Observation{Phase: phases[status], Reason: strings.Join(slices.Compact(reasons), ": "), Object: object}
	if seen.Phase == "" {
		return seen, fmt.Errorf("its %s %q is unknown", label, status)
	}
	return seen, nil
}

// Resource is one cloud object, bound to its identity and its client.
// Only a Step's Start may write. All methods may be called again after an error.
type Resource interface {
	// String names the resource in messages.
	String() string
	// Observe reports absence as a Phase, not as an error.
	Observe(ctx context.Context) (Observation, error)
	// PlanCreate gets the wish, and the part of it that a creation can send. Its last step creates.
	PlanCreate(ctx context.Context, want, body jsondoc.Object) ([]Step, error)
	// PlanUpdate gets the calls that the overlay's routes give, in order, and makes them steps.
	PlanUpdate(ctx context.Context, have Observation, calls []schema.Call) ([]Step, error)
	// PlanDelete returns no step for a resource that is to be left alone.
	PlanDelete(ctx context.Context, have Observation) ([]Step, error)
}

// Resolver is a Resource whose wish depends on the cloud: on an alias, a reference or an autoscaler.
type Resolver interface {
	// Resolve gets a copy of the wish to change, and returns the live values that only it can derive.
	Resolve(ctx context.Context, want jsondoc.Object, have Observation) (derived jsondoc.Object, err error)
}

// Dependent is something that follows a resource's state, such as a kubeconfig entry.
type Dependent interface {
	String() string
	// Plan returns the steps that bring the companion in line with have.
	Plan(ctx context.Context, have Observation) ([]Step, error)
}

// PreconditionError comes from a planner, beside its steps, when something else must happen first.
// Check mode warns and goes on, because an earlier task, which it has only predicted, may see to that.
type PreconditionError struct {
	Problem error
	Remedy  string // what that task does
}

func (p *PreconditionError) Error() string { return p.Problem.Error() }

// ErrDependencyMissing tells that what should hold the resource is absent.
var ErrDependencyMissing error = &PreconditionError{Problem: errors.New("does not exist"), Remedy: "creates it"}

// Start sends a step's request. A nil Operation means that the work is done.
// requestID stays the same while the same step is retried.
type Start func(ctx context.Context, requestID string) (*cloud.Operation, error)

// Synchronous is the Start of a write that needs no waiting.
func Synchronous(write func(ctx context.Context) error) Start {
	return func(ctx context.Context, _ string) (*cloud.Operation, error) { return nil, write(ctx) }
}

// Blocked is the Start of a step that must wait for something else, and be planned again.
func Blocked(reason string) Start {
	return Synchronous(func(context.Context) error { return &cloud.Error{Kind: cloud.Busy, Message: reason} })
}

// Step is one write. The loop reads and plans afresh before each, so a step is never stale.
type Step struct {
	// Name says what the step does. A name that comes up again after it was done is a change that did not take.
	Name    string
	Changes []schema.Change
	Start   Start
	// ServerDryRun has the server check the write without making it. It can be nil.
	ServerDryRun Start
	// Adopts tells that a creation only registers what already runs, so that what follows is an update.
	Adopts bool
	// Lag is how long reads may take to show the write. After a lost reply, it is not sent again sooner.
	Lag time.Duration
	// Cleanup clears away what earlier steps prepared, once this one has surely failed.
	Cleanup func(ctx context.Context) error
	// Unfinished tells that more steps will follow, though the plan cannot list them yet.
	Unfinished bool
	// Preview is the resource as check mode reports it in place of creating it.
	Preview jsondoc.Object
}
