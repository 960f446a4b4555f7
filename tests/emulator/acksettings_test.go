package emulator_test

import (
	"encoding/pem"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/acksdktest"
	"cloudkube/clusters/tests/emulator/doc"
)

func (a ack) metaData() doc.Object {
	a.t.Helper()
	return parse(a.t, doc.String(a.ACKCluster(a.id), "meta_data"))
}

func (a ack) patchACKCluster(patch string) {
	a.t.Helper()
	a.ok("POST", "/_emulator/edit-ack", "cluster_id: "+a.id+", patch: {"+patch+"}")
}

func TestSDKReadsAndChangesLogsAndEncryption(t *testing.T) {
	t.Parallel()
	a := withShop(t, 0)
	a.id = doc.String(a.do("CreateCluster", newACK+`name: new, cluster_spec: ack.pro.small, audit_log_config: {enabled: true}, encryption_provider_key: key-1,
		controlplane_log_components: [apiserver], controlplane_log_ttl: '7'`), "cluster_id")
	sdk := func(method string, args ...any) doc.Object {
		return acksdktest.Call(t, a.url, method, append([]any{a.id}, args...)...)
	}
	holds(t, sdk("getClusterAuditProject"), "audit_enabled: true, sls_project_name: k8s-log-"+a.id)
	holds(t, sdk("checkControlPlaneLogEnable"), "components: [apiserver], log_ttl: '7', log_project: k8s-log-"+a.id)
	holds(t, a.metaData(), "Capabilities.EncryptionKMSKeyId: key-1, Capabilities.DisableEncryption: false")

	sdk("updateClusterAuditLogConfig", parse(t, "disable: true"))
	sdk("updateControlPlaneLog", parse(t, "components: [kcm], log_project: logs"))
	sdk("updateKMSEncryption", parse(t, "disable_encryption: true"))
	holds(t, a.do("GetClusterAuditProject", ""), "audit_enabled: false")
	holds(t, a.do("CheckControlPlaneLogEnable", ""), "components: [kcm], log_ttl: '30', log_project: logs")
	holds(t, a.metaData(), "Capabilities.DisableEncryption: true")

	a.refuses("InvalidParameter", "UpdateControlPlaneLog", "log_ttl: '0'")
	a.asUser("dev").refuses("ForbiddenUpdateKMSState", "UpdateKMSEncryption", "kms_key_id: key-2")
	assert.Equal(t, http.StatusConflict, a.try("UpdateKMSEncryption", "kms_key_id: key-2").status)
	a.wait(5 * time.Minute)
	a.do("UpdateKMSEncryption", "kms_key_id: key-2")
	holds(t, a.metaData(), "Capabilities.EncryptionKMSKeyId: key-2, Capabilities.DisableEncryption: false")
}

func TestACKCertificateNames(t *testing.T) {
	a := withShop(t, 0)
	a.id = doc.String(a.do("CreateCluster", newACK+"name: new, extra_sans: [a]"), "cluster_id")
	a.do("ModifyCluster", "api_server_custom_cert_sans: {action: append, subject_alternative_names: [a, b]}")
	holds(t, a.ACKCluster(a.id), "extra_sans: [a, b]")
	a.do("ModifyCluster", "api_server_custom_cert_sans: {action: overwrite, subject_alternative_names: [c]}")
	holds(t, a.metaData(), "ExtraCertSAN: [c]")
	assert.Equal(t, 2, a.ACKControlPlaneRestarts(a.id))
}

func TestACKControlPlaneRestartsOncePerCall(t *testing.T) {
	a := withShop(t, time.Minute)
	const body = "timezone: UTC, vswitch_ids: [vsw-2], client_token: one"
	first := a.do("ModifyCluster", body)
	assert.Equal(t, first, a.do("ModifyCluster", body), "a repeat while the cluster is busy")
	for _, next := range []string{"timezone: UTC", "timezone: Asia/Tokyo", body} {
		a.wait(time.Minute)
		a.do("ModifyCluster", next)
	}
	a.wait(time.Minute)
	holds(t, a.ACKCluster(a.id), "timezone: Asia/Tokyo")
	assert.Equal(t, 2, a.ACKControlPlaneRestarts(a.id))
}

func TestACKOldCluster(t *testing.T) {
	a := withShop(t, 0)
	a.id = doc.String(a.do("CreateCluster", newACK+"name: old, service_cidr: 10.1.0.0/16"), "cluster_id")
	a.patchACKCluster("cluster_spec: '', current_version: v1.32.1-aliyun.1, service_cidr: null, node_cidr_mask: null, rrsa_config: null")
	a.refuses("InvalidParameter", "ModifyCluster", "cluster_spec: ack.pro.small")
	a.do("MigrateCluster", "")
	a.do("ModifyCluster", "enable_rrsa: true")
	holds(t, a.ACKCluster(a.id), `cluster_spec: ack.pro.small, rrsa_config: null, next_version: `+ackNextVersion+`,
		parameters: {ServiceCIDR: 10.1.0.0/16, ContainerCIDR: 172.20.0.0/16, ProxyMode: ipvs}`)
	holds(t, a.metaData(), "RRSAConfig.enabled: true, Capabilities.NodeCIDRMask: '25'")
	assert.JSONEq(t, "[]", a.try("DescribeKubernetesVersionMetadata?Region=r&ClusterType=ManagedKubernetes&KubernetesVersion=v1.32.1-aliyun.1", "").text)
	a.do("UpgradeCluster", "next_version: "+ackNextVersion)
	holds(t, a.ACKCluster(a.id), "current_version: "+ackNextVersion)
}

