package emulator_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/acksdktest"
	"cloudkube/clusters/tests/emulator/doc"
)

func TestACKBusyReplies(t *testing.T) {
	a := withShop(t, time.Minute)
	const busy = "status: 400, message: cannot operate cluster where state is "
	a.Inject(emulator.Fault{Kind: emulator.FaultBusy})
	holds(t, a.try("DeleteCluster", "").body, busy+"updating, code: InvalidStatus.Forbidden")
	a.do("InstallClusterAddons", "[{name: poseidon}]")
	holds(t, a.try("InstallClusterAddons", "[{name: logtail-ds}]").body, busy+"updating, code: InvalidClusterStatus.Forbidden")
	a.do("CreateClusterNodePool", webPool+"}")
	holds(t, a.try("CreateClusterNodePool", webPool+"}").body, busy+"scaling, code: InvalidStatus.Forbidden")

	a.SetACKQuirks(emulator.ACKQuirks{BusyCode: "Other"})
	a.Inject(emulator.Fault{Kind: emulator.FaultBusy})
	holds(t, a.try("DeleteCluster", "").body, busy+"updating, code: Other")
	holds(t, a.try("DeleteCluster", "").body, busy+"scaling, code: Other")
}

func TestACKEndpointIsRegional(t *testing.T) {
	a := withShop(t, 0)
	started := a.do("ModifyCluster", "timezone: UTC")
	far := a
	far.host = "cs.cn-beijing.aliyuncs.com" // Only the header: the request still goes to the emulator.
	far.refuses("ErrorClusterNotFound", "DescribeClusterDetail", "")

	a.ok("POST", "/_emulator/ack-quirks", "region: cn-beijing")
	a.refuses("ErrorClusterNotFound", "DeleteCluster", "")
	a.refuses("ErrorClusterNotFound", "ListAddons?cluster_id={c}", "")
	a.refuses("ErrorTaskNotFound", "DescribeTaskInfo "+doc.String(started, "task_id"), "")
	a.refuses("ClusterNameAlreadyExist", "CreateCluster", "name: shop, region_id: cn-beijing, addons: [{name: flannel}]")
	holds(t, a.do("DescribeClustersV1", ""), "page_info.total_count: 1")
	a.SetACKQuirks(emulator.ACKQuirks{Region: emulator.AlibabaRegion})
	holds(t, a.do("DescribeClusterDetail", ""), "name: shop")
}

func TestACKGlobalListCanBeWrong(t *testing.T) {
	a := withShop(t, 0)
	names := func(call string) (found []string) {
		for _, cluster := range doc.List[doc.Object](a.do(call, ""), "clusters") {
			found = append(found, doc.String(cluster, "name"))
		}
		return found
	}
	a.AddACKCluster("hidden")
	a.SetACKQuirks(emulator.ACKQuirks{StaleList: true, Unlisted: []string{"hidden"}})
	a.AddACKCluster("new")
	a.do("DeleteCluster", "")
	assert.Equal(t, []string{"shop"}, names("DescribeClustersV1"))
	assert.Equal(t, []string{"hidden", "new"}, names("DescribeClustersForRegion cn-hangzhou"))

	a.SetACKQuirks(emulator.ACKQuirks{EmptyReplies: []string{"DescribeClustersV1"}})
	assert.JSONEq(t, "{}", a.try("DescribeClustersV1", "").text)
	a.Reset()
	holds(t, a.do("DescribeClustersV1", ""), "clusters: []")
}

func TestACKTaskStates(t *testing.T) {
	a := withShop(t, time.Minute)
	upgrade := func(state string) doc.Object {
		a.SetACKQuirks(emulator.ACKQuirks{NextTaskState: map[string]string{"UpgradeCluster": state}})
		started := a.do("UpgradeCluster", "next_version: "+ackNextVersion)
		a.wait(time.Hour)
		return started
	}
	holds(t, a.task(upgrade("timeout")), "state: timeout, error.code: TaskFailed")
	holds(t, a.ACKCluster(a.id), "state: running, current_version: 1.32.1-aliyun.1")

	started := upgrade("paused")
	id := doc.String(started, "task_id")
	holds(t, doc.List[doc.Object](a.do("DescribeClusterTasks", ""), "tasks")[0], "state: paused, task_id: "+id)
	holds(t, a.ACKCluster(a.id), "state: upgrading")
	a.do("CancelTask "+id, "")
	holds(t, a.task(started), "state: canceled")
	a.refuses("ErrorTaskState", "ResumeTask "+id, "")

	started = a.do("UpgradeCluster", "next_version: "+ackNextVersion)
	id = doc.String(started, "task_id")
	a.do("PauseTask "+id, "")
	a.ok("POST", "/_emulator/ack-task-state", "state: pending, task_id: "+id)
	a.wait(time.Hour)
	holds(t, a.task(started), "state: pending")
	a.SetACKTaskState(id, "paused")
	acksdktest.Call(t, a.url, "resumeTask", id)
	a.wait(time.Minute)
	holds(t, a.ACKCluster(a.id), "state: running, current_version: "+ackNextVersion)
}

