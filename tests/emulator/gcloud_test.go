package emulator_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gcloudtest"
)

func (c *cloud) gcloud(command string) string {
	c.t.Helper()
	return gcloudtest.Run(c.t, c.Env(c.url), strings.Fields("container "+command)...)
}

func TestGcloudManagesACluster(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0)
	const cluster = " demo --location " + zone

	c.gcloud("clusters create" + cluster + " --num-nodes 2 --cluster-version 1.32 --labels team=blue" +
		" --enable-ip-alias --enable-private-nodes --enable-private-endpoint --enable-master-global-access" +
		" --enable-master-authorized-networks --master-authorized-networks 192.0.2.0/24")
	c.gcloud("clusters update" + cluster + " --logging SYSTEM --monitoring SYSTEM")
	c.gcloud("clusters update" + cluster + " --update-labels team=red,tier=web")
	c.gcloud("clusters update" + cluster + " --enable-master-authorized-networks --master-authorized-networks 198.51.100.0/24")
	c.gcloud("clusters update" + cluster + " --maintenance-window 04:00")
	c.gcloud("clusters upgrade" + cluster + " --master --cluster-version 1.33")
	holds(t, parse(t, c.gcloud("clusters describe"+cluster+" --format json")), `
		status: RUNNING, currentNodeCount: 2, currentMasterVersion: 1.33.10-gke.1200000,
		resourceLabels: {team: red, tier: web}, privateClusterConfig.enablePrivateEndpoint: true,
		loggingConfig.componentConfig.enableComponents: [SYSTEM_COMPONENTS],
		masterAuthorizedNetworksConfig.cidrBlocks: [{cidrBlock: 198.51.100.0/24}],
		maintenancePolicy.window.dailyMaintenanceWindow.startTime: "04:00"`)

	c.gcloud("clusters delete" + cluster)
	assert.Nil(t, c.Cluster(emulator.Project, zone, "demo"))
	_, stderr, err := gcloudtest.Try(t, c.Env(c.url), strings.Fields("container clusters describe"+cluster)...)
	require.Error(t, err)
	assert.Contains(t, stderr, "Not found")
}

func TestGcloudManagesAPool(t *testing.T) {
	t.Parallel()
	c := withDemo(t, "")
	const pool = " web --cluster demo --location " + zone

	c.gcloud("node-pools create" + pool + " --num-nodes 1 --machine-type e2-standard-4 --node-taints a=b:NoSchedule")
	c.gcloud("node-pools update" + pool + " --node-labels role=web")
	c.gcloud("clusters upgrade demo --node-pool web --image-type UBUNTU_CONTAINERD --location " + zone)
	c.gcloud("clusters resize demo --node-pool web --num-nodes 3 --location " + zone)
	c.gcloud("node-pools update" + pool + " --enable-autoscaling --min-nodes 1 --max-nodes 5")
	holds(t, parse(t, c.gcloud("node-pools describe"+pool+" --format json")), `
		initialNodeCount: 3, autoscaling.maxNodeCount: 5, config.machineType: e2-standard-4, config.imageType: UBUNTU_CONTAINERD,
		config.labels: {role: web}, config.taints: [{key: a, value: b, effect: NO_SCHEDULE}]`)

	c.gcloud("node-pools delete" + pool)
	assert.Nil(t, c.NodePool(emulator.Project, zone, "demo", "web"))
}

func TestGcloudCreatesAnAutopilotCluster(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0)
	c.gcloud("clusters create-auto pilot --location us-central1")
	assert.True(t, doc.Bool(c.Cluster(emulator.Project, "us-central1", "pilot"), "autopilot.enabled"))
	assert.Equal(t, "pilot\tRUNNING\n", c.gcloud("clusters list --format value(name,status)"))
}

func TestGcloudSteersABlueGreenUpgrade(t *testing.T) {
	t.Parallel()
	c := withDemo(t, "")
	const pool = " default-pool --cluster demo --location " + zone

	c.StartBlueGreenUpgrade(emulator.Project, zone, "demo", "default-pool", greenVersion, time.Hour)
	c.gcloud("operations cancel " + doc.String(c.lastOperation(), "name") + " --location " + zone)
	holds(t, c.get(demoPool), "status: RUNNING, "+blueGreen+".phase: NODE_POOL_SOAKING")
	c.gcloud("node-pools rollback" + pool)
	holds(t, c.get(demoPool), "updateInfo: null, version: "+blueVersion)

	c.StartBlueGreenUpgrade(emulator.Project, zone, "demo", "default-pool", greenVersion, time.Hour)
	c.gcloud("node-pools complete-upgrade" + pool)
	holds(t, c.get(demoPool), "updateInfo: null, version: "+greenVersion)
	assert.Equal(t, "CANCELED;SUCCEEDED\n", c.gcloud("node-pools get-upgrade-info"+pool+" --format value(upgradeDetails[].state)"))

	c.StartTwoStepUpgrade(emulator.Project, zone, "demo", "1.34", time.Hour)
	holds(t, parse(t, c.gcloud("clusters get-upgrade-info demo --format json --location "+zone)),
		`autoUpgradeStatus: [ACTIVE], endOfStandardSupportTimestamp: "2041-05-01", rollbackSafeUpgradeStatus.previousVersion: `+blueVersion)
}
