package onprem

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// Offered implements provider.Upgradable.
func (c *cluster) Offered(ctx context.Context) ([]string, error) {
	if jsondoc.IsZero(c.task[adminField]) {
		return nil, schema.OptionErrorf(adminOption, "is required without cluster, because the versions on offer depend on the admin cluster")
	}
	membership, err := c.toMembership(ctx, jsondoc.Text(c.task[adminField]))
	if err != nil {
		return nil, err
	}
	offered, err := c.installable(ctx, jsondoc.Object{adminField: membership})
	return offered.ready(), err
}

// UpgradeInfo implements provider.Upgradable. The API gives no end of support.
func (c *cluster) UpgradeInfo(ctx context.Context, observed reconcile.Observation, target string, _ time.Time) (info provider.UpgradeInfo, err error) {
	live := observed.Object
	info.Version, info.NodePools, info.InProgress = jsondoc.GetAs[string](live, "status.version"), []provider.PoolVersion{}, []provider.Upgrade{}
	if wanted := jsondoc.Text(live[versionField]); info.Version != "" && !semver.AtLeast(info.Version, wanted) {
		info.InProgress = append(info.InProgress, provider.Upgrade{Phase: jsondoc.Text(live["state"]), TargetVersion: wanted})
	}
	blockIfTroubled(&info, "the cluster", observed)
	nodePools, err := c.pools(ctx)
	if err != nil {
		return info, fmt.Errorf("list its node pools: %w", err)
	}
	for _, pool := range nodePools {
		name := path.Base(jsondoc.Text(pool["name"]))
		info.NodePools = append(info.NodePools, provider.PoolVersion{Name: name, Version: jsondoc.GetAs[string](pool, "status.version"), Status: jsondoc.Text(pool["state"])})
		state, _ := observation(pool, nil)
		blockIfTroubled(&info, "the pool "+name, state)
	}
	offered, err := c.upgrades(ctx)
	if err != nil {
		return info, err
	}
	info.Available = slices.DeleteFunc(append([]string{}, offered.all()...), func(version string) bool { return semver.AtLeast(info.Version, version) })
	if target != "" {
		err = c.addPath(ctx, &info, live, target)
	}
	return info, err
}

// blockIfTroubled also counts what keeps reconciling with an error, which is all that the API shows of a dead machine.
func blockIfTroubled(info *provider.UpgradeInfo, what string, observed reconcile.Observation) {
	if observed.Phase == reconcile.Busy && jsondoc.GetAs[string](observed.Object, "status.errorMessage") != "" {
		observed.Phase = reconcile.Degraded
	}
	info.BlockIfDegraded(what, observed)
}

func (c *cluster) addPath(ctx context.Context, info *provider.UpgradeInfo, live jsondoc.Object, target string) error {
	r, p, err := c.route(ctx, live, target)
	if err != nil {
		return err
	}
	held, obstacle := r.obstacle(p)
	if obstacle == nil || semver.IsAlias(target) && len(r.hops) > 0 {
		info.Path = lo.Map(r.hops, func(h hop, _ int) string { return h.version })
		return nil
	}
	info.Block(lo.Ternary(held, provider.BlockerDependency, provider.BlockerNoPath), "%s", strings.TrimPrefix(obstacle.Error(), versionOption+": "))
	return nil
}
