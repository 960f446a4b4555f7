package emulator_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	newACK  = "region_id: cn-hangzhou, addons: [{name: flannel}], "
	webPool = "nodepool_info: {name: web}, scaling_group: {instance_types: [ecs.g7.large], vswitch_ids: [vsw-1], instance_charge_type: PostPaid"
)

func TestACKClusterCreation(t *testing.T) {
	a := withShop(t, time.Minute)
	started := a.do("CreateCluster", newACK+"name: new, vpcid: vpc-1, snat_entry: true, nodepools: [{"+webPool+", desired_size: 2}}]")
	a.id = doc.String(started, "cluster_id")
	holds(t, a.do("DescribeClusterDetail", ""), "state: initial, master_url: ''")
	a.refuses("InvalidClusterStatus.Forbidden", "InstallClusterAddons", "[{name: logtail-ds}]")
	a.refuses("InvalidStatus.Forbidden", "DeleteCluster", "")
	a.wait(time.Minute)
	holds(t, a.do("DescribeClusterDetail", ""),
		"state: running, size: 2, vpc_id: vpc-1, vpcid: null, snat_entry: null, cluster_spec: ack.standard, current_version: 1.34.1-aliyun.1")
	assert.NotNil(t, a.ACKAddon(a.id, "kube-flannel-ds"))

	a.Inject(emulator.Fault{Kind: emulator.FaultOperationError})
	a.id = doc.String(a.do("CreateCluster", newACK+"name: broken"), "cluster_id")
	a.FinishOperations()
	holds(t, a.ACKCluster(a.id), "state: failed")
	a.do("DeleteCluster", "")
	a.wait(time.Minute)
	a.refuses("ErrorClusterNotFound", "DescribeClusterDetail", "")
}

func TestACKClusterRefusals(t *testing.T) {
	a := withShop(t, 0)
	a.AddACKCluster("other")
	for _, tc := range [][3]string{
		{"ClusterNameAlreadyExist", "CreateCluster", newACK + "name: shop"},
		{"InvalidParameter", "CreateCluster", newACK + "name: -new"},
		{"InvalidParameter", "CreateCluster", newACK + "name: new, vpc_id: vpc-1"},
		{"InvalidParameter", "CreateCluster", newACK + "name: new, node_cidr_mask: 25"},
		{"InvalidParameter", "CreateCluster", newACK + "name: new, maintenance_window: {enabled: true}"},
		{"InvalidParameter", "CreateCluster", "name: new, region_id: cn-hangzhou"},
		{"MissingParameter", "CreateCluster", "name: new"},
		{"ErrorClusterNameAlreadyExist", "ModifyCluster", "cluster_name: other"},
		{"InvalidParameter", "ModifyCluster", "service_cidr: 10.0.0.0/16"},
		{"InvalidParameter", "ModifyCluster", "cluster_spec: ack.standard"},
		{"InvalidParameter", "UpgradeCluster", "next_version: 1.34.1-aliyun.1"},
		{"InvalidParameter", "UpgradeCluster", "next_version: 1.31.1-aliyun.1"},
		{"InvalidParameter", "DeleteCluster?delete_options.1.resource_type=SLB", ""},
		{"InvalidParameter", `DeleteCluster?delete_options=[{"resource_type":"ECS","delete_mode":"delete"}]`, ""},
		{"InvalidParameter", "DescribeClusterUserKubeconfig?TemporaryDurationMinutes=14", ""},
	} {
		a.refuses(tc[0], tc[1], tc[2])
	}
	assert.Len(t, a.ACKClusters(), 2)
	for _, path := range []string{"/clusters/" + a.id + "/typo", "/clusters/" + a.id + "/tasks"} {
		r := a.signed("DescribeClusterDetail", http.MethodGet, path, "")
		assert.Equal(t, http.StatusNotFound, r.status)
		holds(t, r.body, "Code: InvalidAction.NotFound")
	}
}

