package conformance

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
)

func TestACKDataDisksKeepWhatTheTaskDoesNotName(t *testing.T) {
	const (
		secret = `{category: cloud_essd, size: 100, encrypted: "true", kms_key_id: k, performance_level: PL1, auto_snapshot_policy_id: sp}`
		fast   = `{category: cloud_auto, size: 50, encrypted: "false", provisioned_iops: 1000}`
	)
	for task, sent := range map[string]string{
		`[{category: cloud_essd, size: 200}, {size: 60}]`: `[` + strings.Replace(secret, "100", "200", 1) + `, ` + strings.Replace(fast, "50", "60", 1) + `]`,
		`[{category: cloud_auto}]`:                        `[` + fast + `]`,
		`[{category: cloud_ssd, encrypted: false}, {category: cloud_ssd}]`: `[{category: cloud_ssd, size: 100, encrypted: "false", auto_snapshot_policy_id: sp},
			{category: cloud_ssd, size: 50, encrypted: "false"}]`,
	} {
		w, _, edit := withACKPool(t)
		edit(`scaling_group.data_disks: [` + secret + `, ` + fast + `]`)
		out := w.converge(ack.NodePool, ackPool(`scaling_group: {data_disks: `+task+`}`))
		require.JSONEq(t, jsondoc.Format(args(`scaling_group: {data_disks: `+sent+`}`)), out.bodies()[0], task)
	}
}

func TestACKManagementKeepsMembersThatTheSchemaLacks(t *testing.T) {
	w, _, edit := withACKPool(t)
	edit(`{management.auto_repair_policy.max_parallel_repairing_nodes: "5", management.auto_fault_diagnosis: true, management.upgrade_config.surge: 1}`)
	out := w.converge(ack.NodePool, ackPool(`management: {enable: true}`))
	require.Equal(t, "5", out.get("management.auto_repair_policy.max_parallel_repairing_nodes"))
	require.Equal(t, true, out.get("management.auto_fault_diagnosis"))
}

func TestTwoTasksAddLabelsToOneACKPool(t *testing.T) {
	label := func(key string) object {
		return ackPool(`{purge_labels: false, kubernetes_config: {labels: {` + key + `: x}}}`)
	}
	w, _, _ := withACKPool(t)
	reads, raced := 0, false
	w.before = func(r *http.Request) {
		// The rival's whole run falls between our read of the pool and our look at the cluster.
		if r.Header.Get("X-Acs-Action") == "DescribeClusterDetail" && !raced {
			if reads++; reads == 2 {
				raced = true
				w.execute(ack.NodePool, label("theirs"))
			}
		}
	}
	out := w.ok(ack.NodePool, label("ours"))
	require.ElementsMatch(t, []string{"ours", "theirs"}, jsondoc.Pluck(jsondoc.Objects(out.get("kubernetes_config.labels")), "key"))
}

func TestTheTagsAndLabelsThatACKAdds(t *testing.T) {
	const own = `{auto_scaling: {enable: true, max_instances: 2}, scaling_group: {tags: {a: b}}, kubernetes_config: {labels: {c: d}}}`
	w, id, edit := withACKPool(t, own)
	edit(`scaling_group.tags: ` + strings.Replace(jsondoc.Format(jsondoc.Get(w.ACKNodePools(id)[0], "scaling_group.tags")), "[", `[{key: aliyun-x, value: z}, `, 1))
	w.same(ack.NodePool, ackPool(own))
	exported := jsondoc.Format(w.ok(fleet.Export, exportOf(ack.NodePool, ackPool())).get("tasks"))
	require.NotRegexp(t, `aliyun[.-]|acs:|alibabacloud|autoscaler`, exported)

	out := w.converge(ack.NodePool, ackPool(`scaling_group: {tags: {a: z}}`))
	require.NotRegexp(t, `"(acs:|aliyun)`, out.bodies()[0])
	require.Subset(t, jsondoc.Pluck(jsondoc.Objects(out.get("scaling_group.tags")), "key"), []string{"aliyun-x", "acs:autoscaling:scalingGroupId", "k8s.aliyun.com"})

	w.EditACKCluster(id, patchWith(`tags: [{key: aliyun-x, value: z}, {key: a, value: b}]`))
	require.Contains(t, jsondoc.Format(w.converge(ack.Cluster, args(`{name: shop, tags: {}}`)).get("tags")), "aliyun-x")
}

