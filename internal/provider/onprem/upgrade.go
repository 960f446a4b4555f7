package onprem

import (
	"context"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// upgrader is where the two kinds of cluster differ in their versions.
type upgrader interface {
	// installable returns the versions that a new cluster like this one could have.
	installable(ctx context.Context, like jsondoc.Object) (versionCatalog, error)
	// route returns the upgrades towards a minimum, and how far they bring this cluster.
	route(ctx context.Context, live jsondoc.Object, minimum string) (*route, *progress, error)
}

// readOffers fills in the catalogs of a cluster that is to be upgraded. It reads only the first where that settles the matter.
func (c *clusterBase) readOffers(ctx context.Context, p *progress, alone bool) (err error) {
	if p.arrived() || semver.AtLeast(p.attempted(), p.minimum) {
		return nil
	}
	if p.next, err = c.upgrades(ctx); err != nil {
		return err
	}
	p.known = p.next
	if alone && (len(p.next) == 0 || semver.Select(p.reachable().ready(), p.minimum, "") != "") {
		return nil
	}
	all, err := c.upgrader.installable(ctx, p.live)
	if kind := cloud.KindOf(err); kind == cloud.Invalid || kind == cloud.NotFound {
		c.Warn(fmt.Sprintf("%s: only the next upgrade of %s is known, because the later versions could not be read: %v", versionOption, c.id(), err))
		p.partial = true
		return nil
	}
	p.known = lo.Assign(all, p.next)
	return err
}

// hops returns the upgrades that a minimum needs. An alias stops where the cluster is held up, with a warning.
func (c *clusterBase) hops(ctx context.Context, live jsondoc.Object, minimum string) ([]hop, error) {
	r, p, err := c.upgrader.route(ctx, live, minimum)
	if err != nil {
		return nil, err
	}
	// A stack may have worked the route out while an upgrade was still under way.
	hops := lo.Reject(r.hopsOf(p), func(h hop, _ int) bool { return semver.AtLeast(runningVersion(live), h.version) })
	held, obstacle := r.obstacle(p)
	if !semver.IsAlias(minimum) {
		if held && r.unsettled {
			return nil, &cloud.Error{Kind: cloud.Busy, Message: fmt.Sprintf("%s, which may settle this: %v", r.awaits, obstacle)}
		}
		if obstacle == nil {
			c.warnOfOvershoot(p.at, minimum)
		}
		return hops, obstacle
	}
	switch {
	case held:
		c.Warn(fmt.Sprintf("%s goes no further than %s. %v", c.id(), p.at, obstacle))
	case len(hops) > 0 && (obstacle != nil || p.partial):
		hops[len(hops)-1].more = true
		c.Warn(fmt.Sprintf("%s: more upgrades of %s may follow the one to %s; check mode cannot show them", versionOption, c.id(), p.at))
	}
	return hops, nil
}

func (c *clusterBase) resolveAlias(ctx context.Context, desired, live jsondoc.Object) (err error) {
	if c.toLatest = nil; !semver.IsAlias(desired[versionField]) {
		return nil
	}
	if neverBuilt(live) {
		offered, err := c.upgrader.installable(ctx, live)
		desired[versionField] = semver.Newest(append(offered.ready(), jsondoc.Text(live[versionField])))
		return err
	}
	c.toLatest, err = c.hops(ctx, live, semver.Latest)
	desired[versionField] = lo.LastOr(c.toLatest, hop{version: jsondoc.Text(live[versionField])}).version
	return err
}

// resolveCreationVersion completes a short version in body. A full one is left for the server to judge.
func (c *clusterBase) resolveCreationVersion(ctx context.Context, body, record jsondoc.Object) error {
	minimum := jsondoc.Text(body[versionField])
	if _, minor := semver.MajorMinor(minimum); strings.Contains(minimum, "-gke.") || strings.Count(minimum, ".") == 2 && minor < firstMinorWithBuilds {
		return nil
	}
	offered, err := c.upgrader.installable(ctx, record)
	if err != nil {
		return err
	}
	version, err := offered.pick(minimum)
	body[versionField] = version
	c.warnOfOvershoot(version, minimum)
	return err
}

func (c *clusterBase) warnOfOvershoot(version, minimum string) {
	if semver.Overshoots(version, minimum) {
		c.Warn(fmt.Sprintf("%s: %s is not on offer, so %s is taken; versions are minimums", versionOption, minimum, version))
	}
}

// planUpgrades plans a patch for each hop. The loop plans again before each, by what the API then offers.
func (c *clusterBase) planUpgrades(ctx context.Context, call schema.Call, live jsondoc.Object) (steps []reconcile.Step, err error) {
	hops := c.toLatest
	if len(hops) == 0 {
		if hops, err = c.hops(ctx, live, jsondoc.Text(call.Body[versionField])); err != nil {
			return nil, err
		}
	}
	return lo.Map(hops, func(h hop, _ int) reconcile.Step {
		step := c.patch(schema.Call{
			ID: "upgrade/" + h.version, Name: "upgrade to " + h.version,
			Body: jsondoc.Object{versionField: h.version}, Changes: schema.WithAfter(call.Changes, h.version),
		}, live, "")
		step.Turn, step.Goal, step.NeedsFollowUp = h.turn, jsondoc.Object{versionField: h.version}, h.more
		if h.awaits != "" {
			step.Start = reconcile.Blocked(h.awaits)
		}
		if !h.first {
			step.ServerDryRun = nil
		}
		return step
	}), nil
}
