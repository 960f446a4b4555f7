package gke

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

const (
	channelPath = "releaseChannel.channel"
	// maxSkew is how many minor versions nodes may be behind their control plane.
	maxSkew = 2
)

func (c *cluster) desiredChannel(live jsondoc.Object) string {
	return cmp.Or(jsondoc.GetAs[string](c.desired, channelPath), jsondoc.GetAs[string](live, channelPath))
}

func (c *cluster) resolveMasterAlias(ctx context.Context, desired, live jsondoc.Object) error {
	alias := desired["masterVersion"]
	if !semver.IsAlias(alias) {
		return nil
	}
	offered, err := c.catalog(ctx, c.desiredChannel(live))
	if err != nil {
		return err
	}
	desired["masterVersion"] = offered.preferred
	if alias == semver.Latest {
		desired["masterVersion"] = semver.Newest(offered.valid)
	}
	return nil
}

// upgradePath lists the versions to upgrade through. When the task also changes the release channel, and the new channel
// has dropped the running version, the first upgrades must happen in the old channel: early is how many.
func (c *cluster) upgradePath(ctx context.Context, live jsondoc.Object, minimum string) (versions []string, early int, err error) {
	running, liveChannel := jsondoc.GetAs[string](live, "currentMasterVersion"), jsondoc.GetAs[string](live, channelPath)
	requested, err := c.catalog(ctx, c.desiredChannel(live))
	if err != nil {
		return nil, 0, err
	}
	for liveChannel != c.desiredChannel(live) && !semver.AtLeast(running, minimum) && len(semver.SameMinor(requested.valid, running)) == 0 {
		current, err := c.catalog(ctx, liveChannel)
		if err != nil {
			return nil, 0, err
		}
		major, minor := semver.MajorMinor(running)
		stop := minimum
		if _, last := semver.MajorMinor(minimum); last > minor+1 {
			stop = fmt.Sprintf("%d.%d", major, minor+1)
		}
		next, err := current.path(running, stop)
		if err != nil {
			return nil, 0, err
		}
		versions, running = append(versions, next...), next[len(next)-1]
	}
	if semver.AtLeast(running, minimum) {
		return versions, len(versions), nil
	}
	rest, err := requested.path(running, minimum)
	return append(versions, rest...), len(versions), err
}

// planUpgrade goes one minor version at a time. With upgradesPools, pools are upgraded in between, so that they never
// trail by more than maxSkew. early is how many of the steps must come before the cluster's other updates.
func (c *cluster) planUpgrade(ctx context.Context, t *transition, call schema.Call) (steps []reconcile.Step, early int, err error) {
	versions, earlyVersions, err := c.upgradePath(ctx, t.live, jsondoc.GetAs[string](call.Body, "desiredMasterVersion"))
	if err != nil {
		return nil, 0, err
	}
	running, target := jsondoc.GetAs[string](t.live, "currentMasterVersion"), versions[len(versions)-1]
	if emulatedVersion(t.live) != "" && semver.Series(target) != semver.Series(running) {
		return nil, 0, soakError("master_version", target, t.live)
	}
	pools, lagging, nodes := poolVersions(t.live), map[string]string{}, c.newCensus()
	for i, version := range versions {
		for _, name := range trailing(pools, running, version) {
			lagging[name] = cmp.Or(lagging[name], pools[name])
			if pools[name] = running; !c.upgradesPools {
				continue
			}
			pool := findPool(t.live, name)
			changes := withDisruption(schema.WithAfter(call.Changes, running), nodes.hasNodes(ctx, pool))
			changes[0].Pools = []string{name}
			steps = append(steps, reconcile.Step{
				ID: "upgrade_pool/" + name + "/" + running, Name: fmt.Sprintf("upgrade the node pool %s to %s", name, running),
				Changes: changes, Start: c.updateNodePool(c.id, name, jsondoc.Object{"nodeVersion": running}, pool),
			})
		}
		update, changes := jsondoc.Object{"desiredMasterVersion": version}, schema.WithAfter(call.Changes, version)
		if version == target {
			changes, err = slices.Clone(call.Changes), c.addSoak(update, running, version)
		}
		steps = append(steps, reconcile.Step{
			ID: "upgrade/" + version, Name: "upgrade the control plane to " + version, Changes: changes, Start: c.updateCluster(c.id, update, t.live),
		})
		if running = version; i < earlyVersions {
			early = len(steps)
		}
	}
	c.upgrade = plannedUpgrade{master: target, pools: pools}
	switch {
	case len(lagging) == 0:
	case c.upgradesPools:
		steps[len(steps)-1].Changes[0].Effect = "also upgrades " + namePools(slices.Sorted(maps.Keys(lagging)))
	default:
		t.await("upgrades those pools", "masterVersion",
			"%s would leave the pools %s more than %d minor versions behind, which GKE does not allow. Go there in stages and "+
				"upgrade the pools in between, or give upgrade_trailing_pools: true, which recreates their nodes", running, jsondoc.Format(lagging), maxSkew)
	}
	return steps, early, cmp.Or(err, nodes.err)
}

// poolVersions maps each pool's name to its version. Autopilot's are GKE's to upgrade.
func poolVersions(live jsondoc.Object) map[string]string {
	return lo.FilterSliceToMap(poolsOf(live), func(pool jsondoc.Object) (string, string, bool) {
		return jsondoc.Text(pool["name"]), jsondoc.Text(pool["version"]), !isAutopilot(live)
	})
}

// trailing names the pools that a move of the control plane to the next minor version would leave too far behind.
func trailing(pools map[string]string, running, next string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(pools)), func(name string) bool {
		return pools[name] == "" || !semver.Strands(pools[name], running, next, maxSkew)
	})
}

// checkChannel looks for a move to a release channel that lacks the version which the cluster stays on.
func (c *cluster) checkChannel(ctx context.Context, t *transition) error {
	if !t.touches(channelPath) || !inChannel(t.after) || t.touches("masterVersion") {
		return nil
	}
	offered, err := c.catalog(ctx, c.desiredChannel(t.live))
	if running := jsondoc.Text(t.live["currentMasterVersion"]); len(offered.valid) > 0 && len(semver.SameMinor(offered.valid, running)) == 0 {
		t.await("upgrades the cluster", channelPath, "%s lacks %s, which the cluster runs; it has %s. Take another channel, or give a master_version of this one",
			offered.source, semver.Series(running), offered.summary())
	}
	return unlessDenied(err)
}
