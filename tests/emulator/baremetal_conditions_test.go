package emulator_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

const edgeWebRef = "location: us-west1, cluster: edge, pool: web, "

func (c *cloud) edgeUpgrades() []doc.Object {
	c.t.Helper()
	return doc.List[doc.Object](c.ok("POST", metalClusters+":queryVersionConfig?upgradeConfig.clusterName="+edge[len("/v1/"):], ""), "versions")
}

func TestWithoutItsAdminClusterOnlyIgnoreErrorsDeletes(t *testing.T) {
	t.Parallel()
	c := withEdgeWeb(t, "")
	c.ok("POST", "/_emulator/admin-unreachable", "unreachable: true")
	refused(t, c.call("PATCH", edge, "description: x"), 400, "admin cluster")
	refused(t, c.call("POST", edgePools+"?bareMetalNodePoolId=more", workers), 400, "admin cluster")
	for _, path := range []string{edgeWeb, edge} {
		holds(t, c.outcome(c.ok("DELETE", path, "")), "error.code: 14, metadata.controlPlaneDisconnected: true")
		holds(t, c.get(path), "state: RUNNING")
		holds(t, c.outcome(c.ok("DELETE", path+"?ignoreErrors=true", "")), "done: true, error: null")
		refused(t, c.call("GET", path, ""), 404, "not found")
	}
	assert.True(t, c.RunsOnPremises("edge"))
	assert.Empty(t, c.Disruptions())
}

func TestAVersionBlockedWithoutAList(t *testing.T) {
	t.Parallel()
	const version = "1.28.200-gke.50"
	c := withEdge(t, "")
	c.ok("POST", "/_emulator/block-version", "blocked: true, version: "+version)
	assert.Equal(t, doc.Object{"version": version, "hasDependencies": true}, c.edgeUpgrades()[0])
	refused(t, c.call("PATCH", edge, "bareMetalVersion: "+version), 400, "dependencies")
	c.BlockBareMetalVersion(version, false)
	c.ok("PATCH", edge, "bareMetalVersion: "+version)
	holds(t, c.get(edge), "status.version: "+version)
}

func TestTheNewestVersionIsSeveralUpgradesAway(t *testing.T) {
	t.Parallel()
	c := withEdge(t, "bareMetalVersion: 1.28.100-gke.100")
	var minors []string
	for offers := c.edgeUpgrades(); len(offers) > 0; offers = c.edgeUpgrades() {
		version := doc.String(offers[0], "version")
		c.ok("PATCH", edge, "bareMetalVersion: "+version)
		minors = append(minors, version[:4])
	}
	assert.Equal(t, []string{"1.29", "1.30", "1.31", "1.33", "1.34"}, minors)
	assert.Len(t, c.Disruptions(), 5)
}

func TestAnnotationsOfTheServerAndOfUsers(t *testing.T) {
	t.Parallel()
	c := withEdge(t, `annotations: {baremetal.cluster.gke.io/prevent-deletion: "true", preview.baremetal.cluster.gke.io/x: enable}`)
	assert.Subset(t, c.get(edge)["annotations"], doc.Object{
		"baremetal.cluster.gke.io/install-version":                              "1.16.2",
		"preview.baremetal.cluster.gke.io/incremental-network-preflight-checks": "Enable",
		"preview.baremetal.cluster.gke.io/x":                                    "enable",
	})
	refused(t, c.call("DELETE", edge+"?force=true&ignoreErrors=true", ""), 400, "prevent-deletion")
	c.ok("PATCH", edge+"?updateMask=annotations", "")
	holds(t, c.get(edge), "annotations: null")
	c.ok("DELETE", edge, "")
	assert.False(t, c.RunsOnPremises("edge"))
}

func TestPreflightWarningsFailNothing(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0)
	c.ok("POST", "/_emulator/preflight-warning", "reason: ClockSkew")
	c.Inject(emulator.Fault{Kind: emulator.FaultPreflight})
	op := c.outcome(c.ok("POST", createEdge, edgeBody(t, "")))
	results := doc.List[doc.Object](doc.List[doc.Object](op, "error.details")[1], "validationCheck.status.result")
	require.Len(t, results, 3)
	holds(t, results[0], "state: STATE_WARNING, reason: ClockSkew")
	holds(t, results[1], "state: STATE_FAILURE")

	holds(t, c.outcome(c.ok("POST", createEdge, edgeBody(t, ""))), "error: null, response.state: RUNNING")
	assert.Equal(t, results[:1], doc.List[doc.Object](c.get(edge), "validationCheck.status.result"))
}

