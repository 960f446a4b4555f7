// Package rollout decides in which order a fleet is upgraded, and what stops it. It does no I/O.
package rollout

import (
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/semver"
)

// Gate is a condition that a rollout can require of each cluster.
type Gate string

// The gates.
const (
	Healthy    Gate = "healthy"
	NoFreeze   Gate = "no_freeze"
	NodesReady Gate = "nodes_ready"
)

// Choices lists the gates.
func (Gate) Choices() []string {
	return []string{string(Healthy), string(NoFreeze), string(NodesReady)}
}

// Cluster is one host of a rollout: what its variables ask for, and what was read.
type Cluster struct {
	Host   string
	Target string
	Ring   int
	// Soak is how long the cluster runs before the next ring starts.
	Soak    time.Duration
	Require []Gate

	Info provider.UpgradeInfo
	// Err tells that the cluster could not be read, and NodesErr that its nodes could not.
	Err, NodesErr error
	// UnreadyNodes is "" if all nodes are Ready.
	UnreadyNodes string
	// JustUpgraded tells that this run has upgraded the cluster.
	JustUpgraded bool
	// Refusal says why the cluster takes no upgrade at all, and Kept holds the pools that its spec does not let be updated.
	Refusal string
	Kept    []provider.Ref
}

// Finding is something that speaks against an upgrade.
type Finding struct {
	// Gate is "" for what stops every rollout.
	Gate    Gate
	Message string
	// Stops tells a failure from a warning.
	Stops bool
}

func (f Finding) String() string {
	return lo.Ternary(f.Gate == "", "", string(f.Gate)+": ") + f.Message
}

// Requires tells whether the gate must hold.
func (c *Cluster) Requires(gate Gate) bool { return slices.Contains(c.Require, gate) }

// Pending tells whether the control plane or a pool has yet to reach the target.
func (c *Cluster) Pending() bool {
	return len(c.Info.Path) > 0 || len(c.Info.InProgress) > 0 || slices.ContainsFunc(c.Info.NodePools, func(pool provider.PoolVersion) bool {
		return c.trails(pool) && !pool.Unusable
	})
}

func (c *Cluster) trails(pool provider.PoolVersion) bool {
	return !pool.Automatic && pool.Version != "" && !semver.AtLeast(pool.Version, c.Target)
}

// Stopped tells whether any finding stops the rollout.
func (c *Cluster) Stopped() bool {
	return slices.ContainsFunc(c.Findings(), func(f Finding) bool { return f.Stops })
}

// refusals says what the upgrade would have to touch, and may not or cannot.
func (c *Cluster) refusals() (findings []Finding) {
	const wayOut = "; leave the cluster out with --limit"
	if c.Refusal != "" && c.Pending() {
		return []Finding{{Message: c.Refusal + wayOut, Stops: true}}
	}
	for _, pool := range c.Info.NodePools {
		kept := slices.ContainsFunc(c.Kept, func(ref provider.Ref) bool { return ref.Name == pool.Name || ref.ID != "" && ref.ID == pool.ID })
		switch {
		case c.trails(pool) && pool.Unusable:
			findings = append(findings, Finding{Message: fmt.Sprintf("the pool %s takes no upgrade, and stays on %s", pool.Name, pool.Version)})
		case c.trails(pool) && kept:
			findings = append(findings, Finding{Message: "in cluster_spec, the management_policies of the pool " + pool.Name + " lack Update" + wayOut, Stops: true})
		}
	}
	return findings
}

// Findings leaves out pools that trail, since the upgrade takes those along.
func (c *Cluster) Findings() (findings []Finding) {
	if c.Err != nil {
		return []Finding{{Message: c.Err.Error(), Stops: true}}
	}
	findings = c.refusals()
	for _, blocker := range c.Info.Blockers {
		switch blocker.Kind {
		case provider.BlockerNoPath, provider.BlockerDependency:
			findings = append(findings, Finding{Message: blocker.Message, Stops: true})
		case provider.BlockerSoak:
			nextMinor := len(c.Info.Path) > 0 && semver.Series(c.Target) != semver.Series(c.Info.Version)
			findings = append(findings, Finding{Message: blocker.Message, Stops: nextMinor})
		case provider.BlockerDegraded:
			findings = append(findings, Finding{Healthy, blocker.Message, c.Requires(Healthy)})
		case provider.BlockerExclusion:
			// A freeze is no reason to hold up others, if this cluster is not touched.
			findings = append(findings, Finding{NoFreeze, blocker.Message, c.Requires(NoFreeze) && (c.Pending() || c.JustUpgraded)})
		case provider.BlockerSkew:
		}
	}
	switch {
	case c.NodesErr != nil && c.Requires(NodesReady):
		findings = append(findings, Finding{NodesReady, "the nodes could not be read: " + c.NodesErr.Error(), true})
	case c.UnreadyNodes != "":
		findings = append(findings, Finding{NodesReady, c.UnreadyNodes, c.Requires(NodesReady)})
	}
	return findings
}
