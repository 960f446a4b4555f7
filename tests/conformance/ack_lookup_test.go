package conformance

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func TestAnACKIDInAnotherRegion(t *testing.T) {
	w, id := withACK(t)
	w.SetACKQuirks(emulator.ACKQuirks{Region: "cn-beijing"})
	task := object{"cluster_id": id, "alicloud_region": "cn-beijing", "state": "absent"}
	for _, out := range []outcome{w.same(ack.Cluster, task), w.same(ack.NodePool, with(task, args(`name: web`))), w.same(ack.Addons, with(task, args(`addons: [poseidon]`)))} {
		require.Contains(t, out.warnings(), id+" in cn-beijing was not found")
	}
	w.SetACKQuirks(emulator.ACKQuirks{})
	require.Empty(t, w.converge(ack.Cluster, object{"cluster_id": id, "state": "absent"}).get("warnings"))
}

func TestAnACKClusterThatTheGlobalListMisses(t *testing.T) {
	w, id := withACK(t)
	w.SetACKQuirks(emulator.ACKQuirks{Unlisted: []string{id}})
	w.same(ack.Cluster, args(`name: shop`))
	require.NotEmpty(t, jsondoc.Objects(w.ok(ack.ClusterInfo, object{}).get("resources"))[0]["master_url"])
	w.SetACKQuirks(emulator.ACKQuirks{StaleList: true})
	w.converge(ack.Cluster, args(`{name: shop, state: absent}`))
	require.Empty(t, w.ok(ack.ClusterInfo, object{}).get("resources"))
}

func TestACallerWhoMayReadOnlyOneListOfACKClusters(t *testing.T) {
	for action, warns := range map[string]bool{"DescribeClustersForRegion": true, "DescribeClustersV1": false} {
		w, _ := withACK(t)
		w.Inject(emulator.Fault{Action: action, Kind: emulator.Fault403, Times: -1})
		listed := w.ok(ack.ClusterInfo, object{})
		require.NotEmpty(t, jsondoc.Objects(listed.get("resources"))[0]["master_url"])
		for _, out := range []outcome{listed, w.converge(ack.NodePool, ackPool())} {
			require.Equal(t, warns, strings.Contains(out.warnings(), "cs:DescribeClustersForRegion"))
		}
	}
}

func TestAnEmptyACKReplyIsNotAbsence(t *testing.T) {
	w, _, _ := withACKPool(t)
	empty := func(action string) { w.SetACKQuirks(emulator.ACKQuirks{EmptyReplies: []string{action}}) }
	empty("DescribeClustersForRegion")
	w.refused(ack.Cluster, ackCluster(`state: absent`), "holds no")
	empty("DescribeClusterNodePools")
	w.refused(ack.NodePool, ackPool(), "holds no list")
	w.refused(ack.NodePoolInfo, addons(), "holds no list")
	empty("ListClusterAddonInstances")
	w.refused(ack.AddonsInfo, addons(), "holds no list")
	empty("DescribeClusterResources")
	w.refused(ack.Cluster, ackCluster(`state: absent`), "holds no list")
}

func TestTearingDownACKByRegisteredResults(t *testing.T) {
	for _, byID := range []bool{false, true} {
		w, id, _ := withACKPool(t)
		w.AddACKCluster("other")
		task := map[bool]object{false: args(`{name: shop, state: absent}`), true: {"cluster_id": id, "state": "absent"}}[byID]
		for range 2 {
			gone := object{"cluster_id": w.ok(ack.Cluster, task).result, "state": "absent"}
			pool := w.same(ack.NodePool, with(gone, args(`name: web`)))
			w.same(ack.NodePool, with(gone, object{"nodepool_id": pool.result}))
			w.same(ack.Cluster, with(gone, object{"cluster_id": w.same(ack.Addons, with(gone, args(`addons: [poseidon]`))).result}))
			w.same(ack.Cluster, gone)
			require.Empty(t, w.ok(ack.ClusterInfo, object{"cluster_id": gone["cluster_id"]}).get("resources"))
		}
	}
}

func TestAResultNeverStandsForAnACKNamesake(t *testing.T) {
	w, _, _ := withACKPool(t)
	elsewhere := w.same(ack.Cluster, args(`{name: shop, state: absent, alicloud_region: cn-beijing}`)).result
	task := args(`{name: web, state: absent}`)
	w.refused(ack.NodePool, with(task, object{"cluster_id": elsewhere}), "the cluster is in cn-beijing")
	w.refused(ack.NodePool, with(task, object{"cluster_id": w.check(gke.Cluster, cluster(`name: shop`)).result}), "cluster_id: is required")
}

func TestAnACKNameThatAnotherRegionHas(t *testing.T) {
	w, _ := withACK(t)
	out := w.fails(ack.Cluster, ackCluster(`alicloud_region: cn-beijing`), "ClusterNameAlreadyExist", "another region may have this one")
	require.Len(t, out.writes(), 1)
	require.False(t, out.changed())
}

func TestAnACKKubeconfigKeepsTheIssuedServer(t *testing.T) {
	const issued = "https://127.0.0.2:6443"
	w, id := withACK(t)
	w.SetACKQuirks(emulator.ACKQuirks{KubeconfigServer: issued})
	path := w.env["HOME"] + "/config"
	task := object{"cluster": id, "path": path}
	require.Equal(t, issued, w.ok(fleet.Kubeconfig, task).get("server"))
	require.Contains(t, contents(t, path), "server: "+issued)
	require.Equal(t, issued, w.same(fleet.Kubeconfig, task).get("server"))

	w.EditACKCluster(id, patchWith(`master_url: '{"intranet_api_server_endpoint": "https://127.0.0.3:6443"}'`))
	require.True(t, w.ok(fleet.Kubeconfig, task).changed())
}
