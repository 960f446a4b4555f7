package reconcile

import (
	"errors"
	"slices"
)

// Permits is what a task's management policies let it do. The zero value permits nothing, not even a read.
type Permits struct{ Observe, Create, Update, Delete bool }

// ParsePermits reads Crossplane's management policies, which are a set. LateInitialize is accepted
// and has no effect, because an omitted option is never managed.
func ParsePermits(policies []string) (Permits, error) {
	has := func(policy string) bool { return slices.Contains(policies, policy) }
	p := Permits{Observe: has("Observe"), Create: has("Create"), Update: has("Update"), Delete: has("Delete")}
	switch {
	case has("*") && slices.ContainsFunc(policies, func(policy string) bool { return policy != "*" }):
		return p, errors.New("* cannot be given together with another policy")
	case has("*"):
		return Permits{Observe: true, Create: true, Update: true, Delete: true}, nil
	case len(policies) > 0 && !p.Observe:
		return p, errors.New("must include Observe, unless it is empty")
	case p.Delete && !p.Create && (p.Update || has("LateInitialize")):
		return p, errors.New("is not a set that Crossplane allows: without Create, Delete can only be given with Observe alone")
	}
	return p, nil
}

// writes tells whether the task may write anything on its way to the wanted state.
func (o Options) writes() bool {
	if o.Absent {
		return o.Permits.Delete
	}
	return o.Permits.Create || o.Permits.Update
}
