package emulator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/acksdktest"
	"cloudkube/clusters/tests/emulator/doc"
)

func TestACKPoolUpdates(t *testing.T) {
	const prepaid = "period: 1, period_unit: Month, auto_renew: true"
	for _, tc := range []struct{ seed, body, want string }{
		{
			"scaling_group: {data_disks: [{category: cloud_essd, size: 100, encrypted: 'true', kms_key_id: k}]}",
			"scaling_group: {data_disks: [{category: cloud_essd, size: 200}]}",
			"scaling_group.data_disks: [{category: cloud_essd, size: 200, encrypted: 'false'}]",
		},
		{
			"management: {auto_repair_policy: {max_parallel_repairing_nodes: '5'}}", "management: {enable: true}",
			"management: {enable: true, auto_repair: true, auto_upgrade: true, auto_vul_fix: true}",
		},
		{"management: {auto_fault_diagnosis: true}", "nodepool_info: {name: x}", "management.auto_fault_diagnosis: true, scaling_group.desired_size: null"},
		{
			"", "scaling_group: {" + prepaid + ", system_disk_performance_level: PL1, scaling_policy: recycle}",
			`scaling_group.period: null, scaling_group.period_unit: null, scaling_group.auto_renew: false,
			scaling_group.system_disk_performance_level: null, scaling_group.scaling_policy: release`,
		},
		{
			"auto_scaling: {enable: true}",
			"scaling_group: {instance_charge_type: PrePaid, " + prepaid + ", system_disk_category: cloud_essd, system_disk_performance_level: PL1, scaling_policy: recycle}",
			"scaling_group.period: 1, scaling_group.auto_renew: true, scaling_group.system_disk_performance_level: PL1, scaling_group.scaling_policy: recycle",
		},
		{"auto_scaling: {type: ''}", "auto_scaling: {type: gpu}", "auto_scaling.type: ''"},
		{"auto_scaling: {type: ''}", "auto_scaling: {type: gpu, enable: true}", "auto_scaling.type: gpu"},
		{"", "kubernetes_config: {node_name_mode: nodeip}", "kubernetes_config.node_name_mode: null"},
	} {
		p := withShop(t, 0).addPool("", "")
		p.patchPool(tc.seed)
		p.modify(tc.body)
		holds(t, p.detail(), tc.want)
	}
	holds(t, withShop(t, 0).addPool("", ", auto_scaling: {type: gpu}").detail(), "auto_scaling.type: ''")
}

func TestACKPoolPassword(t *testing.T) {
	p := withShop(t, 0).addPool(", login_password: First123", "")
	assert.Equal(t, "First123", p.ACKNodePoolPassword(p.id, p.pool))
	p.modify("scaling_group: {login_password: Second123}")
	assert.Equal(t, "Second123", p.ACKNodePoolPassword(p.id, p.pool))
	p.modify("scaling_group: {key_pair: ops}")
	assert.Empty(t, p.ACKNodePoolPassword(p.id, p.pool))
}

func TestACKAddsPoolTagsAndLabels(t *testing.T) {
	p := withShop(t, 0).addPool("", ", kubernetes_config: {labels: [{key: a, value: b}], taints: [{key: c, value: d}]}")
	own := "{key: ack.aliyun.com, value: " + p.id + "}, {key: ack.alibabacloud.com/nodepool-id, value: " + p.pool + "}, " +
		"{key: 'acs:autoscaling:scalingGroupId', value: " + doc.String(p.detail(), "scaling_group.scaling_group_id") + "}"
	holds(t, p.detail(), "scaling_group.tags: ["+own+"]")
	p.refuses("InvalidParameter.TagKey", "ModifyClusterNodePool "+p.pool, "scaling_group: {tags: ["+own+"]}")

	p.patchPool("scaling_group: {tags: [{key: aliyun-x, value: z}]}")
	p.modify("scaling_group: {tags: [{key: team, value: blue}]}, auto_scaling: {enable: true}")
	holds(t, p.detail(), `kubernetes_config.labels: [{key: a, value: b}, {key: k8s.aliyun.com, value: 'true'}],
		scaling_group.tags: [{key: team, value: blue}, {key: aliyun-x, value: z}, `+own+`,
		{key: k8s.aliyun.com, value: 'true'}, {key: k8s.io/cluster-autoscaler, value: 'true'},
		{key: k8s.io/cluster-autoscaler/node-template/label/a, value: b},
		{key: k8s.io/cluster-autoscaler/node-template/label/k8s.aliyun.com, value: 'true'},
		{key: k8s.io/cluster-autoscaler/node-template/taint/c/d, value: NoSchedule}]`)
}

