package ansible

import (
	"context"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
)

// Exported is one task of an export.
type Exported struct {
	Title, Module string
	// Identity holds the options that say which resource it is, and Fields the rest. Both are spelt as in a task.
	Identity, Fields jsondoc.Object
}

// Exportable is a resource that can describe itself, and with children what it holds, as tasks.
type Exportable interface {
	Export(ctx context.Context, have reconcile.Observation, children bool) ([]Exported, error)
}

// Summary is a cluster in the terms that all clouds share.
type Summary struct {
	Name, ID, Project, Location string
	Version, Status, Endpoint   string
	Phase                       reconcile.Phase
	Labels                      jsondoc.Object
}

// Survey is what one source of an inventory holds.
type Survey struct {
	Clusters    []Summary
	Unreachable []string // locations that did not answer
}
