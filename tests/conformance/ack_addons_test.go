package conformance

import (
	"context"
	"errors"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func addons(more ...string) object { return args(append([]string{`cluster_name: shop`}, more...)...) }

func TestAddonLifecycle(t *testing.T) {
	w, id := withACK(t)
	installed := w.converge(ack.Addons, addons(`addons: [{name: logtail-ds, version: v1.8.5.0-aliyun}, {name: ack-node-problem-detector}]`))
	require.Equal(t, id, installed.get("cluster_id"))
	require.Len(t, installed.get("addons"), 2)
	require.Equal(t, []string{"addons.logtail-ds.state", "addons.logtail-ds.name", "addons.logtail-ds.version",
		"addons.ack-node-problem-detector.state", "addons.ack-node-problem-detector.name"}, installed.paths())
	require.Equal(t, "1.2.28", w.ACKAddon(id, "ack-node-problem-detector")["version"])
	for _, request := range installed.requests {
		require.NotEqual(t, "DescribeClusterUserKubeconfig", request.Action, "a plain install needs no route to the cluster")
	}
	w.same(ack.Addons, addons(`addons: [{name: logtail-ds}]`))

	both := w.converge(ack.Addons, addons(`addons: [{name: logtail-ds, version: latest, config: {LogtailDSLimitCPU: "2"}}]`))
	require.Equal(t, []string{"UpgradeClusterAddons"}, both.actions())
	require.Contains(t, w.same(ack.Addons, addons(`addons: [{name: logtail-ds, version: v1.8.5.0-aliyun}]`)).warnings(), "nothing is downgraded")
	w.same(ack.Addons, addons(`addons: [{name: logtail-ds, version: 1.8.6.0-aliyun}]`))

	removed := w.converge(ack.Addons, addons(`{state: absent, allow_disruption: false, addons: [{name: logtail-ds}, {name: poseidon}]}`))
	require.Empty(t, removed.get("addons"))
	require.Nil(t, w.ACKAddon(id, "logtail-ds"))
}

func TestAddonConfigIsComparedByMeaning(t *testing.T) {
	w, id := withACK(t)
	w.PutACKAddon(id, "ack-node-problem-detector", "1.2.28", `{"sls_project_name": "logs", "npd": {"resources": {"limits": {"cpu": "1", "memory": "1Gi"}}}}`)
	task := func(config string) object {
		return addons(`addons: [{name: ack-node-problem-detector, config: ` + config + `}]`)
	}
	for _, same := range []string{`'{ "npd": {"resources": {"limits": {"cpu": "1"}}} }'`, `{sls_project_name: logs}`, `""`, `{}`, `{npd: {resources: {requests: {cpu: ""}}}}`} {
		w.same(ack.Addons, task(same))
	}
	require.Equal(t, []string{"ModifyClusterAddon"}, w.converge(ack.Addons, task(`{npd: {resources: {limits: {cpu: "2"}}}}`)).actions())
	w.converge(ack.Addons, task(`{sls_project_name: ""}`))
	require.JSONEq(t, `{"npd": {"resources": {"limits": {"cpu": "2", "memory": "1Gi"}}}}`, jsondoc.Text(w.ACKAddon(id, "ack-node-problem-detector")["config"]))
}

func TestEveryAddonIsCheckedBeforeAnyWrite(t *testing.T) {
	w, id := withACK(t)
	w.EditACKCluster(id, func(c object) { c["current_version"] = "1.30.1-aliyun.1" })
	for second, message := range map[string]string{
		`{name: logtail-ds, config: {LogtailDSLimitCPU: 2}}`:                     "config.LogtailDSLimitCPU: needs the type string, not number; quote it",
		`{name: nginx-ingress-controller, config: {Replicas: "MARKER"}}`:         "config.Replicas: needs the type integer, not string",
		`{name: nginx-ingress-controller, config: {Replica: 3}}`:                 "config.Replica: is not a setting of this add-on; did you mean Replicas?",
		`{name: nginx-ingress-controller, config: {IngressSlbNetworkType: any}}`: `needs one of ["internet","intranet"]`,
		`{name: arms-prometheus, config: {a: b}}`:                                "has no settings",
		`{name: coredns, config: '{"a": MARKER'}`:                                "addons[1].config: needs a mapping",
		`{name: coredns, config: {CpuRequest: [1]}}`:                             "config.CpuRequest: needs the type string, not array",
		`{name: logtail}`:                                      "did you mean logtail-ds?",
		`{name: ../clusters}`:                                  "addons[1].name: must hold only",
		`{name: logtail-ds, version: v9}`:                      "version v9 is not on offer; the latest is v1.8.6.0-aliyun",
		`{name: logtail-ds, version: 1.10}`:                    "addons[1].version: needs text but arrived as a decimal number",
		`{name: coredns, version: v2.0.0}`:                     "is not an upgrade of",
		`{name: coredns, version: v1.11.3.5-5321daf49-aliyun}`: "needs Kubernetes 1.31",
		`{name: poseidon, version: v0.5.2}`:                    "repeats an earlier entry's name",
	} {
		out := w.refused(ack.Addons, addons(`addons: [{name: poseidon}, `+second+`]`), message)
		require.NotContains(t, out.msg(), "MARKER")
	}
	require.Contains(t, w.check(ack.Addons, addons(`addons: [{name: coredns, config: {CpuRequests: "1"}}]`)).warnings(), "did you mean CpuRequest?")
	w.refused(ack.Addons, addons(), "addons: is required")
	w.refused(ack.Addons, addons(`{cluster_name: gone, addons: []}`), "cluster gone in cn-hangzhou does not exist")
	w.refused(ack.Addons, args(`addons: []`), "cluster_id: is required")
}

func TestASystemAddonIsNeverReportedAsRemoved(t *testing.T) {
	w, id := withACK(t)
	w.refused(ack.Addons, addons(`{state: absent, addons: [{name: metrics-server}, {name: coredns}]}`), "add-on coredns", "system add-on")

	w.PutACKAddon(id, "ack-virtual-node", "v2.12.0", "")
	w.refused(ack.Addons, addons(`{state: absent, addons: [{name: ack-virtual-node}]}`), "cleanup_cloud_resources")
	w.converge(ack.Addons, addons(`{state: absent, addons: [{name: ack-virtual-node, cleanup_cloud_resources: false}]}`))
}

const ownerTag = `{"key":"ansible-addon.poseidon","value":"cloudkube.clusters/1"}`

func TestInstalledIgnore(t *testing.T) {
	w, id := withACK(t)
	w.PutACKAddon(id, "logtail-ds", "v1.8.5.0-aliyun", "")
	task := addons(`{installed_ignore: true, addons: [{name: logtail-ds, version: latest}, {name: coredns, config: {CpuRequest: "1"}}, {name: poseidon}]}`)
	require.Equal(t, []string{"TagResources", "InstallClusterAddons"}, w.converge(ack.Addons, task).actions())
	require.Contains(t, jsondoc.Format(w.ACKCluster(id)["tags"]), ownerTag)

	w.ok(ack.Addons, addons(`{installed_ignore: true, addons: [{name: nginx-ingress-controller}]}`))
	w.converge(ack.Addons, addons(`{installed_ignore: true, addons: [{name: nginx-ingress-controller, config: {Replicas: 2}}]}`))

	require.Equal(t, []string{"UnInstallClusterAddons", "UntagResources"}, w.converge(ack.Addons, with(task, args(`{state: absent, wait: false}`))).actions())
	require.NotNil(t, w.ACKAddon(id, "logtail-ds"))
	require.NotContains(t, jsondoc.Format(w.ACKCluster(id)["tags"]), "poseidon")
}

func TestOwnershipSurvivesAKilledRun(t *testing.T) {
	w, id := withACK(t)
	task := addons(`{installed_ignore: true, addons: [{name: poseidon}]}`)
	ctx, kill := context.WithCancelCause(t.Context())
	w.ctx, w.before = ctx, func(r *http.Request) {
		if r.Header.Get("X-Acs-Action") == "DescribeTaskInfo" {
			kill(errors.New("killed"))
		}
	}
	require.True(t, w.fails(ack.Addons, task, "killed").changed())
	w.ctx, w.before = t.Context(), nil
	w.converge(ack.Addons, with(task, args(`state: absent`)))
	require.Nil(t, w.ACKAddon(id, "poseidon"))
}

func TestAFailedInstallDropsItsMark(t *testing.T) {
	for kind, message := range map[string]string{emulator.FaultOperationError: "failed", emulator.FaultIgnore: "did not take", emulator.Fault403: "HTTP 403"} {
		w, id := withACK(t)
		w.Inject(emulator.Fault{Action: "InstallClusterAddons", Kind: kind})
		w.fails(ack.Addons, addons(`{installed_ignore: true, addons: [{name: poseidon}]}`), "install poseidon", message)
		require.NotContains(t, jsondoc.Format(w.ACKCluster(id)["tags"]), "poseidon")
	}

	w, _ := withACK(t)
	w.Inject(emulator.Fault{Action: "TagResources", Kind: emulator.Fault403})
	require.Equal(t, []string{"TagResources"}, w.fails(ack.Addons, addons(`{installed_ignore: true, addons: [{name: poseidon}]}`), "mark poseidon").actions())
}

func TestAddonsInfo(t *testing.T) {
	w, id := withACK(t)
	w.PutACKAddon(id, "logtail-ds", "v1.8.5.0-aliyun", `{"LogtailDSLimitCPU":"2"}`)
	list := func(task string) []any {
		return jsondoc.GetAs[[]any](w.ok(ack.AddonsInfo, addons(task)).result, "resources")
	}
	require.Len(t, list(`{}`), len(list(`installed: true`))+len(list(`installed: false`)))

	found := list(`names: [poseidon, logtail-ds]`)
	require.Len(t, found, 2)
	require.Equal(t, "2", jsondoc.Get(found[0], "config.LogtailDSLimitCPU"))
	require.Equal(t, "string", jsondoc.Get(found[0], "config_schema.properties.LogtailDSLimitCPU.type"))
	require.Equal(t, "v1.8.6.0-aliyun", jsondoc.Get(jsondoc.GetAs[[]any](found[0], "newer_versions")[0], "version"))
	require.Equal(t, false, jsondoc.Get(found[1], "installed"))
	require.Equal(t, "v0.5.2", jsondoc.Get(found[1], "latest_version"))
}
