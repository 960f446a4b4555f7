package released

import (
	"os"
	"os/exec"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// The plugin's Python names the host variables, so only a real run shows them.
func TestTheInventorysHostsAreKept(t *testing.T) {
	t.Parallel()
	program, err := exec.LookPath("ansible-inventory")
	if err != nil {
		missing(t, "ansible-inventory")
	}
	w := newWorld(t)
	w.createClusters()
	installed := w.path(".ansible/collections/ansible_collections/cloudkube/clusters")
	for _, folder := range []string{"/plugins", "/meta"} {
		require.NoError(t, os.CopyFS(installed+folder, os.DirFS(root+folder)))
	}
	require.NoError(t, os.Mkdir(installed+"/bin", 0o700))
	require.NoError(t, os.Symlink(*executable, installed+"/bin/cloudkube_clusters_"+runtime.GOOS+"_"+runtime.GOARCH))
	write(t, w.path("clusters.yml"), `{plugin: cloudkube.clusters.clusters, projects: [demo-project], alicloud_regions: [cn-hangzhou]}`)
	w.env["PATH"], w.env["LC_ALL"], w.env["ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED"] = os.Getenv("PATH"), "C.UTF-8", "true"
	inventory, err := w.output("", program, "--inventory", "clusters.yml", "--list")
	require.NoError(t, err)

	f := facts{}
	for group, members := range inventory {
		for _, host := range as[[]any](as[object](members)["hosts"]) {
			f.add("host "+as[string](host), "group %s", group)
		}
	}
	for host, variables := range as[object](as[object](inventory["_meta"])["hostvars"]) {
		for name := range as[object](variables) {
			f.add("host "+host, "variable %s", name)
		}
	}
	requireKept(t, "hosts.txt", f)
}
