package emulator_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

// slowDemo has the cluster "demo", and operations that take a minute.
func slowDemo(t *testing.T) *cloud {
	t.Helper()
	c := newCloud(t, time.Minute)
	c.ok("POST", clusters, demoBody(t, ""))
	c.wait(time.Minute)
	return c
}

func TestClusterLifecycle(t *testing.T) {
	c := newCloud(t, time.Minute)
	create := c.ok("POST", clusters, demoBody(t, ""))
	assert.Regexp(t, `^operation-\d{13}-[0-9a-f-]{36}$`, create["name"])
	c.wait(30 * time.Second)
	holds(t, c.get(demo), "status: PROVISIONING, endpoint: null")
	holds(t, c.poll(create), `status: RUNNING, endTime: null, progress.metrics: [
		{name: CLUSTER_CONFIGURING, intValue: "8"}, {name: CLUSTER_CONFIGURING_TOTAL, intValue: "8"},
		{name: CLUSTER_DEPLOYING, intValue: "2"}, {name: CLUSTER_DEPLOYING_TOTAL, intValue: "12"}]`)
	refused(t, c.call("POST", clusters, demoBody(t, "")), 409, "Already exists")
	busy := c.call("DELETE", demo, "")
	refused(t, busy, 400, "Cluster is running incompatible operation "+doc.String(create, "name"))
	assert.Contains(t, busy.text, "CLUSTER_ALREADY_HAS_OPERATION")

	c.wait(30 * time.Second)
	holds(t, c.poll(create), "status: DONE, error: null")
	c.ok("POST", demo+":setLegacyAbac", "enabled: true")
	holds(t, c.get(demo), "status: RECONCILING, legacyAbac: {}")
	c.edit("description: edited meanwhile")
	c.wait(time.Minute)
	holds(t, c.get(demo), "status: RUNNING, legacyAbac.enabled: true, description: edited meanwhile")

	c.ok("DELETE", demo, "")
	holds(t, c.get(demo), "status: STOPPING")
	c.wait(time.Minute)
	refused(t, c.call("GET", demo, ""), 404, "Not found")
	assert.Len(t, c.get(locations + "-/operations")["operations"], 3)
	refused(t, c.call("GET", locations+"us-central1/operations/"+doc.String(create, "name"), ""), 404, "Not found")
}

func TestPoolLifecycle(t *testing.T) {
	c := slowDemo(t)
	for _, step := range []struct{ method, path, body, status string }{
		{"POST", demo + "/nodePools", "nodePool: {name: web}", "PROVISIONING"},
		{"PUT", web, "tags: {tags: [a]}", "RECONCILING"},
		{"DELETE", web, "", "STOPPING"},
	} {
		c.ok(step.method, step.path, step.body)
		holds(t, c.get(web), "status: "+step.status)
		holds(t, c.get(demoPool), "status: RUNNING")
		refused(t, c.call("POST", web+":setSize", "{}"), 400, "incompatible operation")
		c.wait(time.Minute)
	}
	assert.Nil(t, c.NodePool(emulator.Project, zone, "demo", "web"))
}

func TestGKEsOwnWorkMakesTheClusterBusy(t *testing.T) {
	c := slowDemo(t)
	c.StartOperation(emulator.Project, zone, "demo", "REPAIR_CLUSTER", time.Hour)
	refused(t, c.update("desiredShieldedNodes: {}"), 400, "incompatible operation")
	c.wait(time.Hour)

	update := c.ok("PUT", demo, "update: {desiredShieldedNodes: {}}")
	c.wait(time.Minute)
	holds(t, c.poll(update), "status: DONE")
	holds(t, c.get(demo), "status: RECONCILING, shieldedNodes: {}") // The nodes are being recreated.
	c.wait(time.Minute)
	holds(t, c.get(demo), "status: RUNNING")

	c.edit("status: RECONCILING")
	refused(t, c.call("DELETE", demo, ""), 400, "currently being created, deleted, updated or repaired")
}

func TestAChangeThatStopsBeingValidFailsItsOperation(t *testing.T) {
	c := slowDemo(t)
	operation := c.ok("POST", demoPool+":setSize", "nodeCount: 3")
	c.edit("nodePools: null")
	c.wait(time.Minute)
	assert.Contains(t, doc.String(c.poll(operation), "error.message"), "not found")
}

func TestCancelAndComplete(t *testing.T) {
	c := slowDemo(t)
	upgrade := c.ok("PUT", demoPool, "machineType: n2-standard-2")
	cancel := locations + zone + "/operations/" + doc.String(upgrade, "name") + ":cancel"
	assert.Empty(t, c.ok("POST", cancel, "{}"))
	holds(t, c.poll(upgrade), "status: DONE, error.code: 10")
	holds(t, c.get(demoPool), "config.machineType: e2-medium")
	refused(t, c.call("POST", cancel, "{}"), 400, "Only a running node upgrade")
	refused(t, c.call("POST", demoPool+":completeUpgrade", "{}"), 400, "not being upgraded")

	c.ok("PUT", demoPool, "machineType: n2-standard-2")
	refused(t, c.call("POST", demoPool+":completeUpgrade", "{}"), 400, "not in a blue-green upgrade")
	holds(t, c.get(demoPool), "config.machineType: e2-medium, status: RECONCILING")
}

func TestFiveOfManyConcurrentPoolWritesWin(t *testing.T) {
	c := slowDemo(t)
	statuses := make([]int, 16)
	var group sync.WaitGroup
	for i := range statuses {
		request := c.request("POST", demo+"/nodePools", fmt.Sprintf(`{"nodePool": {"name": "p%d"}}`, i))
		group.Go(func() {
			r, _ := send(request) // A failure counts as status 0.
			statuses[i] = r.status
			c.Requests()
		})
	}
	group.Wait()
	counts := map[int]int{}
	for _, status := range statuses {
		counts[status]++
	}
	require.Equal(t, map[int]int{200: 5, 429: 11}, counts)
	assert.Len(t, c.get(demo)["nodePools"], 6)
}
