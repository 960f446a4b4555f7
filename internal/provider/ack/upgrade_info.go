package ack

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// Offered implements provider.Upgradable.
func (c *cluster) Offered(ctx context.Context) ([]string, error) { return c.offered(ctx, nil, "") }

// UpgradeInfo implements provider.Upgradable.
func (c *cluster) UpgradeInfo(ctx context.Context, observed reconcile.Observation, target string, _ time.Time) (info provider.UpgradeInfo, err error) {
	live := observed.Object
	info.Version, info.NodePools = bareVersion(live["current_version"]), []provider.PoolVersion{}
	entries, err := c.versionEntries(ctx, live, info.Version)
	if err != nil {
		return info, err
	}
	for _, entry := range entries {
		if bareVersion(entry["version"]) == info.Version {
			info.Available, info.EndOfSupport = jsondoc.Strings(entry["upgradable_versions"]), jsondoc.Text(entry["expiration_date"])
		}
	}
	info.BlockIfDegraded("the cluster", observed)
	pools, err := c.poolsNamed(ctx, "")
	if err != nil {
		return info, fmt.Errorf("list its node pools: %w", err)
	}
	for _, pool := range pools {
		name, version := poolNameOf(pool), kubeletVersion(pool)
		state, _ := poolObservation(pool, nil)
		info.Nodes += nodeCount(pool)
		info.NodePools = append(info.NodePools, provider.PoolVersion{
			Name: name, ID: jsondoc.GetAs[string](pool, poolIDPath), Version: version, Status: jsondoc.GetAs[string](pool, "status.state"),
			Automatic: jsondoc.Get(pool, autoModePath) == true, Unusable: takesNoUpgrade(state.Phase),
		})
		if info.BlockIfDegraded("the pool "+name, state); version != "" && nodeCount(pool) > 0 && trails(semver.Series(version), semver.Series(info.Version)) {
			info.Block(provider.BlockerSkew, "the pool %s runs %s, behind the control plane's %s", name, version, info.Version)
		}
	}
	if target != "" {
		if err := c.addPath(ctx, &info, live, target); err != nil {
			return info, err
		}
	}
	return info, c.addTasks(ctx, &info, pools)
}

func (c *cluster) addPath(ctx context.Context, info *provider.UpgradeInfo, live jsondoc.Object, target string) error {
	desired := jsondoc.Object{"kubernetes_version": target}
	if err := c.resolveAlias(ctx, desired, live); err != nil {
		return err
	}
	path, err := upgradePath(info.Version, jsondoc.Text(desired["kubernetes_version"]), func(running string) ([]string, error) { return c.offered(ctx, live, running) })
	if refusal, ok := errors.AsType[*schema.OptionError](err); ok {
		info.Block(provider.BlockerNoPath, "%s", refusal.Message)
		return nil
	}
	info.Path = append([]string{}, path...)
	return err
}

// addTasks finds the upgrades of the cluster and its pools.
func (c *cluster) addTasks(ctx context.Context, info *provider.UpgradeInfo, pools []jsondoc.Object) error {
	tasks, err := c.openTasks(ctx, pools)
	if err != nil {
		return c.skipCheck(ctx, "in_progress", err)
	}
	info.InProgress = lo.FilterMap(tasks, func(task openTask, _ int) (provider.Upgrade, bool) { return task.Upgrade, task.upgrades })
	return nil
}
