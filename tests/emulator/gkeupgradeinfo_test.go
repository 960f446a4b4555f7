package emulator_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	demoInfo = demo + ":fetchClusterUpgradeInfo"
	poolInfo = demoPool + ":fetchNodePoolUpgradeInfo"
)

func (c *cloud) upgrades(path string) []string {
	c.t.Helper()
	var lines []string
	for _, u := range doc.List[doc.Object](c.get(path), "upgradeDetails") {
		lines = append(lines, fmt.Sprint(u["startType"], " ", u["state"], " ", u["initialVersion"], " ", u["targetVersion"]))
	}
	return lines
}

func TestUpgradeInfoFollowsExclusions(t *testing.T) {
	const (
		active = "autoUpgradeStatus: [ACTIVE], pausedReason: null"
		minor  = "autoUpgradeStatus: [MINOR_UPGRADE_PAUSED], pausedReason: [MAINTENANCE_EXCLUSION_NO_MINOR_UPGRADES]"
		all    = "autoUpgradeStatus: [UPGRADE_PAUSED], pausedReason: [MAINTENANCE_EXCLUSION_NO_UPGRADES]"
	)
	inHours := func(n int) string { return time.Now().Add(time.Duration(n) * time.Hour).Format(time.RFC3339) }
	for _, tt := range []struct{ scope, cluster, pool string }{
		{"NO_UPGRADES", all, all}, {"NO_MINOR_UPGRADES", minor, minor}, {"NO_MINOR_OR_NODE_UPGRADES", minor, all},
	} {
		c := withDemo(t, fmt.Sprintf("maintenancePolicy: {window: {maintenanceExclusions: {freeze: "+
			"{startTime: %q, endTime: %q, maintenanceExclusionOptions: {scope: %s}}}}}", inHours(1), inHours(3), tt.scope))
		holds(t, c.get(demoInfo), active)
		c.wait(2 * time.Hour)
		holds(t, c.get(demoInfo), tt.cluster)
		holds(t, c.get(poolInfo), tt.pool)
		c.wait(2 * time.Hour)
		holds(t, c.get(poolInfo), active)
	}

	c := withDemo(t, "")
	c.ok("PUT", demoPool, "maintenancePolicy: {exclusionUntilEndOfSupport: {enabled: true}}")
	holds(t, c.get(demoInfo), active)
	holds(t, c.get(poolInfo), all)
}

func TestUpgradeInfoListsAPoolsUpgrades(t *testing.T) {
	c := slowDemo(t)
	c.cancel(c.ok("PUT", demoPool, toGreen))
	c.Inject(emulator.Fault{Kind: "operation-error"})
	c.ok("PUT", demoPool, toGreen)
	c.wait(time.Minute)
	c.ok("PUT", demoPool, "machineType: n2-standard-2")
	c.wait(time.Minute)
	c.ok("PUT", demoPool, toGreen)
	const versions = " " + blueVersion + " " + greenVersion
	assert.Equal(t, []string{"MANUAL CANCELED" + versions, "MANUAL FAILED" + versions, "MANUAL RUNNING" + versions}, c.upgrades(poolInfo))
	c.wait(time.Minute)
	assert.Contains(t, c.upgrades(poolInfo), "MANUAL SUCCEEDED"+versions)
	assert.Empty(t, c.upgrades(demoInfo))

	c.ok("DELETE", demoPool, "")
	c.wait(time.Minute)
	refused(t, c.call("GET", poolInfo, ""), 404, "not found")
	c.ok("POST", demo+"/nodePools", "nodePool: {name: default-pool}")
	assert.Empty(t, c.upgrades(poolInfo))
}

func TestUpgradeInfoDuringAControlPlaneSoak(t *testing.T) {
	c := withDemo(t, "")
	c.StartTwoStepUpgrade(emulator.Project, zone, "demo", "1.34", time.Hour)
	info := c.get(demoInfo)
	holds(t, info, `endOfStandardSupportTimestamp: "2041-05-01", endOfExtendedSupportTimestamp: "2042-03-01",
		rollbackSafeUpgradeStatus.mode: KCP_MINOR_UPGRADE_ROLLBACK_SAFE_MODE, rollbackSafeUpgradeStatus.previousVersion: `+blueVersion)
	holds(t, c.get(poolInfo), `endOfStandardSupportTimestamp: "2041-01-01"`)
	require.Equal(t, []string{"AUTOMATIC SUCCEEDED " + blueVersion + " 1.34.10-gke.1200000"}, c.upgrades(demoInfo))
	step := doc.List[doc.Object](info, "upgradeDetails")[0]
	holds(t, step, `targetEmulatedVersion: "1.33"`)
	assert.Equal(t, time.Hour, timeAt(t, info, "rollbackSafeUpgradeStatus.controlPlaneUpgradeRollbackEndTime").Sub(timeAt(t, step, "endTime")))

	accepted(t, c.update("desiredMasterVersion: "+blueVersion))
	holds(t, c.get(demoInfo), "rollbackSafeUpgradeStatus: null")
	assert.Contains(t, c.upgrades(demoInfo), "MANUAL SUCCEEDED 1.34.10-gke.1200000 "+blueVersion)
}
