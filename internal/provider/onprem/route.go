package onprem

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// hop is one upgrade of one cluster.
type hop struct {
	version string
	admin   bool   // it is the admin cluster's
	first   bool   // nothing comes before it, so the server can check it now
	awaits  string // as in route
	turn    int    // as in reconcile.Step
	more    bool   // further hops may follow that cannot be known yet
}

// route works out the upgrades of an admin cluster, of a user cluster, or of both in turns. It sends no request.
type route struct {
	admin, user *progress   // either can be nil
	others      []*progress // the admin cluster's other user clusters, which stay
	hops        []hop
	awaits      string // why the first hop cannot start yet, or ""
	unsettled   bool   // a bystander is changing, and does not show whether that is an upgrade
}

// bystander is a cluster that the route does not move. One that is changing is waited for, and counts with its upgrade's target.
func (r *route) bystander(live jsondoc.Object) *progress {
	p := newProgress(live, "")
	if observed, _ := observation(live, nil); observed.Phase == reconcile.Busy && !stalled(live) {
		r.awaits, r.unsettled = fmt.Sprintf("%s is %s", live["name"], observed.Phase), r.unsettled || p.attempted() == ""
		p.at = cmp.Or(p.attempted(), p.at)
	}
	return p
}

// walk adds hops until neither cluster can or need go further.
func (r *route) walk() {
	for {
		p, version := r.user, r.nextHop(r.user)
		if adminVersion := r.nextHop(r.admin); adminVersion != "" && (version == "" || r.adminGoesFirst(adminVersion, version)) {
			p, version = r.admin, adminVersion
		}
		if version == "" {
			break
		}
		p.at, r.hops = version, append(r.hops, hop{version: version, admin: p == r.admin, first: len(r.hops) == 0 && r.awaits == "", awaits: r.awaits})
	}
	// A stack takes the admin cluster and then the user cluster by itself. Only the hops before that need a turn.
	early := lo.DropRightWhile(lo.DropRightWhile(r.hops, func(h hop) bool { return !h.admin }), func(h hop) bool { return h.admin })
	for i := range early {
		r.hops[i].turn = i + 1
	}
}

// adminGoesFirst decides between two hops that are both possible. The admin cluster waits if its own would only be a stop on the way.
func (r *route) adminGoesFirst(adminVersion, userVersion string) bool {
	if r.admin.attempted() != "" || r.user.attempted() != "" {
		return r.admin.attempted() != ""
	}
	from := r.admin.at
	defer func() { r.admin.at = from }()
	r.admin.at = adminVersion
	return r.admin.arrived() || adminVersion == semver.Newest(r.admin.known.all()) || semver.Compare(r.nextHop(r.user), userVersion) > 0
}

// nextHop returns the furthest version that a cluster can take now on its way, or "".
func (r *route) nextHop(p *progress) string {
	if p == nil || p.arrived() {
		return ""
	}
	attempted := p.attempted()
	if semver.AtLeast(attempted, p.minimum) {
		return attempted
	}
	offered := r.offers(p, p.reachable())
	ready := slices.DeleteFunc(offered.ready(), func(version string) bool {
		return semver.AtLeast(p.at, version) || semver.Compare(version, attempted) < 0
	})
	if !semver.IsAlias(p.minimum) {
		if last := semver.Select(ready, p.minimum, ""); last != "" {
			return last
		}
		// A patch is no progress, unless pools that trail must catch up, which they do only in an upgrade of their cluster.
		ready = slices.DeleteFunc(ready, func(version string) bool {
			return release(version) == release(p.at) && !offered.waitsForPool() || release(version) >= release(p.minimum)
		})
	}
	return semver.Newest(append(ready, attempted))
}

// offers returns a catalog with the dependencies that it has at this point of the route.
func (r *route) offers(p *progress, catalog versionCatalog) versionCatalog {
	return lo.MapValues(catalog, func(entry jsondoc.Object, version string) jsondoc.Object {
		listed, open := jsondoc.Objects(entry["dependencies"]), r.skew(p, version)
		if len(open) == 0 {
			open = lo.Reject(listed, func(dependency jsondoc.Object, _ int) bool { return r.meets(dependency) })
		}
		return jsondoc.Object{"hasDependencies": len(listed) == 0 && entry["hasDependencies"] == true, "dependencies": lo.ToAnySlice(open)}
	})
}

// skew returns, in the form of the API's dependencies, the clusters that the version rules want upgraded before p takes a version.
func (r *route) skew(p *progress, version string) []jsondoc.Object {
	related, needed := []*progress{r.admin}, version
	if p == r.admin {
		related, needed = append([]*progress{r.user}, r.others...), oldestManaged(version)
	}
	return lo.FilterMap(lo.Compact(related), func(other *progress, _ int) (jsondoc.Object, bool) {
		return jsondoc.Object{"resourceName": other.live["name"], "currentVersion": other.at, "targetVersion": needed}, !semver.AtLeast(other.at, needed)
	})
}

// meets tells whether the hops so far have settled a dependency that the API names.
func (r *route) meets(dependency jsondoc.Object) bool {
	if isPool(dependency) {
		return r.user != nil && r.user.moved()
	}
	return slices.ContainsFunc(lo.Compact(append([]*progress{r.admin, r.user}, r.others...)), func(p *progress) bool {
		named := sameResource(dependency["resourceName"], p.live["name"]) || sameResource(dependency["membership"], membershipOf(p.live))
		return named && semver.AtLeast(p.at, jsondoc.Text(dependency["targetVersion"]))
	})
}

// ahead returns every version that is newer than the one which the cluster has reached.
func (r *route) ahead(p *progress) versionCatalog {
	return r.offers(p, lo.OmitBy(lo.Assign(p.known, p.reachable()), func(version string, _ jsondoc.Object) bool { return semver.AtLeast(p.at, version) }))
}

// obstacle says what keeps a cluster from its minimum, or for an alias from any newer version.
// held tells that the version exists, and waits for something else to be upgraded.
func (r *route) obstacle(p *progress) (held bool, err error) {
	offered, wanted := r.ahead(p), p.minimum
	if p.arrived() || semver.IsAlias(wanted) && len(offered) == 0 {
		return false, nil
	}
	if len(offered) == 0 {
		return false, schema.OptionErrorf(versionOption, "nothing that matches %s is on offer; the newest version that it can reach is %s", wanted, p.at)
	}
	if _, err = offered.pick(wanted); err == nil {
		// The target is free, so it is the next minor version that is missing or held.
		offered, wanted = r.offers(p, p.reachable()), seriesOf(release(p.at)+1)
		_, err = offered.pick(wanted)
	}
	if err == nil {
		return false, schema.OptionErrorf(versionOption, "no upgrade on offer leads to %s", p.minimum)
	}
	return semver.IsAlias(wanted) || semver.Select(offered.all(), wanted, "") != "", err
}

// heldByUnknown tells that a next version waits for a cluster which the API does not name, as it does not name one that is not enrolled.
func (r *route) heldByUnknown(p *progress) bool {
	return lo.SomeBy(lo.Values(r.offers(p, p.reachable())), func(entry jsondoc.Object) bool { return entry["hasDependencies"] == true })
}

// hopsOf returns a cluster's share of the route.
func (r *route) hopsOf(p *progress) []hop {
	return lo.Filter(r.hops, func(h hop, _ int) bool { return h.admin == (p == r.admin) })
}
