package conformance

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/resource/gke"
	"cloudkube/clusters/tests/emulator"
)

const oldCluster = `{master_version: "1.30", release_channel: {channel: STABLE}, remove_default_node_pool: true}`

func TestTheMasterStepsOneMinorAtATime(t *testing.T) {
	w := withCluster(t, oldCluster)
	task := cluster(`{master_version: "1.33", maintenance_policy: {window: {daily_maintenance_window: {start_time: "03:00"}}}}`)
	planned := w.check(gke.Cluster, task).get("steps_planned")
	require.Regexp(t, `^\[upgrade the control plane to 1\.31\.\S+ upgrade the control plane to 1\.32\.\S+ `+
		`upgrade the control plane to 1\.33\.\S+ update maintenance_policy\]$`, planned)
	require.Equal(t, planned, w.converge(gke.Cluster, task).get("steps_done"))
	require.Len(t, w.same(gke.Cluster, cluster(`master_version: "1.31"`)).requests, 1)
}

func TestAnInterruptedUpgradeResumes(t *testing.T) {
	w := withCluster(t, oldCluster)
	w.Inject(emulator.Fault{Method: http.MethodPut, Skip: 1, Kind: emulator.Fault403})
	out := w.fails(gke.Cluster, cluster(`master_version: "1.33"`), "upgrade the control plane to 1.32")
	require.Len(t, out.get("steps_done"), 1)
	require.Len(t, w.converge(gke.Cluster, cluster(`master_version: "1.33"`)).writes(), 2)
}

func TestUpgradesKeepToTheChannel(t *testing.T) {
	w := withCluster(t, oldCluster)
	w.refused(gke.Cluster, cluster(`master_version: "1.35"`), "master_version: the STABLE channel offers nothing that matches 1.35", "1.34.")
	require.Equal(t, "1.30.10-gke.1200000", w.live("currentMasterVersion"))
	require.Equal(t, "1.31.10-gke.1200000", w.converge(gke.Cluster, cluster(`master_version: v1.31.7`)).get("currentMasterVersion"))
	require.Equal(t, "1.34.10-gke.1200000", w.converge(gke.Cluster, cluster(`master_version: latest`)).get("currentMasterVersion"))
	require.Regexp(t, `^1\.35\.`, w.converge(gke.Cluster, cluster(`{master_version: "1.35", release_channel: {channel: REGULAR}}`)).get("currentMasterVersion"))
}

func TestTheUpgradeGoesFirstWhenTheNewChannelNeedsIt(t *testing.T) {
	out := withCluster(t, oldCluster).converge(gke.Cluster, cluster(`{master_version: "1.34", release_channel: {channel: RAPID}}`))
	require.Equal(t, "RAPID", out.get("releaseChannel.channel"))
}

func TestAPoolNeverPassesItsMaster(t *testing.T) {
	w := withCluster(t, `master_version: 1.33.5`)
	require.Regexp(t, `^1\.32\.`, w.converge(gke.NodePool, pool(`version: "1.32"`)).get("version"))
	w.refused(gke.NodePool, pool(`{version: "1.34", config: {labels: {a: b}}}`), "version: 1.34 is newer than the control plane", "master_version")
	w.refused(gke.NodePool, pool(`{name: new, version: 1.33.10}`), "newer than the control plane")
	w.refused(gke.NodePool, pool(`{version: "1.33", allow_disruption: false}`), "allow_disruption")
	require.Equal(t, w.live("currentMasterVersion"), w.converge(gke.NodePool, pool(`version: "1.33"`)).get("version"))
	w.same(gke.NodePool, pool(`version: "1.32"`))
	w.same(gke.NodePool, pool(`version: latest`))
}