func TestACKListsAreFuzzyAndPaged(t *testing.T) {
	a := withShop(t, 0)
	for _, name := range []string{"shop-1", "other", "my-shop", "shop"} {
		a.AddACKCluster(name)
	}
	first := a.do("DescribeClustersV1?name=shop&page_size=100", "")
	holds(t, first, "page_info: {page_number: 1, page_size: 3, total_count: 4}")
	assert.Contains(t, doc.List[doc.Object](first, "clusters")[0], "master_url")
	second := doc.List[doc.Object](a.do("DescribeClustersForRegion cn-hangzhou?name=shop&page_number=2", ""), "clusters")
	require.Len(t, second, 1)
	holds(t, second[0], "name: shop, master_url: null")
	holds(t, a.do("DescribeClustersForRegion cn-beijing", ""), "clusters: []")
	assert.Contains(t, a.try("DescribeKubernetesVersionMetadata?Region=r&ClusterType=ManagedKubernetes&"+
		"KubernetesVersion=1.32.1-aliyun.1&QueryUpgradableVersion=true", "").text, `"upgradable_versions":["1.32.7-aliyun.1","1.33.3-aliyun.1"]`)
}

func TestACKVersionsExpire(t *testing.T) {
	const call = "DescribeKubernetesVersionMetadata?Region=r&ClusterType=ManagedKubernetes&KubernetesVersion="
	a := withShop(t, 0)
	assert.Contains(t, a.try(call+"1.30.1-aliyun.1", "").text, `"expiration_date":"2040-01-30T00:00:00Z"`)
	assert.Contains(t, a.try(call+"1.32.7-aliyun.1", "").text, `"expiration_date":"2040-09-30T00:00:00Z"`)
}

func TestACKListsAnUpgradesTask(t *testing.T) {
	a := withShop(t, time.Minute)
	id := doc.String(a.do("UpgradeCluster", "next_version: "+ackNextVersion), "task_id")
	for _, state := range []string{"running", "success"} {
		newest := doc.List[doc.Object](a.do("DescribeClusterTasks", ""), "tasks")[0]
		holds(t, newest, "task_type: cluster_upgrade, task_id: "+id+", state: "+state)
		a.wait(time.Minute)
	}
}

func TestACKDeletion(t *testing.T) {
	for query, want := range map[string][]string{
		"":                          {"SLS_Data"},
		"retain_all_resources=true": {"SLB", "SLS_Data", "SecurityGroup"},
		`delete_options=[{"resource_type":"SLS_Data","delete_mode":"delete"}]`: nil,
	} {
		a := withShop(t, 0)
		a.PutACKAddon(a.id, "logtail-ds", "", "")
		holds(t, a.do("ModifyCluster", "deletion_protection: true"), "task_id: ''")
		a.refuses("ErrorClusterDeletionProtection", "DeleteCluster", "")
		a.do("ModifyCluster", "deletion_protection: false")
		holds(t, a.task(a.do("DeleteCluster?"+query, "")), "state: success")
		assert.Equal(t, want, a.ACKLeftovers(a.id), query)
	}
}

func TestACKTags(t *testing.T) {
	a := withShop(t, 0)
	const target = "region_id: cn-hangzhou, resource_type: CLUSTER, resource_ids: ['{c}'], "
	var full []string
	for i := range 20 {
		full = append(full, fmt.Sprintf("{key: k%d}", i))
	}
	a.do("ModifyClusterTags", "["+strings.Join(full, ",")+"]")
	a.do("TagResources", target+"tags: [{key: k1, value: new}]")
	a.refuses("QuotaExceeded.Tags", "TagResources", target+"tags: [{key: more}]")
	for _, key := range []string{"aliyun-x", "ack.aliyun.com", strings.Repeat("k", 65)} {
		a.refuses("InvalidParameter.TagKey", "ModifyClusterTags", "[{key: "+key+"}]")
	}
	const untag = `UntagResources?resource_type=CLUSTER&resource_ids=["{c}"]&all=true&region_id=`
	a.refuses("ErrorClusterNotFound", untag+"cn-beijing", "")
	a.Inject(emulator.Fault{Kind: emulator.FaultIgnore})
	a.do(untag+"cn-hangzhou", "")
	assert.Len(t, a.ACKCluster(a.id)["tags"], 21)
	a.do(untag+"cn-hangzhou", "")
	holds(t, a.ACKCluster(a.id), "tags: [{key: ack.aliyun.com, value: "+a.id+"}]")
}

