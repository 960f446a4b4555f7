package emulator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	oldCoreDNS = "v1.9.3.6-32932850-aliyun"
	newCoreDNS = "v1.11.3.5-5321daf49-aliyun"
	detector   = "ack-node-problem-detector"
)

func TestAddonInstallTakesATask(t *testing.T) {
	a := withShop(t, time.Minute)
	started := a.do("InstallClusterAddons", "[{name: logtail-ds}]")
	holds(t, a.task(started), "state: running")
	holds(t, a.do("GetClusterAddonInstance logtail-ds", ""), "state: initial")
	a.refuses("InvalidClusterStatus.Forbidden", "InstallClusterAddons", "[{name: logtail-ds}]")

	a.wait(time.Minute)
	holds(t, a.task(started), "state: success")
	holds(t, a.do("GetClusterAddonInstance logtail-ds", ""), "state: active, version: v1.8.6.0-aliyun, config: ''")
	assert.Contains(t, a.do("ListClusterAddonInstances", "")["addons"], parse(t, "name: logtail-ds, version: v1.8.6.0-aliyun, state: active"))
	assert.Contains(t, a.try("ListClusterAddonInstanceResources logtail-ds", "").text, `"Deployment"`)
	holds(t, a.do("DescribeClusterTasks", ""), "page_info.total_count: 1")
}

func TestAddonRefusals(t *testing.T) {
	a := withShop(t, 0)
	a.PutACKAddon(a.id, "ack-virtual-node", "", "")
	for _, tc := range [][3]string{
		{"AddonNotFound", "InstallClusterAddons", "[{name: logtail-ds}, {name: typo}]"},
		{"AddonNotFound", "InstallClusterAddons", "[{name: logtail-ds, version: v0}]"},
		{"AddonAlreadyInstalled", "InstallClusterAddons", "[{name: coredns}]"},
		{"InvalidParameter", "InstallClusterAddons", "name: logtail-ds"},
		{"InvalidParameter", "InstallClusterAddons", "[{name: logtail-ds, config: {a: b}}]"},
		{"InvalidParameter.Format", "InstallClusterAddons", "[{name: logtail-ds, config: 'a=b'}]"},
		{"InvalidParameter", "UpgradeClusterAddons", "[{component_name: coredns, next_version: " + oldCoreDNS + "}]"},
		{"AddonNotFound", "UpgradeClusterAddons", "[{component_name: logtail-ds, next_version: v1.8.6.0-aliyun}]"},
		{"AddonActionNotSupported", "UnInstallClusterAddons", "[{name: coredns}]"},
		{"AddonActionNotSupported", "ModifyClusterAddon metrics-server", "config: '{}'"},
		{"InvalidParameter", "UnInstallClusterAddons", "addons: [{name: metrics-server}]"},
		{"MissingParameter", "UnInstallClusterAddons", "[{name: ack-virtual-node}]"},
		{"MissingParameter", "ListAddons?region_id=cn-hangzhou", ""},
		{"ErrorClusterNotFound", "ListAddons?cluster_id=c0", ""},
	} {
		a.refuses(tc[0], tc[1], tc[2])
	}
	assert.Nil(t, a.ACKAddon(a.id, "logtail-ds"))
}

func TestAddonConfigMergesAndIsStaleOnce(t *testing.T) {
	a := withShop(t, 0)
	const before = `{"npd":{"resources":{"limits":{"cpu":"1","memory":"1Gi"}}},"sls_project_name":"logs"}`
	a.PutACKAddon(a.id, detector, "1.2.16", before)
	r := a.try("ModifyClusterAddon "+detector, `config: '{"npd":{"resources":{"limits":{"cpu":"2"}}},"sls_project_name":""}'`)
	accepted(t, r)
	assert.Empty(t, r.text)
	holds(t, a.do("GetClusterAddonInstance "+detector, ""), "state: active, config: '"+before+"'")
	holds(t, a.do("GetClusterAddonInstance "+detector, ""), `config: '{"npd":{"resources":{"limits":{"cpu":"2","memory":"1Gi"}}}}'`)

	a.do("UpgradeClusterAddons", "[{component_name: "+detector+`, next_version: 1.2.28, config: '{"npd":{},"x":[1]}'}]`)
	holds(t, a.ACKAddon(a.id, detector), `version: 1.2.28, config: '{"x":[1]}'`)
}

