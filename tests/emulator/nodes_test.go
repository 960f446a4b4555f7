package emulator_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

func TestGKEPoolsHaveNodes(t *testing.T) {
	c, k := withControllers(t, emulator.Options{OperationTime: 500 * time.Millisecond})
	c.ok("POST", clusters, demoBody(t, `locations: [us-central1-a, us-central1-b],
		nodeConfig: {machineType: n2-standard-4, spot: true, labels: {role: web}, taints: [{key: a, value: b, effect: NO_SCHEDULE}]}`))
	k.await(nodesPath, inDemoPool, 2, isReady) // No further request reaches the cloud.

	node := k.list(nodesPath, "topology.kubernetes.io/zone=us-central1-b")[0]
	assert.Regexp(t, `^gke-demo-default-pool-[0-9a-f]{8}-[0-9a-z]{4}$`, nameOf(node))
	assert.Subset(t, labelsOf(node), parse(t, `role: web, cloud.google.com/gke-spot: "true", node.kubernetes.io/instance-type: n2-standard-4,
		topology.kubernetes.io/region: us-central1, kubernetes.io/hostname: `+nameOf(node)))
	assert.Equal(t, []string{"a=b:NoSchedule"}, taintsOf(node))
	holds(t, node, `spec.providerID: "gce://demo-project/us-central1-b/`+nameOf(node)+`", status.capacity.cpu: "4", status.allocatable.cpu: 3600m,
		status.addresses: null, status.nodeInfo.kubeletVersion: v`+doc.String(c.get(demoPool), "version"))

	c.ok("POST", demoPool+":setSize", "nodeCount: 2")
	k.await(nodesPath, inDemoPool, 4, isReady)
	c.SetPoolSize(emulator.Project, zone, "demo", "default-pool", 1)
	assert.Equal(t, nameOf(node), nameOf(k.list(nodesPath, "topology.kubernetes.io/zone=us-central1-b")[0]))

	c.ok("POST", demo+"/nodePools", "nodePool: {name: extra, initialNodeCount: 1}")
	k.await(nodesPath, gkePoolLabel+"=extra", 2, isReady)
	c.ok("DELETE", demoPool, "")
	k.await(nodesPath, inDemoPool, 0, anything)
	c.ok("DELETE", demo, "")
	k.await(nodesPath, "", 0, anything)
}

func TestNodesFollowTheirPoolAndKeepWhatClientsDid(t *testing.T) {
	const version = "1.32.10-gke.1200000"
	c, k := withControllers(t, emulator.Options{})
	c.ok("POST", clusters, demoBody(t, "nodeConfig: {labels: {old: x, tier: a}, taints: [{key: old, value: x, effect: NO_SCHEDULE}]}"))
	path := nodesPath + "/" + nameOf(k.await(nodesPath, inDemoPool, 1, isReady)[0])
	k.send("PATCH", path, `metadata: {labels: {own: x}, annotations: {note: x}},
		spec: {unschedulable: true, taints: [{key: old, value: x, effect: NoSchedule}, {key: own, value: x, effect: NoSchedule}]}`)

	for _, change := range []string{"labels: {labels: {tier: b}}", "taints: {taints: [{key: new, value: x, effect: NO_EXECUTE}]}", "nodeVersion: " + version} {
		c.ok("PUT", demoPool, change)
	}
	c.FinishOperations()
	node := k.send("GET", path, "")
	holds(t, node, `metadata.labels.old: null, metadata.labels.tier: b, metadata.labels.own: x, metadata.annotations.note: x,
		spec.unschedulable: true, status.nodeInfo.kubeletVersion: v`+version)
	assert.ElementsMatch(t, []string{"own=x:NoSchedule", "new=x:NoExecute"}, taintsOf(node))
	assert.True(t, isReady(node))
}

func TestServersKeepToTheirOwnNodes(t *testing.T) {
	first, k := withControllers(t, emulator.Options{})
	second, _ := withControllers(t, emulator.Options{})
	first.ok("POST", clusters, demoBody(t, ""))
	kept := nameOf(k.await(nodesPath, inDemoPool, 1, isReady)[0])
	second.ok("POST", clusters, demoBody(t, ""))
	k.await(nodesPath, inDemoPool, 2, isReady)
	second.Reset()
	left := k.list(nodesPath, "")
	require.Len(t, left, 1)
	assert.Equal(t, kept, nameOf(left[0]))
}