func TestEmptyACKValuesMeanItsDefaults(t *testing.T) {
	empty := `{kubernetes_config: {runtime: "", runtime_version: ""}, scaling_group: {scaling_policy: "", period: 0, image_type: "",
		data_disks: [{category: "", size: 0, encrypted: ""}]}}`
	w, _ := withACK(t)
	require.NotContains(t, w.converge(ack.NodePool, ackPool(empty)).bodies()[0], "runtime")
	w.converge(ack.Cluster, args(`{name: shop, maintenance_window: {enable: true}}`))
	w.same(ack.Cluster, args(`{name: shop, maintenance_window: {duration: "", weekly_period: ""}}`))
}

func TestACKPoolSettingsThatHaveNoEffect(t *testing.T) {
	w, _ := withACK(t)
	task := ackPool(`{auto_scaling: {type: gpu}, scaling_group: {period: 1, period_unit: Month, auto_renew: true, system_disk_performance_level: PL1, scaling_policy: recycle}}`)
	w.converge(ack.NodePool, task)
	require.Len(t, w.same(ack.NodePool, task).get("warnings"), 6)

	on := w.converge(ack.NodePool, ackPool(`{auto_scaling: {enable: true, max_instances: 2, type: gpu}, scaling_group: {scaling_policy: recycle}}`))
	require.Equal(t, "gpu", on.get("auto_scaling.type"))
	require.Equal(t, "recycle", on.get("scaling_group.scaling_policy"))
	w.refused(ack.NodePool, ackPool(`auto_scaling: {type: cpu}`), "cannot change after creation")
}

func TestAnOldACKCluster(t *testing.T) {
	w := newWorld(t)
	task := ackCluster(`{addons: [flannel], container_cidr: 10.1.0.0/16, node_cidr_mask: 25, proxy_mode: ipvs, cluster_domain: cluster.local,
		cluster_spec: ack.standard, kubernetes_version: "1.32", rrsa_config: {enabled: true}}`)
	w.EditACKCluster(jsondoc.Text(w.ok(ack.Cluster, task).get("cluster_id")), patchWith(`{cluster_spec: "", current_version: v1.32.7-aliyun.1,
		service_cidr: null, container_cidr: null, node_cidr_mask: null, proxy_mode: null, cluster_domain: null, rrsa_config: null}`))
	out := w.same(ack.Cluster, task)
	require.Len(t, out.get("warnings"), 1)
	require.Contains(t, out.warnings(), "cluster_domain is not checked")
	w.refused(ack.Cluster, ackCluster(`service_cidr: 172.22.0.0/20`), `have "172.21.0.0/20"`)
	require.Equal(t, []string{"MigrateCluster", "RunClusterCheck", "UpgradeCluster"}, w.converge(ack.Cluster, args(`{name: shop, cluster_spec: ack.pro.small, kubernetes_version: "1.33"}`)).actions())
}

func TestAnACKMaintenanceWindowInEverySpelling(t *testing.T) {
	w := newWorld(t)
	w.AddACKCluster("shop")
	window := func(settings string) object {
		return args(`{name: shop, maintenance_window: {enable: true, ` + settings + `}}`)
	}
	out := w.converge(ack.Cluster, window(`maintenance_time: 1320, duration: 4h, weekly_period: [Monday, Thursday]`))
	require.Equal(t, "22:00:00Z", out.get("maintenance_window.maintenance_time"))
	require.Equal(t, "Monday,Thursday", out.get("maintenance_window.weekly_period"))
	for _, same := range []string{`maintenance_time: 79200`, `maintenance_time: "22:00"`, `maintenance_time: "22:00:00Z"`, `duration: 240m`, `weekly_period: "thursday, Monday"`} {
		w.same(ack.Cluster, window(same))
	}
	w.converge(ack.Cluster, window(`maintenance_time: "2026-01-01T03:00:00Z"`))
	w.same(ack.Cluster, window(`maintenance_time: "2026-01-01T11:00:00.000+08:00"`))
	w.refused(ack.Cluster, window(`maintenance_time: 3`), "maintenance_time: needs a time of day")
}

func TestACKPoolMistakesAreRefusedFirst(t *testing.T) {
	w := newWorld(t)
	w.AddACKCluster("shop")
	web := w.ok(ack.NodePool, ackPool(`scaling_group: {desired_size: 2}`)).result
	w.ok(ack.NodePool, ackPool(`name: jobs`))
	w.refused(ack.NodePool, ackPool(`auto_scaling: {enable: true}`), "max_instances: is required")
	w.refused(ack.NodePool, with(ackPool(`name: jobs`), object{"nodepool_id": web}), "name: jobs is taken")
	w.refused(ack.NodePool, ackPool(`kubernetes_config: {labels: {"bad key!": a}}`), `labels: "bad key!" is not allowed`)
	w.refused(ack.NodePool, with(ackPool(`cluster_name: null`), object{"cluster_id": object{"resources": []any{}}}), "one entry of resources")
	w.refused(fleet.Export, object{"kind": ack.NodePool.Name, "name": web}, "cluster: is required")
	require.Contains(t, w.ok(ack.NodePool, ackPool(`{name: new, auto_scaling: {enable: true}}`)).warnings(), "can get no nodes")
}

