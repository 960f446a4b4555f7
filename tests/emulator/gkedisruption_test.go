package emulator_test

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"cloudkube/clusters/tests/emulator"
)

const (
	pilotCluster = locations + "us-central1/clusters/pilot"
	nightWindow  = `maintenancePolicy: {window: {dailyMaintenanceWindow: {startTime: "03:00"}}}`
)

// withPilot has the Autopilot cluster "pilot".
func withPilot(t *testing.T, fields string) *cloud {
	t.Helper()
	c := newCloud(t, 0)
	c.ok("POST", path.Dir(pilotCluster), "cluster: {name: pilot, autopilot: {enabled: true}, "+fields+"}")
	return c
}

// withUnevenWeb adds the pool "web", with 1, 9 and 9 nodes in zones a, b and c.
func withUnevenWeb(t *testing.T, fields string) *cloud {
	t.Helper()
	c := withWeb(t, "initialNodeCount: 9, locations: [us-central1-a, us-central1-b, us-central1-c], "+fields)
	c.SetPoolZoneSizes(emulator.Project, zone, "demo", "web", map[string]int{zone: 1})
	return c
}

// poolLedger empties the ledger, and returns it as "pool effect nodes, ...".
func (c *cloud) poolLedger() string {
	var lines []string
	for _, d := range c.Disruptions() {
		lines = append(lines, fmt.Sprintf("%s %s %d", path.Base(d.Resource), d.Effect, d.Nodes))
	}
	c.ClearDisruptions()
	return strings.Join(lines, ", ")
}

func TestGKEClusterUpdatesDisrupt(t *testing.T) {
	const all = "default-pool recreated 1, web recreated 19, nap recreated 2"
	for _, tt := range []struct{ update, want string }{
		{"desiredAddonsConfig: {dnsCacheConfig: {}}", all},
		{"desiredAddonsConfig: {lustreCsiDriverConfig: {enabled: true}}", all},
		{"desiredAddonsConfig: {lustreCsiDriverConfig: {enabled: false}, httpLoadBalancing: {disabled: true}}", ""},
		{"desiredShieldedNodes: {}", all},
		{"desiredIntraNodeVisibilityConfig: {enabled: true}", all},
		{"desiredInTransitEncryptionConfig: IN_TRANSIT_ENCRYPTION_INTER_NODE_TRANSPARENT", all},
		{"desiredInTransitEncryptionConfig: IN_TRANSIT_ENCRYPTION_DISABLED", ""},
		{"desiredDatapathProvider: ADVANCED_DATAPATH", all},
		{"desiredDatapathProvider: LEGACY_DATAPATH", ""},
		{"desiredContainerdConfig: {writableCgroups: {enabled: true}}", all},
		{"desiredContainerdConfig: {writableCgroups: {enabled: false}}", ""},
		{"desiredStackType: IPV4_IPV6", all},
		{"desiredPrivateIpv6GoogleAccess: PRIVATE_IPV6_GOOGLE_ACCESS_TO_GOOGLE", all},
		{"desiredEnableMultiNetworking: true", all},
		{"desiredNodeCreationConfig: {nodeCreationMode: VIA_CONTROL_PLANE}", all},
		{"desiredNetworkPerformanceConfig: {totalEgressBandwidthTier: TIER_1}", all},
		{"desiredNodePoolLoggingConfig: {variantConfig: {variant: MAX_THROUGHPUT}}", all},
		{"desiredGcfsConfig: {enabled: true}", "default-pool recreated 1, nap recreated 2"},
		{"desiredNodePoolAutoConfigKubeletConfig: {insecureKubeletReadonlyPortEnabled: true}", "nap recreated 2"},
		{"desiredNodePoolAutoConfigLinuxNodeConfig: {cgroupMode: CGROUP_MODE_V2}", "nap recreated 2"},
		{"desiredNodePoolAutoConfigNetworkTags: {tags: [a]}", ""},
		{"desiredNodeKubeletConfig: {insecureKubeletReadonlyPortEnabled: true}", ""},
		{"desiredDefaultEnablePrivateNodes: true", ""},
		{`desiredMasterVersion: "1.34"`, ""},
		{"desiredLocations: [us-central1-a, us-central1-b]", "web removed 9"},
		{"desiredNodePoolId: web, desiredNodeVersion: 1.33.10, desiredImageType: UBUNTU_CONTAINERD", "web recreated 19"},
		{"desiredNodePoolId: web, desiredNodePoolAutoscaling: {enabled: true, maxNodeCount: 8}", "web removed 2"},
		{"desiredClusterAutoscaling: {enableNodeAutoprovisioning: true, resourceLimits: [{resourceType: cpu, maximum: 43}]}", "nap removed 1"},
		{"desiredClusterAutoscaling: {enableNodeAutoprovisioning: true, resourceLimits: [{resourceType: memory, maximum: 88}]}", ""},
	} {
		t.Run(tt.update, func(t *testing.T) {
			c := withUnevenWeb(t, "config: {gcfsConfig: {enabled: false}}")
			c.AddAutoprovisionedPool(emulator.Project, zone, "demo", "nap", 2)
			c.ok("POST", demo+"/nodePools", "nodePool: {name: empty}")
			accepted(t, c.update(tt.update))
			assert.Equal(t, tt.want, c.poolLedger())
			accepted(t, c.update(tt.update))
			assert.Empty(t, c.poolLedger(), "a repeat changes nothing")
		})
	}
}

