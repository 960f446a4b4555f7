package emulator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"cloudkube/clusters/tests/emulator"
)

const web = demo + "/nodePools/web"

func withWeb(t *testing.T, fields string) *cloud {
	t.Helper()
	c := withDemo(t, "")
	c.ok("POST", demo+"/nodePools", "nodePool: {name: web, "+fields+"}")
	return c
}

func TestPoolUpdates(t *testing.T) {
	for _, tt := range []struct{ pool, verb, body, want string }{
		{"config: {labels: {a: b}}", "", "labels: {labels: {c: d}}", "config.labels: {c: d}"},
		{"config: {tags: [a]}", "", "tags: {}", "config.tags: null"},
		{"config: {resourceLabels: {a: b}}", "", "resourceLabels: {}", "config.resourceLabels: {goog-gke-node-pool-provisioning-model: on-demand}"},
		{"config: {accelerators: [{acceleratorCount: 1}]}", "", "taints: {}", "config.taints: [{key: nvidia.com/gpu, value: present, effect: NO_SCHEDULE}]"},
		{"config: {kubeletConfig: {podPidsLimit: 2048}}", "", "kubeletConfig: {cpuCfsQuota: false}", "config.kubeletConfig.podPidsLimit: null, config.kubeletConfig.cpuCfsQuota: false"},
		{"", "", `machineType: n2-standard-2, diskSizeGb: "50"`, `config.machineType: n2-standard-2, config.diskSizeGb: 50, config.bootDisk.sizeGb: "50"`},
		{"", "", "bootDisk: {diskType: pd-ssd}", "config.diskType: pd-ssd, config.diskSizeGb: 100"},
		{"", "", "upgradeSettings: {maxUnavailable: 1}", "upgradeSettings: {maxUnavailable: 1, strategy: SURGE}"},
		{"", "", "nodeNetworkConfig: {enablePrivateNodes: true}", "networkConfig.enablePrivateNodes: true"},
		{`version: "1.32"`, "", `nodeVersion: "1.33"`, "version: 1.33.5-gke.1100000"},
		{"", "", "imageType: CUSTOM_CONTAINERD, image: mine, imageProject: p", "config.nodeImageConfig: {image: mine, imageProject: p}"},
		{"initialNodeCount: 2", ":setSize", "{}", "initialNodeCount: null"},
		{"", ":setManagement", "management: {autoUpgrade: true}", "management: {autoUpgrade: true}"},
		{"", ":setAutoscaling", "autoscaling: {enabled: true, totalMaxNodeCount: 4}", "autoscaling: {enabled: true, totalMaxNodeCount: 4, locationPolicy: BALANCED}"},
		{"autoscaling: {enabled: true, maxNodeCount: 4}", ":setAutoscaling", "autoscaling: {}", "autoscaling: {}"},
		{"maxPodsConstraint: {maxPodsPerNode: 32}, networkConfig: {createPodRange: true, podRange: r}", ":rollback", "{}", "podIpv4CidrSize: 26, networkConfig.createPodRange: null, networkConfig.podRange: r"},
	} {
		t.Run(tt.verb+" "+tt.body, func(t *testing.T) {
			c := withWeb(t, tt.pool)
			holds(t, c.ok(poolMethod(tt.verb), web+tt.verb, tt.body), "status: PENDING")
			holds(t, c.get(web), tt.want)
		})
	}
}

func poolMethod(verb string) string {
	if verb == "" {
		return "PUT"
	}
	return "POST"
}

func TestPoolUpdateRefuses(t *testing.T) {
	c := withWeb(t, "")
	before := c.get(web)
	for _, tt := range []struct{ verb, body, words string }{
		{"", "name: web", "At least one of ['node_version', 'image_type',"},
		{"", "nodePool: {}", `Unknown name "nodePool"`},
		{"", "labels: {a: b}", `Unknown name "a" at 'labels'`},
		{"", "locations: [us-central1-b], tags: {}", "alone"},
		{"", "locations: [europe-west1-b]", "not a valid zone"},
		{"", "diskSizeGb: 50, bootDisk: {sizeGb: 100}", "boot_disk must match"},
		{"", "nodeNetworkConfig: {podRange: other}", "cannot be changed"},
		{"", `nodeVersion: "1.30"`, "within 2 minor versions"},
		{"", `nodeVersion: "1.99"`, "unsupported"},
		{"", "workloadMetadataConfig: {mode: GKE_METADATA}", "Workload Identity"},
		{":setSize", "nodeCount: -1", "negative"},
		{":setManagement", "management: {autoRepair: true}", "cannot be false when release_channel"},
		{":setManagement", "{}", "Must specify management"},
		{":setAutoscaling", "autoscaling: {enabled: true, maxNodeCount: 1, totalMaxNodeCount: 3}", "mutually exclusive"},
		{":setAutoscaling", "autoscaling: {enabled: true, minNodeCount: 2, maxNodeCount: 1}", "not less than the minimum"},
	} {
		refused(t, c.call(poolMethod(tt.verb), web+tt.verb, tt.body), 400, tt.words)
	}
	assert.Equal(t, before, c.get(web))
}

func TestPoolLookups(t *testing.T) {
	c := withWeb(t, "config: {machineType: n2-standard-2}")
	refused(t, c.call("POST", demo+"/nodePools", "nodePool: {name: web}"), 409, "Already exists: projects/")
	refused(t, c.call("GET", demo+"/nodePools/none", ""), 404, `Not found: node pool "none" not found.`)
	refused(t, c.call("GET", clusters+"/none/nodePools/web", ""), 404, "Not found: projects/demo-project/zones/us-central1-a/clusters/none.")

	c.ok("DELETE", demoPool, "")
	holds(t, c.get(demo), "nodeConfig.machineType: n2-standard-2")
	c.ok("DELETE", web, "")
	assert.Empty(t, c.get(demo+"/nodePools"))
	holds(t, c.get(demo), "status: RUNNING, nodeConfig: null")
}

func TestRealSizeIsInTheInstanceGroups(t *testing.T) {
	c := withWeb(t, "initialNodeCount: 2, locations: [us-central1-a, us-central1-b]")
	assert.Equal(t, []int{2, 2}, c.targetSizes(web))

	c.SetPoolSize(emulator.Project, zone, "demo", "web", 5)
	c.ok("PUT", web, "locations: [us-central1-a]")
	assert.Equal(t, []int{5}, c.targetSizes(web))
	assert.Equal(t, []int{1}, c.targetSizes(demoPool))
	holds(t, c.get(web), "initialNodeCount: 2")

	c.ok("POST", web+":setSize", "nodeCount: 2")
	assert.Equal(t, []int{2}, c.targetSizes(web))
	refused(t, c.call("GET", "/compute/v1/projects/demo-project/zones/"+zone+"/instanceGroupManagers/none", ""), 404, "was not found")
}