func TestACKClusterInAnOddStateCanBeDeleted(t *testing.T) {
	for _, state := range []string{"create_timeout", "updating_failed", "stopped", "novel"} {
		a := withShop(t, 0)
		a.patchACKCluster("state: " + state)
		a.refuses("InvalidStatus.Forbidden", "ModifyCluster", "timezone: UTC")
		holds(t, a.do("DescribeClusterNodePools", ""), "nodepools: []")
		a.do("DeleteCluster", "")
		assert.Nil(t, a.ACKCluster(a.id), state)
	}
}

func TestACKRefusesMistakes(t *testing.T) {
	a := withShop(t, 0)
	a.do("CreateCluster", "name: bare, region_id: cn-hangzhou, addons: [{name: terway-eniip}]")
	a.do("CreateCluster", "name: own, region_id: cn-hangzhou, addons: [{name: kube-flannel-ds, disabled: true}]")
	a.SetACKQuirks(emulator.ACKQuirks{RequirePodVSwitches: true})
	const (
		terway = "name: new, region_id: cn-hangzhou, addons: [{name: terway-eniip"
		tag    = "region_id: cn-hangzhou, resource_type: CLUSTER, resource_ids: ['{c}'], tags: "
		nested = newACK + "name: new, nodepools: [{" + webPool
	)
	for _, tc := range [][3]string{
		{"InvalidParameter", "CreateCluster", newACK + "name: c.d"},
		{"InvalidParameter", "CreateCluster", newACK + "name: new, container_cidr: 10.0.0.0/8, service_cidr: 10.1.0.0/16"},
		{"AddonNotFound", "CreateCluster", "name: new, region_id: cn-hangzhou, addons: [{name: flanel}]"},
		{"MissingParameter", "CreateCluster", terway + "}]"},
		{"InvalidParameter", "CreateCluster", nested + ", soc_enabled: true}}]"},
		{"InvalidParameter", "CreateCluster", nested + ", desired_size: 1}, auto_scaling: {enable: true, max_instances: 2}}]"},
		{"InvalidParameter", "CreateClusterNodePool", webPool + "}, auto_scaling: {enable: true, min_instances: 3, max_instances: 2}"},
		{"InvalidParameter", "CreateClusterNodePool", strings.Replace(webPool, "web", "a_b", 1) + "}"},
		{"InvalidParameter.TagValue", "TagResources", tag + "[{key: u, value: 'see https://a'}]"},
		{"InvalidParameter.TagValue", "TagResources", tag + "[{key: u, value: ''}]"},
		{"InvalidParameter.TagKey", `UntagResources?region_id=cn-hangzhou&resource_type=CLUSTER&resource_ids=["{c}"]&tag_keys=["aliyun-x"]`, ""},
	} {
		a.refuses(tc[0], tc[1], tc[2])
	}
	a.do("CreateCluster", terway+`, config: '{"PodVswitchId":"vsw-1"}'}]`)
}

func TestACKAddonWithoutASchemaTakesAConfig(t *testing.T) {
	a := withShop(t, 0)
	holds(t, a.do("DescribeAddon storage-operator?cluster_id={c}", ""), "config_schema: '', supported_actions: [Install, Upgrade, Modify, Uninstall]")
	a.do("InstallClusterAddons", `[{name: storage-operator, config: '{"a":1}'}]`)
	a.EditACKAddon(a.id, "metrics-server", func(addon map[string]any) { addon["config"], addon["state"] = `{"a":1}`, "unhealthy" })
	for _, name := range []string{"storage-operator", "metrics-server"} {
		a.do("ModifyClusterAddon "+name, `config: '{"b":2}'`)
		holds(t, a.ACKAddon(a.id, name), `config: '{"a":1,"b":2}'`)
	}
	holds(t, a.ACKAddon(a.id, "metrics-server"), "state: unhealthy")
}

func TestSDKRevokesTheCallersKubeconfigs(t *testing.T) {
	t.Parallel()
	a := withShop(t, 0)
	issue := func(caller ack) []byte {
		return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: caller.kubeconfig("").certificates[0].Certificate[0]})
	}
	old, others := issue(a), issue(a.asUser("dev"))
	assert.True(t, a.ACKCertificateValid(a.id, old))
	acksdktest.Call(t, a.url, "revokeK8sClusterKubeConfig", a.id)
	renewed := issue(a)
	assert.False(t, a.ACKCertificateValid(a.id, old))
	assert.True(t, a.ACKCertificateValid(a.id, others))
	assert.True(t, a.ACKCertificateValid(a.id, renewed))
	a.RevokeACKKubeconfigs(a.id, emulator.AlibabaOwner)
	assert.False(t, a.ACKCertificateValid(a.id, renewed))
}
