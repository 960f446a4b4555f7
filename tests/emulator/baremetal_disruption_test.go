package emulator_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"cloudkube/clusters/tests/emulator"
)

const edgeWeb = edgePools + "/web"

// withEdgeWeb returns the cluster "edge" and its pool "web" of two machines.
func withEdgeWeb(t *testing.T, fields string) *cloud {
	t.Helper()
	c := withEdge(t, fields)
	c.ok("POST", edgePools+"?bareMetalNodePoolId=web", workers)
	return c
}

// patchInTurn sends each patch twice. The first must leave the given ledger, and the second nothing.
func (c *cloud) patchInTurn(path string, steps [][2]string) {
	c.t.Helper()
	for _, step := range steps {
		for _, want := range []string{step[1], ""} {
			c.ok("PATCH", path, step[0])
			assert.Equal(c.t, want, strings.Join(c.takeLedger(), "; "), step[0])
		}
	}
}

func TestDisruptionsOfABareMetalPool(t *testing.T) {
	t.Parallel()
	withEdgeWeb(t, "").patchInTurn(edgeWeb, [][2]string{
		{"displayName: x, annotations: {a: b}, upgradePolicy: {parallelUpgradeConfig: {concurrentNodes: 2}}", ""},
		{"nodePoolConfig: {labels: {a: b}, taints: [{key: a, effect: NO_SCHEDULE}], kubeletConfig: {registryBurst: 10}}", ""},
		{"nodePoolConfig: {nodeConfigs: [{nodeIp: 10.200.0.21, labels: {a: c}}, {nodeIp: 10.200.0.20}, {nodeIp: 10.200.0.22}]}", ""},
		{"nodePoolConfig: {taints: [{key: a, effect: NO_EXECUTE}]}", "web emptied 3 nodePoolConfig.taints"},
		{"nodePoolConfig: {taints: [{key: b, effect: NO_SCHEDULE}, {key: a, effect: NO_EXECUTE}]}", ""},
		{"nodePoolConfig: {taints: [{key: a, value: x, effect: NO_EXECUTE}]}", "web emptied 3 nodePoolConfig.taints"},
		{
			"nodePoolConfig: {kubeletConfig: {registryBurst: 20, registryPullQps: 9}, nodeConfigs: [{nodeIp: 10.200.0.20}, {nodeIp: 10.200.0.30}]}",
			"web removed 2 nodePoolConfig.nodeConfigs; web recreated 1 nodePoolConfig.kubeletConfig.registryBurst",
		},
	})
}

func TestDisruptionsOfABareMetalCluster(t *testing.T) {
	t.Parallel()
	const (
		balancers = "loadBalancer.bgpLbConfig.loadBalancerNodePoolConfig.nodePoolConfig"
		plane     = "controlPlane.controlPlaneNodePoolConfig.nodePoolConfig"
	)
	withEdgeWeb(t, `loadBalancer: {metalLbConfig: null, bgpLbConfig: {asn: 1, addressPools: [`+firstPool+`],
		bgpPeerConfigs: [{asn: 2, ipAddress: 10.0.0.1}],
		loadBalancerNodePoolConfig: {nodePoolConfig: {nodeConfigs: [{nodeIp: 10.200.0.5}, {nodeIp: 10.200.0.6}]}}}}`).patchInTurn(edge, [][2]string{
		{"description: x, nodeAccessConfig: {loginUser: x}, clusterOperations: {enableApplicationLogs: true}, annotations: {a: b}", ""},
		{"controlPlane: {apiServerArgs: [{argument: a, value: b}, {argument: c, value: d}]}", "edge recreated 1 controlPlane.apiServerArgs"},
		{"controlPlane: {apiServerArgs: [{argument: c, value: d}, {argument: a, value: b}]}", ""},
		{"loadBalancer: {bgpLbConfig: {asn: 3}}", "edge recreated 3 loadBalancer.bgpLbConfig.asn"},
		{
			"loadBalancer: {bgpLbConfig: {loadBalancerNodePoolConfig: {nodePoolConfig: {nodeConfigs: [{nodeIp: 10.200.0.5}]}}}}",
			"edge removed 1 " + balancers + ".nodeConfigs",
		},
		{"controlPlane: {controlPlaneNodePoolConfig: {nodePoolConfig: {nodeConfigs: [{nodeIp: 10.200.0.8}]}}}", "edge removed 1 " + plane + ".nodeConfigs"},
		{"networkConfig: {srIovConfig: {enabled: true}}", "edge recreated 2 networkConfig.srIovConfig.enabled; web recreated 2 networkConfig.srIovConfig.enabled"},
		{"annotations: {preview.baremetal.cluster.gke.io/x: enable}", "edge recreated 2 annotations; web recreated 2 annotations"},
		{"maintenanceConfig: {maintenanceAddressCidrBlocks: [10.9.0.0/16]}", ""},
		{"maintenanceConfig: {maintenanceAddressCidrBlocks: [10.200.0.20/32]}", "web emptied 1 maintenanceConfig.maintenanceAddressCidrBlocks"},
		{"maintenanceConfig: {maintenanceAddressCidrBlocks: [10.200.0.21/30]}", "web emptied 1 maintenanceConfig.maintenanceAddressCidrBlocks"},
		{"bareMetalVersion: 1.16.8", "edge recreated 2 bareMetalVersion; web recreated 2 bareMetalVersion"},
	})
}

func TestOnlyBareMetalWritesThatTakeEffectDisrupt(t *testing.T) {
	t.Parallel()
	const upgrade = "bareMetalVersion: 1.16.8"
	c := newCloud(t, time.Minute)
	c.ok("POST", createEdge, edgeBody(t, ""))
	c.wait(time.Minute)
	c.ok("PATCH", edge+"?validateOnly=true", upgrade)
	for _, kind := range []string{emulator.FaultIgnore, emulator.FaultPreflight, emulator.FaultOperationError} {
		c.Inject(emulator.Fault{Kind: kind})
		c.ok("PATCH", edge, upgrade)
		c.wait(time.Minute)
	}
	c.ok("PATCH", edge, upgrade)
	assert.Empty(t, c.Disruptions())
	c.wait(time.Minute)
	assert.Equal(t, []emulator.Disruption{{Resource: edge[len("/v1/"):], Effect: "recreated", Nodes: 1, Cause: "bareMetalVersion"}}, c.Disruptions())
}

func TestBareMetalDeletionDisruptsAndUnenrolmentDoesNot(t *testing.T) {
	t.Parallel()
	c := withEdgeWeb(t, "")
	c.Inject(emulator.Fault{Kind: emulator.FaultOperationError})
	c.ok("POST", edgePools+"?bareMetalNodePoolId=broken", "nodePoolConfig: {nodeConfigs: [{nodeIp: 10.200.0.40}]}")
	c.ok("DELETE", edgePools+"/broken", "")
	c.ok("DELETE", edge+":unenroll?force=true", "")
	c.ok("POST", metalClusters+":enroll", "bareMetalClusterId: edge, adminClusterMembership: "+admin)
	c.ok("DELETE", edgeWeb+":unenroll", "")
	assert.Empty(t, c.takeLedger())
	c.ok("DELETE", edge, "")
	assert.Equal(t, []string{"edge removed 1 delete", "web removed 2 delete"}, c.takeLedger())
}
