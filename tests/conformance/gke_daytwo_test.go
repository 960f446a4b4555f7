package conformance

import (
	"maps"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func withExclusions(exclusions object, more ...string) object {
	return with(cluster(more...), object{"maintenance_policy": object{"window": object{"maintenance_exclusions": exclusions}}})
}

func TestOneTeamsFreezeLeavesAnothersAlone(t *testing.T) {
	const keep = `purge_exclusions: false`
	freeze, lifted := args(`{start_time: "2030-01-01T00:00:00Z", end_time: "2030-01-05T00:00:00Z"}`), args(`state: absent`)
	support := args(`{start_time: "2030-01-01T00:00:00Z", maintenance_exclusion_options: {scope: NO_MINOR_UPGRADES, end_time_behavior: UNTIL_END_OF_SUPPORT}}`)
	w := newWorld(t)
	live := func() object {
		return jsondoc.GetAs[object](viaJSON[object](w.Cluster(emulator.Project, zone, "demo")), "maintenancePolicy.window.maintenanceExclusions")
	}
	w.converge(gke.Cluster, withExclusions(object{"theirs": support, "never": lifted}))
	theirs := live()["theirs"]

	w.converge(gke.Cluster, withExclusions(object{"ours": with(freeze, args(`state: present`))}, keep))
	w.same(gke.Cluster, withExclusions(object{}, keep))
	w.refused(gke.Cluster, withExclusions(object{"ours": lifted}), "would also purge theirs")

	// A third team gets in between the read and the write.
	var race sync.Once
	w.before = func(request *http.Request) {
		if request.Method == http.MethodPost {
			race.Do(func() {
				w.before = nil
				w.execute(gke.Cluster, withExclusions(object{"third": freeze}, keep))
			})
		}
	}
	w.ok(gke.Cluster, withExclusions(object{"ours": lifted}, keep))
	require.Equal(t, []string{"theirs", "third"}, slices.Sorted(maps.Keys(live())))
	require.Equal(t, theirs, live()["theirs"])

	w.converge(gke.Cluster, withExclusions(object{"theirs": support}))
	w.converge(gke.Cluster, withExclusions(object{"theirs": lifted}))
	require.Empty(t, live())
}

func TestAPoolIsDowngradedOnlyWhenAllowed(t *testing.T) {
	w := withCluster(t, `master_version: `+newPatch)
	w.ok(gke.NodePool, pool())
	const allowed = `allow_downgrade: true`
	require.Contains(t, w.same(gke.NodePool, pool(`version: `+oldPatch)).warnings(), "nothing is downgraded")
	require.Contains(t, w.same(gke.NodePool, pool(allowed, `version: "1.32"`)).warnings(), "needs a version that names a patch")
	w.refused(gke.NodePool, pool(allowed, `version: 1.32.7`), "GKE does not offer 1.32.7")
	w.refused(gke.NodePool, pool(allowed, `version: 1.30.10`), "more than 2 minor versions behind")
	w.refused(gke.NodePool, pool(allowed, `allow_disruption: false`, `version: `+oldPatch), "allow_disruption")

	out := w.converge(gke.NodePool, pool(allowed, `version: 1.32.10`))
	require.Equal(t, oldPatch, out.get("version"))
	require.Equal(t, []string{"downgrade the nodes to " + oldPatch}, out.steps())
	require.Equal(t, newPatch, w.converge(gke.NodePool, pool(allowed, `version: `+newPatch)).get("version"))
}

func TestTheTimeoutGrowsByTheSoakThatATaskAsksFor(t *testing.T) {
	const soaking = `upgrade_settings: {strategy: BLUE_GREEN, blue_green_settings: {node_pool_soak_duration: 5h,
		standard_rollout_policy: {batch_percentage: 0.25, batch_soak_duration: 10m}}}`
	w := trailingPool(t, emulator.Options{OperationTime: operationTime})
	require.Equal(t, newPatch, w.ok(gke.NodePool, pool(soaking, `version: `+newPatch)).get("version"))
	w.Inject(emulator.Fault{Kind: emulator.FaultOperationStuck})
	w.fails(gke.NodePool, pool(soaking, `node_count: 9`), "wait_timeout of 27600 s")
}
