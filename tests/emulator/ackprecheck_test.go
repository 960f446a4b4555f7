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

// check runs a pre-check to its end.
func (a ack) check(body string) doc.Object {
	a.t.Helper()
	id := doc.String(a.do("RunClusterCheck", body), "check_id")
	a.FinishOperations()
	return a.do("GetClusterCheck "+id, "")
}

func TestACKCheckTakesTimeAndBlocksNothing(t *testing.T) {
	a := withShop(t, time.Minute)
	get := "GetClusterCheck " + doc.String(a.do("RunClusterCheck", "type: ClusterUpgrade"), "check_id")
	holds(t, a.do(get, ""), "status: Running, check_items: null, finished_at: null")
	holds(t, a.ACKCluster(a.id), "state: running")
	holds(t, a.do("DescribeClusterTasks", ""), "tasks: []")
	a.wait(time.Minute)
	holds(t, a.do(get, ""), "status: Succeeded, message: task succeed, type: ClusterUpgrade")

	a.Inject(emulator.Fault{Kind: emulator.FaultOperationError, Message: "no agent"})
	holds(t, a.check("type: ClusterUpgrade"), "status: Failed, message: no agent, check_items: null")

	a.refuses("MissingParameter", "RunClusterCheck", "type: NodePoolUpgrade")
	a.refuses("ErrorNodePoolNotFound", "RunClusterCheck", "type: NodePoolUpgrade, target: np0")
	a.refuses("InvalidParameter", "RunClusterCheck", "type: Upgrade")
	a.refuses("ErrorCheckNotFound", "GetClusterCheck 1", "")
}

func TestACKCheckFindings(t *testing.T) {
	p := withShop(t, 0).addPool(", desired_size: 2", "")
	ofPool := "type: NodePoolUpgrade, target: " + p.pool
	p.ok("POST", "/_emulator/ack-quirks", "check_findings: [{target: web, name: NodeDiskSpace, message: full}]")
	holds(t, p.check("type: ClusterUpgrade"), "status: Succeeded")
	holds(t, p.check(ofPool), `status: Failed, check_items.ClusterConfiguration:
		[{name: NodeStatus, level: normal, message: ''}, {name: NodeDiskSpace, level: error, message: full}]`)
	holds(t, p.task(p.do("UpgradeClusterNodepool "+p.pool, "image_id: m-2, ignore_warning_check: true")),
		"state: fail, error.message: 'The pre-check did not pass: NodeDiskSpace.'")

	p.SetACKQuirks(emulator.ACKQuirks{ChecksAlwaysSucceed: true, CheckFindings: []emulator.ACKFinding{{Target: p.id, Name: "VSwitch"}}})
	holds(t, p.check("type: ClusterUpgrade"), "status: Succeeded")
	holds(t, p.task(p.do("UpgradeCluster", "next_version: "+ackNextVersion)), "state: fail")

	p.SetACKQuirks(emulator.ACKQuirks{CheckFindings: []emulator.ACKFinding{{Name: "Swap", Level: "warning"}}})
	holds(t, p.check(ofPool), "status: Succeeded")
	holds(t, p.task(p.do("UpgradeClusterNodepool "+p.pool, "image_id: m-2")), "state: fail")
	assert.Empty(t, p.ledger())
	holds(t, p.task(p.do("UpgradeClusterNodepool "+p.pool, "image_id: m-2, ignore_warning_check: true")), "state: success")
	holds(t, p.task(p.do("UpgradeCluster", "next_version: "+ackNextVersion)), "state: success")
}

func TestSDKRunsChecks(t *testing.T) {
	t.Parallel()
	p := withShop(t, 0).addPool("", "")
	p.check("type: ClusterUpgrade")
	id := acksdktest.Call(t, p.url, "runClusterCheck", p.id, parse(t, "type: NodePoolUpgrade, options: {a: b}, target: "+p.pool))["check_id"]
	check := acksdktest.Call(t, p.url, "getClusterCheck", p.id, id)
	holds(t, check, "status: Succeeded")
	assert.Len(t, doc.List[doc.Object](check, "check_items.ClusterResources"), 2)
	listed := doc.List[doc.Object](acksdktest.Call(t, p.url, "listClusterChecks", p.id, parse(t, "target: "+p.pool)), "checks")
	require.Len(t, listed, 1)
	assert.Equal(t, id, listed[0]["check_id"])
}
