package conformance

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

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
	earlier := strings.NewReplacer(`!unsafe "x[0]"`, `x[0]`, comment, "").Replace(current)
	w.file("shop.yml", []byte(earlier))
	w.same(fleet.Export, task)
	for safe, misread := range map[string]string{`!unsafe "#jinja2:x"`: `'#jinja2:x'`, `1.0e-7`: `1e-7`, `"1.0e+400"`: `1.0e+400`} {
		require.Contains(t, earlier, safe)
		w.file("shop.yml", []byte(strings.Replace(earlier, safe, misread, 1)))
		w.converge(fleet.Export, task)
		require.Equal(t, current, contents(t, path))
	}
}

func TestAnExportWarnsOfAPoolsOwnMetadata(t *testing.T) {
	w := withCluster(t)
	request := exportOf(gke.Cluster, cluster())
	require.Nil(t, w.ok(fleet.Export, request).get("warnings"))
	w.ok(gke.NodePool, pool(`config: {metadata: {db-password: a}}`))
	require.Contains(t, w.ok(fleet.Export, request).warnings(), "the pool web has config.metadata")
}
