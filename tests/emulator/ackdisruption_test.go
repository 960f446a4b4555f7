package emulator_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	ackNextVersion = "1.33.3-aliyun.1"
	ackEvicting    = "kubernetes_config: {taints: [{key: a, effect: NoExecute}]}"
)

// ackPool signs calls about one pool.
type ackPool struct {
	ack
	pool string
}

// addPool takes further members of the scaling group, and further blocks. Each starts with a comma.
func (a ack) addPool(group, blocks string) ackPool {
	a.t.Helper()
	id := doc.String(a.do("CreateClusterNodePool", webPool+group+"}"+blocks), "nodepool_id")
	a.FinishOperations()
	return ackPool{a, id}
}

func (p ackPool) modify(body string) doc.Object {
	p.t.Helper()
	return p.do("ModifyClusterNodePool "+p.pool, body)
}

func (p ackPool) detail() doc.Object {
	p.t.Helper()
	return p.do("DescribeClusterNodePoolDetail "+p.pool, "")
}

func (p ackPool) patchPool(patch string) {
	p.t.Helper()
	p.ok("POST", "/_emulator/edit-ack", "cluster_id: "+p.id+", nodepool_id: "+p.pool+", patch: {"+patch+"}")
}

// ledger returns the disruptions since the last call.
func (p ackPool) ledger() []string {
	p.t.Helper()
	var lines []string
	for _, d := range p.Disruptions() {
		assert.Equal(p.t, p.id+"/"+p.pool, d.Resource)
		lines = append(lines, fmt.Sprintf("%s %d %s", d.Effect, d.Nodes, d.Cause))
	}
	p.ClearDisruptions()
	return lines
}

func TestACKDisruptions(t *testing.T) {
	const (
		modify, upgrade = "ModifyClusterNodePool {p}", "UpgradeClusterNodepool {p}"
		endpoints       = "control_plane_endpoints_config"
		rotating        = "auto_mode: {enable: true}, management: {drift_enabled: true}"
	)
	for _, tc := range []struct{ seed, call, body, want string }{
		{"", modify, "scaling_group: {desired_size: 2}", "removed 3 scaling_group.desired_size"},
		{"", modify, "scaling_group: {desired_size: 5}", ""},
		{"", modify, "scaling_group: {desired_size: 6}", ""},
		{"scaling_group: {desired_size: null}", modify, "scaling_group: {desired_size: 2}", "removed 3 scaling_group.desired_size"},
		{"scaling_group: {desired_size: null}", modify, "nodepool_info: {name: x}", ""},
		{"status: {total_nodes: 8}", modify, "scaling_group: {desired_size: 6}", "removed 2 scaling_group.desired_size"},
		{"status: {total_nodes: 8}", modify, "nodepool_info: {name: x}", ""},
		{"", modify, "auto_scaling: {enable: true, max_instances: 2}", "removed 3 auto_scaling.max_instances"},
		{"", modify, "auto_scaling: {enable: true, max_instances: 5}", ""},
		{"", modify, "auto_scaling: {max_instances: 2}", ""},
		{"auto_scaling: {max_instances: 1}", modify, "auto_scaling: {enable: true}", "removed 4 auto_scaling.max_instances"},
		{"auto_scaling: {enable: true, max_instances: 9}", modify, "auto_scaling: {max_instances: 4}", "removed 1 auto_scaling.max_instances"},
		{"auto_scaling: {enable: true, max_instances: 9}", modify, "auto_scaling: {enable: false}", ""},
		{"", modify, ackEvicting + ", update_nodes: true", "emptied 5 kubernetes_config.taints"},
		{"", modify, ackEvicting + ", update_nodes: true, scaling_group: {desired_size: 9}", "emptied 5 kubernetes_config.taints"},
		{"", modify, ackEvicting, ""},
		{ackEvicting, modify, ackEvicting + ", update_nodes: true", ""},
		{"", modify, "kubernetes_config: {taints: [{key: a}], labels: [{key: b}]}, update_nodes: true", ""},
		{"", modify, "scaling_group: {image_id: m-2, instance_types: [x], security_group_ids: [sg-2]}, management: {drift_enabled: true}", ""},
		{"auto_mode: {enable: true}", modify, "management: {drift_enabled: true}", "recreated 5 management.drift_enabled"},
		{rotating, modify, "scaling_group: {image_id: m-2}", "recreated 5 scaling_group.image_id"},
		{rotating, modify, "nodepool_info: {name: x}", ""},
		{"", "ScaleClusterNodePool {p}", "count: 2", ""},
		{"", upgrade, "kubernetes_version: 1.32.1-aliyun.1", ""},
		{"", upgrade, "image_id: m-2", "recreated 5 UpgradeClusterNodepool"},
		{"", upgrade, "use_replace: true", "recreated 5 UpgradeClusterNodepool"},
		{"", "UpgradeCluster", "next_version: " + ackNextVersion, "recreated 5 UpgradeCluster"},
		{"", "UpgradeCluster", "master_only: true, next_version: " + ackNextVersion, ""},
		{"", "ModifyCluster", "timezone: UTC, vswitch_ids: [vsw-2], enable_rrsa: true", ""},
		{"", "ModifyCluster", endpoints + ": {internal_dns_config: {enabled: true}}", "recreated 5 " + endpoints + ".internal_dns_config.enabled"},
		{"", "ModifyCluster", endpoints + ": {internal_dns_config: {enabled: false}, load_balancers_config: [{endpoint_type: public}]}", ""},
		{"", "ModifyCluster", endpoints + ": {load_balancers_config: [{load_balancer_id: nlb-1}]}", "recreated 5 " + endpoints + ".load_balancers_config"},
		{"status: {failed_nodes: 2}", "DeleteClusterNodepool {p}?force=true", "", "removed 3 DeleteClusterNodepool"},
		{"", "DeleteCluster", "", "removed 5 DeleteCluster"},
		{"scaling_group: {desired_size: 0}", "DeleteCluster", "", ""},
	} {
		t.Run(tc.call+" "+tc.body, func(t *testing.T) {
			p := withShop(t, time.Minute).addPool(", desired_size: 5", "")
			p.patchPool(tc.seed)
			p.do(strings.ReplaceAll(tc.call, "{p}", p.pool), tc.body)
			assert.Empty(t, p.ledger(), "the task has not ended")
			p.wait(time.Minute)
			assert.Equal(t, tc.want, strings.Join(p.ledger(), "; "))
		})
	}
}

