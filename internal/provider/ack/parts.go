package ack

import (
	"cmp"
	"context"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
)

// scoped is a cluster, or something in one.
type scoped interface{ scope() *clusterScope }

func (s *clusterScope) scope() *clusterScope { return s }

// Holds implements provider.Cluster.
func (c *cluster) Holds(part reconcile.Resource) bool {
	inner, isACK := part.(scoped)
	return isACK && c.is(inner.scope())
}

// is tells whether another scope names the same cluster, as far as that is known without a read.
func (c *cluster) is(other *clusterScope) bool {
	if other.byName {
		return c.Region == other.Region && other.name == cmp.Or(c.name, jsondoc.Text(c.last.Object["name"]))
	}
	return c.Region == other.Region && other.id == c.id
}

// Pools implements provider.Cluster. ACK makes the default pool itself, for nodes that came with the cluster or belong to no other.
func (c *cluster) Pools(ctx context.Context) ([]provider.ListedPool, error) {
	if c.missing() {
		return nil, nil
	}
	pools, err := c.poolsNamed(ctx, "")
	return lo.Map(pools, func(live jsondoc.Object, _ int) provider.ListedPool { return c.describePool(live) }), err
}

func (c *cluster) describePool(live jsondoc.Object) provider.ListedPool {
	name := poolNameOf(live)
	return provider.ListedPool{
		Name: name, ID: jsondoc.GetAs[string](live, poolIDPath),
		CloudMade:     jsondoc.GetAs[bool](live, "nodepool_info.is_default") || jsondoc.GetAs[bool](live, autoModePath),
		InClusterTask: jsondoc.Find(c.firstPools, poolNamePath, name) != nil,
	}
}

// LacksNodes implements provider.SizedPool.
func (p *pool) LacksNodes(_ context.Context, then reconcile.Observation) (empty, autoscaled bool) {
	if jsondoc.Effective(p.given, then.Object, autoscaledPath) == true {
		return nodeCount(then.Object) == 0 && jsondoc.IsZero(jsondoc.Effective(p.given, then.Object, minimumPath)), true
	}
	return nodeCount(then.Object) == 0 && jsondoc.Get(p.given, sizePath) == nil, false
}
