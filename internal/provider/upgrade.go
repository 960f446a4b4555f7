package provider

import (
	"context"
	"fmt"
	"time"

	"cloudkube/clusters/internal/reconcile"
)

// Upgradable is a cluster that can say where it stands on its way to newer versions. Neither method writes.
type Upgradable interface {
	// Offered lists the versions that a new cluster with this one's place and fields could have.
	Offered(ctx context.Context) ([]string, error)
	// UpgradeInfo describes a cluster that exists. target is a minimum version, or "".
	UpgradeInfo(ctx context.Context, observed reconcile.Observation, target string, now time.Time) (UpgradeInfo, error)
}

// UpgradeInfo is a cluster's versions in the terms that all providers share. What is unknown is empty, or for a list nil.
type UpgradeInfo struct {
	Version, EndOfSupport string
	Available, Path       []string
	NodePools             []PoolVersion
	InProgress            []Upgrade
	Blockers              []Blocker
	// Nodes is how many the cloud counts.
	Nodes int
}

// PoolVersion is what one pool runs.
type PoolVersion struct {
	Name, ID, Version, Status string
	// Automatic tells that only the cloud upgrades the pool, and Unusable that nothing can.
	Automatic, Unusable bool
}

// Upgrade is one that is under way, of a pool or without one of the control plane.
type Upgrade struct{ NodePool, Phase, TargetVersion, Operation string }

// BlockerKind says what sort of thing stands in an upgrade's way.
type BlockerKind string

// The kinds of blocker.
const (
	BlockerExclusion  BlockerKind = "exclusion"
	BlockerSkew       BlockerKind = "version_skew"
	BlockerDegraded   BlockerKind = "degraded"
	BlockerSoak       BlockerKind = "soak"
	BlockerDependency BlockerKind = "dependency"
	BlockerNoPath     BlockerKind = "no_path"
)

// Blocker is something to settle before an upgrade.
type Blocker struct {
	Kind    BlockerKind
	Message string
}

// Block adds a blocker.
func (u *UpgradeInfo) Block(kind BlockerKind, format string, args ...any) {
	u.Blockers = append(u.Blockers, Blocker{kind, fmt.Sprintf(format, args...)})
}

// BlockIfDegraded adds a blocker for a cluster or a pool that is not healthy.
func (u *UpgradeInfo) BlockIfDegraded(what string, observed reconcile.Observation) {
	if observed.Phase == reconcile.Degraded || observed.Phase == reconcile.Failed || observed.Phase == reconcile.Unknown {
		u.Block(BlockerDegraded, "%s is %s (%s)", what, observed.Phase, observed.Reason)
	}
}

// UpgradeState is what a task can want of an upgrade that is under way.
type UpgradeState string

// The states.
const (
	UpgradeCompleted  UpgradeState = "completed"
	UpgradeRolledBack UpgradeState = "rolled_back"
	UpgradePaused     UpgradeState = "paused"
	UpgradeResumed    UpgradeState = "resumed"
	UpgradeCancelled  UpgradeState = "cancelled"
)

// Steerable is a cluster whose upgrades can be steered.
type Steerable interface {
	// UpgradeStates lists those that the provider has.
	UpgradeStates() []UpgradeState
	Steer(request Steering) reconcile.Dependent
}

// Steering asks that the upgrade of a pool, or without one of the cluster, be brought to a state.
type Steering struct {
	NodePool   string
	State      UpgradeState
	RespectPDB bool
	// Waits tells that work which needs no step is waited for. Check mode never waits.
	Waits bool
}
