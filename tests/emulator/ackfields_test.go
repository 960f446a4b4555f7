package emulator_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator/acksdktest"
	"cloudkube/clusters/tests/emulator/doc"
)

func ackRefused(t *testing.T, r reply, words string) {
	t.Helper()
	assert.Equal(t, http.StatusBadRequest, r.status, r.text)
	assert.Contains(t, doc.String(r.body, "message"), words)
}

func TestSDKPoolFieldsReadBack(t *testing.T) {
	t.Parallel()
	const (
		group = `vswitch_ids: [vsw-1], instance_charge_type: PostPaid, desired_size: 1,
			instance_patterns: [{min_cpu_cores: 8, max_cpu_cores: 16, instance_type_families: [ecs.c7], cpu_architectures: [X86]}],
			disk_init: [{disk_name: d0, mkfs_type: xfs, mount_for_runtime: true}], cpu_options: {nested_virtualization: enabled},
			private_pool_options: {match_criteria: Target, id: eap-1}, system_disk_category: cloud_auto, system_disk_provisioned_iops: 900,
			system_disk_bursting_enabled: true, system_disk_encrypted: true, system_disk_kms_key_id: k, system_disk_snapshot_policy_id: sp-1,
			data_disks: [{category: cloud_auto, size: 40, provisioned_iops: 36200, encrypted: 'true', disk_name: d0}]`
		blocks = "tee_config: {tee_enable: true}, node_config: {kubelet_configuration: {evictionHard: {memory.available: 1Gi}}}"
	)
	p := ackPool{ack: withShop(t, 0)}
	p.pool = doc.String(acksdktest.Call(t, p.url, "createClusterNodePool", p.id, parse(t, `nodepool_info: {name: web},
		node_components: [{name: kubelet, config: {custom_config: {a: b}}}], scaling_group: {`+group+"}, "+blocks+`,
		management: {enable: true, auto_fault_diagnosis: true, auto_upgrade_policy: {auto_upgrade_kubelet: true, auto_upgrade_os: true}}`)), "nodepool_id")
	detail := acksdktest.Call(t, p.url, "describeClusterNodePoolDetail", p.id, p.pool)
	holds(t, doc.Child(detail, "scaling_group"), group)
	holds(t, detail, blocks+", node_components: [{name: kubelet, version: 1.32.1-aliyun.1, config_revision: '1', config: {custom_config: {a: b}}}]")
	holds(t, p.detail(), "management.auto_fault_diagnosis: true, management.auto_upgrade_policy: {auto_upgrade_kubelet: true}")
	assert.Equal(t, []string{"ecs.c7.2xlarge"}, p.nodeField("", "instance_type"))

	p.modify(`scaling_group: {system_disk_category: cloud_essd, instance_types: [ecs.g7.large], instance_patterns: [],
		private_pool_options: {match_criteria: None, id: ''}, resource_pool_options: {strategy: PrivatePoolFirst}}`)
	holds(t, doc.Child(p.detail(), "scaling_group"), "system_disk_provisioned_iops: null, instance_patterns: [], resource_pool_options.strategy: PrivatePoolFirst")
}

func TestACKRefusesPoolValues(t *testing.T) {
	p := withShop(t, 0).addPool("", "")
	for group, words := range map[string]string{
		"instance_types: []": "instance_types",
		"instance_patterns: [{min_cpu_cores: 2, max_cpu_cores: 16}]":                                        "max_cpu_cores",
		"instance_patterns: [{cpu_architectures: [amd64]}]":                                                 "cpu_architectures",
		"instance_types: [], instance_patterns: [{cores: 2}], enable_high_density_mode: true":               "enable_high_density_mode",
		"private_pool_options: {match_criteria: Target}":                                                    "private_pool_options.id",
		"resource_pool_options: {strategy: PrivatePoolOnly}":                                                "private_pool_ids",
		"private_pool_options: {match_criteria: Open}, resource_pool_options: {strategy: PrivatePoolFirst}": "not both",
		"system_disk_provisioned_iops: 100":                                                                 "cloud_auto",
		"system_disk_categories: [ssd]":                                                                     "system_disk_categories",
		"data_disks: [{category: cloud_auto, size: 40, provisioned_iops: 36201}]":                           "provisioned_iops",
		"data_disks: [{size: 20}]":                                                                          "size",
		"disk_init: [{mkfs_type: xfs}]":                                                                     "disk_name",
		"instance_charge_type: PrePaid, period_unit: Week, period: 6":                                       "period",
		"login_password: short":                                                                             "login_password",
		"login_password: Secret123, image_type: ContainerOS":                                                "ContainerOS",
	} {
		ackRefused(t, p.try("ModifyClusterNodePool "+p.pool, "scaling_group: {"+group+"}"), words)
	}
	for block, words := range map[string]string{
		"management: {auto_repair_policy: {max_parallel_repairing_nodes: 101%}}": "max_parallel_repairing_nodes",
		"node_components: [{name: kubelet, version: " + ackNextVersion + "}]":    "newer",
		"node_config: {kubelet_configuration: {cpuManagerPolicy: fast}}":         "cpuManagerPolicy",
		"auto_mode: {enable: true}": "cluster in auto mode",
	} {
		ackRefused(t, p.try("CreateClusterNodePool", webPool+"}, "+block), words)
	}
}

