package ack

import (
	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// maxSkew is how many minor versions a pool may trail its control plane. Every release of Kubernetes allows two, and ACK names no limit.
const maxSkew = 2

// stackedPool is what a cluster's stack says of one pool. It is zero outside a stack.
type stackedPool struct {
	options poolSpec
	// frozen tells that its policies forbid an update, and doomed that the stack deletes it.
	frozen, doomed bool
	// minimum is the pool's own kubernetes_version.
	minimum string
}

// MeetPools implements provider.PoolUpgrader.
func (c *cluster) MeetPools(listed []provider.Binding, purge bool) {
	c.upgrade.purge = purge
	for _, b := range listed {
		if p, ok := b.Resource.(*pool); ok {
			c.upgrade.stacked = append(c.upgrade.stacked, stackedPool{
				options: *p.options, frozen: !b.Policies.Update, doomed: b.State == reconcile.StateAbsent && b.Policies.Delete,
				minimum: jsondoc.GetAs[string](lo.FirstOrEmpty(b.Targets).Desired, versionPath),
			})
		}
	}
}

func (c *cluster) stacked(live jsondoc.Object) stackedPool {
	listed, found := lo.Find(c.upgrade.stacked, func(p stackedPool) bool {
		return p.options.id == jsondoc.Get(live, poolIDPath) || p.options.id == "" && p.options.name == poolNameOf(live)
	})
	if unlisted := c.describePool(live); !found {
		listed.doomed = c.upgrade.purge && !unlisted.CloudMade && !unlisted.InClusterTask
	}
	return listed
}

// staysBehind tells that the pool's own part of the stack neither deletes nor upgrades it.
func (p trailingPool) staysBehind() bool {
	return !p.doomed && (p.frozen || p.minimum == "" || !semver.IsAlias(p.minimum) && meets(p.version, p.minimum))
}

func strands(nodes, from, to string) bool { return semver.Strands(nodes, from, to, maxSkew) }

// checkFrozenPools refuses an upgrade that cannot do without a pool which may not be updated.
func (c *cluster) checkFrozenPools(running string) error {
	for _, p := range c.upgrade.left {
		if p.frozen && !c.options.MasterOnly && p.version != "" && nodeCount(p.live) > 0 && strands(p.version, running, c.upgrade.target) {
			return schema.OptionErrorf(versionPath, "%s would leave the pool %s (%s) more than %d minor versions behind, and its management_policies lacks Update. "+
				"Allow its update, or take a lower version", c.upgrade.target, p.key, p.version, maxSkew)
		}
	}
	return nil
}