func TestACKDeletionWaitsForDependencies(t *testing.T) {
	a := withShop(t, 0)
	a.SetACKQuirks(emulator.ACKQuirks{DependencyRefusals: 2})
	a.refuses("DependencyViolation.Resource", "DeleteCluster", "")
	a.refuses("DependencyViolation.Resource", "DeleteCluster", "")
	a.do("DeleteCluster", "")
	assert.Nil(t, a.ACKCluster(a.id))
}

func TestACKRolloutCanFail(t *testing.T) {
	a := withShop(t, time.Minute)
	const status = `DescribeClusterAddonsUpgradeStatus?componentIds=["coredns"]`
	holds(t, a.do(status, ""), "coredns.tasks.status: NoUpgrade, coredns.can_upgrade: true, coredns.addon_info.ready_to_upgrade: "+newCoreDNS)
	a.SetACKQuirks(emulator.ACKQuirks{FailedRollouts: map[string]string{"coredns": "no room"}, AbsentAddonCode: "NotFound"})
	a.refuses("NotFound", "GetClusterAddonInstance poseidon", "")
	a.do("ModifyClusterAddon coredns", `config: '{"CpuRequest":"99"}'`)
	holds(t, a.do(status, ""), "coredns.tasks.status: Running")
	a.wait(time.Minute)
	holds(t, a.ACKAddon(a.id, "coredns"), `state: active, config: '{"CpuRequest":"99"}'`)
	holds(t, acksdktest.Call(t, a.url, "describeClusterAddonsUpgradeStatus", a.id, parse(t, "componentIds: [coredns]")),
		"coredns.tasks.status: Failed, coredns.tasks.message: no room")

	a.SetACKQuirks(emulator.ACKQuirks{})
	a.do("ModifyClusterAddon coredns", `config: '{"CpuRequest":"1"}'`)
	a.wait(time.Minute)
	holds(t, a.do(status, ""), "coredns.tasks.status: Success")
}

func TestACKDisputedUpdates(t *testing.T) {
	p := withShop(t, 0).addPool(", desired_size: 2", "")
	p.do("ModifyCluster", "enable_rrsa: true")
	p.SetACKQuirks(emulator.ACKQuirks{KeepRRSA: true})
	p.refuses("InvalidParameter", "ModifyCluster", "enable_rrsa: false")
	p.SetACKQuirks(emulator.ACKQuirks{AcceptDisputedUpdates: true})
	p.do("ModifyCluster", "enable_rrsa: false")
	holds(t, p.ACKCluster(p.id), "rrsa_config.enabled: false")
	p.modify("scaling_group: {security_group_ids: [sg-2]}, kubernetes_config: {node_name_mode: nodeip}")
	holds(t, p.detail(), "scaling_group.security_group_ids: [sg-2], kubernetes_config.node_name_mode: nodeip")
	assert.Equal(t, []string{"recreated 2 scaling_group.security_group_ids"}, p.ledger())
}

func TestACKKubeconfigServerCanDiffer(t *testing.T) {
	a := withShop(t, 0)
	a.SetACKQuirks(emulator.ACKQuirks{KubeconfigServer: "https://localhost:0/lb"})
	assert.Equal(t, "https://localhost:0/lb", a.kubeconfig("").server)
	assert.NotContains(t, a.ACKCluster(a.id)["master_url"], "/lb")
}

func TestACKControlRefusals(t *testing.T) {
	a := withShop(t, 0)
	for _, tc := range [][3]string{
		{"ack-quirks", "kubeconfig_server: 'https://example.invalid'", "loopback"},
		{"ack-quirks", "empty_replies: [Typo]", "Typo"},
		{"ack-quirks", "next_task_state: {Typo: paused}", "Typo"},
		{"ack-quirks", "failing_nodes: -1", "negative"},
		{"edit-ack", "cluster_id: c0", "not found"},
		{"edit-ack", "cluster_id: c0, nodepool_id: np0, addon: coredns", "not both"},
		{"ack-task-state", "task_id: T-0, state: paused", "unknown"},
	} {
		r := a.call("POST", "/_emulator/"+tc[0], tc[1])
		assert.Equal(t, http.StatusBadRequest, r.status, tc[1])
		assert.Contains(t, r.text, tc[2])
	}
}
