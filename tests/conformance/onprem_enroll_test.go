package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

const enrolling = `{enroll: true, cluster: {admin_cluster_membership: ` + adminMembership + `}}`

// withUnenrolledSite returns a world in which the API knows nothing of a site that runs, with its pool workers.
func withUnenrolledSite(t *testing.T, adminMinor int) *world {
	t.Helper()
	w := newWorld(t).addSite(adminMinor, 31)
	w.ok(onprem.NodePool, workers())
	w.ok(fleet.Stack, siteStack(unenroll, `cluster: {force: true}`))
	return w
}

func TestPoolsAreEnrolledWithTheirCluster(t *testing.T) {
	w := withUnenrolledSite(t, 31)
	const unknown = "whether the cluster has the pool workers can be read only after it is enrolled. If it has, the run "
	require.Contains(t, w.check(fleet.Stack, siteStack(enrolling, `node_pools: [{name: workers, state: absent}]`)).warnings(), unknown+"removes")
	created := with(siteStack(enrolling), object{"node_pools": []any{args(`{name: workers, enroll: false, node_pool_config: {node_configs: [10.0.0.21]}}`)}})
	require.Contains(t, w.check(fleet.Stack, created).warnings(), unknown+"updates")

	out := w.convergeInSteps(fleet.Stack, siteStack(enrolling, `node_pools: [{name: workers}]`),
		ofAdmin+"enroll", ofCluster+"enroll", "node_pool/workers: enroll with its cluster")
	require.Len(t, out.writes(), 2)

	out = withUnenrolledSite(t, 31).fails(fleet.Stack, siteStack(enrolling, `node_pools: [{name: misspelt}]`), "no unenrolled node pool")
	require.Equal(t, []string{ofAdmin + "enroll", ofCluster + "enroll"}, jsondoc.Strings(out.get("steps_done")))
}

func TestAnEnrolmentWithUpgradesOfBothClustersIsRefused(t *testing.T) {
	const twoRuns = "Run the task without versions, and then with them"
	w := withUnenrolledSite(t, 31)
	upgrading := siteStack(enrolling, minimumOf(ofCluster, "1.34"))
	for _, task := range []object{upgrading, siteStack(enrolling, minimumOf(ofCluster, "1.32")), deepMerge(upgrading, args(minimumOf(ofAdmin, "1.34")))} {
		w.refused(fleet.Stack, task, "The admin cluster runs "+newestOf(31), twoRuns)
		w.refused(fleet.Stack, with(task, object{"_ansible_check_mode": true}), twoRuns)
	}
	w.ok(onprem.Admin, adminTask(`{enroll: true, membership: `+adminMembership+`}`))
	w.refused(fleet.Stack, upgrading, twoRuns)
	w.convergeInSteps(fleet.Stack, siteStack(enrolling, minimumOf(ofCluster, "1.31")), ofCluster+"enroll")
	w.convergeInSteps(fleet.Stack, upgrading, threeMinors...)

	// What needs no turns is done in one run.
	w = withUnenrolledSite(t, 32)
	w.ok(fleet.Stack, siteStack(enrolling, minimumOf(ofAdmin, "1.33"), minimumOf(ofCluster, "1.33")))
	require.Equal(t, []any{newestOf(33), newestOf(33)}, w.siteVersions())

	// How far the user cluster trails shows only once the admin cluster is enrolled.
	withUnenrolledSite(t, 33).fails(fleet.Stack, siteStack(enrolling, minimumOf(ofAdmin, "1.34")), "needs the stack's cluster upgraded first", twoRuns)

	w = withUnenrolledSite(t, 31)
	w.Inject(emulator.Fault{Kind: emulator.Fault403, Path: "queryVersionConfig"})
	require.NotContains(t, w.fails(fleet.Stack, upgrading, "Run the task again").msg(), "list it as admin_cluster")
	w.convergeInSteps(fleet.Stack, upgrading, threeMinors...)
}
