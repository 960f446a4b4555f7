package emulator_test

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/kubetest"
)

const (
	nodesPath    = "/api/v1/nodes"
	gkePoolLabel = "cloud.google.com/gke-nodepool"
	ackPoolLabel = "alibabacloud.com/nodepool-id"
	inDemoPool   = gkePoolLabel + "=default-pool"
	podSpec      = "containers: [{name: c, image: registry.invalid/c}]"
)

// kubernetes is the cluster with controllers, as an administrator sees it.
type kubernetes struct {
	*kubetest.Cluster
	t *testing.T
}

// withControllers returns a cloud on real time.
func withControllers(t *testing.T, options emulator.Options) (*cloud, kubernetes) {
	t.Helper()
	options.Kube = kubetest.RequireControllers(t)
	server := emulator.New(options)
	listener := httptest.NewServer(server)
	t.Cleanup(listener.Close)
	t.Cleanup(server.Reset)
	return &cloud{Server: server, t: t, url: listener.URL, token: emulator.AccessToken}, kubernetes{options.Kube, t}
}

func (k kubernetes) send(method, path, manifest string) doc.Object {
	k.t.Helper()
	var body any
	if manifest != "" {
		body = parse(k.t, manifest)
	}
	status, reply := k.Do(method, path, body)
	require.Contains(k.t, []int{http.StatusOK, http.StatusCreated}, status, reply)
	return reply
}

func (k kubernetes) list(path, selector string) []doc.Object {
	k.t.Helper()
	return doc.List[doc.Object](k.send("GET", path+"?labelSelector="+url.QueryEscape(selector), ""), "items")
}

// await returns the selected objects once there are that many, and all pass the check.
func (k kubernetes) await(path, selector string, count int, check func(doc.Object) bool) []doc.Object {
	k.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		items := k.list(path, selector)
		if len(items) == count && !slices.ContainsFunc(items, func(item doc.Object) bool { return !check(item) }) {
			return items
		}
		require.True(k.t, time.Now().Before(deadline), "%s %s: %s", path, selector, doc.Text(items))
	}
}

// namespace returns the part of a path that names a new namespace, once it can take pods.
func (k kubernetes) namespace() string {
	k.t.Helper()
	name := "test-" + strings.ToLower(rand.Text())
	k.send("POST", "/api/v1/namespaces", "metadata: {name: "+name+"}")
	k.t.Cleanup(func() { k.Do("DELETE", "/api/v1/namespaces/"+name, nil) })
	k.await("/api/v1/namespaces/"+name+"/serviceaccounts", "", 1, anything)
	return "/namespaces/" + name
}

func (k kubernetes) kubectl(arguments ...string) (string, error) {
	k.t.Helper()
	if _, err := exec.LookPath("kubectl"); err != nil && os.Getenv("CI") != "true" {
		k.t.Skip("kubectl is not on PATH")
	}
	home := k.t.TempDir()
	require.NoError(k.t, os.WriteFile(filepath.Join(home, "config"), k.AdminKubeconfig(), 0o600))
	command := exec.CommandContext(k.t.Context(), "kubectl", arguments...)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "KUBECONFIG=" + filepath.Join(home, "config")}
	output, err := command.CombinedOutput()
	return string(output), err
}

func anything(doc.Object) bool { return true }

func isReady(item doc.Object) bool {
	return slices.ContainsFunc(doc.List[doc.Object](item, "status.conditions"), func(c doc.Object) bool {
		return c["type"] == "Ready" && c["status"] == "True"
	})
}

func inPhase(phase string) func(doc.Object) bool {
	return func(pod doc.Object) bool { return doc.String(pod, "status.phase") == phase && !isReady(pod) }
}

func nameOf(item doc.Object) string { return doc.String(item, "metadata.name") }

func labelsOf(item doc.Object) doc.Object { return doc.Child(item, "metadata.labels") }

// taintsOf leaves out those that the controllers keep.
func taintsOf(node doc.Object) []string {
	var taints []string
	for _, taint := range doc.List[doc.Object](node, "spec.taints") {
		if key := doc.String(taint, "key"); !strings.HasPrefix(key, "node.kubernetes.io/") {
			taints = append(taints, key+"="+doc.String(taint, "value")+":"+doc.String(taint, "effect"))
		}
	}
	return taints
}