func TestConfigThatDoesNotFitFailsSilently(t *testing.T) {
	a := withShop(t, 0)
	for _, config := range []string{`{"Replicas":"2"}`, `{"Replicas":1.5}`, `{"ExtraArgs":[1]}`, `{"IngressSlbNetworkType":"x"}`, `{"Typo":1}`} {
		holds(t, a.task(a.do("InstallClusterAddons", "[{name: nginx-ingress-controller, config: '"+config+"'}]")), "state: success")
		assert.Nil(t, a.ACKAddon(a.id, "nginx-ingress-controller"), config)
	}
	a.do("InstallClusterAddons", `[{name: logtail-ds, config: '{"LogtailDSLimitCPU":2}'}, {name: nginx-ingress-controller, config: '{"Replicas":2}'}]`)
	assert.Nil(t, a.ACKAddon(a.id, "logtail-ds"))
	a.do("ModifyClusterAddon nginx-ingress-controller", `config: '{"Replicas":"3"}'`)
	holds(t, a.ACKAddon(a.id, "nginx-ingress-controller"), `config: '{"Replicas":2}'`)
}

func TestCatalogueFollowsTheClusterVersion(t *testing.T) {
	a := withShop(t, 0)
	latest := a.do("DescribeAddon coredns?cluster_id={c}", "")
	holds(t, latest, "version: "+newCoreDNS+", newer_versions: [], supported_actions: [Install, Upgrade, Modify]")
	holds(t, parse(t, doc.String(latest, "config_schema")), "properties.CpuRequest.type: string")
	a.refuses("AddonNotFound", "DescribeAddon coredns?cluster_id={c}&version=v0", "")

	a.EditACKCluster(a.id, func(cluster map[string]any) { cluster["current_version"] = "1.30.1-aliyun.1" })
	assert.Contains(t, a.do("DescribeAddon coredns?cluster_id={c}&version="+oldCoreDNS, "")["newer_versions"],
		parse(t, "version: "+newCoreDNS+", upgradable: false, minimum_cluster_version: 1.31.1-aliyun.1"))
	a.refuses("InvalidParameter", "UpgradeClusterAddons", "[{component_name: coredns, next_version: "+newCoreDNS+"}]")
	listed := a.try("ListAddons?cluster_id={c}", "").text
	assert.Contains(t, listed, "coredns")
	assert.NotContains(t, listed, newCoreDNS)
}

func TestTaskFaults(t *testing.T) {
	a := withShop(t, 0)
	const install = "[{name: logtail-ds}]"
	a.Inject(emulator.Fault{Kind: emulator.FaultOperationError, Message: "no room"})
	a.do("ModifyClusterTags", "[{key: a}]") // It starts no task, so the fault waits.
	holds(t, a.task(a.do("InstallClusterAddons", install)), "state: fail, error.message: no room")
	assert.Nil(t, a.ACKAddon(a.id, "logtail-ds"))

	a.Inject(emulator.Fault{Kind: emulator.FaultIgnore, Action: "InstallClusterAddons"})
	a.do("ModifyClusterTags", "[{key: b}]")
	holds(t, a.task(a.do("InstallClusterAddons", install)), "state: success")
	assert.Nil(t, a.ACKAddon(a.id, "logtail-ds"))

	a.Inject(emulator.Fault{Kind: emulator.FaultOperationStuck})
	started := a.do("InstallClusterAddons", install)
	a.wait(time.Hour)
	holds(t, a.task(started), "state: running")
	a.FinishOperations()
	holds(t, a.ACKAddon(a.id, "logtail-ds"), "state: active")

	for kind, code := range map[string]string{
		emulator.Fault429: "Throttling.User", emulator.Fault403Rate: "Rejected.Throttling", emulator.Fault403: "Forbidden.RAM",
		emulator.Fault503: "ServiceUnavailable", emulator.FaultBusy: "InvalidStatus.Forbidden",
	} {
		a.Inject(emulator.Fault{Kind: kind})
		a.refuses(code, "UnInstallClusterAddons", install)
	}
}