func TestACKAutoMode(t *testing.T) {
	a := withShop(t, 0)
	const auto = "name: auto, region_id: cn-hangzhou, auto_mode: {enable: true}"
	ackRefused(t, a.try("CreateCluster", auto), "Pro")
	a.id = doc.String(a.do("CreateCluster", auto+", cluster_spec: ack.pro.small"), "cluster_id")
	holds(t, a.ACKCluster(a.id), "auto_mode.enable: true, operation_policy.cluster_auto_upgrade.enabled: true, size: 0")
	assert.NotNil(t, a.ACKAddon(a.id, "terway-eniip"))

	own := doc.String(a.do("CreateClusterNodePool",
		"nodepool_info: {name: own}, auto_mode: {enable: true}, scaling_group: {vswitch_ids: [vsw-1]}, auto_scaling: {max_instances: 9}"), "nodepool_id")
	pools := a.ACKNodePools(a.id)
	require.Len(t, pools, 2)
	holds(t, pools[0], "nodepool_info.is_default: true, auto_mode.enable: true, auto_scaling.max_instances: 50")
	holds(t, pools[1], "auto_scaling.enable: true, auto_scaling.max_instances: 9, management.drift_enabled: true, scaling_group.image_type: ContainerOS")
	ackRefused(t, a.try("AttachInstancesToNodePool "+own, "instances: [i-a]"), "auto mode")
}

func TestACKEndpointSettings(t *testing.T) {
	a := withShop(t, 0)
	const block, balancers = "control_plane_endpoints_config", "load_balancers_config"
	a.id = doc.String(a.do("CreateCluster", newACK+"name: new, endpoint_public_access: true, "+
		block+": {"+balancers+": [{endpoint_type: private}]}"), "cluster_id")
	holds(t, parse(t, doc.String(a.ACKCluster(a.id), "master_url")), "api_server_endpoint: ''")
	private := doc.List[doc.Object](a.ACKCluster(a.id), block+"."+balancers)[0]
	assert.Regexp(t, "^nlb-", private["load_balancer_id"])

	a.do("ModifyCluster", block+": {internal_dns_config: {enabled: true}, "+balancers+": [{endpoint_type: private}, {endpoint_type: public}]}")
	after := a.ACKCluster(a.id)
	assert.Equal(t, private, doc.List[doc.Object](after, block+"."+balancers)[0])
	holds(t, after, block+".internal_dns_config: {enabled: true, bind_vpcs: ["+doc.String(after, "vpc_id")+"]}")
	assert.Contains(t, after["master_url"], "127.0.0.1")
	a.refuses("InvalidParameter", "ModifyCluster", block+": {"+balancers+": [{endpoint_type: internet}]}")
}

func TestACKClusterSettings(t *testing.T) {
	a := withShop(t, 0)
	a.do("ModifyCluster", "api_server_eip_id: eip-1, system_events_logging: {enabled: true}, enable_rrsa: true")
	holds(t, a.ACKUnreported(a.id), "api_server_eip_id: null, system_events_logging.enabled: true")
	a.do("ModifyCluster", "api_server_eip: true, api_server_eip_id: eip-1")
	holds(t, a.ACKUnreported(a.id), "api_server_eip_id: eip-1")
	holds(t, a.ACKCluster(a.id), "system_events_logging: null, rrsa_config.oidc_name: ack-rrsa-"+a.id)
	for _, window := range []string{"duration: 25h", "weekly_period: Mon", "recurrence: FREQ=WEEKLY;COUNT=2"} {
		a.refuses("InvalidParameter.Format", "ModifyCluster", "maintenance_window: {"+window+"}")
	}

	a.id = doc.String(a.do("CreateCluster", newACK+"name: basic, encryption_provider_key: key-1"), "cluster_id")
	holds(t, a.metaData(), "Capabilities.EncryptionKMSKeyId: null")
	ackRefused(t, a.try("UpdateKMSEncryption", "kms_key_id: key-1"), "Pro")
}
