package conformance

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/gcloudtest"
)

// gcloud runs a command on the world's emulator, and returns its writes.
func (w *world) gcloud(command string) []emulator.Request {
	w.t.Helper()
	w.ClearRequests()
	gcloudtest.Run(w.t, w.Env(w.url), strings.Fields(command)...)
	return outcome{requests: w.Requests()}.writes()
}

// meaning reduces a body to what a server reads from it: no zeros, no order in lists of names, and no echo of the URL.
func meaning(value any, ignored ...string) any {
	switch v := value.(type) {
	case object:
		out := object{}
		for key, member := range v {
			if member = meaning(member, ignored...); !jsondoc.IsZero(member) && !slices.Contains(ignored, key) {
				out[key] = member
			}
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, entry := range v {
			out[i] = meaning(entry, ignored...)
		}
		slices.SortFunc(out, func(a, b any) int { return strings.Compare(jsondoc.Format(a), jsondoc.Format(b)) })
		return out
	case string:
		// A resource's URL and its path name the same thing.
		if _, path, isURL := strings.Cut(v, "/compute/v1/"); isURL {
			return path
		}
	}
	return value
}

// parameters returns a request's query, less what only says how it travels.
func parameters(t *testing.T, request emulator.Request) url.Values {
	t.Helper()
	query, err := url.ParseQuery(request.Query)
	require.NoError(t, err)
	for _, name := range []string{"alt", "prettyPrint", "requestId"} {
		query.Del(name)
	}
	return query
}

// agree makes one change with gcloud in one world and with a module in its twin, and compares the requests.
func agree(t *testing.T, theirs, ours *world, command string, m ansible.Module, task object, ignored ...string) {
	t.Helper()
	t.Log(command)
	expected := theirs.gcloud(command)
	theirs.same(m, task)
	actual := ours.converge(m, task).writes()
	require.Len(t, actual, len(expected), command)
	for i, request := range expected {
		require.Equal(t, request.Method+" "+request.Path, actual[i].Method+" "+actual[i].Path, command)
		require.Equal(t, parameters(t, request), parameters(t, actual[i]), command)
		require.Equal(t, meaning(request.Body, ignored...), meaning(actual[i].Body, ignored...), command)
	}
}

func TestGcloudAndTheModulesSendTheSameChanges(t *testing.T) {
	t.Parallel()
	gcloudtest.Require(t)
	const (
		update     = "container clusters update demo --zone us-central1-a "
		updatePool = "container node-pools update web --cluster demo --zone us-central1-a "
	)
	theirs, ours := newWorldWith(t, emulator.Options{}), newWorldWith(t, emulator.Options{})
	theirs.gcloud("container clusters create demo --zone us-central1-a --num-nodes 1 --cluster-version 1.32 --labels team=blue")
	theirs.gcloud("container node-pools create web --cluster demo --zone us-central1-a --num-nodes 2 --machine-type e2-small")
	created := cluster(`{master_version: "1.32", resource_labels: {team: blue}}`)
	theirs.same(gke.Cluster, created)
	ours.ok(gke.Cluster, created)
	theirs.same(gke.NodePool, pool(`{node_count: 2, config: {machine_type: e2-small}}`))
	ours.ok(gke.NodePool, pool(`config: {machine_type: e2-small}`))

	for _, c := range []struct {
		command string
		module  ansible.Module
		task    object
	}{
		{update + "--update-addons HttpLoadBalancing=DISABLED", gke.Cluster, cluster(`addons_config: {http_load_balancing: {disabled: true}}`)},
		{update + "--update-labels cost=web,team=blue", gke.Cluster, cluster(`resource_labels: {team: blue, cost: web}`)},
		{update + "--node-locations us-central1-a,us-central1-b", gke.Cluster, cluster(`locations: [us-central1-b, us-central1-a]`)},
		{update + "--enable-legacy-authorization", gke.Cluster, cluster(`legacy_abac: {enabled: true}`)},
		{update + "--enable-vertical-pod-autoscaling", gke.Cluster, cluster(`vertical_pod_autoscaling: {enabled: true}`)},
		{update + "--workload-pool demo-project.svc.id.goog", gke.Cluster, cluster(`workload_identity_config: {workload_pool: demo-project.svc.id.goog}`)},
		{update + "--release-channel regular", gke.Cluster, cluster(`release_channel: {channel: regular}`)},
		{update + "--maintenance-window 03:00", gke.Cluster, cluster(`maintenance_policy: {window: {daily_maintenance_window: {start_time: "3:00"}}}`)},
		{update + "--enable-intra-node-visibility", gke.Cluster, cluster(`network_config: {enable_intra_node_visibility: true}`)},
		{update + "--logging SYSTEM", gke.Cluster, cluster(`logging_config: {component_config: {enable_components: [system_components]}}`)},
		{"container clusters upgrade demo --zone us-central1-a --master --cluster-version 1.33.10-gke.1200000", gke.Cluster, cluster(`master_version: 1.33.10`)},
		{updatePool + "--node-labels tier=web", gke.NodePool, pool(`config: {labels: {tier: web}}`)},
		{updatePool + "--node-taints a=b:NoSchedule", gke.NodePool, pool(`config: {taints: [{key: a, value: b, effect: NoSchedule}]}`)},
		{updatePool + "--machine-type e2-standard-4", gke.NodePool, pool(`config: {machine_type: e2-standard-4}`)},
		{updatePool + "--no-enable-autorepair", gke.NodePool, pool(`management: {auto_repair: false}`)},
		{updatePool + "--max-surge-upgrade 3 --max-unavailable-upgrade 0", gke.NodePool, pool(`upgrade_settings: {max_surge: 3, max_unavailable: 0}`)},
		{"container clusters resize demo --node-pool web --zone us-central1-a --num-nodes 4", gke.NodePool, pool(`node_count: 4`)},
		{"container node-pools delete web --cluster demo --zone us-central1-a", gke.NodePool, pool(`state: absent`)},
		{"container clusters delete demo --zone us-central1-a", gke.Cluster, cluster(`state: absent`)},
	} {
		agree(t, theirs, ours, c.command, c.module, c.task, "name", "etag", "labelFingerprint", "resourceVersion")
	}
}
