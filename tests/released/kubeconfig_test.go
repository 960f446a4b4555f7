package released

import (
	"testing"

	"github.com/stretchr/testify/require"
)

const usersKubeconfig = `# my clusters
apiVersion: v1
kind: Config
current-context: home
clusters:
- cluster:
    server: https://127.0.0.1:6443 # under the desk
  name: home
contexts:
- context:
    cluster: home
    user: home
  name: home
users:
- name: home
  user:
    token: mine
`

const robot = "robot@demo-project.iam.gserviceaccount.com"

type contextTask struct {
	context, module string
	options         object
}

// contextTasks each keep one context in ~/config.
func (w *world) contextTasks() []contextTask {
	write(w.t, w.path("key.json"), string(w.ServiceAccountKey(w.url, robot)))
	entry := func(context string, options ...string) contextTask {
		return contextTask{context, "cluster_kubeconfig", args(append(options, `path: ~/config`)...)}
	}
	return []contextTask{
		entry("shop", gke.cluster),
		entry("by-key", gke.cluster, `{context: by-key, service_account_file: ~/key.json}`),
		entry("by-plugin", gke.cluster, `{context: by-plugin, exec_plugin: true}`),
		entry("site", bareMetal.cluster),
		entry("store", ack.cluster),
		{"by-module", "gcp_container_cluster", gke.resources[0].task(`{kubectl_path: ~/config, kubectl_context: by-module}`)},
	}
}

func TestAReleasedKubeconfigIsStillOurs(t *testing.T) {
	t.Parallel()
	record(t, "kubeconfig.txt", func() string {
		w := newWorld(t)
		w.createClusters()
		write(t, w.path("config"), usersKubeconfig)
		for _, task := range w.contextTasks() {
			w.changes(task.module, task.options)
		}
		return w.freeze(read(t, w.path("config")))
	})
	eachRelease(t, "kubeconfig.txt", func(t *testing.T, pinned string) {
		t.Helper()
		w := newWorld(t)
		w.createClusters()
		requireUntouched := w.place("config", w.thaw(pinned))
		tasks := w.contextTasks()
		for _, task := range tasks {
			w.same(task.module, task.options)
		}
		const removal = `{path: ~/config, state: absent}`
		w.same("cluster_kubeconfig", args(removal, `context: home`))
		requireUntouched()

		for _, task := range tasks {
			w.changes("cluster_kubeconfig", args(removal, "context: "+task.context))
		}
		require.Equal(t, usersKubeconfig, read(t, w.path("config")))
	})
}
