package gke

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

const (
	channelPath = "releaseChannel.channel"
	// mostSkew is how many minor versions nodes may be behind their control plane.
	mostSkew = 2
)

// offer is the versions that a control plane can move to.
type offer struct {
	google.Channel
	source string
}

func (c *cluster) offer(ctx context.Context, channel string) (offer, error) {
	versions, err := c.versions(ctx)
	if inChannel, subscribed := versions.Channels[channel]; subscribed && channel != "UNSPECIFIED" {
		return offer{inChannel, "the " + channel + " channel"}, err
	}
	return offer{google.Channel{Valid: versions.Masters, Default: versions.Default}, "GKE"}, err
}

func (c *cluster) wantedChannel(live jsondoc.Object) string {
	return cmp.Or(jsondoc.GetAs[string](c.want, channelPath), jsondoc.GetAs[string](live, channelPath))
}

func (c *cluster) resolveMasterAlias(ctx context.Context, want, live jsondoc.Object) error {
	alias := want["masterVersion"]
	if !semver.IsAlias(alias) {
		return nil
	}
	offered, err := c.offer(ctx, c.wantedChannel(live))
	if err != nil {
		return err
	}
	want["masterVersion"] = offered.Default
	if alias == semver.Latest {
		want["masterVersion"] = semver.Newest(offered.Valid)
	}
	return nil
}

// way lists the versions to pass through. The first early of them must precede a change of channel,
// because the new channel does not offer the version that runs by then.
func (c *cluster) way(ctx context.Context, live jsondoc.Object, minimum string) (versions []string, early int, err error) {
	running, liveChannel := jsondoc.GetAs[string](live, "currentMasterVersion"), jsondoc.GetAs[string](live, channelPath)
	wanted, err := c.offer(ctx, c.wantedChannel(live))
	if err != nil {
		return nil, 0, err
	}
	for liveChannel != c.wantedChannel(live) && !semver.AtLeast(running, minimum) && len(semver.SameMinor(wanted.Valid, running)) == 0 {
		current, err := c.offer(ctx, liveChannel)
		if err != nil {
			return nil, 0, err
		}
		major, minor := semver.MajorMinor(running)
		stop := minimum
		if _, last := semver.MajorMinor(minimum); last > minor+1 {
			stop = fmt.Sprintf("%d.%d", major, minor+1)
		}
		next, err := current.route(running, stop)
		if err != nil {
			return nil, 0, err
		}
		versions, running = append(versions, next...), next[len(next)-1]
	}
	if semver.AtLeast(running, minimum) {
		return versions, len(versions), nil
	}
	rest, err := wanted.route(running, minimum)
	return append(versions, rest...), len(versions), err
}

// planUpgrade steps one minor version at a time. The first early steps go before all others.
func (c *cluster) planUpgrade(ctx context.Context, live jsondoc.Object, call schema.Call) (steps []reconcile.Step, early int, err error) {
	versions, earlyVersions, err := c.way(ctx, live, jsondoc.GetAs[string](call.Body, "desiredMasterVersion"))
	if err != nil {
		return nil, 0, err
	}
	running := jsondoc.GetAs[string](live, "currentMasterVersion")
	pools, lagging := poolVersions(live), map[string]string{}
	if jsondoc.GetAs[bool](c.want, "removeDefaultNodePool") {
		delete(pools, defaultPool)
	}
	for i, version := range versions {
		for _, name := range trailing(pools, running, version) {
			lagging[name] = cmp.Or(lagging[name], pools[name])
			pools[name] = running
			if c.upgradesPools {
				call.Changes[0].Disrupts = true
				steps = append(steps, reconcile.Step{
					Name: fmt.Sprintf("upgrade the node pool %s to %s", name, running), Changes: schema.WithAfter(call.Changes, running),
					Start: c.write(http.MethodPut, c.path("clusters", c.id, "nodePools", name), jsondoc.Object{"nodeVersion": running}),
				})
			}
		}
		update := jsondoc.Object{"desiredMasterVersion": version}
		if safety := c.want["rollbackSafeUpgrade"]; !jsondoc.IsZero(safety) {
			update["desiredRollbackSafeUpgrade"] = safety
		}
		step := reconcile.Step{Name: "upgrade the control plane to " + version, Changes: call.Changes, Start: c.updateCluster(c.id, update)}
		if i < len(versions)-1 {
			step.Changes = schema.WithAfter(call.Changes, version)
		}
		steps, running = append(steps, step), version
		if i < earlyVersions {
			early = len(steps)
		}
	}
	if len(lagging) > 0 && !c.upgradesPools {
		err = &reconcile.PreconditionError{Remedy: "upgrades those pools", Problem: schema.OptionErrorf("master_version",
			"%s would leave the pools %s more than %d minor versions behind, which GKE does not allow. Go there in stages and "+
				"upgrade the pools in between, or give upgrade_trailing_pools: true, which recreates their nodes", running, jsondoc.Format(lagging), mostSkew)}
	}
	return steps, early, err
}

