package conformance

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

const (
	pro        = `cluster_spec: ack.pro.small`
	nestedPool = `nodepools: [{nodepool_info: {name: web}, scaling_group: {instance_types: ecs.g7.xlarge, vswitch_ids: vsw-1, desired_size: 1}}]`
)

// asChanges turns values by path into the tasks that give them.
func asChanges(values string) map[string]string {
	changes := map[string]string{}
	for path, value := range args(values) {
		task := object{}
		jsondoc.Put(task, path, value)
		changes[path] = jsondoc.Format(task)
	}
	return changes
}

func TestEveryPathOfAnACKCluster(t *testing.T) {
	const logged, keyed = `controlplane_log_components: [apiserver]`, `{` + pro + `, encryption_provider_key: key-1}`
	pathCases{
		module: ack.Cluster,
		start: func(t *testing.T) (*world, object) {
			t.Helper()
			return newWorld(t), ackCluster()
		},
		base: func(string) object { return args(nestedPool) },
		setups: map[string]string{
			"kubernetes_version": `kubernetes_version: "1.33"`, "api_server_eip_id": `endpoint_public_access: true`,
			"audit_log_config.sls_project_name": `audit_log_config: {enabled: true}`, "controlplane_log_project": logged, "controlplane_log_ttl": logged,
			"encryption_provider_key": pro, "disable_encryption": keyed,
		},
		changes: asChanges(`{kubernetes_version: "1.34", cluster_spec: ack.pro.small, controlplane_log_ttl: 7, disable_encryption: true,
			maintenance_window.duration: 4h, maintenance_window.recurrence: FREQ=WEEKLY;BYDAY=MO, maintenance_window.weekly_period: Monday,
			operation_policy.cluster_auto_upgrade.channel: rapid}`),
		elsewhere: []string{"name"},
	}.run(t)
}

const ackPoolValues = `{kubernetes_config.runtime: Sandboxed-Container.runv, management.auto_vul_fix_policy.vul_level: later,
	management.auto_repair_policy.max_parallel_repairing_nodes: 5, management.auto_repair_policy.max_unhealthy_nodes_threshold: 20%,
	node_config.containerd_config.limit_mem_lock: 65536, node_config.containerd_config.limit_no_file: 4096,
	node_config.containerd_config.registry_mirrors: ["registry.example=https://mirror.example"],
	scaling_group.data_disks: [{category: cloud_auto, size: 100, provisioned_iops: 1000, bursting_enabled: true, device: /dev/xvdb}],
	scaling_group.disk_init: [{disk_name: disk0, mkfs_type: ext4, mount_target: /mnt/a}],
	scaling_group.instance_patterns: [{min_cpu_cores: 4, max_cpu_cores: 8, min_memory_size: 7.5, cpu_architectures: [X86]}],
	scaling_group.internet_charge_type: PayByTraffic, scaling_group.period_unit: Week, scaling_group.scaling_policy: recycle,
	scaling_group.system_disk_categories: [cloud_essd, cloud_ssd], scaling_group.system_disk_category: cloud_ssd,
	scaling_group.system_disk_encrypt_algorithm: aes-256, scaling_group.system_disk_performance_level: PL1}`

func TestEveryPathOfAnACKPool(t *testing.T) {
	const prePaid, autoPL = `scaling_group: {instance_charge_type: PrePaid}`, `scaling_group: {system_disk_category: cloud_auto}`
	pathCases{
		module: ack.NodePool,
		start: func(t *testing.T) (*world, object) {
			t.Helper()
			w, _ := withACK(t)
			return w, ackPool()
		},
		base: func(path string) object {
			if strings.HasPrefix(path, "auto_scaling.") {
				return object{}
			}
			return args(`scaling_group: {desired_size: 1}`)
		},
		setups: map[string]string{
			"auto_scaling":             `auto_scaling: {max_instances: 5}`,
			"scaling_group.auto_renew": prePaid, "scaling_group.auto_renew_period": prePaid, "scaling_group.period": prePaid, "scaling_group.period_unit": prePaid,
			"scaling_group.scaling_policy":                `auto_scaling: {enable: true, max_instances: 5}`,
			"scaling_group.system_disk_performance_level": `scaling_group: {system_disk_category: cloud_essd}`,
			"scaling_group.system_disk_provisioned_iops":  autoPL, "scaling_group.system_disk_bursting_enabled": autoPL,
		},
		changes:   asChanges(ackPoolValues),
		elsewhere: []string{"name", "kubernetes_version", "roll_nodes"},
	}.run(t)
}