func TestACKTasksThatDoLessThanTheySayWarn(t *testing.T) {
	w := newWorld(t)
	w.AddACKCluster("shop")
	require.Contains(t, w.same(ack.NodePool, ackPool(`{cluster_name: shopp, state: absent}`)).warnings(), "shopp in cn-hangzhou was not found")
	require.Contains(t, w.same(ack.Cluster, args(`{name: shop, alicloud_assume_role: {policy: {Version: "1"}}}`)).warnings(), "no role is assumed")

	w.ok(ack.Addons, addons(`addons: [logtail-ds]`))
	require.Nil(t, w.same(ack.Addons, addons(`{installed_ignore: true, addons: [logtail-ds]}`)).get("warnings"))
	require.Contains(t, w.same(ack.Addons, addons(`{installed_ignore: true, addons: [{name: logtail-ds, config: {sls_project_name: a}}]}`)).warnings(), "left alone")
	require.Contains(t, w.check(ack.Cluster, args(`{name: shop, state: absent, retain_resources: [lb-typo]}`)).warnings(), "does not list lb-typo")
}

func TestALabelThatARivalOverwritesIsSetAgain(t *testing.T) {
	w, _, edit := withACKPool(t)
	written, overwritten := false, false
	w.before = func(r *http.Request) {
		switch action := r.Header.Get("X-Acs-Action"); {
		case action == "ModifyClusterNodePool":
			written = true
		case action == "DescribeClusterNodePoolDetail" && written && !overwritten:
			overwritten = true
			edit(`kubernetes_config.labels: [{key: theirs, value: x}]`)
		}
	}
	out := w.ok(ack.NodePool, ackPool(`{purge_labels: false, kubernetes_config: {labels: {ours: x}}}`))
	require.Len(t, out.writes(), 2)
	require.ElementsMatch(t, []string{"ours", "theirs"}, jsondoc.Pluck(jsondoc.Objects(out.get("kubernetes_config.labels")), "key"))
}

func TestACKClusterValuesAreCheckedBeforeAnyWrite(t *testing.T) {
	w, _, _ := withACKPool(t)
	for task, message := range map[string]string{
		`cluster_spec: ack.pro.smal`:                                  "cluster_spec: must be",
		`maintenance_window: {enable: true, weekly_period: Mondy}`:    "weekly_period: must be days",
		`maintenance_window: {enable: true, duration: 30h}`:           "duration: must be from 1h to 24h",
		`operation_policy: {cluster_auto_upgrade: {channel: stabel}}`: "channel: must be patch",
	} {
		w.refused(ack.Cluster, args(`{name: shop, tags: {a: b}}`, task), message)
		w.refused(ack.Cluster, ackCluster(`name: new`, task), message)
	}
	w.refused(ack.NodePool, ackPool(`scaling_group: {on_demand_percentage_above_base_capacity: 150}`), "at most 100")
	w.refused(ack.NodePool, ackPool(`kubernetes_config: {node_name_mode: "customized,a,ip,b"}`), "node_name_mode cannot change")
}

func TestWhatAnACKTaskCannotMendDrawsAWarning(t *testing.T) {
	w, _, edit := withACKPool(t, `scaling_group: {desired_size: 3, data_disks: [{category: cloud_essd, size: 100, encrypted: "true"}]}`)
	disks := ackPool(`scaling_group: {data_disks: [{category: cloud_essd, size: 50}, {category: cloud_essd, size: 200}]}`)
	require.Contains(t, w.check(ack.NodePool, disks).warnings(), "data_disks[1] is taken for a new disk, and is not encrypted")
	require.Contains(t, w.same(ack.Addons, addons(`{addons: [csi-plugn], state: absent}`)).warnings(), "no add-on csi-plugn")
	require.Nil(t, w.same(ack.Addons, addons(`{addons: [poseidon], state: absent}`)).get("warnings"))
	require.Contains(t, w.check(ack.Cluster, args(`{name: shop, tags: {a: null}}`)).warnings(), "is null, so it counts as omitted")
	edit(`status.offline_nodes: 3`)
	require.Contains(t, w.same(ack.NodePool, ackPool()).warnings(), "3 of its 3 nodes are offline")
}

func TestBelowForProviderProfileIsTheClusters(t *testing.T) {
	require.Equal(t, "Default", newWorld(t).converge(ack.Cluster, ackCluster(`forProvider: {profile: Default}`)).get("profile"))
}