// poolVersions maps each pool's name to its version. Autopilot's are GKE's to upgrade.
func poolVersions(live jsondoc.Object) map[string]string {
	versions := map[string]string{}
	if !jsondoc.GetAs[bool](live, "autopilot.enabled") {
		for _, pool := range jsondoc.GetAs[[]any](live, "nodePools") {
			versions[jsondoc.GetAs[string](pool, "name")] = jsondoc.GetAs[string](pool, "version")
		}
	}
	return versions
}

// trailing names the pools that a move of the control plane to the next minor version would leave too far behind.
func trailing(pools map[string]string, running, next string) []string {
	_, from := semver.MajorMinor(running)
	_, to := semver.MajorMinor(next)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(pools)), func(name string) bool {
		_, minor := semver.MajorMinor(pools[name])
		return from == to || pools[name] == "" || to-minor <= mostSkew
	})
}

// route lists the versions to pass through, ending with one that meets the minimum.
func (o offer) route(running, minimum string) ([]string, error) {
	final := semver.Select(o.Valid, minimum, o.Default)
	if final == "" {
		return nil, schema.OptionErrorf("master_version", "%s offers nothing that matches %s; it has %s", o.source, minimum, o.summary())
	}
	major, from := semver.MajorMinor(running)
	_, to := semver.MajorMinor(final)
	var route []string
	for minor := from + 1; minor < to; minor++ {
		series := fmt.Sprintf("%d.%d", major, minor)
		next := semver.Select(o.Valid, series, o.Default)
		if next == "" {
			return nil, schema.OptionErrorf("master_version", "the way from %s to %s leads through %s, which %s does not offer; it has %s",
				running, minimum, series, o.source, o.summary())
		}
		route = append(route, next)
	}
	return append(route, final), nil
}

// summary names the newest version of each minor.
func (o offer) summary() string {
	tips := map[string]bool{}
	for _, version := range o.Valid {
		tips[semver.Newest(semver.SameMinor(o.Valid, version))] = true
	}
	return cmp.Or(strings.Join(slices.SortedFunc(maps.Keys(tips), semver.Compare), ", "), "none")
}

// nodeVersion picks the version for a pool's minimum. An alias sent as it is could land past the master.
// A minimum that is past it comes back beside a PreconditionError.
func (p *pool) nodeVersion(ctx context.Context, minimum, master string) (string, error) {
	versions, err := p.versions(ctx)
	if err != nil {
		return "", err
	}
	usable := append(slices.Clone(versions.Nodes), master)
	switch {
	case semver.AtLeast(master, minimum):
		usable = slices.DeleteFunc(usable, func(v string) bool { return !semver.AtLeast(master, v) })
	case semver.Select(usable, minimum, "") != "":
		return minimum, &reconcile.PreconditionError{Remedy: "does so", Problem: schema.OptionErrorf("version",
			"%s is newer than the control plane, which runs %s; raise the cluster's master_version first", minimum, master)}
	}
	if version := semver.Select(usable, minimum, master); version != "" {
		return version, nil
	}
	offered := offer{Channel: google.Channel{Valid: usable}}
	return "", schema.OptionErrorf("version", "GKE offers nothing for nodes that matches %s; it has %s", minimum, offered.summary())
}
