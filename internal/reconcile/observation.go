package reconcile

import (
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
	Degraded Phase = "degraded" // can be updated, which may repair it
	Failed   Phase = "failed"   // can only be deleted
)

// Changing tells whether work on the resource is under way.
func (p Phase) Changing() bool { return p == Creating || p == Busy || p == Deleting }

func (p Phase) gone() bool { return p == Absent || p == Deleting }

// Observation is one read of a resource.
type Observation struct {
	Phase  Phase
	Reason string         // the provider's status and its explanation
	Object jsondoc.Object // as the API returned it
	// Derived holds the live values of options that the API lacks, or returns in another form.
	Derived jsondoc.Object
	// UpdatableWhenFailed tells that an update may be tried in the phase Failed.
	UpdatableWhenFailed bool
	// Predicted tells that the resource is yet to be created, and Object is a Step's Preview.
	Predicted bool
}

// Comparable returns the live fields in the form in which they are compared with the desired ones.
func (o Observation) Comparable() jsondoc.Object {
	return lo.Assign(o.Object, o.Derived)
}

// NewObservation turns the result of a read into an Observation, by the status at statusPath.
// Only NotFound means absent. An unknown status is an error, but the Observation still holds the object.
func NewObservation(object jsondoc.Object, err error, statusPath string, phases map[string]Phase, explanations ...string) (Observation, error) {
	status := jsondoc.GetAs[string](object, statusPath)
	switch {
	case cloud.KindOf(err) == cloud.NotFound, err == nil && phases[status] == Absent:
		return Observation{Phase: Absent}, nil
	case err != nil:
		return Observation{}, fmt.Errorf("read: %w", err)
	}
	label := statusPath[strings.LastIndex(statusPath, ".")+1:]
	reasons := lo.Compact(append([]string{label + " " + status}, explanations...))
	observed := Observation{Phase: phases[status], Reason: strings.Join(slices.Compact(reasons), ": "), Object: object}
	if observed.Phase == "" {
		return observed, fmt.Errorf("its %s %q is unknown", label, status)
	}
	return observed, nil
}

// Observations applies observe to each entry of a list. An entry with an unknown status stays in the list.
func Observations(objects []jsondoc.Object, observe func(jsondoc.Object, error) (Observation, error)) []Observation {
	var found []Observation
	for _, object := range objects {
		if observed, _ := observe(object, nil); observed.Object != nil {
			found = append(found, observed)
		}
	}
	return found
}
