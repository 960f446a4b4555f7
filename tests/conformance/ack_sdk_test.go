package conformance

import (
	"encoding/json"
	"net/url"
	"regexp"
	"testing"

	"github.com/google/uuid"
	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/acksdktest"
)

var generatedID = regexp.MustCompile(`\b((c|np)[0-9a-f]{32}|T-[0-9a-f]{24}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})\b`)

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

func wires(t *testing.T, requests []emulator.Request) []string {
	t.Helper()
	return lo.Map(requests, func(request emulator.Request, _ int) string { return wire(t, request) })
}

func TestAlibabasSDKAndTheModulesSendTheSameWrites(t *testing.T) {
	t.Parallel()
	acksdktest.Require(t)
	theirs, ours := newWorldWith(t, emulator.Options{}), newWorldWith(t, emulator.Options{})
	agree := func(m ansible.Module, task object, method string, arguments ...any) object {
		t.Helper()
		reply := acksdktest.Call(t, theirs.url, method, arguments...)
		expected := outcome{requests: theirs.Requests()}.writes()
		actual := ours.ok(m, task).writes()
		require.Equal(t, wires(t, expected), wires(t, actual), method)
		// ACK's first read after a change of config is stale.
		theirs.check(m, task)
		theirs.same(m, task)
		theirs.ClearRequests()
		return reply
	}
	// before sends a write that the next task makes first.
	before := func(method string, arguments ...any) { acksdktest.Call(t, theirs.url, method, arguments...) }

	id := agree(ack.Cluster, ackCluster(`{kubernetes_version: "1.33", cluster_spec: ack.standard, addons: [{name: terway-eniip, config: {MaxPoolSize: 5}}]}`),
		"createCluster", args(`{name: shop, region_id: cn-hangzhou, cluster_type: ManagedKubernetes, cluster_spec: ack.standard, kubernetes_version: 1.33.3-aliyun.1,
		vpcid: vpc-1, vswitch_ids: [vsw-1], service_cidr: 172.21.0.0/20, addons: [{name: terway-eniip, config: '{"MaxPoolSize":5}'}]}`))["cluster_id"]
	tags := object{"region_id": "cn-hangzhou", "resource_type": "CLUSTER", "resource_ids": []any{id}}
	agree(ack.Cluster, args(`{name: shop, timezone: Asia/Tokyo}`), "modifyCluster", id,
		args(`{timezone: Asia/Tokyo, client_token: 00000000-0000-4000-8000-000000000000}`))
	agree(ack.Cluster, args(`{name: shop, tags: {"a b*~": c}}`), "tagResources", with(tags, args(`tags: [{key: "a b*~", value: c}]`)))
	agree(ack.Cluster, args(`{name: shop, tags: {}}`), "untagResources", with(tags, args(`tag_keys: ["a b*~"]`)))
	agree(ack.Cluster, args(`{name: shop, cluster_spec: ack.pro.small}`), "migrateCluster", id, object{})
	token := func() string { return "client_token: " + uuid.NewString() }
	agree(ack.Cluster, args(`{name: shop, extra_sans: [a.example]}`), "modifyCluster", id,
		args(`api_server_custom_cert_sans: {action: overwrite, subject_alternative_names: [a.example]}`, token()))
	agree(ack.Cluster, args(`{name: shop, control_plane_endpoints_config: {internal_dns_config: {enabled: true, bind_vpcs: [vpc-1]}}}`), "modifyCluster", id,
		args(`control_plane_endpoints_config: {internal_dns_config: {enabled: true, bind_vpcs: [vpc-1]}}`, token()))
	agree(ack.Cluster, args(`{name: shop, audit_log_config: {enabled: true, sls_project_name: a}}`), "updateClusterAuditLogConfig", id,
		args(`{disable: false, sls_project_name: a}`))
	agree(ack.Cluster, args(`{name: shop, controlplane_log_components: [apiserver], controlplane_log_project: a, controlplane_log_ttl: 7}`), "updateControlPlaneLog", id,
		with(args(`{components: [apiserver], log_project: a, log_ttl: "7"}`), object{"aliuid": emulator.AlibabaAccount}))
	agree(ack.Cluster, args(`{name: shop, encryption_provider_key: key-1}`), "updateKMSEncryption", id, args(`{kms_key_id: key-1, disable_encryption: false}`))

	agree(ack.Addons, addons(`addons: [{name: logtail-ds, version: v1.8.5.0-aliyun, config: {sls_project_name: a}}]`),
		"installClusterAddons", id, []any{args(`{name: logtail-ds, version: v1.8.5.0-aliyun, config: '{"sls_project_name":"a"}'}`)})
	agree(ack.Addons, addons(`addons: [{name: logtail-ds, version: v1.8.6.0-aliyun}]`),
		"upgradeClusterAddons", id, []any{args(`{component_name: logtail-ds, next_version: v1.8.6.0-aliyun, policy: overwrite}`)})
	agree(ack.Addons, addons(`addons: [{name: coredns, config: {CpuRequest: 800m}}]`), "modifyClusterAddon", id, "coredns", args(`config: '{"CpuRequest":"800m"}'`))
	agree(ack.Addons, addons(`{state: absent, addons: [{name: logtail-ds, cleanup_cloud_resources: true}]}`),
		"unInstallClusterAddons", id, args(`addons: [{name: logtail-ds, cleanup_cloud_resources: true}]`))

	poolID := agree(ack.NodePool, ackPool(`scaling_group: {desired_size: 2}`), "createClusterNodePool", id, args(`{nodepool_info: {name: web},
		scaling_group: {instance_types: [ecs.g7.xlarge], vswitch_ids: [vsw-1], instance_charge_type: PostPaid, desired_size: 2}}`))["nodepool_id"]
	before("runClusterCheck", id, args(`type: ClusterUpgrade`))
	agree(ack.Cluster, args(`{name: shop, kubernetes_version: "1.34", master_only: true}`), "upgradeCluster", id, args(`{next_version: 1.34.1-aliyun.1, master_only: true}`))
	const policy = `rolling_policy: {max_parallelism: 2, max_failed_nodes: 1, batch_interval: 5, pause_policy: NotPause}`
	precheck := object{"type": "NodePoolUpgrade", "target": poolID}
	before("runClusterCheck", id, precheck)
	agree(ack.NodePool, ackPool(`{kubernetes_version: "1.34", ignore_warning_check: true}`, policy), "upgradeClusterNodepool", id, poolID,
		args(`{kubernetes_version: 1.34.1-aliyun.1, ignore_warning_check: true}`, policy))
	before("modifyClusterNodePool", id, poolID, args(`scaling_group: {image_id: `+newImage+`}`))
	before("runClusterCheck", id, precheck)
	agree(ack.NodePool, ackPool(`{roll_nodes: true, scaling_group: {image_id: `+newImage+`}, kubernetes_config: {runtime_version: 2.1.5}}`, policy),
		"upgradeClusterNodepool", id, poolID, args(`{image_id: `+newImage+`, runtime_type: containerd, runtime_version: 2.1.5, use_replace: true}`, policy))
	agree(ack.NodePool, ackPool(`node_config: {kubelet_configuration: {kube_api_qps: 50, cpu_cfs_quota: false, kube_reserved: {cpu: 500m}},
		containerd_config: {limit_no_file: 2048}, node_os_config: {hugepage: {transparent_enabled: never}}}`,
		`rolling_policy: {max_parallelism: 2, max_failed_nodes: 1}`), "modifyNodePoolNodeConfig", id, poolID,
		args(`{kubelet_config: {kubeAPIQPS: 50, cpuCFSQuota: false, kubeReserved: {cpu: 500m}}, containerd_config: {limitNoFile: 2048},
		os_config: {hugepage: {transparentEnabled: never}}, rolling_policy: {max_parallelism: 2, max_failed_nodes: 1}}`))
	agree(ack.NodePool, ackPool(`scaling_group: {desired_size: 0}`), "modifyClusterNodePool", id, poolID, args(`scaling_group: {desired_size: 0}`))
	agree(ack.NodePool, ackPool(`{state: absent, force: true}`), "deleteClusterNodepool", id, poolID, args(`force: true`))

	choices := args(`delete_options: [{resource_type: SLB, delete_mode: retain}]`)
	agree(ack.Cluster, with(args(`{name: shop, state: absent}`), choices), "deleteCluster", id, choices)
}

func TestAlibabasSDKAndClusterUpgradeSteerTasksAlike(t *testing.T) {
	t.Parallel()
	acksdktest.Require(t)
	theirs, ours := newOldACK(t, emulator.Options{}), newOldACK(t, emulator.Options{})
	upgrade := args(`{name: shop, kubernetes_version: "1.32", master_only: true, wait: false}`)
	task := theirs.ok(ack.Cluster, upgrade).get("operation")
	ours.ok(ack.Cluster, upgrade)
	for _, step := range [][2]string{{"paused", "pauseTask"}, {"resumed", "resumeTask"}, {"cancelled", "cancelTask"}} {
		theirs.ClearRequests()
		acksdktest.Call(t, theirs.url, step[1], task)
		actual := ours.ok(fleet.Upgrade, object{"cluster": "shop", "provider": "ack", "state": step[0]}).writes()
		require.Equal(t, wires(t, outcome{requests: theirs.Requests()}.writes()), wires(t, actual))
	}
}
