package emulator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

const soakForADay = "desiredRollbackSafeUpgrade: {controlPlaneSoakDuration: 86400s}"

func TestGKESoakNeedsAMinorUpgrade(t *testing.T) {
	for _, tt := range []struct{ cluster, update, words string }{
		{"", soakForADay, "minor upgrade"},
		{"", "desiredMasterVersion: 1.33.10, " + soakForADay, "minor upgrade"},
		{`initialClusterVersion: "1.31"`, `desiredMasterVersion: "1.32", ` + soakForADay, "1.33 or later"},
		{"", `desiredMasterVersion: "1.34", desiredRollbackSafeUpgrade: {controlPlaneSoakDuration: 3600s}`, "6 hours and 7 days"},
		{"", `desiredMasterVersion: "1.34", desiredRollbackSafeUpgrade: {controlPlaneSoakDuration: 604801s}`, "6 hours and 7 days"},
		{"", `desiredEmulatedVersion: "1.32"`, "minor version, 1.33"},
	} {
		refused(t, withDemo(t, tt.cluster).update(tt.update), 400, tt.words)
	}
}

func TestGKESoakLimitsUpgradesUntilItEnds(t *testing.T) {
	c := withDemo(t, "")
	accepted(t, c.update("desiredMasterVersion: 1.34.5, "+soakForADay))
	holds(t, c.get(demo), `status: RUNNING, currentMasterVersion: 1.34.5-gke.1100000, currentEmulatedVersion: "1.33"`)
	for _, version := range []string{"1.34", "-", "1.34.5-gke.1100000"} {
		refused(t, c.call("PUT", demoPool, "nodeVersion: '"+version+"'"), 400, "emulated version 1.33")
		refused(t, c.call("POST", demo+"/nodePools", "nodePool: {name: web, version: '"+version+"'}"), 400, "emulated version 1.33")
	}
	c.ok("POST", demo+"/nodePools", "nodePool: {name: web}")
	holds(t, c.get(web), "version: 1.33.5-gke.1100000")
	c.ok("PUT", web, "nodeVersion: 1.33.10")
	refused(t, c.update(`desiredMasterVersion: "1.35"`), 400, "emulates version 1.33")
	accepted(t, c.update("desiredMasterVersion: 1.34.10"))

	c.wait(24*time.Hour - time.Second)
	holds(t, c.get(demo), `currentEmulatedVersion: "1.33"`)
	c.wait(time.Second)
	holds(t, c.get(demo), "currentEmulatedVersion: null, rollbackSafeUpgrade: null")
	c.ok("PUT", demoPool, `nodeVersion: "1.34"`)
}

func TestGKESoakEndsEarly(t *testing.T) {
	for _, tt := range []struct{ method, verb, body, version, ledger string }{
		{"POST", ":completeControlPlaneUpgrade", "{}", "1.34.10-gke.1200000", "default-pool recreated 3"},
		{"PUT", "", `update: {desiredEmulatedVersion: "1.34"}`, "1.34.10-gke.1200000", "default-pool recreated 3"},
		{"PUT", "", "update: {desiredMasterVersion: 1.33.5-gke.1100000}", "1.33.5-gke.1100000", ""},
	} {
		c := withPilot(t, "")
		c.StartTwoStepUpgrade(emulator.Project, "us-central1", "pilot", "1.34", time.Hour)
		holds(t, c.get(pilotCluster), "currentNodeVersion: 1.33.5-gke.1100000")
		c.ok(tt.method, pilotCluster+tt.verb, tt.body)
		holds(t, c.get(pilotCluster), "currentEmulatedVersion: null, currentMasterVersion: "+tt.version+", currentNodeVersion: "+tt.version)
		assert.Equal(t, tt.ledger, c.poolLedger())
	}
}

func TestGKETakesAPatchFromANewerChannel(t *testing.T) {
	const patch = "1.33.7-gke.1150000"
	c := withDemo(t, "")
	for _, channel := range doc.List[doc.Object](c.get(locations+zone+"/serverConfig"), "channels") {
		if channel["channel"] == "RAPID" {
			assert.Contains(t, channel["validVersions"], patch)
		} else {
			assert.NotContains(t, channel["validVersions"], patch)
		}
	}
	accepted(t, c.update("desiredMasterVersion: "+patch))
	c.ok("PUT", demoPool, `nodeVersion: "1.33"`)
	holds(t, c.get(demo), "releaseChannel.channel: REGULAR, currentMasterVersion: "+patch+", currentNodeVersion: "+patch)

	refused(t, withDemo(t, `initialClusterVersion: "1.35"`).update("desiredMasterVersion: 1.36.7-gke.1150000"), 400, "must be one of")
	refused(t, withDemo(t, "releaseChannel: {}").update("desiredMasterVersion: "+patch), 400, "must be one of")
}

func TestGKEPoolsWorkSideBySide(t *testing.T) {
	c := slowDemo(t)
	c.StartPoolOperation(emulator.Project, zone, "demo", "default-pool", "UPGRADE_NODES", 7*24*time.Hour)
	for _, name := range []string{"a", "b", "c", "web"} {
		c.ok("POST", demo+"/nodePools", "nodePool: {name: "+name+"}")
	}
	holds(t, c.get(demoPool), "status: RECONCILING")
	holds(t, c.get(web), "status: PROVISIONING")
	refused(t, c.call("POST", demo+"/nodePools", "nodePool: {name: e}"), 429, "concurrent operations quota 5")
	c.wait(time.Hour)
	c.ok("POST", web+":setSize", "nodeCount: 1")
	refused(t, c.call("POST", demoPool+":setSize", "{}"), 400, "incompatible operation")
	refused(t, c.update("desiredCostManagementConfig: {}"), 400, "incompatible operation")

	c.wait(7 * 24 * time.Hour)
	accepted(t, c.update("desiredCostManagementConfig: {}"))
	refused(t, c.call("POST", web+":setSize", "{}"), 400, "incompatible operation")
}

func TestGKEDatapathMigrates(t *testing.T) {
	c := withDemo(t, nightWindow)
	accepted(t, c.update("desiredDatapathProvider: ADVANCED_DATAPATH"))
	holds(t, c.get(demo), "networkConfig.datapathProvider: MIGRATE_TO_ADVANCED_DATAPATH")
	c.ok("PUT", demoPool, "machineType: n2-standard-2")
	holds(t, c.get(demo), "networkConfig.datapathProvider: ADVANCED_DATAPATH")

	c = withDemo(t, "")
	accepted(t, c.update("desiredDatapathProvider: ADVANCED_DATAPATH"))
	holds(t, c.get(demo), "networkConfig.datapathProvider: ADVANCED_DATAPATH")
}
