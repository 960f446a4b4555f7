package emulator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/acksdktest"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	ackFirstImage = "aliyun_3_x64_20G_alibase_20241218.vhd"
	ackNewerImage = "aliyun_3_x64_20G_alibase_20250629.vhd"
)

// nodeField returns one member of each node on the first page.
func (a ack) nodeField(query, name string) []string {
	a.t.Helper()
	var values []string
	for _, node := range doc.List[doc.Object](a.do("DescribeClusterNodes?"+query, ""), "nodes") {
		values = append(values, doc.String(node, name))
	}
	return values
}

func TestSDKChangesNodeConfig(t *testing.T) {
	t.Parallel()
	p := withShop(t, 0).addPool(", desired_size: 2", ", node_config: {kubelet_configuration: {maxPods: 64, eventBurst: 5}}")
	started := acksdktest.Call(t, p.url, "modifyNodePoolNodeConfig", p.id, p.pool, parse(t, `kubelet_config: {maxPods: 32},
		containerd_config: {maxConcurrentDownloads: 5}, rolling_policy: {max_parallelism: 1},
		os_config: {sysctl: {fs.file-max: '9'}, hugepage: {transparentEnabled: never}}`))
	holds(t, started, "nodepool_id: "+p.pool)
	holds(t, p.task(started), "state: success, target: {type: nodepool, id: "+p.pool+"}")
	holds(t, p.detail(), `node_config: {kubelet_configuration: {maxPods: 32}, containerd_config: {maxConcurrentDownloads: 5},
		node_os_config: {hugepage: {transparentEnabled: never}}}`)
	assert.Equal(t, []string{"restarted 2 ModifyNodePoolNodeConfig"}, p.ledger())

	p.modify("scaling_group: {desired_size: 3}")
	p.do("ModifyNodePoolNodeConfig "+p.pool, "containerd_config: {}, node_names: ["+p.ACKNodes(p.id)[0].Name+"]")
	holds(t, p.detail(), "node_config.containerd_config: null, node_config.kubelet_configuration.maxPods: 32")
	nodes := p.ACKNodes(p.id)
	holds(t, nodes[0].Config, "containerd_config: null, node_os_config.sysctl: {fs.file-max: '9'}")
	holds(t, nodes[2].Config, "containerd_config.maxConcurrentDownloads: 5, node_os_config.sysctl: {fs.file-max: '9'}")
}

func TestACKRefusesBadNodeConfig(t *testing.T) {
	p := withShop(t, 0).addPool("", "")
	for body, code := range map[string]string{
		"rolling_policy: {max_parallelism: 1}":                          "InvalidParameter",
		"kubelet_config: {max_pods: 1}":                                 "InvalidParameter",
		"kubelet_config: {cpuManagerPolicy: fast}":                      "InvalidParameter",
		"containerd_config: {limitNoFile: 10}":                          "InvalidParameter",
		"containerd_config: {registryMirrors: ['https://mirror.test']}": "InvalidParameter.Format",
		"kubelet_config: {}, rolling_policy: {pause_policy: NotPause}":  "InvalidParameter",
		"kubelet_config: {}, node_names: [x]":                           "ErrorNodeNotFound",
	} {
		p.refuses(code, "ModifyNodePoolNodeConfig "+p.pool, body)
	}
	p.refuses("InvalidParameter", "UpgradeClusterNodepool "+p.pool, "rolling_policy: {batch_interval: 1}")
}

func TestSDKFindsANewerImageAndRuntime(t *testing.T) {
	t.Parallel()
	p := withShop(t, 0).addPool(", desired_size: 1", "")
	offer := doc.List[doc.Object](acksdktest.Call(t, p.url, "describeKubernetesVersionMetadata",
		parse(t, "Region: cn-hangzhou, ClusterType: ManagedKubernetes")), "items")[0]
	holds(t, doc.List[doc.Object](offer, "images")[1], "image_type: AliyunLinux3, image_id: "+ackNewerImage)
	holds(t, doc.List[doc.Object](offer, "runtimes")[1], "name: containerd, version: 1.6.38")

	p.modify("kubernetes_config: {runtime_version: 1.6.38}, scaling_group: {desired_size: 2, image_id: " + ackNewerImage + "}")
	assert.Equal(t, []string{ackFirstImage, ackNewerImage}, p.nodeField("", "image_id"))
	assert.Equal(t, "1.6.36", p.ACKNodes(p.id)[0].RuntimeVersion)
	p.do("UpgradeClusterNodepool "+p.pool, "runtime_version: 1.6.38, image_id: "+ackNewerImage)
	assert.Equal(t, []string{ackNewerImage, ackNewerImage}, p.nodeField("", "image_id"))
	nodes := p.ACKNodes(p.id)
	assert.Equal(t, []any{"1.6.38", 1, 0}, []any{nodes[0].RuntimeVersion, nodes[0].SystemDisksReplaced, nodes[1].SystemDisksReplaced})

	p.modify("scaling_group: {image_type: ContainerOS}")
	assert.Contains(t, doc.String(p.detail(), "scaling_group.image_id"), "lifsea")
	p.do("UpgradeClusterNodepool "+p.pool, "image_id: "+ackFirstImage)
	holds(t, p.detail(), "scaling_group.image_type: AliyunLinux3")
}

