package conformance

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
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
	require.Equal(t, w.live("currentMasterVersion"), jsondoc.Get(jsondoc.GetAs[[]any](out.result, "changes")[0], "after"))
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

func TestCheckModeAssumesThatAnEarlierTaskUpgradesTheMaster(t *testing.T) {
	w := withCluster(t, `master_version: "1.32"`)
	for _, name := range []string{"default-pool", "new"} {
		out := w.check(gke.NodePool, pool(`version: "1.33"`, "name: "+name))
		require.True(t, out.changed())
		require.Contains(t, out.warnings(), "raise the cluster's master_version first; check mode assumes")
		w.refused(gke.NodePool, pool(`{version: "1.99", _ansible_check_mode: true}`, "name: "+name), "GKE offers nothing for nodes that matches 1.99")
	}
}

func TestALongWayNeverRecreatesNodesUnasked(t *testing.T) {
	w := withCluster(t, `master_version: "1.30"`)
	task := cluster(`{master_version: "1.33", resource_labels: {a: b}}`)
	w.refused(gke.Cluster, task, `{"default-pool":"1.30.10-gke.1200000"} more than 2 minor versions behind`, "upgrade_trailing_pools")
	predicted := w.check(gke.Cluster, task)
	require.Len(t, predicted.get("steps_planned"), 4)
	require.Contains(t, predicted.warnings(), "default-pool")
	w.refused(gke.Cluster, with(task, args(`{upgrade_trailing_pools: true, allow_disruption: false}`)), "would recreate or remove nodes: master_version")
	require.Len(t, w.converge(gke.Cluster, cluster(`{master_version: "1.32", upgrade_trailing_pools: true, allow_disruption: false}`)).writes(), 2)
}

func TestAPoolThatIsToGoHoldsNoUpgradeBack(t *testing.T) {
	out := withCluster(t, `master_version: "1.30"`).converge(gke.Cluster, cluster(`{master_version: "1.33", remove_default_node_pool: true}`))
	require.Len(t, out.writes(), 4)
}

func TestTrailingPoolsComeAlongAsLittleAsNeeded(t *testing.T) {
	w := withCluster(t, `{master_version: "1.30", release_channel: {channel: REGULAR}}`)
	w.ok(gke.Cluster, cluster(`master_version: "1.31"`))
	w.ok(gke.NodePool, pool())
	task := cluster(`{master_version: "1.34", upgrade_trailing_pools: true}`)
	planned := w.check(gke.Cluster, task).get("steps_planned")
	require.Regexp(t, `^\[upgrade the control plane to 1\.32\S+ upgrade the node pool default-pool to 1\.32\S+ upgrade the control plane to 1\.33\S+ `+
		`upgrade the node pool web to 1\.33\S+ upgrade the control plane to 1\.34\S+\]$`, planned)
	out := w.converge(gke.Cluster, task)
	require.Equal(t, planned, out.get("steps_done"))
	require.Equal(t, []any{args(`{path: master_version, before: 1.31.10-gke.1200000, after: "1.34", recreates_nodes: true,
		effect: "also upgrades the pools default-pool, web"}`)}, out.get("changes"))
}

func TestAChangeOfChannelComesWhereCheckModeSaid(t *testing.T) {
	w := withCluster(t, `{master_version: "1.29", release_channel: {channel: EXTENDED}, remove_default_node_pool: true}`)
	task := cluster(`{master_version: "1.36", release_channel: {channel: RAPID}}`)
	planned := w.check(gke.Cluster, task).get("steps_planned")
	require.Regexp(t, `^\[upgrade the control plane to 1\.30\S+ update release_channel upgrade the control plane to 1\.31`, planned)
	require.Equal(t, planned, w.converge(gke.Cluster, task).get("steps_done"))
}