func TestACKNodesKeepWhatThePoolGaveThem(t *testing.T) {
	p := withShop(t, 0).addPool(", desired_size: 2", "")
	p.modify(ackEvicting + ", scaling_group: {image_id: m-2, desired_size: 5}")
	p.modify(ackEvicting + ", update_nodes: true")
	p.do("UpgradeClusterNodepool "+p.pool, "image_id: m-2")
	assert.Equal(t, []string{"emptied 2 kubernetes_config.taints", "recreated 2 UpgradeClusterNodepool"}, p.ledger())

	name := doc.String(doc.List[doc.Object](p.do("DescribeClusterNodes", ""), "nodes")[0], "node_name")
	p.do("UpgradeClusterNodepool "+p.pool, "image_id: m-3, node_names: ["+name+"]")
	assert.Equal(t, []string{"recreated 1 UpgradeClusterNodepool"}, p.ledger())

	for _, kind := range []string{emulator.FaultIgnore, emulator.FaultOperationError} {
		p.Inject(emulator.Fault{Kind: kind})
		p.modify("scaling_group: {desired_size: 0}")
		assert.Empty(t, p.ledger(), kind)
	}
}

func TestACKUpgradeCanLeaveNodesBehind(t *testing.T) {
	p := withShop(t, 0).addPool(", desired_size: 5", "")
	p.SetACKQuirks(emulator.ACKQuirks{NodesStayBehind: true})
	p.do("UpgradeCluster", "master_only: false, next_version: "+ackNextVersion)
	holds(t, p.detail(), "node_components: [{name: kubelet, version: 1.32.1-aliyun.1}]")
	assert.Empty(t, p.ledger())

	started := p.do("UpgradeClusterNodepool "+p.pool, "rolling_policy: {max_parallelism: 2, pause_policy: FirstBatch}, kubernetes_version: "+ackNextVersion)
	holds(t, p.task(started), "state: paused")
	assert.Equal(t, []string{"recreated 2 UpgradeClusterNodepool"}, p.ledger())
	p.do("ResumeTask "+doc.String(started, "task_id"), "")
	assert.Equal(t, []string{"recreated 3 UpgradeClusterNodepool"}, p.ledger())
	holds(t, p.detail(), "node_components: [{name: kubelet, version: "+ackNextVersion+"}]")
}