func TestADeadMachineStallsItsPoolUntilItIsRemoved(t *testing.T) {
	t.Parallel()
	c := withEdgeWeb(t, "")
	assert.Equal(t, 400, c.call("POST", "/_emulator/kill-machine", edgeWebRef+"address: 10.200.0.99").status)
	c.KillMachine(emulator.Project, "us-west1", "edge", "web", "10.200.0.21")
	c.FinishOperations()
	holds(t, c.get(edgeWeb), `state: RECONCILING, reconciling: true, status.errorMessage: "Machines are not reachable: 10.200.0.21."`)
	refused(t, c.call("PATCH", edgeWeb, "displayName: x"), 400, "in progress")
	refused(t, c.call("PATCH", edge, "description: x"), 400, "in progress")
	c.ok("PATCH", edgeWeb, "nodePoolConfig: {nodeConfigs: [{nodeIp: 10.200.0.20}]}")
	holds(t, c.get(edgeWeb), "state: RUNNING, reconciling: null, status.errorMessage: null")
	assert.Empty(t, c.Disruptions())
}

func TestABareMetalPoolWithFieldsThatDiscoveryLacks(t *testing.T) {
	t.Parallel()
	c := withEdgeWeb(t, "")
	c.ok("POST", "/_emulator/edit-bare-metal", edgeWebRef+`patch: {nodePoolConfig: {kubeletConfig: {maxPulls: 4},
		nodeConfigs: [{nodeIp: 10.200.0.20, rack: a}]}}`)
	c.ok("PATCH", edgeWeb+"?updateMask=nodePoolConfig", doc.Text(c.get(edgeWeb)))
	holds(t, c.get(edgeWeb), "nodePoolConfig.kubeletConfig.maxPulls: 4, nodePoolConfig.nodeConfigs: [{nodeIp: 10.200.0.20, rack: a}]")
	assert.Empty(t, c.takeLedger())
	refused(t, c.call("PATCH", edgeWeb, "nodePoolConfig: {maxPulls: 4}"), 400, "Unknown name")

	c.ok("PATCH", edgeWeb+"?updateMask=nodePoolConfig", workers)
	holds(t, c.get(edgeWeb), "nodePoolConfig.kubeletConfig: null")
	assert.Equal(t, []string{"web recreated 1 nodePoolConfig.kubeletConfig.maxPulls"}, c.takeLedger())
}

func TestAnyStateOnBareMetal(t *testing.T) {
	t.Parallel()
	c := withEdgeWeb(t, "")
	pause := func(resource map[string]any) { resource["state"] = "PAUSED" }
	c.EditBareMetalCluster(emulator.Project, "us-west1", "edge", pause)
	c.EditBareMetalNodePool(emulator.Project, "us-west1", "edge", "web", pause)
	for _, path := range []string{edgeWeb, edge} {
		holds(t, c.get(path), "state: PAUSED")
		c.ok("DELETE", path, "")
	}
	assert.Equal(t, []string{"web removed 2 delete", "edge removed 1 delete"}, c.takeLedger())
}

func TestBareMetalDefaultsCanShow(t *testing.T) {
	t.Parallel()
	c := withEdgeWeb(t, "upgradePolicy: {policy: NODE_POOL_POLICY_UNSPECIFIED}, storage: {lvpShareConfig: {sharedPathPvCount: 0}}")
	holds(t, c.get(edge), "upgradePolicy: {}, storage.lvpShareConfig.sharedPathPvCount: null")
	c.FillBareMetalDefaults()
	c.ok("PATCH", edge+"?updateMask=storage,loadBalancer", edgeBody(t, ""))
	holds(t, c.get(edge), `upgradePolicy.policy: SERIAL, binaryAuthorization.evaluationMode: DISABLED,
		storage.lvpShareConfig.sharedPathPvCount: 5, loadBalancer.portConfig.controlPlaneLoadBalancerPort: 443`)
	c.ok("PATCH", edgeWeb+"?updateMask=nodePoolConfig.kubeletConfig", "nodePoolConfig: {kubeletConfig: {registryBurst: 0, registryPullQps: 0}}")
	holds(t, c.get(edgeWeb), "nodePoolConfig.kubeletConfig: {registryBurst: 10}, upgradePolicy.parallelUpgradeConfig.concurrentNodes: 1")
	assert.Empty(t, c.Disruptions())
}

