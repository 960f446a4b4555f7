package conformance

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
)

func exportWithConfig(t *testing.T, config string) (w *world, task object, path string) {
	t.Helper()
	w, id := withACK(t)
	w.PutACKAddon(id, "logtail-ds", "v1.8.5.0-aliyun", config)
	return w, args(`{kind: ali_cs_cluster, name: shop, dest: ~/shop.yml}`), w.env["HOME"] + "/shop.yml"
}

func TestAnExportLeavesOutAnAddonsSecrets(t *testing.T) {
	const settings = `{"image": "app:1@sha256:ab", "tokenTTL": 60, "useToken": true, "url": "https://host/a?b=c", "hosts": [{"name": "a", "value": "b"}], "bypass": "a"}`
	w, task, path := exportWithConfig(t, settings)
	id := jsondoc.Text(w.ACKClusters()[0]["cluster_id"])
	for key, value := range map[string]string{
		"outputs": `[{"host": "a"}, {"password": "MARKER"}]`, "credentials": `"MARKER"`, "creds": `{"user": "a", "key": "MARKER"}`,
		"passwords": `["MARKER"]`, "db_pwd": `"MARKER"`, "password": `123456`, "auth": `"MARKER"`, "licenseKey": `"MARKER"`,
		"remote": `"https://u:MARKER@host"`, "brokers": `["amqp://u:MARKER/@host"]`, "database": `"u:MARKER@tcp(host)/db"`,
		"hook": `"https://host/send?access_token=MARKER"`, "env": `[{"name": "DB_PASSWORD", "value": "MARKER"}]`,
		"args": `["--token", "MARKER"]`, "file": `"a: b\npassword: MARKER"`, "inner": `"{\"secret\":\"MARKER\"}"`,
		"slack": `"https://hooks.slack.com/services/T0/B0/MARKER"`, "alerts": `"https://open.feishu.cn/open-apis/bot/v2/hook/MARKER"`,
		"pem": `"-----BEGIN RSA PRIVATE KEY-----\nMARKER"`, "header": `"Bearer MARKER-MARKER"`, "token\n- debug:": `"MARKER"`,
	} {
		w.PutACKAddon(id, "logtail-ds", "v1.8.5.0-aliyun", strings.Replace(settings, "{", "{"+jsondoc.Format(key)+": "+value+", ", 1))
		out := w.ok(fleet.Export, task)
		require.NotContains(t, jsondoc.Format(out.result)+contents(t, path), "MARKER", key)
		require.Contains(t, contents(t, path), "# The add-on config "+jsondoc.Format("logtail-ds."+key)+" looks like a secret, and is left out.\n")
		exported := jsondoc.Objects(tasksIn(out.get("tasks"), ack.Addons.Name)[0]["addons"])
		require.JSONEq(t, settings, jsondoc.Format(jsondoc.Find(exported, "name", "logtail-ds")["config"]), key)
	}
}

func TestAnEarlierExportIsReplacedOnlyIfAnsibleWouldMisreadIt(t *testing.T) {
	w, task, path := exportWithConfig(t, `{"a": "x[0]", "b": "#jinja2:x", "c": 1e-7, "d": "1.0e+400", "token": "x"}`)
	w.converge(fleet.Export, task)
	const comment = "# The add-on config \"logtail-ds.token\" looks like a secret, and is left out.\n"
	current := contents(t, path)
	require.Contains(t, current, comment)
	// 0.1.0 wrote no comment of any kind.
	earlier := regexp.MustCompile(`(?m)^#.*\n`).ReplaceAllString(strings.Replace(current, `!unsafe "x[0]"`, `x[0]`, 1), "")
	w.file("shop.yml", []byte(earlier))
	w.same(fleet.Export, task)
	for safe, misread := range map[string]string{`!unsafe "#jinja2:x"`: `'#jinja2:x'`, `1.0e-7`: `1e-7`, `"1.0e+400"`: `1.0e+400`} {
		require.Contains(t, earlier, safe)
		w.file("shop.yml", []byte(strings.Replace(earlier, safe, misread, 1)))
		w.converge(fleet.Export, task)
		require.Equal(t, current, contents(t, path))
	}
}

// The file is what release 0.1.0 wrote for this cluster, so a new option that slips into every export shows here.
func TestAnACKExportOfTheFirstReleaseStillRunsAndStays(t *testing.T) {
	w, task, path := exportWithConfig(t, `{"a": "x[0]", "token": "x"}`)
	w.ok(ack.NodePool, ackPool(`scaling_group: {desired_size: 2}`))
	earlier := madeUpID.ReplaceAllString(contents(t, "testdata/ack-export-0.1.0.yml"), jsondoc.Text(w.ACKClusters()[0]["security_group_id"]))
	w.file("shop.yml", []byte(earlier))
	w.same(fleet.Export, task)

	// A setting that 0.1.0 did not know makes the file outdated, and its tasks still leave that setting alone.
	w.ok(ack.Cluster, args(`{name: shop, audit_log_config: {enabled: true}}`))
	var tasks []any
	require.NoError(t, yaml.Unmarshal([]byte(earlier), &tasks))
	require.Len(t, tasks, 3)
	eachExported(tasks, func(m ansible.Module, options object) { w.same(m, options) })
	w.converge(fleet.Export, task)
	require.Contains(t, contents(t, path), "audit_log_config:")
}

func TestAnExportWarnsOfAPoolsOwnMetadata(t *testing.T) {
	w := withCluster(t)
	request := exportOf(gke.Cluster, cluster())
	require.Nil(t, w.ok(fleet.Export, request).get("warnings"))
	w.ok(gke.NodePool, pool(`config: {metadata: {db-password: a}}`))
	require.Contains(t, w.ok(fleet.Export, request).warnings(), "the pool web has config.metadata")
}