// The pools of a new cluster have a model of their own, with fewer members.
func TestEveryPathOfANestedACKPoolIsTakenOrRefusedByName(t *testing.T) {
	t.Parallel()
	var visit func(f *schema.Field)
	visit = func(f *schema.Field) {
		for _, member := range f.Fields {
			visit(member)
		}
		if f.Kind == schema.Block {
			return
		}
		path, entry := strings.TrimPrefix(f.OptionPath(), "nodepools."), without(ackPool(`nodepool_info: {name: web}`), "name", "cluster_name")
		if jsondoc.Put(entry, path, sample(f, nil)); args(ackPoolValues)[path] != nil {
			jsondoc.Put(entry, path, args(ackPoolValues)[path])
		}
		w := newWorld(t)
		defer w.close()
		require.NotRegexp(t, `(?i)unknown|no field`, w.run(ack.Cluster, with(ackCluster(), object{"nodepools": []any{entry}})).msg(), path)
	}
	visit(ack.Cluster.Schema().Member("nodepools").Elem)
}

func TestACKPoolsThatTerraformCanWrite(t *testing.T) {
	const pattern = `instance_types: null, instance_patterns: [{min_cpu_cores: 4, max_cpu_cores: 8, min_memory_size: 8, max_memory_size: 16,
		instance_family_level: EnterpriseLevel, excluded_instance_types: ["ecs.c6.*"], instance_categories: [General-purpose], cpu_architectures: [X86]}]`
	for name, task := range map[string]string{
		"spot by pattern":       `scaling_group: {` + pattern + `, desired_size: 2, spot_strategy: SpotAsPriceGo, multi_az_policy: COST_OPTIMIZED}`,
		"autoscaled by pattern": `{scaling_group: {` + pattern + `}, auto_scaling: {enable: true, min_instances: 1, max_instances: 10}}`,
		"kubelet and disks": `{scaling_group: {desired_size: 1, system_disk_category: cloud_auto, system_disk_provisioned_iops: 100, system_disk_bursting_enabled: true,
			data_disks: [{category: cloud_auto, size: 100, provisioned_iops: 100, bursting_enabled: true, disk_name: data}], disk_init: [{disk_name: data, mount_for_runtime: true}]},
			node_config: {kubelet_configuration: {registryPullQPS: 0, serialize_image_pulls: false, eviction_hard: {memory.available: 1024Mi}, system_reserved: {cpu: 1},
			feature_gates: {GracefulNodeShutdown: yes}}, containerd_config: {max_concurrent_downloads: 5}, os_config: {sysctl: {net.core.somaxconn: 4096}}}}`,
		"private capacity": `scaling_group: {desired_size: 1, private_pool_options: {match_criteria: target, id: eap-1}}`,
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := withACK(t)
			require.Empty(t, w.converge(ack.NodePool, with(ackPool(task), args(`allow_disruption: false`))).get("warnings"))
			requireExportChangesNothing(w, ack.NodePool, args(`{name: web, cluster: shop}`))
		})
	}
}

func TestAnAutoModeCluster(t *testing.T) {
	w := newWorld(t)
	task := without(ackCluster(`auto_mode: {enable: true}`), "addons")
	w.refused(ack.Cluster, task, "cluster_spec: must be a Pro one")
	require.Empty(t, w.converge(ack.Cluster, with(task, args(pro))).get("warnings"))
	pool := ackPool(`{auto_mode: {enable: true}, scaling_group: {instance_types: null}}`)
	require.Empty(t, w.converge(ack.NodePool, pool).get("warnings"))
	w.refused(ack.Cluster, ackCluster(`auto_mode: {enable: false}`), "auto_mode.enable cannot change")
	requireExportChangesNothing(w, ack.Cluster, args(`name: shop`))

	w.AddACKCluster("plain")
	w.refused(ack.NodePool, with(pool, args(`cluster_name: plain`)), "needs a cluster that was created in auto mode")
}

func TestAnACKPoolMustSayWhichInstancesItGets(t *testing.T) {
	w, _, _ := withACKPool(t)
	for task, message := range map[string]string{
		`{name: new, scaling_group: {instance_types: null}}`:                                                                 "instance_types: is required to create a pool, unless instance_patterns",
		`scaling_group: {instance_types: []}`:                                                                                "cannot be cleared, unless instance_patterns",
		`scaling_group: {private_pool_options: {match_criteria: Target}}`:                                                    "private_pool_options.id: is required",
		`scaling_group: {private_pool_options: {match_criteria: Open}, resource_pool_options: {strategy: PrivatePoolFirst}}`: "cannot be set together",
	} {
		w.refused(ack.NodePool, ackPool(task), message)
	}
	w.converge(ack.NodePool, ackPool(`scaling_group: {instance_types: [], instance_patterns: [{cores: 4, memory: 8}]}`))
}
