package conformance

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func (o outcome) blockers() []string {
	return jsondoc.Pluck(jsondoc.Objects(o.get("blockers")), "kind")
}

// upgradeInfo reads a cluster, and requires that nothing was written.
func (w *world) upgradeInfo(task object, more ...string) outcome {
	w.t.Helper()
	return w.same(fleet.UpgradeInfo, with(task, args(more...)))
}

func TestThePathOfUpgradeInfoIsTheOneThatATaskTakes(t *testing.T) {
	for provider, c := range map[string]struct{ option, from, to string }{
		"gke": {"master_version", "1.31", "1.33"}, "ack": {"kubernetes_version", "1.31", "1.33"}, "bare_metal": {"bare_metal_version", "1.32", "1.33"},
	} {
		t.Run(provider, func(t *testing.T) {
			w, s := newWorld(t), stacks()[provider]
			at := func(version string) object {
				return deepMerge(s.with(s.pool("jobs", 1)), object{"cluster": object{c.option: version}})
			}
			w.ok(fleet.Stack, at(c.from))
			task := with(s.base, object{"cluster": jsondoc.Get(s.base, "cluster.name"), "target_version": c.to})
			before := w.upgradeInfo(task)
			require.True(t, strings.HasPrefix(jsondoc.Text(before.get("version")), c.from+"."))
			require.Equal(t, []string{"jobs"}, jsondoc.Pluck(jsondoc.Objects(before.get("node_pools")), "name"))
			require.Equal(t, []any{}, before.get("in_progress"))
			require.Empty(t, before.blockers())
			require.Equal(t, provider == "bare_metal", before.get("end_of_support") == nil)

			path, steps := jsondoc.Strings(before.get("path")), w.ok(fleet.Stack, at(c.to)).steps()
			var wanted []string
			for _, version := range path {
				if provider == "ack" { // Its pools follow the control plane, and each upgrade has a pre-check.
					wanted = append(wanted, "pre-check of the cluster", "upgrade to "+version, "pre-check of the pool jobs", "upgrade the pool jobs to "+version)
				} else {
					wanted = append(wanted, version)
				}
			}
			require.Len(t, steps, len(wanted))
			for i, part := range wanted {
				require.Contains(t, steps[i], part)
			}
			require.Contains(t, before.get("available"), path[0])

			after := w.upgradeInfo(task)
			require.Equal(t, path[len(path)-1], after.get("version"))
			require.Equal(t, []any{}, after.get("path"))
			require.NotContains(t, after.get("available"), after.get("version"))
			unreachable := w.upgradeInfo(task, `target_version: "1.99"`)
			require.Contains(t, unreachable.result, "path")
			require.Nil(t, unreachable.get("path"))
			require.Contains(t, unreachable.blockers(), "no_path")
		})
	}
}

func TestUpgradeInfoListsTheVersionsForANewCluster(t *testing.T) {
	w := newWorld(t)
	const admin = `admin_cluster_membership: projects/demo-project/locations/global/memberships/admin`
	newest := func(out outcome) string {
		available := jsondoc.Strings(out.get("available"))
		require.NotEmpty(t, available)
		return available[len(available)-1]
	}
	stable := newest(w.upgradeInfo(args(`{provider: gke, location: us-central1-a, release_channel: stable}`)))
	require.NotEqual(t, stable, newest(w.upgradeInfo(args(`{provider: gke, location: us-central1-a, release_channel: rapid}`))))
	require.Equal(t, stable, w.ok(gke.Cluster, cluster(`{release_channel: {channel: stable}, master_version: `+stable+`}`)).get("currentMasterVersion"))
	version := newest(w.upgradeInfo(args(`provider: ack`)))
	require.Equal(t, version, w.ok(ack.Cluster, ackCluster(`kubernetes_version: `+version)).get("current_version"))
	version = newest(w.upgradeInfo(args(`{provider: bare_metal, location: us-west1}`, admin)))
	require.Equal(t, version, w.ok(onprem.Cluster, metal(metalLB, `bare_metal_version: `+version)).get("bareMetalVersion"))

	w.refused(fleet.UpgradeInfo, args(`{provider: bare_metal, location: us-west1}`), "admin_cluster_membership: is required")
	w.refused(fleet.UpgradeInfo, args(`{provider: ack, target_version: "1.33"}`), "target_version: needs cluster")
	w.refused(fleet.UpgradeInfo, object{"cluster": demoPath, "target_version": 1.3}, "target_version")
	w.refused(fleet.UpgradeInfo, object{"cluster": demoPath + "-gone"}, "does not exist")
}

func TestUpgradeInfoNamesWhatIsInTheWay(t *testing.T) {
	w, task := withCluster(t, `master_version: "1.31"`), object{"cluster": demoPath}
	require.Equal(t, []string{"version_skew"}, w.upgradeInfo(task, `target_version: "1.34"`).blockers())
	require.Empty(t, w.upgradeInfo(task, `target_version: "1.33"`).blockers())

	period := func(from, to time.Duration) object {
		return object{"start_time": w.clock.Now().Add(from).UTC().Format(time.RFC3339), "end_time": w.clock.Now().Add(to).UTC().Format(time.RFC3339)}
	}
	w.ok(gke.Cluster, withExclusions(object{"now": period(-time.Hour, time.Hour), "later": period(24*time.Hour, 48*time.Hour)}))
	w.EditNodePool(emulator.Project, zone, "demo", "default-pool", func(pool object) { pool["status"] = "ERROR" })
	out := w.upgradeInfo(task)
	require.Equal(t, []string{"degraded", "exclusion"}, out.blockers())
	require.Contains(t, jsondoc.Format(out.get("blockers")), `\"now\"`)

	// What may not be read is null, and not "none".
	w.Inject(emulator.Fault{Kind: emulator.Fault403, Path: "/operations", Times: -1})
	out = w.upgradeInfo(task)
	require.Nil(t, out.get("in_progress"))
	require.Contains(t, out.warnings(), "in_progress is unknown")

	w = newWorld(t)
	w.SetAdminVersion(jsondoc.Text(w.ok(onprem.Cluster, metal(metalLB)).get("bareMetalVersion")))
	require.Equal(t, []string{"dependency"}, w.upgradeInfo(args(`{provider: bare_metal, location: us-west1, cluster: site, target_version: "1.33"}`)).blockers())
}

func TestUpgradeInfoShowsAnUpgradeUnderWay(t *testing.T) {
	w := newWorld(t)
	w.ok(ack.Cluster, ackCluster(`kubernetes_version: "1.32"`))
	started := w.ok(ack.Cluster, ackCluster(`{kubernetes_version: "1.33", wait: false}`))
	running := jsondoc.Objects(w.upgradeInfo(args(`{provider: ack, cluster: shop}`)).get("in_progress"))
	require.Equal(t, []object{{"node_pool": nil, "phase": "running", "target_version": nil, "operation": started.get("operation")}}, running)

	w = soakingPool(t)
	running = jsondoc.Objects(w.upgradeInfo(object{"cluster": demoPath}).get("in_progress"))
	require.Len(t, running, 1)
	require.Equal(t, []any{"web", "NODE_POOL_SOAKING", newPatch}, []any{running[0]["node_pool"], running[0]["phase"], running[0]["target_version"]})

	w = soakingControlPlane(t)
	out := w.upgradeInfo(object{"cluster": demoPath})
	require.Equal(t, []string{"CONTROL_PLANE_SOAKING"}, jsondoc.Pluck(jsondoc.Objects(out.get("in_progress")), "phase"))
	require.Contains(t, out.blockers(), "soak")
}