func TestACKNodesCanFailToJoin(t *testing.T) {
	p := withShop(t, 0).addPool(", desired_size: 1", "")
	p.SetACKQuirks(emulator.ACKQuirks{FailingNodes: 1})
	task := p.task(p.modify("scaling_group: {desired_size: 3}"))
	holds(t, task, "state: success")
	failed, results := doc.List[doc.Object](p.do("DescribeClusterNodes?state=failed", ""), "nodes"), doc.List[doc.Object](task, "task_result")
	require.Len(t, failed, 1)
	require.Len(t, results, 2)
	assert.Equal(t, doc.Object{"data": failed[0]["instance_id"], "status": "failed"}, results[0])
	holds(t, results[1], "status: success")

	p.modify("scaling_group: {desired_size: 4}")
	holds(t, p.detail(), "status.state: active, status.total_nodes: 4, status.healthy_nodes: 3, status.failed_nodes: 1")
	p.patchPool("scaling_group: {desired_size: 2}, status: {failed_nodes: 2, healthy_nodes: 0}")
	holds(t, p.detail(), "status.total_nodes: 2, status.healthy_nodes: 0, status.failed_nodes: 2")
}

func TestSDKRemovesNodesWithADrain(t *testing.T) {
	t.Parallel()
	p := withShop(t, 0).addPool(", desired_size: 4", "")
	listed := acksdktest.Call(t, p.url, "describeClusterNodes", p.id, parse(t, "pageNumber: '2', pageSize: '2', nodepool_id: "+p.pool))
	holds(t, listed, "page: {page_number: 2, page_size: 2, total_count: 4}")
	nodes := doc.List[doc.Object](listed, "nodes")
	third, fourth := doc.String(nodes[0], "instance_id"), doc.String(nodes[1], "instance_id")

	p.refuses("ErrorNodeNotFound", "RemoveNodePoolNodes "+p.pool+`?instance_ids=["i-0"]`, "")
	acksdktest.Call(t, p.url, "removeNodePoolNodes", p.id, p.pool, parse(t, "drain_node: true, instance_ids: ["+third+"]"))
	holds(t, p.detail(), "scaling_group.desired_size: 3, status.total_nodes: 3")
	p.modify("scaling_group: {desired_size: 2}")
	assert.Equal(t, []emulator.ACKRemovedNode{{ID: third, Pool: p.pool, Drained: true}, {ID: fourth, Pool: p.pool, Released: true}}, p.ACKRemovedNodes(p.id))
	assert.Equal(t, []string{"removed 1 RemoveNodePoolNodes", "removed 1 scaling_group.desired_size"}, p.ledger())
}

func TestACKKeepsSubscriptionNodes(t *testing.T) {
	p := withShop(t, 0).addPool(", desired_size: 1", "")
	p.modify("scaling_group: {instance_charge_type: PrePaid, desired_size: 2}")
	p.do("DeleteCluster", "")
	removed := p.ACKRemovedNodes(p.id)
	require.Len(t, removed, 2)
	assert.Equal(t, []bool{true, false}, []bool{removed[0].Released, removed[1].Released})
	assert.Equal(t, []string{"ECS"}, p.ACKLeftovers(p.id))
}

func TestACKPoolInAnOddState(t *testing.T) {
	p := withShop(t, 0).addPool("", "")
	for _, state := range []string{"removing_nodes", "repairing"} {
		p.patchPool("status: {state: " + state + "}")
		p.refuses("InvalidStatus.Unsupported", "DeleteClusterNodepool "+p.pool, "")
	}
	p.patchPool("status: {state: novel}")
	p.refuses("InvalidStatus.Unsupported", "ModifyClusterNodePool "+p.pool, "nodepool_info: {name: x}")
	p.do("DeleteClusterNodepool "+p.pool, "")
	assert.Empty(t, p.ACKNodePools(p.id))
}
