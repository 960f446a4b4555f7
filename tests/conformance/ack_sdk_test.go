package conformance

import (
	"encoding/json"
	"net/url"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/acksdktest"
)

var generatedID = regexp.MustCompile(`\b((c|np)[0-9a-f]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})\b`)

// wire is what a request says, with JSON in one spelling and without the ids that each emulator makes up.
func wire(t *testing.T, request emulator.Request) string {
	t.Helper()
	query, err := url.ParseQuery(request.Query)
	require.NoError(t, err)
	parsed := object{}
	for name := range query {
		var value any
		if json.Unmarshal([]byte(query.Get(name)), &value) != nil {
			value = query.Get(name)
		}
		parsed[name] = value
	}
	var body any
	if len(request.RawBody) > 0 {
		require.NoError(t, json.Unmarshal(request.RawBody, &body))
	}
	return generatedID.ReplaceAllString(jsondoc.Format([]any{request.Action, request.Method, request.Path, parsed, body}), "ID")
}

func TestAlibabasSDKAndTheModulesSendTheSameWrites(t *testing.T) {
	t.Parallel()
	acksdktest.Require(t)
	theirs, ours := newWorldWith(t, emulator.Options{}), newWorldWith(t, emulator.Options{})
	agree := func(m ansible.Module, task object, method string, arguments ...any) object {
		t.Helper()
		theirs.ClearRequests()
		reply := acksdktest.Call(t, theirs.url, method, arguments...)
		expected := outcome{requests: theirs.Requests()}.writes()
		actual := ours.ok(m, task).writes()
		require.Len(t, actual, 1, method)
		require.Equal(t, wire(t, expected[0]), wire(t, actual[0]))
		// ACK's first read after a change of config is stale.
		theirs.check(m, task)
		theirs.same(m, task)
		return reply
	}

	id := agree(ack.Cluster, ackCluster(`{kubernetes_version: "1.33", cluster_spec: ack.standard, addons: [{name: terway-eniip, config: {MaxPoolSize: 5}}]}`),
		"createCluster", args(`{name: shop, region_id: cn-hangzhou, cluster_type: ManagedKubernetes, cluster_spec: ack.standard, kubernetes_version: 1.33.3-aliyun.1,
		vpcid: vpc-1, vswitch_ids: [vsw-1], service_cidr: 172.21.0.0/20, addons: [{name: terway-eniip, config: '{"MaxPoolSize":5}'}]}`))["cluster_id"]
	tags := object{"region_id": "cn-hangzhou", "resource_type": "CLUSTER", "resource_ids": []any{id}}
	agree(ack.Cluster, args(`{name: shop, timezone: Asia/Tokyo}`), "modifyCluster", id,
		args(`{timezone: Asia/Tokyo, client_token: 00000000-0000-4000-8000-000000000000}`))
	agree(ack.Cluster, args(`{name: shop, kubernetes_version: "1.34"}`), "upgradeCluster", id, args(`{next_version: 1.34.1-aliyun.1, master_only: false}`))
	agree(ack.Cluster, args(`{name: shop, tags: {"a b*~": c}}`), "tagResources", with(tags, args(`tags: [{key: "a b*~", value: c}]`)))
	agree(ack.Cluster, args(`{name: shop, tags: {}}`), "untagResources", with(tags, args(`tag_keys: ["a b*~"]`)))
	agree(ack.Cluster, args(`{name: shop, cluster_spec: ack.pro.small}`), "migrateCluster", id, object{})

	agree(ack.Addons, addons(`addons: [{name: logtail-ds, version: v1.8.5.0-aliyun, config: {sls_project_name: a}}]`),
		"installClusterAddons", id, []any{args(`{name: logtail-ds, version: v1.8.5.0-aliyun, config: '{"sls_project_name":"a"}'}`)})
	agree(ack.Addons, addons(`addons: [{name: logtail-ds, version: v1.8.6.0-aliyun}]`),
		"upgradeClusterAddons", id, []any{args(`{component_name: logtail-ds, next_version: v1.8.6.0-aliyun, policy: overwrite}`)})
	agree(ack.Addons, addons(`addons: [{name: coredns, config: {CpuRequest: 800m}}]`), "modifyClusterAddon", id, "coredns", args(`config: '{"CpuRequest":"800m"}'`))
	agree(ack.Addons, addons(`{state: absent, addons: [{name: logtail-ds, cleanup_cloud_resources: true}]}`),
		"unInstallClusterAddons", id, args(`addons: [{name: logtail-ds, cleanup_cloud_resources: true}]`))

	poolID := agree(ack.NodePool, ackPool(`scaling_group: {desired_size: 2}`), "createClusterNodePool", id, args(`{nodepool_info: {name: web},
		scaling_group: {instance_types: [ecs.g7.xlarge], vswitch_ids: [vsw-1], instance_charge_type: PostPaid, desired_size: 2}}`))["nodepool_id"]
	agree(ack.NodePool, ackPool(`scaling_group: {desired_size: 0}`), "modifyClusterNodePool", id, poolID, args(`scaling_group: {desired_size: 0}`))
	agree(ack.NodePool, ackPool(`{state: absent, force: true}`), "deleteClusterNodepool", id, poolID, args(`force: true`))

	choices := args(`delete_options: [{resource_type: SLB, delete_mode: retain}]`)
	agree(ack.Cluster, with(args(`{name: shop, state: absent}`), choices), "deleteCluster", id, choices)
}