func TestACKRolloutsCanMissNodes(t *testing.T) {
	p := withShop(t, 0).addPool(", desired_size: 3, image_id: m-1", "")
	upgrade := func(body string) doc.Object { return p.task(p.do("UpgradeClusterNodepool "+p.pool, body)) }
	p.SetACKQuirks(emulator.ACKQuirks{SkippedNodes: 1, NoKubeletVersion: true})
	holds(t, upgrade("image_id: m-2"), "state: success")
	holds(t, p.detail(), "scaling_group.image_id: m-2, node_components: []")
	assert.Equal(t, []string{"m-1", "m-2", "m-2"}, p.nodeField("", "image_id"))

	p.SetACKQuirks(emulator.ACKQuirks{FailingUpdates: 2})
	holds(t, upgrade("image_id: m-3"), "state: fail")
	holds(t, p.detail(), "scaling_group.image_id: m-2")
	task := upgrade("image_id: m-3, rolling_policy: {max_failed_nodes: 1}")
	holds(t, task, "state: success")
	holds(t, doc.List[doc.Object](task, "task_result")[0], "status: failed")
	assert.Equal(t, []string{"m-1", "m-3", "m-3"}, p.nodeField("", "image_id"))
}

func TestACKUpgradesCanBeSteered(t *testing.T) {
	p := withShop(t, time.Minute).addPool(", desired_size: 3", "")
	const toNext = "master_only: true, next_version: " + ackNextVersion
	started := p.do("UpgradeCluster", toNext)
	p.do("PauseTask "+doc.String(started, "task_id"), "")
	p.wait(time.Hour)
	holds(t, p.task(started), "state: paused, target: {type: cluster, id: "+p.id+"}")
	p.do("CancelTask "+doc.String(started, "task_id"), "")
	holds(t, p.ACKCluster(p.id), "state: running, current_version: 1.32.1-aliyun.1")
	p.do("UpgradeCluster", toNext)
	p.wait(time.Minute)

	const body = "rolling_policy: {max_parallelism: 2, pause_policy: EveryBatch}, kubernetes_version: " + ackNextVersion
	started = p.do("UpgradeClusterNodepool "+p.pool, body)
	p.wait(time.Minute)
	p.do("CancelTask "+doc.String(started, "task_id"), "")
	holds(t, p.task(started), "state: canceled")
	p.refuses("ErrorTaskState", "ResumeTask "+doc.String(started, "task_id"), "")
	holds(t, p.detail(), "status.state: active, node_components: [{name: kubelet, version: 1.32.1-aliyun.1}]")
	assert.Equal(t, []string{"recreated 2 UpgradeClusterNodepool"}, p.ledger())

	p.do("UpgradeClusterNodepool "+p.pool, body)
	p.wait(time.Minute)
	assert.Equal(t, []string{"recreated 1 UpgradeClusterNodepool"}, p.ledger())
}

func TestACKNodesReportTheirRuntime(t *testing.T) {
	c, k := withControllers(t, emulator.Options{})
	p := shopIn(c).addPool(", desired_size: 1", ", node_config: {kubelet_configuration: {maxPods: 64}}")
	inPool := ackPoolLabel + "=" + p.pool
	holds(t, k.await(nodesPath, inPool, 1, isReady)[0], "status.nodeInfo.containerRuntimeVersion: 'containerd://1.6.36', status.capacity.pods: '64'")
	p.do("UpgradeClusterNodepool "+p.pool, "runtime_version: 2.1.5, image_id: "+ackNewerImage)
	nodes := k.await(nodesPath, inPool, 1, func(node doc.Object) bool {
		return doc.String(node, "status.nodeInfo.containerRuntimeVersion") == "containerd://2.1.5"
	})
	require.Len(t, nodes, 1)
	holds(t, nodes[0], "status.nodeInfo.osImage: Alibaba Cloud Linux 3.2104 U12")
}
