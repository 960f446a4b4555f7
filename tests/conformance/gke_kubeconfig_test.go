package conformance

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

const otherKubeconfig = `# my clusters
apiVersion: v1
kind: Config
current-context: home
clusters:
- cluster:
    server: https://127.0.0.1:6443
  name: demo
contexts:
- context:
    cluster: demo
    user: demo
  name: home
users:
- name: demo
  user:
    token: mine # keep me
`

func kubectl(t *testing.T, kubeconfig string, arguments ...string) string {
	t.Helper()
	if _, err := exec.LookPath("kubectl"); err != nil {
		missing(t, "kubectl")
	}
	command := exec.CommandContext(t.Context(), "kubectl", append([]string{"--kubeconfig", kubeconfig}, arguments...)...)
	command.Env = append(os.Environ(), "HOME="+t.TempDir())
	out, err := command.CombinedOutput()
	require.NoError(t, err, string(out))
	return string(out)
}

// createLocalCluster puts the endpoint on loopback, because some builds of kubectl call it on every run.
func (w *world) createLocalCluster() {
	w.ok(gke.Cluster, cluster())
	w.edit(func(c object) { c["endpoint"] = strings.TrimPrefix(w.url, "http://") })
}

func withLocalCluster(t *testing.T) *world {
	t.Helper()
	w := newWorld(t)
	w.createLocalCluster()
	return w
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestKubectlPathMergesOneContext(t *testing.T) {
	w := newWorld(t)
	path := w.file("config", []byte(otherKubeconfig))
	require.NoError(t, os.Chmod(path, 0o644))
	task := cluster(`kubectl_path: ~/config`)
	require.Contains(t, w.check(gke.Cluster, task).paths(), "kubectl_path")
	require.Equal(t, otherKubeconfig, contents(t, path))

	w.createLocalCluster()
	out := w.converge(gke.Cluster, task)
	require.NotContains(t, jsondoc.Format(out.result), emulator.AccessToken)
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	require.Equal(t, fmt.Sprintf("https://%s %s %s", out.get("endpoint"), out.get("masterAuth.clusterCaCertificate"), emulator.AccessToken),
		kubectl(t, path, "config", "view", "--raw", "--minify", "--context", "demo", "-o",
			"jsonpath={.clusters[0].cluster.server} {.clusters[0].cluster.certificate-authority-data} {.users[0].user.token}"))

	w.env["GCP_ACCESS_TOKEN"] = w.TokenFor(ci)
	require.Equal(t, []string{"kubectl_path"}, w.converge(gke.Cluster, task).paths())

	w.converge(gke.Cluster, with(task, args(`state: absent`)))
	require.Equal(t, otherKubeconfig, contents(t, path))
}

func TestKubectlPathKeepsATokenThatIsStillGood(t *testing.T) {
	w := withLocalCluster(t)
	task := with(cluster(`{kubectl_path: ~/new/config, kubectl_context: "prod: {{ x }}"}`), object{"service_account_contents": string(w.ServiceAccountKey(w.url, ci))})
	w.converge(gke.Cluster, task)
	path := w.env["HOME"] + "/new/config"
	require.Equal(t, "prod: {{ x }}\n", kubectl(t, path, "config", "current-context"))

	w.file("new/config", []byte(strings.Replace(contents(t, path), `expiry: "2`, `expiry: "1`, 1)))
	w.converge(gke.Cluster, task)
}

func TestKubectlPathOfADNSOnlyCluster(t *testing.T) {
	w := newWorld(t)
	w.ok(gke.Cluster, cluster(`{kubectl_path: ~/config, control_plane_endpoints_config:
		{dns_endpoint_config: {allow_external_traffic: true}, ip_endpoints_config: {enabled: false}}}`))
	written := contents(t, w.env["HOME"]+"/config")
	require.Regexp(t, `server: https://localhost\n`, written)
	require.NotContains(t, written, "certificate-authority")
}

func TestKubectlPathLeavesOtherFilesAlone(t *testing.T) {
	w := newWorld(t)
	for _, content := range []string{"token: [MARKER", "- MARKER", "kind: Pod", "a: MARKER", otherKubeconfig + "---\nkind: Config\n"} {
		path := w.file("config", []byte(content))
		out := w.refused(gke.Cluster, cluster(`kubectl_path: ~/config`), "kubectl_path: ", "is not a kubeconfig")
		require.NotContains(t, out.msg(), "MARKER")
		require.Equal(t, content, contents(t, path))
	}
}

func TestKubectlPathFromParallelTasksThroughALink(t *testing.T) {
	w := withLocalCluster(t)
	target := w.file("real/config", []byte("\ufeff"+strings.ReplaceAll(otherKubeconfig, "\n", "\r\n")+"\r\n\r\n"))
	require.NoError(t, os.Symlink("real/config", w.env["HOME"]+"/config"))
	var tasks sync.WaitGroup
	for i := range 20 {
		tasks.Go(func() {
			w.execute(gke.Cluster, cluster(fmt.Sprintf(`{kubectl_path: ~/config, kubectl_context: c%d}`, i)))
		})
	}
	tasks.Wait()
	require.Len(t, strings.Fields(kubectl(t, target, "config", "get-contexts", "-o", "name")), 21)
	left, err := os.ReadDir(w.env["HOME"] + "/real")
	require.NoError(t, err)
	require.Len(t, left, 1)
}

func TestReplacingAnotherClustersContextDrawsAWarning(t *testing.T) {
	w := newWorld(t)
	here := with(cluster(), object{"kubectl_path": w.env["HOME"] + "/config"})
	require.Nil(t, w.ok(gke.Cluster, here).get("warnings"))
	require.Contains(t, w.ok(gke.Cluster, with(here, args(`location: us-east1-b`))).warnings(), "the context demo was not written for this cluster, and is replaced")
}
