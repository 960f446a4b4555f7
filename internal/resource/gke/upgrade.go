package gke

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/field"
	"cloudkube/clusters/internal/reconcile"
)

const channelPath = "releaseChannel.channel"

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

func (c *cluster) wantedChannel(live field.Object) string {
	return cmp.Or(field.GetAs[string](c.want, channelPath), field.GetAs[string](live, channelPath))
}

func (c *cluster) resolveMasterAlias(ctx context.Context, want, live field.Object) error {
	alias := want["masterVersion"]
	if !field.IsVersionAlias(alias) {
		return nil
	}
	offered, err := c.offer(ctx, c.wantedChannel(live))
	if err != nil {
		return err
	}
	want["masterVersion"] = offered.Default
	if alias == field.LatestVersion {
		want["masterVersion"] = field.Newest(offered.Valid)
	}
	return nil
}

// planUpgrade steps one minor version at a time. early tells that the steps must precede
// a change of channel, because the new channel does not offer the version that runs now.
func (c *cluster) planUpgrade(ctx context.Context, live field.Object, call field.Call) (steps []reconcile.Step, early bool, err error) {
	running, minimum := field.GetAs[string](live, "currentMasterVersion"), field.GetAs[string](call.Body, "desiredMasterVersion")
	offered, err := c.offer(ctx, c.wantedChannel(live))
	if err != nil {
		return nil, false, err
	}
	if liveChannel := field.GetAs[string](live, channelPath); liveChannel != c.wantedChannel(live) && len(field.SameMinor(offered.Valid, running)) == 0 {
		if offered, err = c.offer(ctx, liveChannel); err != nil {
			return nil, false, err
		}
		early = true
	}
	route, err := offered.route(running, minimum)
	for _, version := range route {
		update := field.Object{"desiredMasterVersion": version}
		if safety := c.want["rollbackSafeUpgrade"]; !field.IsZero(safety) {
			update["desiredRollbackSafeUpgrade"] = safety
		}
		steps = append(steps, reconcile.Step{Name: "upgrade the control plane to " + version, Changes: call.Changes, Start: c.updateCluster(c.id, update)})
	}
	return steps, early, err
}

// route lists the versions to pass through, ending with one that meets the minimum.
func (o offer) route(running, minimum string) ([]string, error) {
	final := field.Meeting(o.Valid, minimum, o.Default)
	if final == "" {
		return nil, field.Problemf("master_version", "%s offers nothing that matches %s; it has %s", o.source, minimum, o.summary())
	}
	major, from := field.MinorVersion(running)
	_, to := field.MinorVersion(final)
	var route []string
	for minor := from + 1; minor < to; minor++ {
		series := fmt.Sprintf("%d.%d", major, minor)
		next := field.Meeting(o.Valid, series, o.Default)
		if next == "" {
			return nil, field.Problemf("master_version", "the way from %s to %s leads through %s, which %s does not offer; it has %s",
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
		tips[field.Newest(field.SameMinor(o.Valid, version))] = true
	}
	return cmp.Or(strings.Join(slices.SortedFunc(maps.Keys(tips), field.CompareVersions), ", "), "none")
}

// nodeVersion picks the version for a pool's minimum. An alias sent as it is could land past the master.
func (p *pool) nodeVersion(ctx context.Context, minimum, master string) (string, error) {
	if !field.AtLeast(master, minimum) {
		return "", field.Problemf("version", "%s is newer than the control plane, which runs %s; raise the cluster's master_version first", minimum, master)
	}
	versions, err := p.versions(ctx)
	if err != nil {
		return "", err
	}
	usable := slices.DeleteFunc(append(slices.Clone(versions.Nodes), master), func(v string) bool { return !field.AtLeast(master, v) })
	if version := field.Meeting(usable, minimum, master); version != "" {
		return version, nil
	}
	offered := offer{Channel: google.Channel{Valid: usable}}
	return "", field.Problemf("version", "GKE offers nothing for nodes that matches %s; it has %s", minimum, offered.summary())
}
