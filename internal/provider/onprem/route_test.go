package onprem

import (
	"fmt"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/semver"
)

var minors = []string{"1.15", "1.16", "1.28", "1.29", "1.30", "1.31", "1.32", "1.33", "1.34", "1.35"}

// standing returns a cluster to which the API names every version, and no dependency.
func standing(collection, running, minimum string) *progress {
	p := newProgress(jsondoc.Object{"name": "projects/p/locations/l/" + collection + "/c", versionField: running + ".1"}, minimum)
	p.known = lo.Associate(minors, func(minor string) (string, jsondoc.Object) { return minor + ".1", nil })
	p.next = lo.PickBy(p.known, func(version string, _ jsondoc.Object) bool { return p.canUpgradeTo(version) })
	return p
}

func describeHops(r *route) string {
	return strings.Join(lo.Map(r.hops, func(h hop, _ int) string {
		return lo.Ternary(h.admin, "A", "U") + semver.Series(h.version) + lo.Ternary(h.turn == 0, "", fmt.Sprint("#", h.turn))
	}), " ")
}

func TestTheOrderOfHops(t *testing.T) {
	for _, c := range []struct{ admin, adminMinimum, user, userMinimum, hops string }{
		{"1.33", "1.34", "1.33", "1.34", "A1.34 U1.34"},
		{"1.33", "1.34", "1.32", "1.33", "A1.34 U1.33"},
		{"1.31", "1.34", "1.31", "1.34", "A1.32#1 A1.33#2 U1.33#3 A1.34 U1.34"},
		{"1.16", "1.29", "1.15", "1.29", "U1.16#1 A1.28 A1.29 U1.28 U1.29"},
		{"1.32", "1.34", "1.30", "1.32", "U1.31#1 U1.32#2 A1.33 A1.34"},
		{"1.33", "latest", "1.33", "latest", "A1.34 A1.35 U1.35"},
		{"1.31", "latest", "1.31", "", "A1.32 A1.33"},
	} {
		r := &route{admin: standing(adminClusters, c.admin, c.adminMinimum), user: standing(clusters, c.user, c.userMinimum)}
		r.walk()
		require.Equal(t, c.hops, describeHops(r))
	}
}

func TestEveryPairThatCanArriveDoesSoWithinTheRules(t *testing.T) {
	allowed := func(admin, user int) bool {
		return user <= admin && admin-user <= lo.Ternary(minors[admin] >= "1.29", 2, 1)
	}
	var pairs [][2]int
	for admin := range minors {
		for user := range minors {
			if allowed(admin, user) {
				pairs = append(pairs, [2]int{admin, user})
			}
		}
	}
	for _, from := range pairs {
		for _, to := range lo.Filter(pairs, func(to [2]int, _ int) bool { return to[0] >= from[0] && to[1] >= from[1] }) {
			r := &route{admin: standing(adminClusters, minors[from[0]], minors[to[0]]), user: standing(clusters, minors[from[1]], minors[to[1]])}
			r.walk()
			at := from
			for _, h := range r.hops {
				at[lo.Ternary(h.admin, 0, 1)] = lo.IndexOf(minors, semver.Series(h.version))
				require.True(t, allowed(at[0], at[1]), "%v to %v: %s", from, to, describeHops(r))
			}
			require.Equal(t, to, at, "from %v: %s", from, describeHops(r))
		}
	}
}

func TestAFailedUpgradeIsRetriedWithItsOwnTarget(t *testing.T) {
	r := &route{user: newProgress(jsondoc.Object{versionField: "1.32.300-gke.1", "status": jsondoc.Object{"version": "1.31.100-gke.1"}}, "1.32")}
	r.walk()
	require.Equal(t, []hop{{version: "1.32.300-gke.1", first: true}}, r.hops)
}

func TestAGapInTheVersionsIsNamed(t *testing.T) {
	r := &route{user: standing(clusters, "1.28", "1.31")}
	delete(r.user.known, "1.30.1")
	r.walk()
	held, err := r.obstacle(r.user)
	require.False(t, held)
	require.ErrorContains(t, err, "nothing that matches 1.30 is on offer")
}
