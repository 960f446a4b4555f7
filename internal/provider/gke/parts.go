package gke

import (
	"context"
	"path"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

func (c *cluster) is(s *locationScope, name string) bool {
	return c.id == name && c.Location == s.Location && !google.ProjectsDiffer(c.Project, s.Project)
}

// Holds implements provider.Cluster.
func (c *cluster) Holds(part reconcile.Resource) bool {
	p, isPool := part.(*pool)
	return isPool && c.is(p.locationScope, p.cluster)
}

// Pools implements provider.Cluster. Autopilot's pools are no business of a task's.
func (c *cluster) Pools(ctx context.Context) ([]provider.ListedPool, error) {
	observed, err := c.Observe(ctx)
	if isAutopilot(observed.Object) {
		return nil, err
	}
	return lo.Map(poolsOf(observed.Object), func(pool jsondoc.Object, _ int) provider.ListedPool {
		name := jsondoc.Text(pool["name"])
		return provider.ListedPool{
			Name: name, CloudMade: isCloudMade(pool),
			InClusterTask: findPool(c.given, name) != nil || name == defaultPool && c.removesDefaultPool(),
		}
	}), err
}

func isCloudMade(pool jsondoc.Object) bool {
	return jsondoc.GetAs[bool](pool, "autoscaling.autoprovisioned") || jsondoc.GetAs[bool](pool, "autopilotConfig.enabled")
}

func (c *cluster) removesDefaultPool() bool { return c.given["removeDefaultNodePool"] == true }

// StartWithoutPools implements provider.PoolHost.
func (*cluster) StartWithoutPools(desired jsondoc.Object) jsondoc.Object {
	if isAutopilot(desired) || desired["removeDefaultNodePool"] != nil || !jsondoc.IsZero(desired["initialNodeCount"]) || !jsondoc.IsZero(desired["nodePools"]) {
		return nil
	}
	return jsondoc.Object{"removeDefaultNodePool": true}
}

// LeaveToReplacement implements provider.PoolHost.
func (c *cluster) LeaveToReplacement(pool string) jsondoc.Object {
	if pool != defaultPool || !c.removesDefaultPool() {
		return nil
	}
	delete(c.given, "removeDefaultNodePool")
	return jsondoc.Object{"removeDefaultNodePool": true}
}

// LacksNodes implements provider.SizedPool.
func (p *pool) LacksNodes(ctx context.Context, then reconcile.Observation) (empty, autoscaled bool) {
	autoscaled = jsondoc.Effective(p.desired, then.Object, "autoscaling.enabled") == true
	switch {
	case p.desired["nodeCount"] != nil:
		return false, autoscaled
	case then.Predicted:
		return then.Object["initialNodeCount"] == nil, autoscaled
	}
	return !p.newCensus().hasNodes(ctx, then.Object), autoscaled
}

// Tenancy implements gcp.Tenant. Which of its VMs a smaller pool loses is not known beforehand.
func (*pool) Tenancy(p reconcile.Prediction[gcp.Tenant]) (tenancy gcp.Tenancy) {
	if slices.ContainsFunc(p.Changes, schema.Change.RemovesNodes) {
		tenancy.Leaving = groupPrefixes(p.Now.Object)
	}
	if group := jsondoc.GetAs[string](p.Then.Object, "config.nodeGroup"); group != "" {
		tenancy.Group, tenancy.Zones = path.Base(group), jsondoc.Strings(p.Then.Object["locations"])
	}
	return tenancy
}

// Tenancy implements gcp.Tenant.
func (*cluster) Tenancy(p reconcile.Prediction[gcp.Tenant]) gcp.Tenancy {
	prefixes := func(cluster jsondoc.Object) []string {
		return lo.FlatMap(poolsOf(cluster), func(pool jsondoc.Object, _ int) []string { return groupPrefixes(pool) })
	}
	return gcp.Tenancy{Leaving: lo.Without(prefixes(p.Now.Object), prefixes(p.Then.Object)...)}
}
