package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
)

const enrolling = `{enroll: true, cluster: {admin_cluster_membership: ` + adminMembership + `}}`

// withUnenrolledSite returns a world in which the API knows nothing of a site that runs, with its pool workers.
func withUnenrolledSite(t *testing.T, adminMinor, userMinor int) *world {
	t.Helper()
	w := newWorld(t).addSite(adminMinor, userMinor)
	w.ok(onprem.NodePool, workers())
	w.ok(fleet.Stack, siteStack(unenroll, `cluster: {force: true}`))
	return w
}

func TestPoolsAreEnrolledWithTheirCluster(t *testing.T) {
	w := withUnenrolledSite(t, 31, 31)
	const unknown = "whether the cluster has the pool workers can be read only after it is enrolled. If it has, the run "
	require.Contains(t, w.check(fleet.Stack, siteStack(enrolling, `node_pools: [{name: workers, state: absent}]`)).warnings(), unknown+"removes")
	created := with(siteStack(enrolling), object{"node_pools": []any{args(`{name: workers, enroll: false, node_pool_config: {node_configs: [10.0.0.21]}}`)}})
	require.Contains(t, w.check(fleet.Stack, created).warnings(), unknown+"updates")

	out := w.convergeInSteps(fleet.Stack, siteStack(enrolling, `node_pools: [{name: workers}]`),
		ofAdmin+"enroll", ofCluster+"enroll", "node_pool/workers: enroll with its cluster")
	require.Len(t, out.writes(), 2)

	out = withUnenrolledSite(t, 31, 31).fails(fleet.Stack, siteStack(enrolling, `node_pools: [{name: misspelt}]`), "no unenrolled node pool")
	require.Equal(t, []string{ofAdmin + "enroll", ofCluster + "enroll"}, jsondoc.Strings(out.get("steps_done")))
}
