package gke

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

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

// versionCatalog holds the versions that a control plane can be upgraded to.
type versionCatalog struct {
	valid             []string
	preferred, source string
}

func (c *cluster) catalog(ctx context.Context, channel string) (versionCatalog, error) {
	versions, err := c.versions(ctx)
	if err != nil {
		return versionCatalog{}, err
	}
	for _, offered := range versions.Channels {
		if offered != nil && offered.Channel == channel && channel != "UNSPECIFIED" {
			return versionCatalog{offered.ValidVersions, offered.DefaultVersion, "the " + channel + " channel"}, nil
		}
	}
	return versionCatalog{versions.ValidMasterVersions, versions.DefaultClusterVersion, "GKE"}, nil
}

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
func (c *cluster) planUpgrade(ctx context.Context, live jsondoc.Object, call schema.Call) (steps []reconcile.Step, early int, err error) {
	versions, earlyVersions, err := c.upgradePath(ctx, live, jsondoc.GetAs[string](call.Body, "desiredMasterVersion"))
	if err != nil {
		return nil, 0, err
	}
	running := jsondoc.GetAs[string](live, "currentMasterVersion")
	pools, lagging := poolVersions(live), map[string]string{}
	if jsondoc.GetAs[bool](c.desired, "removeDefaultNodePool") {
		delete(pools, defaultPool)
	}
	for i, version := range versions {
		for _, name := range trailing(pools, running, version) {
			lagging[name] = cmp.Or(lagging[name], pools[name])
			pools[name] = running
			if c.upgradesPools {
				call.Changes[0].Disruptive = true
				steps = append(steps, reconcile.Step{
					ID: "upgrade_pool/" + name + "/" + running, Name: fmt.Sprintf("upgrade the node pool %s to %s", name, running), Changes: schema.WithAfter(call.Changes, running),
					Start: c.write(http.MethodPut, c.Path("clusters", c.id, "nodePools", name), jsondoc.Object{"nodeVersion": running}),
				})
			}
		}
		update := jsondoc.Object{"desiredMasterVersion": version}
		if safety := c.desired["rollbackSafeUpgrade"]; !jsondoc.IsZero(safety) {
			update["desiredRollbackSafeUpgrade"] = safety
		}
		step := reconcile.Step{ID: "upgrade/" + version, Name: "upgrade the control plane to " + version, Changes: call.Changes, Start: c.updateCluster(c.id, update)}
		if i < len(versions)-1 {
			step.Changes = schema.WithAfter(call.Changes, version)
		}
		steps, running = append(steps, step), version
		if i < earlyVersions {
			early = len(steps)
		}
	}
	if len(lagging) > 0 && !c.upgradesPools {
		err = &reconcile.PreconditionError{Remedy: "upgrades those pools", Err: schema.OptionErrorf("master_version",
			"%s would leave the pools %s more than %d minor versions behind, which GKE does not allow. Go there in stages and "+
				"upgrade the pools in between, or give upgrade_trailing_pools: true, which recreates their nodes", running, jsondoc.Format(lagging), maxSkew)}
	}
	return steps, early, err
}

// poolVersions maps each pool's name to its version. Autopilot's are GKE's to upgrade.
func poolVersions(live jsondoc.Object) map[string]string {
	return lo.FilterSliceToMap(jsondoc.Objects(live["nodePools"]), func(pool jsondoc.Object) (string, string, bool) {
		return jsondoc.Text(pool["name"]), jsondoc.Text(pool["version"]), !jsondoc.GetAs[bool](live, "autopilot.enabled")
	})
}

// trailing names the pools that a move of the control plane to the next minor version would leave too far behind.
func trailing(pools map[string]string, running, next string) []string {
	_, from := semver.MajorMinor(running)
	_, to := semver.MajorMinor(next)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(pools)), func(name string) bool {
		_, minor := semver.MajorMinor(pools[name])
		return from == to || pools[name] == "" || to-minor <= maxSkew
	})
}

// path lists one version for each minor after the running one, and ends with one that meets the minimum.
func (o versionCatalog) path(running, minimum string) ([]string, error) {
	final := semver.Select(o.valid, minimum, o.preferred)
	if final == "" {
		return nil, schema.OptionErrorf("master_version", "%s offers nothing that matches %s; it has %s", o.source, minimum, o.summary())
	}
	major, from := semver.MajorMinor(running)
	_, to := semver.MajorMinor(final)
	var path []string
	for minor := from + 1; minor < to; minor++ {
		series := fmt.Sprintf("%d.%d", major, minor)
		next := semver.Select(o.valid, series, o.preferred)
		if next == "" {
			return nil, schema.OptionErrorf("master_version", "the way from %s to %s leads through %s, which %s does not offer; it has %s",
				running, minimum, series, o.source, o.summary())
		}
		path = append(path, next)
	}
	return append(path, final), nil
}

// summary names the newest version of each minor.
func (o versionCatalog) summary() string {
	newest := lo.UniqMap(o.valid, func(version string, _ int) string { return semver.Newest(semver.SameMinor(o.valid, version)) })
	return cmp.Or(strings.Join(slices.SortedFunc(slices.Values(newest), semver.Compare), ", "), "none")
}

// nodeVersion picks a version that meets a pool's minimum and is not newer than the control plane, as GKE's own pick could be.
// If the minimum itself is newer, it is returned with a PreconditionError.
func (p *pool) nodeVersion(ctx context.Context, minimum, master string) (string, error) {
	versions, err := p.versions(ctx)
	if err != nil {
		return "", err
	}
	usable := append(slices.Clone(versions.ValidNodeVersions), master)
	switch {
	case semver.AtLeast(master, minimum):
		usable = slices.DeleteFunc(usable, func(v string) bool { return !semver.AtLeast(master, v) })
	case semver.Select(usable, minimum, "") != "":
		return minimum, &reconcile.PreconditionError{Remedy: "does so", Err: schema.OptionErrorf("version",
			"%s is newer than the control plane, which runs %s; raise the cluster's master_version first", minimum, master)}
	}
	if version := semver.Select(usable, minimum, master); version != "" {
		return version, nil
	}
	return "", schema.OptionErrorf("version", "GKE offers nothing for nodes that matches %s; it has %s", minimum, versionCatalog{valid: usable}.summary())
}
