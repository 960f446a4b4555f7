package gcp

import "cloudkube/clusters/internal/reconcile"

// Tenant is a resource whose VMs can run on a sole-tenant node group.
type Tenant interface {
	// Tenancy says what the resource's plan does to its VMs.
	Tenancy(prediction reconcile.Prediction[Tenant]) Tenancy
}

// Tenancy is what becomes of a Tenant's VMs.
type Tenancy struct {
	// Leaving holds the starts of the names of the VMs that may be gone afterwards.
	Leaving []string
	// Group names the node group that it will run on, if any, and Zones where.
	Group string
	Zones []string
}
