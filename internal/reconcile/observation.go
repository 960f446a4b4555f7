package reconcile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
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
	Degraded Phase = "degraded"                                   // can be updated, which may repair it
	Failed   Phase = "failed"                                     // can only be deleted
	Unknown  Phase = "in a state that this release does not know" // can be read and deleted; an update waits
)

// Changing tells whether work on the resource is under way.
func (p Phase) Changing() bool { return p == Creating || p == Busy || p == Deleting }

func (p Phase) gone() bool { return p == Absent || p == Deleting }

// Observation is one read of a resource.
type Observation struct {
	Phase  Phase
	Reason string         // the provider's status and its explanation
	Object jsondoc.Object // as the API returned it
	// UID tells the resource from an earlier one of its name. It is empty where the cloud has none.
	UID string
	// Broken tells that a Degraded resource does not work at all.
	Broken bool
	// Derived holds the live values of options that the API lacks, or returns in another form.
	Derived jsondoc.Object
	// Stalled says why the work that is under way will not end by itself. A task fails with it, where it would otherwise wait.
	Stalled error
	// UpdatableWhenFailed tells that an update may be tried in the phase Failed.
	UpdatableWhenFailed bool
	// Remedy, if set, tells how to clear away a resource in the phase Failed, where state: absent alone is not the way.
	Remedy string
	// Predicted tells that the resource is yet to be created, and Object is a Step's Preview.
	// From Observe, it tells that the creation of its owner will make it.
	Predicted bool
}

// Comparable returns the live fields in the form in which they are compared with the desired ones.
func (o Observation) Comparable() jsondoc.Object {
	return lo.Assign(o.Object, o.Derived)
}

// Unusable is the error of a task that cannot work on a resource in the phase Failed.
func (o Observation) Unusable() error {
	return fmt.Errorf("it is unusable (%s); it is never replaced unasked, so %s", o.Reason, cmp.Or(o.Remedy, "delete it with state: absent first"))
}

// NewObservation turns the result of a read into an Observation, by the status at statusPath.
// Only NotFound means absent.
func NewObservation(object jsondoc.Object, err error, statusPath string, phases map[string]Phase, explanations ...string) (Observation, error) {
	status := jsondoc.GetAs[string](object, statusPath)
	switch {
	case cloud.KindOf(err) == cloud.NotFound, err == nil && phases[status] == Absent:
		return Observation{Phase: Absent}, nil
	case err != nil:
		return Observation{}, fmt.Errorf("read: %w", err)
	case len(object) == 0:
		return Observation{}, fmt.Errorf("read: %w", &cloud.Error{Kind: cloud.Transient, Message: "the reply is empty"})
	}
	label := statusPath[strings.LastIndex(statusPath, ".")+1:]
	reasons := lo.Compact(append([]string{label + " " + status}, explanations...))
	return Observation{Phase: cmp.Or(phases[status], Unknown), Reason: strings.Join(slices.Compact(reasons), ": "), Object: object}, nil
}

// Observations applies observe to each entry of a list, and leaves out those that are absent.
func Observations(objects []jsondoc.Object, observe func(jsondoc.Object, error) (Observation, error)) []Observation {
	var found []Observation
	for _, object := range objects {
		if observed, _ := observe(object, nil); observed.Object != nil {
			found = append(found, observed)
		}
	}
	return found
}
