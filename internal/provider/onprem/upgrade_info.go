package onprem

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// Offered implements provider.Upgradable.
func (c *cluster) Offered(ctx context.Context) ([]string, error) {
	if jsondoc.IsZero(c.task["adminClusterMembership"]) {
		return nil, schema.OptionErrorf("admin_cluster_membership", "is required without cluster, because the versions on offer depend on the admin cluster")
	}
	offered, err := c.installable(ctx, c.task)
	return offered.ready(), err
}

// UpgradeInfo implements provider.Upgradable. The API gives no end of support, and no upgrade beyond the next.
func (c *cluster) UpgradeInfo(ctx context.Context, observed reconcile.Observation, target string, _ time.Time) (info provider.UpgradeInfo, err error) {
	live := observed.Object
	info.Version, info.NodePools, info.InProgress = jsondoc.GetAs[string](live, "status.version"), []provider.PoolVersion{}, []provider.Upgrade{}
	if wanted := jsondoc.Text(live[versionField]); info.Version != "" && !semver.AtLeast(info.Version, wanted) {
		info.InProgress = append(info.InProgress, provider.Upgrade{Phase: jsondoc.Text(live["state"]), TargetVersion: wanted})
	}
	info.BlockIfDegraded("the cluster", observed)
	nodePools, err := c.pools(ctx)
	if err != nil {
		return info, fmt.Errorf("list its node pools: %w", err)
	}
	for _, pool := range nodePools {
		name := path.Base(jsondoc.Text(pool["name"]))
		info.NodePools = append(info.NodePools, provider.PoolVersion{Name: name, Version: jsondoc.GetAs[string](pool, "status.version"), Status: jsondoc.Text(pool["state"])})
		state, _ := observation(pool, nil)
		info.BlockIfDegraded("the pool "+name, state)
	}
	offered, err := c.upgrades(ctx)
	if err != nil {
		return info, err
	}
	info.Available = slices.DeleteFunc(append([]string{}, offered.all()...), func(version string) bool { return semver.AtLeast(info.Version, version) })
	if target != "" {
		addPath(&info, offered, target, cmp.Or(info.Version, jsondoc.Text(live[versionField])))
	}
	return info, nil
}

func addPath(info *provider.UpgradeInfo, offered versionCatalog, target, running string) {
	if semver.AtLeast(running, target) || semver.IsAlias(target) && len(info.Available) == 0 {
		info.Path = []string{}
		return
	}
	next, err := offered.pick(target)
	refusal, refused := errors.AsType[*schema.OptionError](err)
	switch {
	case !refused:
		info.Path = []string{next}
	case semver.IsAlias(target) || semver.Select(offered.all(), target, "") != "":
		info.Block(provider.BlockerDependency, "%s", refusal.Message)
	default:
		info.Block(provider.BlockerNoPath, "%s", refusal.Message)
	}
}
