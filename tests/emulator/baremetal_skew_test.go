package emulator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

func minor(n string) string { return "1." + n + ".100-gke.100" }

func at(n string) string { return "bareMetalVersion: " + minor(n) }

// withAdminAndEdge returns the admin cluster "admin" and its user cluster "edge", both at a minor.
func withAdminAndEdge(t *testing.T, n string) *cloud {
	t.Helper()
	c := withAdmin(t, at(n))
	c.ok("POST", createEdge, edgeBody(t, at(n)))
	return c
}

// offers returns the answer to a version query by version.
func (c *cloud) offers(collection, query string) map[string]doc.Object {
	c.t.Helper()
	byVersion := map[string]doc.Object{}
	for _, offer := range doc.List[doc.Object](c.ok("POST", collection+":queryVersionConfig?"+query, ""), "versions") {
		byVersion[doc.String(offer, "version")] = offer
	}
	return byVersion
}

func upgradeOf(path string) string { return "upgradeConfig.clusterName=" + path[len("/v1/"):] }

func TestAnAdminClusterAndItsUserClusterGoUpThreeMinors(t *testing.T) {
	t.Parallel()
	c := withAdminAndEdge(t, "30")
	c.SetAdminVersion("1.16.2") // It is for other memberships.
	refused(t, c.call("PATCH", edge, at("31")), 400, "admin cluster first")
	holds(t, c.offers(metalClusters, upgradeOf(edge))[minor("31")], "hasDependencies: true, dependencies: [{resourceName: "+c.numbered(adminCluster)+
		", membership: "+c.numbered(admin)+", currentVersion: "+minor("30")+", targetVersion: "+minor("31")+"}]")

	c.ok("PATCH", adminCluster, at("31"))
	refused(t, c.call("PATCH", adminCluster, at("33")), 400, "one step")
	assert.NotContains(t, c.offers(adminClusters, upgradeOf(adminCluster)), minor("33"))
	c.ok("PATCH", adminCluster, at("32"))
	refused(t, c.call("PATCH", adminCluster, at("33")), 400, "bareMetalClusters/edge")
	offers := c.offers(adminClusters, upgradeOf(adminCluster))
	require.Len(t, offers, 3)
	holds(t, offers["1.32.200-gke.50"], "hasDependencies: null, dependencies: null")
	holds(t, offers[minor("33")], "hasDependencies: true, dependencies: [{resourceName: "+c.numbered(edge)+
		", membership: "+doc.String(c.get(edge), "fleet.membership")+", currentVersion: "+minor("30")+", targetVersion: "+minor("31")+"}]")

	c.ok("PATCH", edge, at("31"))
	c.ok("PATCH", adminCluster, at("33"))
	c.ok("PATCH", edge, at("33"))
	for _, path := range []string{adminCluster, edge} {
		holds(t, c.get(path), "status.version: "+minor("33"))
	}
	refused(t, c.call("POST", adminClusters+":queryVersionConfig?"+upgradeOf(edge), ""), 400, "bareMetalAdminClusters")
}

func TestTheSkewIsOneMinorBefore129(t *testing.T) {
	t.Parallel()
	c := withAdmin(t, "")
	c.ok("POST", createEdge, edgeBody(t, "bareMetalVersion: 1.15.11"))
	refused(t, c.call("PATCH", adminCluster, at("28")), 400, "upgrade that to 1.16.2")
	c.ok("PATCH", edge, "bareMetalVersion: 1.16.2")
	c.ok("PATCH", adminCluster, at("28"))
	c.ok("PATCH", adminCluster, at("29"))
	refused(t, c.call("PATCH", adminCluster, at("30")), 400, "upgrade that to "+minor("28"))
}

func TestANewUserClusterStaysNearItsAdminCluster(t *testing.T) {
	t.Parallel()
	c := withAdmin(t, at("32"))
	for _, query := range []string{"createConfig.adminClusterName=" + adminCluster[len("/v1/"):], "createConfig.adminClusterMembership=" + admin} {
		offers := c.offers(metalClusters, query)
		assert.NotContains(t, offers, "1.29.200-gke.50")
		assert.Equal(t, doc.Object{"version": minor("30")}, offers[minor("30")])
		holds(t, offers["1.32.200-gke.50"], "hasDependencies: true")
	}
	c.ok("DELETE", adminCluster+":unenroll", "") // It still runs, and still sets the limits.
	refused(t, c.call("POST", createEdge, edgeBody(t, "bareMetalVersion: 1.32.200-gke.50")), 400, "admin cluster first")
	refused(t, c.call("POST", createEdge, edgeBody(t, at("29"))), 400, "too far behind")
	c.ok("POST", createEdge, edgeBody(t, at("30")))
	c.ok("POST", metalClusters+"?bareMetalClusterId=free", edgeBody(t, "adminClusterMembership: "+admin+"2"))
}

func TestAnUnenrolledUserClusterHoldsItsAdminClusterBack(t *testing.T) {
	t.Parallel()
	c := withAdmin(t, at("32"))
	c.ok("POST", createEdge, edgeBody(t, at("30")))
	c.ok("DELETE", edge+":unenroll", "")
	holds(t, c.offers(adminClusters, upgradeOf(adminCluster))[minor("33")], "hasDependencies: true, dependencies: null")
	refused(t, c.call("PATCH", adminCluster, at("33")), 400, "not enrolled")
}

func TestAPoolThatTrailsHoldsItsClusterBack(t *testing.T) {
	t.Parallel()
	c := withAdminAndEdge(t, "31")
	c.ok("POST", edgePools+"?bareMetalNodePoolId=web", workers)
	c.ok("PATCH", adminCluster, at("32"))
	c.ok("POST", "/_emulator/edit-bare-metal", edgeWebRef+"patch: {status: {version: "+minor("29")+"}}")
	holds(t, c.offers(metalClusters, upgradeOf(edge))[minor("32")],
		"dependencies: [{resourceName: "+c.numbered(edgeWeb)+", currentVersion: "+minor("29")+", targetVersion: "+minor("30")+"}]")
	refused(t, c.call("PATCH", edge, at("32")), 400, "bareMetalNodePools/web")
	c.ok("PATCH", edge, "bareMetalVersion: 1.31.200-gke.50")
	c.ok("PATCH", edge, at("32"))
	holds(t, c.get(edgeWeb), "status.version: "+minor("32"))
}

func TestAnAdminClusterAndItsUserClusterUpgradeInTurn(t *testing.T) {
	t.Parallel()
	c := newCloud(t, time.Minute)
	c.AddAdminCluster(emulator.Project, "us-west1", "admin", parse(t, at("31")))
	c.ok("POST", createEdge, edgeBody(t, at("30")))
	refused(t, c.call("PATCH", adminCluster, at("32")), 400, "in progress")
	c.FinishOperations()

	c.Inject(emulator.Fault{Kind: emulator.FaultOperationError})
	c.ok("PATCH", adminCluster, at("32"))
	refused(t, c.call("PATCH", edge, at("31")), 400, "in progress")
	c.FinishOperations()
	holds(t, c.get(adminCluster), "state: DEGRADED, status.version: "+minor("31")+", "+at("32"))
	c.ok("PATCH", edge, at("31"))
	c.FinishOperations()
	refused(t, c.call("PATCH", edge, at("32")), 400, "admin cluster first")
}
