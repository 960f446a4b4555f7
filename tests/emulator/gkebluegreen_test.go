package emulator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	blueVersion  = "1.33.5-gke.1100000"
	greenVersion = "1.33.10-gke.1200000"
	toGreen      = "nodeVersion: " + greenVersion
	blueGreen    = "updateInfo.blueGreenInfo"
	soakAnHour   = "nodePoolSoakDuration: 3600s"
	// phaseTime is a fifth of slowDemo's operation time.
	phaseTime = 12 * time.Second
)

func blueGreenDemo(t *testing.T, settings string) *cloud {
	t.Helper()
	c := slowDemo(t)
	c.ok("PUT", demoPool, "upgradeSettings: {strategy: BLUE_GREEN, blueGreenSettings: {"+settings+"}}")
	c.wait(time.Minute)
	return c
}

func (c *cloud) phase() string {
	c.t.Helper()
	return doc.String(c.get(demoPool), blueGreen+".phase")
}

func (c *cloud) cancel(operation doc.Object) {
	c.t.Helper()
	c.ok("POST", locations+zone+"/operations/"+doc.String(operation, "name")+":cancel", "{}")
}

func (c *cloud) lastOperation() doc.Object {
	c.t.Helper()
	operations := doc.List[doc.Object](c.get(locations+zone+"/operations"), "operations")
	require.NotEmpty(c.t, operations)
	return operations[len(operations)-1]
}

func timeAt(t *testing.T, document doc.Object, path string) time.Time {
	t.Helper()
	parsed, err := time.Parse(time.RFC3339, doc.String(document, path))
	require.NoError(t, err, path)
	return parsed
}

func TestBlueGreenRunsThroughItsPhases(t *testing.T) {
	c := blueGreenDemo(t, soakAnHour)
	upgrade := c.ok("PUT", demoPool, toGreen)
	for _, phase := range []string{"UPDATE_STARTED", "CREATING_GREEN_POOL", "CORDONING_BLUE_POOL", "DRAINING_BLUE_POOL"} {
		assert.Equal(t, phase, c.phase())
		refused(t, c.call("POST", demoPool+":completeUpgrade", "{}"), 400, "only while it soaks")
		c.wait(phaseTime)
	}
	pool := c.get(demoPool)
	holds(t, pool, "status: RECONCILING, version: "+blueVersion+", "+blueGreen+".greenPoolVersion: "+greenVersion)
	assert.Equal(t, time.Hour+4*phaseTime, timeAt(t, pool, blueGreen+".bluePoolDeletionStartTime").Sub(timeAt(t, upgrade, "startTime")))
	assert.Equal(t, []int{1, 1}, c.targetSizes(demoPool))
	green := doc.Get(pool, blueGreen+".greenInstanceGroupUrls")
	assert.NotEqual(t, doc.Get(pool, blueGreen+".blueInstanceGroupUrls"), green)

	c.wait(time.Hour - time.Second)
	assert.Equal(t, "NODE_POOL_SOAKING", c.phase())
	refused(t, c.call("POST", demoPool+":rollback", "{}"), 400, "incompatible operation")
	c.wait(time.Second)
	c.cancel(upgrade) // Too late to have an effect.
	assert.Equal(t, "DELETING_BLUE_POOL", c.phase())
	c.wait(phaseTime)
	holds(t, c.poll(upgrade), "status: DONE, error: null")
	assert.Equal(t, "default-pool recreated 1", c.poolLedger())

	c.ok("POST", demoPool+":rollback", "{}")
	c.wait(time.Minute)
	holds(t, c.get(demoPool), "status: RUNNING, updateInfo: null, version: "+greenVersion)
	assert.Equal(t, green, c.get(demoPool)["instanceGroupUrls"])
	assert.Empty(t, c.poolLedger())
}

func TestBlueGreenSoaksOnlyWhenAsked(t *testing.T) {
	for _, settings := range []string{"", soakAnHour + ", autoscaledRolloutPolicy: {}"} {
		c := blueGreenDemo(t, settings)
		c.ok("PUT", demoPool, toGreen)
		c.wait(time.Minute)
		holds(t, c.get(demoPool), "status: RUNNING, version: "+greenVersion)
	}
}

