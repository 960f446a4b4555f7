package onprem

import (
	"context"
	"path"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
)

// holds tells whether other is this cluster, or something in it.
func (c *cluster) holds(other resourceRef) bool {
	return c.id() == other.segments[1] && c.Location == other.Location && !google.ProjectsDiffer(c.Project, other.Project)
}

// Holds implements provider.Cluster.
func (c *cluster) Holds(part reconcile.Resource) bool {
	p, isPool := part.(*pool)
	return isPool && c.holds(p.resourceRef)
}

// predictedCluster returns the forecast for the cluster that r is, or is in.
func (r resourceRef) predictedCluster(ctx context.Context) (reconcile.Observation, bool) {
	p, known := reconcile.PredictionOf(ctx, func(c *cluster) bool { return c.holds(r) })
	return p.ForParts(), known
}

// clusterIsEnrolling tells that the forecast has the pool's cluster enrolled, which brings the pools that it has.
func (p *pool) clusterIsEnrolling(ctx context.Context) bool {
	parent, known := reconcile.PredictionOf(ctx, func(c *cluster) bool { return c.holds(p.resourceRef) })
	return known && parent.Then.Predicted && parent.Resource.options.Common.Enroll
}

// Pools implements provider.Cluster.
func (c *cluster) Pools(ctx context.Context) ([]provider.ListedPool, error) {
	if then, known := c.predictedCluster(ctx); known && (then.Predicted || then.Object == nil) {
		return nil, nil
	}
	nodePools, err := c.pools(ctx)
	if cloud.KindOf(err) == cloud.NotFound {
		return nil, nil
	}
	return lo.Map(jsondoc.Pluck(nodePools, "name"), func(name string, _ int) provider.ListedPool { return provider.ListedPool{Name: path.Base(name)} }), err
}

// leaves tells whether the forecast has one of the cluster's pools deleted.
func (c *cluster) leaves(ctx context.Context, name string) bool {
	return slices.ContainsFunc(reconcile.Predictions[*pool](ctx), func(p reconcile.Prediction[*pool]) bool {
		return c.Holds(p.Resource) && p.Resource.id() == name && p.Then.Phase == reconcile.Absent
	})
}
