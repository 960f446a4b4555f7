package reconcile

import (
	"errors"
	"slices"
)

// ManagementPolicies says what a task may do to a target.
type ManagementPolicies struct{ Observe, Create, Update, Delete bool }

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
