package conformance

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func ackCluster(more ...string) object {
	return args(append([]string{`{name: shop, vpc_id: vpc-1, vswitch_ids: [vsw-1], service_cidr: 172.21.0.0/20, addons: [{name: terway-eniip}]}`}, more...)...)
}

func ackPool(more ...string) object {
	task := args(`{name: web, cluster_name: shop, scaling_group: {instance_types: [ecs.g7.xlarge], vswitch_ids: [vsw-1]}}`)
	return deepMerge(task, args(more...))
}

func withACK(t *testing.T) (*world, string) {
	t.Helper()
	w := newWorld(t)
	return w, w.AddACKCluster("shop")
}

func TestACKClusterLifecycle(t *testing.T) {
	w := newWorld(t)
	task := ackCluster(`{snat_entry: true, is_enterprise_security_group: true, endpoint_public_access: true, kubernetes_version: "1.32", tags: {team: blue},
		nodepools: [{nodepool_info: {name: first}, scaling_group: {instance_types: ecs.g7.xlarge, vswitch_ids: vsw-1, instance_charge_type: postpaid, login_password: MARKER-pw1}}]}`)
	created := w.converge(ack.Cluster, with(task, object{"_ansible_diff": true}))
	require.Equal(t, "1.32.7-aliyun.1", created.get("current_version"))
	require.NotContains(t, jsondoc.Format(created.result)+jsondoc.Format(w.check(ack.Cluster, with(task, object{"name": "other"})).result), "MARKER")
	require.Empty(t, w.same(ack.Cluster, task).get("warnings"), "what cannot be read back is no difference")

	renamed := w.converge(ack.Cluster, object{"cluster_id": created.result, "name": "store"})
	require.Equal(t, "store", renamed.get("name"))
	w.refused(ack.Cluster, object{"cluster_id": created.get("cluster_id"), "name": "shop", "state": "absent"}, "that cluster is named store")
	w.refused(ack.Cluster, args(`{name: store, vpc_id: vpc-2}`), `vpc_id cannot change after creation (have "vpc-1", want "vpc-2")`)
	w.converge(ack.Cluster, args(`{name: store, state: absent}`))
	w.refused(ack.Cluster, object{"cluster_id": created.get("cluster_id")}, "ACK chooses ids itself")
}

func TestACKNamesMatchExactlyOverAllPages(t *testing.T) {
	w := newWorld(t)
	for i := range 7 {
		w.AddACKCluster(fmt.Sprint("shop-", i))
	}
	w.same(ack.Cluster, args(`{name: shop, state: absent}`))
	id := w.AddACKCluster("shop")
	require.Equal(t, id, w.same(ack.Cluster, args(`name: shop`)).get("cluster_id"))
	require.Len(t, w.ok(ack.ClusterInfo, object{}).get("resources"), 8)
	require.Len(t, w.ok(ack.ClusterInfo, args(`name: shop`)).get("resources"), 1)
	require.Len(t, w.ok(ack.ClusterInfo, object{"cluster_id": id}).get("resources"), 1)
	require.Empty(t, w.ok(ack.ClusterInfo, args(`region: cn-beijing`)).get("resources"))

	w.refused(ack.Cluster, args(`{name: shop, state: absent}`), "not unique", id, w.AddACKCluster("shop"))
}

func TestACKTags(t *testing.T) {
	w, id := withACK(t)
	w.ok(ack.Addons, addons(`{installed_ignore: true, addons: [{name: poseidon}]}`))
	w.converge(ack.Cluster, args(`{name: shop, tags: {a: 1, b: c}}`))
	w.same(ack.Cluster, args(`{name: shop, tags: [{key: b, value: c}, {key: a, value: "1"}]}`))
	w.same(ack.Cluster, args(`{name: shop, tags: {a: 1}, purge_labels: false}`))
	require.Equal(t, []string{"UntagResources", "TagResources"}, w.converge(ack.Cluster, args(`{name: shop, tags: {"a b&c": "x/y"}}`)).actions())
	w.converge(ack.Cluster, args(`{name: shop, tags: {}}`))
	require.Contains(t, jsondoc.Format(w.ACKCluster(id)["tags"]), "ansible-addon.poseidon")
	w.refused(ack.Cluster, args(`{name: shop, tags: {"acs:x": y}}`), `tags["acs:x"]`)
}

