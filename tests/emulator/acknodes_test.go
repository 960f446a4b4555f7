package emulator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/acksdktest"
	"cloudkube/clusters/tests/emulator/doc"
)

func (p ackPool) attach(ids string) doc.Object {
	p.t.Helper()
	return p.do("AttachInstancesToNodePool "+p.pool, "instances: ["+ids+"]")
}

func TestSDKAttachesAndDeletesNodes(t *testing.T) {
	t.Parallel()
	p := withShop(t, 0).addPool(", desired_size: 1", "")
	started := acksdktest.Call(t, p.url, "attachInstancesToNodePool", p.id, p.pool,
		parse(t, "instances: [i-abc], format_disk: true, keep_instance_name: true, password: Secret123"))
	holds(t, p.task(started), "state: success, task_result: [{data: i-abc, status: success}]")
	holds(t, p.detail(), "scaling_group.desired_size: 2, status.total_nodes: 2")
	attached := p.ACKInstance("i-abc")
	assert.Equal(t, []any{true, 1, "Secret123"}, []any{attached.DataDiskFormatted, attached.SystemDisksReplaced, attached.Password})

	listed := acksdktest.Call(t, p.url, "describeClusterNodes", p.id, parse(t, "nodeNames: "+attached.Name))
	holds(t, listed, "page.total_count: 1")
	holds(t, doc.List[doc.Object](listed, "nodes")[0], `instance_id: i-abc, instance_name: ecs-abc, instance_type_family: ecs.g7,
		spot_strategy: NoSpot, image_id: `+ackFirstImage+", ip_address: ["+attached.Name[len("cn-hangzhou."):]+"]")

	acksdktest.Call(t, p.url, "deleteClusterNodes", p.id, parse(t, "drain_node: true, release_node: true, nodes: ["+attached.Name+"]"))
	holds(t, p.detail(), "scaling_group.desired_size: 2, status.total_nodes: 2")
	assert.NotContains(t, p.nodeField("", "instance_id"), "i-abc")
	assert.Equal(t, []emulator.ACKRemovedNode{{ID: "i-abc", Pool: p.pool, Drained: true, Released: true}}, p.ACKRemovedNodes(p.id))
	assert.Equal(t, []string{"removed 1 DeleteClusterNodes"}, p.ledger())
	p.refuses("ErrorInstanceNotFound", "AttachInstancesToNodePool "+p.pool, "instances: [i-abc]")
	p.refuses("ErrorNodeNotFound", "DeleteClusterNodes", "nodes: ["+attached.Name+"]")
	holds(t, doc.List[doc.Object](p.get("/_emulator/ack-instances"), "instances")[2], "instance_id: i-abc, released: true, cluster_id: ''")
}

func TestACKInstancesThatCannotBeAttached(t *testing.T) {
	p := withShop(t, 0).addPool("", "")
	other := shopIn(p.cloud).addPool(", desired_size: 1", "")
	p.SetACKQuirks(emulator.ACKQuirks{AbsentInstances: []string{"i-gone"}, UnjoinableInstances: []string{"i-bad"}})
	for ids, code := range map[string]string{
		"": "InvalidParameter", "i-a, i-a": "InvalidParameter", "web": "InvalidParameter.Format", "i-a, i-gone": "ErrorInstanceNotFound",
		other.ACKNodes(other.id)[0].ID: "ErrorInstanceAlreadyInCluster",
	} {
		p.refuses(code, "AttachInstancesToNodePool "+p.pool, "instances: ["+ids+"]")
	}
	holds(t, p.task(p.attach("i-a, i-bad")), "state: success, task_result: [{data: i-a, status: success}, {data: i-bad, status: failed}]")
	holds(t, p.detail(), "scaling_group.desired_size: null, status.healthy_nodes: 1, status.failed_nodes: 1")
}

func TestACKNodesComeAndGo(t *testing.T) {
	p := withShop(t, time.Minute).addPool(", desired_size: 1", ", kubernetes_config: {labels: [{key: a, value: b}]}")
	p.attach("i-a")
	assert.Equal(t, []string{"i-a"}, p.nodeField("state=initial", "instance_id"))
	p.wait(time.Minute)
	name := p.ACKInstance("i-a").Name
	assert.Len(t, p.nodeField("nodeLabels=a%3Db", "instance_id"), 2)
	assert.Empty(t, p.nodeField("nodeLabels=a%3Dc", "instance_id"))
	p.refuses("InvalidParameter", "DescribeClusterNodes?pageSize=101", "")

	p.do("RemoveNodePoolNodes "+p.pool+`?instance_ids=%5B%22i-a%22%5D`, "")
	assert.Equal(t, []string{"i-a"}, p.nodeField("state=removing", "instance_id"))
	p.wait(time.Minute)
	p.attach("i-a")
	p.wait(time.Minute)
	again := p.ACKInstance("i-a")
	assert.Equal(t, []any{name, 2, false}, []any{again.Name, again.SystemDisksReplaced, again.DataDiskFormatted})

	p.modify("scaling_group: {desired_size: 1}")
	p.wait(time.Minute)
	assert.Equal(t, []string{"i-a"}, p.nodeField("", "instance_id"))
	p.do("DeleteCluster", "")
	p.wait(time.Minute)
	assert.False(t, p.ACKInstance("i-a").Released)
}

func TestACKAutoscalingLeavesOutAttachedNodes(t *testing.T) {
	p := withShop(t, 0).addPool("", ", auto_scaling: {enable: true, min_instances: 1, max_instances: 2}")
	own := p.ACKNodes(p.id)[0].ID
	p.attach("i-a, i-b")
	p.modify("auto_scaling: {max_instances: 1}")
	holds(t, p.detail(), "status.total_nodes: 3")
	p.do("RemoveNodePoolNodes "+p.pool+`?instance_ids=%5B%22`+own+`%22%5D`, "")
	holds(t, p.detail(), "status.total_nodes: 3")
	p.do("DeleteClusterNodes", "nodes: ["+p.ACKInstance("i-a").Name+"]")
	holds(t, p.detail(), "status.total_nodes: 2")
}