func TestBlueGreenCompletesDuringItsSoak(t *testing.T) {
	c := slowDemo(t)
	const control = "/_emulator/blue-green-upgrade"
	body := "location: " + zone + ", cluster: demo, pool: default-pool, seconds: 3600, version: "
	assert.Contains(t, c.call("POST", control, body+blueVersion).text, "already")
	c.ok("POST", control, body+greenVersion)
	assert.Contains(t, c.call("POST", control, body+greenVersion).text, "busy")
	upgrade := c.lastOperation()
	holds(t, upgrade, "operationType: UPGRADE_NODES, status: RUNNING")
	assert.Contains(t, upgrade["targetLink"], "/nodePools/default-pool")
	holds(t, c.get(demoPool), "upgradeSettings.strategy: BLUE_GREEN, "+blueGreen+".phase: NODE_POOL_SOAKING")

	assert.Empty(t, c.ok("POST", demoPool+":completeUpgrade", "{}"))
	assert.Equal(t, "DELETING_BLUE_POOL", c.phase())
	refused(t, c.call("POST", demoPool+":completeUpgrade", "{}"), 400, "only while it soaks")
	c.wait(phaseTime)
	holds(t, c.get(demoPool), "status: RUNNING, updateInfo: null, version: "+greenVersion)
}

func TestBlueGreenResumesWhereItWasCancelled(t *testing.T) {
	c := blueGreenDemo(t, soakAnHour)
	upgrade := c.ok("PUT", demoPool, toGreen)
	c.wait(4*phaseTime + 40*time.Minute)
	c.cancel(upgrade)
	c.wait(24 * time.Hour)
	holds(t, c.poll(upgrade), "status: DONE, error.code: 10")
	holds(t, c.get(demoPool), "status: RUNNING, version: "+blueVersion+", "+blueGreen+".phase: NODE_POOL_SOAKING")
	refused(t, c.call("POST", demoPool+":completeUpgrade", "{}"), 400, "not being upgraded")
	refused(t, c.call("PUT", demoPool, `nodeVersion: "1.32"`), 400, "resume it or roll it back")

	accepted(t, c.update("desiredNodeVersion: "+greenVersion))
	c.wait(20*time.Minute - time.Second)
	assert.Equal(t, "NODE_POOL_SOAKING", c.phase())
	c.wait(time.Second + phaseTime)
	holds(t, c.get(demoPool), "updateInfo: null, version: "+greenVersion)
}

func TestBlueGreenRollsBack(t *testing.T) {
	for _, tt := range []struct{ fault, phase string }{
		{"", "NODE_POOL_SOAKING"}, {"operation-stuck", "DRAINING_BLUE_POOL"}, {"operation-error", "DRAINING_BLUE_POOL"},
	} {
		c := blueGreenDemo(t, soakAnHour)
		before := c.get(demoPool)
		if tt.fault != "" {
			c.Inject(emulator.Fault{Kind: tt.fault})
		}
		upgrade := c.ok("PUT", demoPool, toGreen)
		c.wait(10 * time.Minute)
		if tt.fault != "operation-error" {
			c.cancel(upgrade)
		}
		assert.Equal(t, tt.phase, c.phase())
		c.ok("POST", demoPool+":rollback", "{}")
		assert.Equal(t, "ROLLBACK_STARTED", c.phase())
		refused(t, c.call("POST", demoPool+":completeUpgrade", "{}"), 400, "only while it soaks")
		c.wait(time.Minute)
		assert.Equal(t, before, c.get(demoPool))
		assert.Equal(t, "default-pool removed 1", c.poolLedger())
	}
}

func TestBlueGreenAutoscaledCannotRollBack(t *testing.T) {
	c := blueGreenDemo(t, "autoscaledRolloutPolicy: {}")
	c.cancel(c.ok("PUT", demoPool, toGreen))
	refused(t, c.call("POST", demoPool+":rollback", "{}"), 400, "cannot be rolled back")
}

func TestSurgeRollbackRecreatesTheUpgradedNodes(t *testing.T) {
	c := slowDemo(t)
	c.SetPoolZoneSizes(emulator.Project, zone, "demo", "default-pool", map[string]int{zone: 6})
	upgrade := c.ok("PUT", demoPool, toGreen)
	c.wait(25 * time.Second)
	c.cancel(upgrade)
	holds(t, c.get(demoPool), "status: RUNNING, updateInfo: null, version: "+blueVersion)
	for _, ledger := range []string{"default-pool recreated 3", ""} {
		c.ok("POST", demoPool+":rollback", "{}")
		c.wait(time.Minute)
		assert.Equal(t, ledger, c.poolLedger())
	}
}