// largeMetalPool returns a function that creates, drains, reads and deletes a pool of this size.
func largeMetalPool(tb testing.TB, cluster string, size int) func() {
	tb.Helper()
	var nodes, blocks []any
	for i := range size {
		address := fmt.Sprintf("10.1.%d.%d", i/250, i%250)
		nodes, blocks = append(nodes, doc.Object{"nodeIp": address}), append(blocks, address+"/32")
	}
	pool := doc.Text(doc.Object{"nodePoolConfig": doc.Object{"nodeConfigs": nodes}})
	drain := doc.Text(doc.Object{"maintenanceConfig": doc.Object{"maintenanceAddressCidrBlocks": blocks}})
	server := emulator.New(emulator.Options{})
	return func() {
		server.Reset()
		for _, call := range [][3]string{
			{"POST", createEdge, cluster}, {"POST", edgePools + "?bareMetalNodePoolId=web", pool},
			{"PATCH", edgeWeb, pool}, {"PATCH", edge, drain}, {"GET", edge}, {"GET", edgeWeb}, {"DELETE", edgeWeb},
		} {
			request, recorder := httptest.NewRequestWithContext(tb.Context(), call[0], call[1], strings.NewReader(call[2])), httptest.NewRecorder()
			request.Header.Set("Authorization", "Bearer "+emulator.AccessToken)
			server.ServeHTTP(recorder, request)
			require.Equal(tb, http.StatusOK, recorder.Code, call[1])
		}
		require.Equal(tb, size, server.Disruptions()[0].Nodes)
	}
}

// Allocations stand in for time, which a shared machine cannot measure.
func TestALargeBareMetalPoolTakesLinearWork(t *testing.T) {
	cluster := edgeBody(t, "")
	small, large := testing.AllocsPerRun(1, largeMetalPool(t, cluster, 300)), testing.AllocsPerRun(1, largeMetalPool(t, cluster, 3000))
	assert.Less(t, large, 12*small)
}

func TestDeadMachinesCanBlockADeletion(t *testing.T) {
	t.Parallel()
	for path, ledger := range map[string][]string{
		edgeWeb + "?":         {"web removed 1 delete"},
		edge + "?force=true&": {"edge removed 1 delete", "web removed 1 delete"},
	} {
		c := withEdgeWeb(t, "")
		c.KillMachine(emulator.Project, "us-west1", "edge", "web", "10.200.0.21")
		c.ok("POST", "/_emulator/dead-machines-block-deletion", "")
		failed := c.outcome(c.ok("DELETE", path, ""))
		holds(t, failed, "error.code: 13")
		assert.Contains(t, doc.String(failed, "error.message"), "10.200.0.21")
		assert.Empty(t, c.takeLedger())
		holds(t, c.outcome(c.ok("DELETE", path+"ignoreErrors=true", "")), "done: true, error: null")
		refused(t, c.call("GET", edgeWeb, ""), 404, "not found")
		assert.Equal(t, ledger, c.takeLedger())
	}
}

func TestGcloudDeletesWithoutTheAdminCluster(t *testing.T) {
	t.Parallel()
	c := withEdgeWeb(t, "")
	c.SetAdminUnreachable(true)
	c.gcloud("bare-metal node-pools delete web --cluster edge --location us-west1 --ignore-errors")
	c.gcloud("bare-metal clusters delete edge --location us-west1 --ignore-errors")
	assert.Empty(t, c.get(metalClusters))
	assert.True(t, c.RunsOnPremises("edge"))
}