func TestGKEPoolWritesDisrupt(t *testing.T) {
	const all = "web recreated 19"
	for _, tt := range []struct{ verb, body, want string }{
		{"", "machineType: n2-standard-2", all},
		{"", "machineType: e2-medium, diskSizeGb: 100, imageType: cos_containerd, nodeVersion: '-'", ""},
		{"", "gvnic: {enabled: false}, flexStart: false, gcfsConfig: {}, loggingConfig: {variantConfig: {variant: DEFAULT}}", ""},
		{"", "kubeletConfig: {podPidsLimit: 2048}, linuxNodeConfig: {sysctls: {net.core.somaxconn: '1024'}}", all},
		{"", "resourceLabels: {labels: {a: b}}", all},
		{"", "nodeNetworkConfig: {enablePrivateNodes: true}", all},
		{"", "nodeNetworkConfig: {datapathProvider: ADVANCED_DATAPATH}", all},
		{"", "labels: {labels: {a: b}}, tags: {tags: [a]}, resourceManagerTags: {tags: {a: b}}, upgradeSettings: {maxSurge: 3}", ""},
		{"", "taintConfig: {architectureTaintBehavior: NONE}", ""},
		{"", "taints: {taints: [{key: a, effect: NO_SCHEDULE}]}", ""},
		{"", "taints: {taints: [{key: a, effect: NO_EXECUTE}]}", "web emptied 19"},
		{"", "taints: {taints: [{key: a, effect: NO_EXECUTE}]}, diskType: pd-ssd", all},
		{"", "locations: [us-central1-b, us-central1-c, us-central1-f]", "web removed 1"},
		{":setSize", "nodeCount: 2", "web removed 14"},
		{":setSize", "nodeCount: 9", ""},
		{":setAutoscaling", "autoscaling: {enabled: true, maxNodeCount: 7}", "web removed 4"},
		{":setAutoscaling", "autoscaling: {enabled: true, totalMaxNodeCount: 18}", "web removed 1"},
		{":setAutoscaling", "autoscaling: {enabled: true, totalMaxNodeCount: 19}", ""},
		{":setAutoscaling", "autoscaling: {maxNodeCount: 1}", ""},
		{":setManagement", "management: {autoUpgrade: true}", ""},
		{":rollback", "{}", ""},
	} {
		t.Run(tt.verb+" "+tt.body, func(t *testing.T) {
			c := withUnevenWeb(t, "")
			c.ok(poolMethod(tt.verb), web+tt.verb, tt.body)
			assert.Equal(t, tt.want, c.poolLedger())
			c.ok(poolMethod(tt.verb), web+tt.verb, tt.body)
			assert.Empty(t, c.poolLedger(), "a repeat changes nothing")
		})
	}
}

func TestGKEAutopilotNodesAreCounted(t *testing.T) {
	for _, update := range []string{
		"desiredNodePoolAutoConfigKubeletConfig: {insecureKubeletReadonlyPortEnabled: true}",
		"desiredNodePoolAutoConfigLinuxNodeConfig: {cgroupMode: CGROUP_MODE_V2}",
		"desiredDefaultEnablePrivateNodes: true",
		`desiredMasterVersion: "1.34"`,
	} {
		c := withPilot(t, nightWindow)
		c.ok("PUT", pilotCluster, "update: {"+update+"}")
		assert.Equal(t, "default-pool recreated 3", c.poolLedger(), update)
	}
}

func TestGKEDeletionsAndRotationDisrupt(t *testing.T) {
	c := withUnevenWeb(t, "")
	c.ok("DELETE", web, "")
	assert.Equal(t, []emulator.Disruption{{
		Resource: "projects/demo-project/locations/us-central1-a/clusters/demo/nodePools/web", Effect: "removed", Nodes: 19, Cause: "delete",
	}}, c.Disruptions())
	c.ClearDisruptions()
	c.ok("POST", demo+":startIpRotation", "{}")
	c.ok("POST", demo+":completeIpRotation", "{}")
	c.ok("DELETE", demo, "")
	assert.Equal(t, "default-pool recreated 1, default-pool removed 1", c.poolLedger())
}

func TestGKEDisruptionsCountWhenTheyTakeEffect(t *testing.T) {
	c := slowDemo(t)
	for _, kind := range []string{emulator.FaultOperationError, emulator.FaultIgnore} {
		c.Inject(emulator.Fault{Kind: kind})
		c.ok("DELETE", demoPool, "")
		c.wait(time.Minute)
	}
	c.ok("PUT", demoPool, "machineType: n2-standard-2")
	c.SetPoolSize(emulator.Project, zone, "demo", "default-pool", 4)
	assert.Empty(t, c.poolLedger())
	c.wait(time.Minute)
	assert.Equal(t, "default-pool recreated 4", c.poolLedger())
}

func TestGKEDeferredRecreationIsCounted(t *testing.T) {
	c := withDemo(t, nightWindow+", addonsConfig: {networkPolicyConfig: {}}")
	c.ok("POST", demo+":setNetworkPolicy", "networkPolicy: {enabled: true}")
	assert.Equal(t, "default-pool recreated 1", c.poolLedger())
	c.ok("PUT", demoPool, "nodeVersion: '-'")
	assert.Equal(t, "default-pool recreated 1", c.poolLedger(), "the upgrade brings it forward")
}

func TestGKEImageStreamingFollowsTheCluster(t *testing.T) {
	c := withDemo(t, "nodePoolDefaults: {nodeConfigDefaults: {gcfsConfig: {enabled: true}}}")
	c.ok("POST", demo+"/nodePools", "nodePool: {name: web, initialNodeCount: 2, config: {gcfsConfig: {enabled: true}}}")
	accepted(t, c.update("desiredGcfsConfig: {}"))
	assert.Equal(t, "default-pool recreated 1", c.poolLedger())
	holds(t, c.get(demoPool), "config.gcfsConfig: {}")
	holds(t, c.get(web), "config.gcfsConfig.enabled: true")
}
