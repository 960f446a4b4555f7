package onprem

import (
	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/semver"
)

// progress is how far one cluster has come on a route.
type progress struct {
	live    jsondoc.Object
	minimum string // a version, an alias, or "" for a cluster that stays
	at      string
	// next holds what the API offers from the running version, and known every version that it names.
	next, known versionCatalog
	partial     bool // known could not be read, and holds only next
}

func newProgress(live jsondoc.Object, minimum string) *progress {
	return &progress{live: live, minimum: minimum, at: runningVersion(live)}
}

// attempted returns the target of an upgrade that is under way or has failed, or "". The field cannot be lowered again.
func (p *progress) attempted() string {
	target := jsondoc.Text(p.live[versionField])
	return lo.Ternary(semver.AtLeast(p.at, target), "", target)
}

func (p *progress) arrived() bool { return p.minimum == "" || semver.AtLeast(p.at, p.minimum) }

func (p *progress) moved() bool { return p.at != runningVersion(p.live) }

// canUpgradeTo tells whether, by the rules, a single upgrade leads to a version.
func (p *progress) canUpgradeTo(version string) bool {
	furthest := release(p.at) + 1
	if !p.isAdmin() && release(p.at) >= firstMinorWithSkips {
		furthest++
	}
	return semver.Compare(version, p.at) > 0 && release(version) <= furthest
}

func (p *progress) isAdmin() bool { return isLinkTo(jsondoc.Text(p.live["name"]), adminClusters) }

// reachable returns the versions that are one upgrade away. An admin cluster skips no minor version even where the API
// would let it, because a plan could not foresee that.
func (p *progress) reachable() versionCatalog {
	if !p.moved() && !p.isAdmin() {
		return p.next
	}
	return lo.PickBy(lo.Ternary(p.moved(), p.known, p.next), func(version string, _ jsondoc.Object) bool { return p.canUpgradeTo(version) })
}