func TestACKNodePools(t *testing.T) {
	a := withShop(t, time.Minute)
	pool := doc.String(a.do("CreateClusterNodePool", webPool+", desired_size: 2, login_password: Hunter234}"), "nodepool_id")
	detail, modify := "DescribeClusterNodePoolDetail "+pool, "ModifyClusterNodePool "+pool
	holds(t, a.do(detail, ""), "status.state: scaling, status.total_nodes: 0")
	a.refuses("InvalidStatus.Forbidden", modify, "nodepool_info: {name: x}")
	a.wait(time.Minute)
	holds(t, a.do(detail, ""), "status.state: active, status.total_nodes: 2, scaling_group.login_password: null, kubernetes_config.runtime: containerd")
	assert.Len(t, a.do("DescribeClusterNodePools?NodepoolName=we", "")["nodepools"], 1)

	a.do(modify, "auto_scaling: {type: gpu, enable: true, min_instances: 3, max_instances: 5}, kubernetes_config: {taints: [{key: a}]}")
	a.wait(time.Minute)
	holds(t, a.do(detail, ""), `status.total_nodes: 3, auto_scaling.type: cpu, scaling_group.instance_types: [ecs.g7.large],
		kubernetes_config.taints: [{key: a, value: '', effect: NoSchedule}]`)
	for _, body := range []string{
		"scaling_group: {desired_size: 4}", "auto_scaling: {min_instances: 6}", "nodepool_info: {type: edge}",
		"scaling_group: {system_disk_size: 19}", "scaling_group: {vswitch_ids: []}", "scaling_group: {key_pair: a, login_password: b}",
	} {
		a.refuses("InvalidParameter", modify, body)
	}
	a.EditACKNodePool(a.id, pool, func(pool map[string]any) { doc.Set(pool, "scaling_group.desired_size", 5) })
	holds(t, a.ACKCluster(a.id), "size: 5")

	a.refuses("InvalidParameter", "UpgradeClusterNodepool "+pool, "kubernetes_version: 1.33.3-aliyun.1")
	a.do("UpgradeCluster", "next_version: 1.33.3-aliyun.1, master_only: true")
	a.wait(time.Minute)
	holds(t, a.do(detail, ""), "node_components: [{name: kubelet, version: 1.32.1-aliyun.1}]")
	a.do("UpgradeClusterNodepool "+pool, "kubernetes_version: 1.33.3-aliyun.1")
	a.wait(time.Minute)
	holds(t, a.do(detail, ""), "node_components: [{name: kubelet, version: 1.33.3-aliyun.1}]")

	a.refuses("ErrorNodePoolNotEmpty", "DeleteClusterNodepool "+pool, "")
	a.do("DeleteClusterNodepool "+pool+"?force=true", "")
	a.wait(time.Minute)
	a.refuses("ErrorNodePoolNotFound", detail, "")
}

func TestACKControlAPI(t *testing.T) {
	a := withShop(t, 0)
	a.id = doc.String(a.ok("POST", "/_emulator/ack-cluster", "name: second"), "cluster_id")
	a.do("DescribeClusterUserKubeconfig", "")
	a.do("InstallClusterAddons", "[{name: poseidon}]")
	log := a.get("/_emulator/requests")
	holds(t, log, "writes: 1")
	holds(t, doc.List[doc.Object](log, "requests")[1], "action: InstallClusterAddons, body: [{name: poseidon}]")
	a.Reset()
	assert.Empty(t, a.ACKClusters())
}