func TestACKBasicBecomesPro(t *testing.T) {
	w := newWorld(t)
	w.ok(ack.Cluster, ackCluster(`cluster_spec: ack.standard`))
	require.Equal(t, []string{"MigrateCluster", "ModifyCluster"}, w.converge(ack.Cluster, ackCluster(`cluster_spec: ack.pro.xlarge`)).actions())
	w.refused(ack.Cluster, ackCluster(`cluster_spec: ack.standard`), "cannot become a Basic one")
}

func TestACKDeletionProtection(t *testing.T) {
	w, _ := withACK(t)
	w.converge(ack.Cluster, args(`{name: shop, deletion_protection: true}`))
	w.refused(ack.Cluster, args(`{name: shop, state: absent}`), "deletion_protection is on")
	w.converge(ack.Cluster, args(`{name: shop, deletion_protection: false}`))
	w.converge(ack.Cluster, args(`{name: shop, state: absent}`))
}

func TestACKDeletionReportsWhatItKeeps(t *testing.T) {
	for task, keepsSLB := range map[string]bool{
		`{}`: false,
		`delete_options: [{resource_type: slb, delete_mode: delete}, {resource_type: SLS_Data, delete_mode: delete}]`: false,
		`delete_options: [{resource_type: SLB, delete_mode: retain}]`:                                                 true,
		`retain_all_resources: true`: true,
	} {
		w, id := withACK(t)
		w.ok(ack.Addons, addons(`addons: [{name: logtail-ds}]`))
		kept := w.converge(ack.Cluster, args(`{name: shop, state: absent}`, task)).get("retained_resources")
		require.Len(t, kept, len(w.ACKLeftovers(id)), task)
		require.Equal(t, keepsSLB, slices.Contains(w.ACKLeftovers(id), "SLB"), task)
		require.Equal(t, keepsSLB, strings.Contains(jsondoc.Format(kept), "::SLB::"), task)
	}
}

func TestAClusterTaskPointsToTheAddonsModule(t *testing.T) {
	w, id := withACK(t)
	w.PutACKAddon(id, "nginx-ingress-controller", "v1.9.3-aliyun.1", "")
	out := w.same(ack.Cluster, args(`{name: shop, addons: [{name: nginx-ingress-controller, config: {Replicas: 3}}]}`))
	require.Contains(t, out.warnings(), "nginx-ingress-controller differs from it; change that with ali_cs_cluster_addons")
}

func TestALostACKCreationIsNeverMadeTwice(t *testing.T) {
	w := newWorld(t)
	w.Inject(emulator.Fault{Action: "CreateCluster", Kind: emulator.FaultReset, After: true})
	out := w.ok(ack.Cluster, ackCluster())
	require.True(t, out.changed())
	require.Equal(t, []string{"CreateCluster"}, out.actions())

	w.Inject(emulator.Fault{Action: "CreateClusterNodePool", Kind: emulator.FaultHTML502, After: true})
	// The list lags: for a while it does not show the new pool.
	hidden := 0
	w.before = func(r *http.Request) {
		if pools := w.ACKNodePools(jsondoc.Text(out.get("cluster_id"))); len(pools) > 0 && r.Header.Get("X-Acs-Action") == "DescribeClusterNodePools" {
			hidden++
			name := map[bool]string{true: "not-listed-yet", false: "web"}[hidden < 10]
			w.EditACKNodePool(jsondoc.Text(out.get("cluster_id")), jsondoc.GetAs[string](pools[0], "nodepool_info.nodepool_id"),
				func(p object) { jsondoc.Put(p, "nodepool_info.name", name) })
		}
	}
	require.Equal(t, []string{"CreateClusterNodePool"}, w.ok(ack.NodePool, ackPool()).actions())
}

