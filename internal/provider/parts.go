package provider

import (
	"context"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
)

// Tier says where the parts of a kind stand in a stack. The cluster, its pools, its add-ons and sole-tenant nodes have rules of their own, and need none.
type Tier string

// The tiers.
const (
	// Foundation is what the cluster stands on. It is made before the cluster, and removed after it.
	Foundation Tier = "foundation"
	// Member is what the cluster holds. It is made once the pools are, and removed before any of those.
	Member Tier = "member"
)

// StackRules says how a kind behaves as a part of a stack.
type StackRules struct {
	// Option is the stack's option that lists the parts of this kind, and Alias another name for it. With Single, it holds one part and no list.
	Option, Alias string
	Single        bool
	Tier          Tier
	// Parallel is how many resources of the kind the cloud lets change at once. Zero means one.
	Parallel int
	// GoesWithCluster tells that deleting a cluster deletes these too. A stack leaves that to the cloud,
	// so that a cluster whose deletion is denied has lost nothing.
	GoesWithCluster bool
	// Removal holds the defaults of a deletion that the stack itself decides on, in a teardown or a purge.
	Removal jsondoc.Object
	// Place, for a kind that no cluster holds, picks its location from a zone or a region. It returns "" if that does not tell.
	Place func(location string) string
}

// Cluster is the resource of a kind with RoleCluster.
type Cluster interface {
	Managed
	// Pools lists the cluster's node pools. In a forecast, they are those that its own changes will leave.
	Pools(ctx context.Context) ([]ListedPool, error)
	// Holds tells whether a pool or an add-on is one of this cluster's.
	Holds(part reconcile.Resource) bool
}

// Carrier is a resource of the tier Foundation that is planned together with the cluster which stands on it.
type Carrier interface {
	// Carry is called once, before either is planned.
	Carry(cluster reconcile.Target)
}

// NodeSet is a part of the tier Member that stands for some of the cluster's nodes.
type NodeSet interface {
	// NodesIn names those that are in a pool, or for the zero Ref in any. If they were not read, it names those that may be.
	NodesIn(pool Ref) []string
}

// PoolUpgrader is a Cluster whose own steps upgrade its pools, and can leave some out.
type PoolUpgrader interface {
	// MeetPools is called once, before anything is planned. With purge, the stack deletes the pools that it does not list.
	MeetPools(listed []Binding, purge bool)
}

// ListedPool is a node pool that a cluster has.
type ListedPool struct {
	Name, ID string
	// InClusterTask tells that the cluster's own options name the pool.
	InClusterTask bool
	// CloudMade tells that the cloud made the pool by itself, as an autoscaler does.
	CloudMade bool
}

// PoolHost is a Cluster that cannot be created without a pool.
type PoolHost interface {
	// StartWithoutPools returns initial fields under which a creation leaves no pool behind, or nil if the task's own fields settle the first pool.
	StartWithoutPools(desired jsondoc.Object) jsondoc.Object
	// LeaveToReplacement keeps the cluster's own options from deleting a pool undrained. It returns the initial fields that take their place, or nil.
	LeaveToReplacement(pool string) jsondoc.Object
}

// SizedPool is a node pool that can be without nodes.
type SizedPool interface {
	// LacksNodes tells that the pool will have no nodes, although the task does not ask for a size of zero, and whether an autoscaler may add some.
	LacksNodes(ctx context.Context, then reconcile.Observation) (empty, autoscaled bool)
}
