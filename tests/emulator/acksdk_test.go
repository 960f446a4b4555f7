package emulator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/acksdktest"
	"cloudkube/clusters/tests/emulator/doc"
)

func TestSDKManagesAddons(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0)
	id := c.AddACKCluster("shop")
	sdk := func(method string, args ...any) doc.Object { return acksdktest.Call(t, c.url, method, args...) }

	task := sdk("installClusterAddons", id, parse(t, `body: [{name: logtail-ds, version: v1.8.5.0-aliyun}]`))
	holds(t, sdk("describeTaskInfo", task["task_id"]), "state: success, task_type: cluster_addon_install")
	sdk("upgradeClusterAddons", id, []any{parse(t, "component_name: logtail-ds, next_version: v1.8.6.0-aliyun, policy: overwrite")})
	sdk("modifyClusterAddon", id, "logtail-ds", doc.Object{"config": `{"LogtailDSLimitCPU":"2"}`})
	holds(t, c.ACKAddon(id, "logtail-ds"), `version: v1.8.6.0-aliyun, config: '{"LogtailDSLimitCPU":"2"}'`)
	sdk("unInstallClusterAddons", id, parse(t, "addons: [{name: logtail-ds, cleanup_cloud_resources: true}]"))

	_, refusal := acksdktest.Try(t, c.url, "getClusterAddonInstance", id, "logtail-ds")
	require.NotNil(t, refusal)
	assert.Equal(t, "AddonNotFound", refusal.Code)

	first := c.Requests()[0]
	assert.Equal(t, "InstallClusterAddons", first.Action)
	assert.Equal(t, emulator.AlibabaOwner, first.Principal)
	assert.JSONEq(t, `[{"name": "logtail-ds", "version": "v1.8.5.0-aliyun"}]`, string(first.RawBody))
}

func TestSDKManagesClusters(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0)
	sdk := func(method string, args ...any) doc.Object { return acksdktest.Call(t, c.url, method, args...) }

	id := doc.String(sdk("createCluster", parse(t,
		"name: shop, region_id: cn-hangzhou, kubernetes_version: 1.32.1-aliyun.1, vpcid: vpc-1, addons: [{name: flannel}]")), "cluster_id")
	sdk("modifyCluster", id, parse(t, "cluster_name: store, timezone: UTC"))
	sdk("migrateCluster", id, doc.Object{})
	sdk("upgradeCluster", id, parse(t, "next_version: 1.33.3-aliyun.1, master_only: true"))
	target := "region_id: cn-hangzhou, resource_type: CLUSTER, resource_ids: [" + id + "], "
	sdk("modifyClusterTags", id, parse(t, "body: [{key: 'a b*~', value: '1'}]"))
	sdk("tagResources", parse(t, target+"tags: [{key: team, value: blue}]"))
	sdk("untagResources", parse(t, target+"tag_keys: ['a b*~']"))
	holds(t, sdk("describeClusterDetail", id), `name: store, timezone: UTC, vpc_id: vpc-1, cluster_spec: ack.pro.small,
		current_version: 1.33.3-aliyun.1, tags: [{key: ack.aliyun.com, value: `+id+`}, {key: team, value: blue}]`)

	resources := doc.List[doc.Object](sdk("describeClusterResources", id, doc.Object{}), "items")
	require.Len(t, resources, 3)
	holds(t, resources[2], "resource_type: 'ALIYUN::SLB::LoadBalancer', auto_create: 1, extra_info.type: SLB")
	sdk("deleteCluster", id, parse(t, "delete_options: [{resource_type: SLB, delete_mode: retain}]"))
	assert.Nil(t, c.ACKCluster(id))
	assert.Equal(t, []string{"SLB"}, c.ACKLeftovers(id))
}

func TestSDKManagesNodePools(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0)
	id := c.AddACKCluster("shop")
	sdk := func(method string, args ...any) doc.Object { return acksdktest.Call(t, c.url, method, args...) }

	pool := sdk("createClusterNodePool", id, parse(t, `nodepool_info: {name: web},
		scaling_group: {instance_types: [ecs.g7.large], vswitch_ids: [vsw-1], instance_charge_type: PostPaid, desired_size: 2}`))["nodepool_id"]
	sdk("modifyClusterNodePool", id, pool, parse(t, "scaling_group: {desired_size: 0}"))
	sdk("scaleClusterNodePool", id, pool, parse(t, "count: 3"))
	sdk("upgradeClusterNodepool", id, pool, parse(t, "runtime_version: 1.6.38"))
	holds(t, sdk("describeClusterNodePoolDetail", id, pool), "status.total_nodes: 3, kubernetes_config.runtime_version: 1.6.38")
	sdk("deleteClusterNodepool", id, pool, parse(t, "force: true"))
	assert.Empty(t, c.ACKNodePools(id))
}