func TestACKPoolsHaveNodes(t *testing.T) {
	c, k := withControllers(t, emulator.Options{})
	p := shopIn(c).addPool(", desired_size: 1", ", kubernetes_config: {labels: [{key: tier, value: a}], taints: [{key: a, value: b}]}")
	inPool := ackPoolLabel + "=" + p.pool
	node := k.await(nodesPath, inPool, 1, isReady)[0]
	listed := doc.List[doc.Object](p.do("DescribeClusterNodes", ""), "nodes")[0]
	assert.Regexp(t, `^cn-hangzhou\.10\.\d+\.\d+\.\d+$`, nameOf(node))
	holds(t, listed, "node_status: Ready, node_name: "+nameOf(node))
	holds(t, node, `status.capacity.cpu: "2", status.capacity.memory: 8Gi, status.nodeInfo.kubeletVersion: v1.32.1-aliyun.1,
		spec.unschedulable: null, spec.providerID: cn-hangzhou.`+doc.String(listed, "instance_id"))
	assert.Subset(t, labelsOf(node), doc.Object{"node.alibabacloud.com/nodepool-id": p.pool, "ack.aliyun.com": p.id, "tier": "a"})
	assert.Equal(t, []string{"a=b:NoSchedule"}, taintsOf(node))

	p.modify("scaling_group: {desired_size: 2}, kubernetes_config: {labels: [{key: tier, value: b}], taints: [], unschedulable: true}")
	holds(t, k.await(nodesPath, "tier=b", 1, isReady)[0], "spec.unschedulable: true")
	old := k.await(nodesPath, "tier=a", 1, isReady)[0]
	holds(t, old, "spec.unschedulable: null")
	assert.NotEmpty(t, taintsOf(old))

	p.modify("update_nodes: true, kubernetes_config: {labels: [{key: tier, value: c}], taints: []}")
	k.await(nodesPath, "tier=c", 2, func(node doc.Object) bool { return taintsOf(node) == nil })
	p.do("UpgradeCluster", "next_version: "+ackNextVersion)
	k.await(nodesPath, inPool, 2, func(node doc.Object) bool {
		return doc.String(node, "status.nodeInfo.kubeletVersion") == "v"+ackNextVersion
	})
	p.do("DeleteClusterNodepool "+p.pool+"?force=true", "")
	k.await(nodesPath, inPool, 0, anything)
}

func TestAStockoutLeavesNoNodes(t *testing.T) {
	const stockout = "ZONE_RESOURCE_POOL_EXHAUSTED"
	c, k := withControllers(t, emulator.Options{})
	c.ok("POST", clusters, demoBody(t, ""))
	c.Inject(emulator.Fault{Kind: emulator.FaultOperationError, Path: "/nodePools", Message: stockout})
	holds(t, c.poll(c.ok("POST", demo+"/nodePools", "nodePool: {name: extra, initialNodeCount: 1}")), "error.message: "+stockout)
	holds(t, c.get(demo+"/nodePools/extra"), "status: ERROR")
	assert.Empty(t, k.list(nodesPath, gkePoolLabel+"=extra"))

	a := shopIn(c)
	c.Inject(emulator.Fault{Kind: emulator.FaultOperationError, Action: "CreateClusterNodePool", Message: "OperationDenied.NoStock"})
	holds(t, a.addPool(", desired_size: 2", "").detail(), "status.state: failed")
	assert.Empty(t, k.list(nodesPath, ackPoolLabel))
	c.ok("POST", "/_emulator/ack-quirks", "failing_nodes: 1")
	holds(t, a.addPool(", desired_size: 2", "").detail(), "status.failed_nodes: 1")
	assert.Len(t, k.list(nodesPath, ackPoolLabel), 1)
}

func TestStalledNodesAreNotReady(t *testing.T) {
	c, k := withControllers(t, emulator.Options{})
	c.ok("POST", clusters, demoBody(t, ""))
	k.await(nodesPath, inDemoPool, 1, anything)
	c.ok("POST", "/_emulator/stall-nodes", "stalled: true")
	p := shopIn(c).addPool(", desired_size: 1", "")
	k.await(nodesPath, inDemoPool, 1, isReady)
	time.Sleep(300 * time.Millisecond)
	assert.False(t, slices.ContainsFunc(k.list(nodesPath, ackPoolLabel), isReady))
	holds(t, doc.List[doc.Object](p.do("DescribeClusterNodes", ""), "nodes")[0], "node_status: NotReady")
	c.StallNodes(false)
	k.await(nodesPath, ackPoolLabel, 1, isReady)

	assert.Equal(t, http.StatusBadRequest, newCloud(t, 0).call("POST", "/_emulator/stall-nodes", "stalled: true").status)
}

func TestNodesTakeTheirTime(t *testing.T) {
	c, k := withControllers(t, emulator.Options{OperationTime: time.Hour, NodeReadyTime: time.Hour})
	c.ok("POST", clusters, demoBody(t, ""))
	assert.Empty(t, k.list(nodesPath, ""))
	c.FinishOperations()
	time.Sleep(300 * time.Millisecond)
	assert.False(t, isReady(k.list(nodesPath, inDemoPool)[0]))
}
