package gcp

import (
	"errors"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// The deletion protection mark is a label or an annotation. Users' clusters keep it across releases, so this format must stay readable.
const (
	protectionKey   = "cloudkube-deletion-protection"
	protectionValue = "1"
	// ProtectionField is the virtual field that stands for the mark.
	ProtectionField = "deletionProtection"
)

// Protection is the name of the map that holds a kind's mark.
type Protection string

// IsOn tells whether a resource has the mark.
func (p Protection) IsOn(resource jsondoc.Object) bool {
	return jsondoc.AsObject(resource[string(p)])[protectionKey] == protectionValue
}

// Validate refuses a task that gives the mark itself, and says the opposite in the option.
func (p Protection) Validate(desired jsondoc.Object) error {
	if wanted := desired[ProtectionField]; wanted != nil && jsondoc.AsObject(desired[string(p)])[protectionKey] != nil && wanted != p.IsOn(desired) {
		return schema.OptionErrorf("deletion_protection", "contradicts %s in %s; take that out", protectionKey, schema.SnakeCase(string(p)))
	}
	return nil
}

// Mark puts what wanted, which can be nil, says into a request's map. The API has no such field.
func (p Protection) Mark(body jsondoc.Object, wanted any) {
	delete(body, ProtectionField)
	switch wanted {
	case true:
		jsondoc.Put(body, string(p)+"."+protectionKey, protectionValue)
	case false:
		delete(jsondoc.AsObject(body[string(p)]), protectionKey)
	}
}

// CheckDeletion refuses to delete a resource that has the mark, or that the task itself calls protected.
// A failed one may take no update, so there the deletion's own task can lift the protection.
func (p Protection) CheckDeletion(desired jsondoc.Object, observed reconcile.Observation) error {
	switch marked, failed := p.IsOn(observed.Object), observed.Phase == reconcile.Failed; {
	case marked && failed && desired[ProtectionField] != false:
		return errors.New("deletion_protection is on; as the cluster has failed, give deletion_protection: false in this task")
	case marked && !failed:
		return errors.New("deletion_protection is on; turn it off in a task with state: present first")
	case desired[ProtectionField] == true:
		return errors.New("deletion_protection is true in the task; give false, or take it out")
	}
	return nil
}