func TestACKPoolLifecycle(t *testing.T) {
	w, id := withACK(t)
	created := w.converge(ack.NodePool, ackPool(`{scaling_group: {desired_size: 2, login_password: MARKER-pw1, data_disks: [{size: 100}]},
		kubernetes_config: {labels: {tier: web}, taints: [{key: a, effect: NO_SCHEDULE}]}}`))
	require.NotContains(t, jsondoc.Format(created.result), "MARKER")
	require.Len(t, w.ok(ack.NodePoolInfo, object{"cluster_id": id, "name": "web"}).get("resources"), 1)

	relabelled := w.converge(ack.NodePool, ackPool(`{kubernetes_config: {labels: {tier: api}}, scaling_group: {desired_size: 3, system_disk_size: 200}}`))
	require.Equal(t, []string{
		`{"kubernetes_config":{"labels":[{"key":"tier","value":"api"}]},"scaling_group":{"system_disk_size":200},"update_nodes":true}`,
		`{"scaling_group":{"desired_size":3}}`,
	}, relabelled.bodies())
	require.Contains(t, relabelled.warnings(), "system_disk_size reaches new nodes only")

	w.converge(ack.NodePool, ackPool(`auto_scaling: {enable: true, min_instances: 1, max_instances: 9}`))
	require.Contains(t, w.same(ack.NodePool, ackPool(`scaling_group: {desired_size: 1}`)).warnings(), "not enforced")
	w.refused(ack.NodePool, ackPool(`state: absent`), "it has 3 nodes", "force: true")
	shrink := ackPool(`{auto_scaling: {enable: false}, scaling_group: {desired_size: 0}}`)
	w.refused(ack.NodePool, with(shrink, args(`allow_disruption: false`)), "desired_size")
	w.converge(ack.NodePool, shrink)

	w.converge(ack.NodePool, object{"cluster_id": id, "nodepool_id": created.result, "name": "api"})
	w.converge(ack.NodePool, ackPool(`{name: api, state: absent}`))
	w.ok(ack.NodePool, ackPool(`scaling_group: {desired_size: 1}`))
	w.converge(ack.NodePool, ackPool(`{state: absent, force: true}`))
}

func TestACKPoolOfAMissingCluster(t *testing.T) {
	w := newWorld(t)
	w.refused(ack.NodePool, ackPool(), "the cluster shop in cn-hangzhou does not exist")
	w.same(ack.NodePool, ackPool(`state: absent`))
	preview := w.check(ack.Cluster, ackCluster()).result
	require.True(t, w.check(ack.NodePool, with(ackPool(`cluster_name: null`), object{"cluster_id": preview})).changed())
	require.True(t, w.check(ack.Addons, addons(`addons: [{name: poseidon}]`, ready("poseidon"))).changed())
}

func TestACKWritesWaitForTheCluster(t *testing.T) {
	w := newWorld(t)
	w.ok(ack.Cluster, ackCluster(`wait: false`))
	require.Len(t, w.ok(ack.NodePool, ackPool(`wait: false`)).writes(), 1)
	require.Len(t, w.ok(ack.Addons, addons(`addons: [{name: poseidon}]`)).writes(), 1)
}

func TestTheCredentialsProfileIsNotTheClustersProfile(t *testing.T) {
	w := withoutAlibabaKey(newWorld(t))
	id, secret := w.AlibabaUser("ops")
	w.file(".alibabacloud/credentials", fmt.Appendf(nil, "[ops]\ntype = access_key\naccess_key_id = %s\naccess_key_secret = %s\n", id, secret))
	create := w.converge(ack.Cluster, ackCluster(`{profile: ops, cluster_profile: Default}`)).writes()[0]
	require.Equal(t, "ops", create.Principal)
	require.Equal(t, "Default", jsondoc.Get(create.Body, "profile"))
	w.same(ack.Cluster, ackCluster(`profile: ops`))
}
