package conformance

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/gcloudtest"
)

// agreeOnPrem is agree for the GKE On-Prem API, where we also send the etag, and our patch replaces whole blocks while gcloud's names their members.
// So two patches agree if they mask the same blocks, and ours has gcloud's value at each of its paths.
func agreeOnPrem(t *testing.T, theirs, ours *world, command string, m ansible.Module, task object) {
	t.Helper()
	expected := theirs.gcloud("container bare-metal " + command + " --location us-west1")
	theirs.same(m, task)
	actual := ours.converge(m, task).writes()
	require.Len(t, expected, 1, command)
	require.Len(t, actual, 1, command)
	require.Equal(t, expected[0].Method+" "+expected[0].Path, actual[0].Method+" "+actual[0].Path, command)
	// gcloud spells booleans as Python does, and a false one is the same as none.
	query := func(request emulator.Request) url.Values {
		request.Query = strings.ReplaceAll(request.Query, "=True", "=true")
		return lo.OmitBy(parameters(t, request), func(name string, values []string) bool { return name == "etag" || values[0] == "False" })
	}
	if expected[0].Method != http.MethodPatch {
		require.Equal(t, query(expected[0]), query(actual[0]), command)
		require.Equal(t, meaning(expected[0].Body, "name"), meaning(actual[0].Body), command)
		return
	}
	var blocks []string
	for path := range strings.SplitSeq(query(expected[0]).Get("updateMask"), ",") {
		members := lo.Map(strings.Split(path, "."), func(member string, _ int) string { return lo.CamelCase(member) })
		blocks, path = append(blocks, members[0]), strings.Join(members, ".")
		require.NotNil(t, jsondoc.Get(expected[0].Body, path), path)
		require.Equal(t, meaning(jsondoc.Get(expected[0].Body, path)), meaning(jsondoc.Get(actual[0].Body, path)), path)
	}
	require.ElementsMatch(t, lo.Uniq(blocks), strings.Split(query(actual[0]).Get("updateMask"), ","), command)
}

func TestGcloudAndTheAdminClusterModuleSendTheSameChanges(t *testing.T) {
	t.Parallel()
	gcloudtest.Require(t)
	theirs, ours := newWorldWith(t, emulator.Options{}), newWorldWith(t, emulator.Options{})
	for _, c := range []struct {
		command string
		task    object
	}{
		{
			"create admin --version 1.32.200-gke.50 --island-mode-pod-address-cidr-blocks 10.240.0.0/13 --island-mode-service-address-cidr-blocks 172.26.0.0/16 " +
				"--control-plane-node-configs node-ip=10.0.0.2 --control-plane-load-balancer-port 443 --control-plane-vip 10.0.0.5 --enable-manual-lb " +
				"--lvp-share-path /mnt/share --lvp-share-storage-class shared --lvp-node-mounts-config-path /mnt/disks --lvp-node-mounts-config-storage-class disks " +
				"--admin-users ops@example.com --annotations a=b",
			newAdmin(manualLB, `{security_config: {authorization: {admin_users: [ops@example.com]}}, annotations: {a: b}}`),
		},
		{
			"update admin --description edited --login-user ops --enable-application-logs --max-pods-per-node 200 --uri http://proxy --no-proxy 127.0.0.1 " +
				"--control-plane-node-labels a=b --api-server-args x=z --maintenance-address-cidr-blocks 10.9.0.0/24 " +
				"--binauthz-evaluation-mode PROJECT_SINGLETON_POLICY_ENFORCE",
			adminTask(`{description: edited, node_access_config: {login_user: ops}, cluster_operations: {enable_application_logs: true},
				node_config: {max_pods_per_node: 200}, proxy: {uri: "http://proxy", no_proxy: [127.0.0.1]},
				control_plane: {api_server_args: [{argument: x, value: z}], control_plane_node_pool_config: {node_pool_config: {labels: {a: b}}}},
				maintenance_config: {maintenance_address_cidr_blocks: [10.9.0.0/24]}, binary_authorization: {evaluation_mode: PROJECT_SINGLETON_POLICY_ENFORCE}}`),
		},
		{"update admin --version 1.33.200-gke.50", adminTask(`bare_metal_version: "1.33"`)},
		{"unenroll admin", adminTask(unenroll)},
		{"enroll admin --admin-cluster-membership " + adminMembership, adminTask(`{enroll: true, membership: ` + adminMembership + `}`)},
		{"unenroll admin --ignore-errors", adminTask(unenroll, `ignore_errors: true`)},
	} {
		agreeOnPrem(t, theirs, ours, "admin-clusters "+c.command, onprem.Admin, c.task)
	}
}

func TestGcloudAndTheModulesIgnoreErrorsAlike(t *testing.T) {
	t.Parallel()
	gcloudtest.Require(t)
	theirs, ours := newWorldWith(t, emulator.Options{}), newWorldWith(t, emulator.Options{})
	for _, w := range []*world{theirs, ours} {
		w.ok(onprem.Cluster, metal(metalLB))
		w.ok(onprem.NodePool, workers())
		w.SetAdminUnreachable(true)
	}
	const ignoring = `{state: absent, ignore_errors: true}`
	agreeOnPrem(t, theirs, ours, "node-pools delete workers --cluster site --ignore-errors", onprem.NodePool, workers(ignoring))
	agreeOnPrem(t, theirs, ours, "clusters delete site --ignore-errors", onprem.Cluster, site(ignoring))
}
