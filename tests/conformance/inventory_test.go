package conformance

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func (o outcome) hosts() []string {
	hosts := []string{}
	for _, entry := range jsondoc.GetAs[[]any](o.result, "clusters") {
		hosts = append(hosts, jsondoc.GetAs[string](entry, "host"))
	}
	return hosts
}

func TestTheInventoryKeepsClustersOfOneNameApart(t *testing.T) {
	w := withCluster(t, `resource_labels: {env: prod}`)
	w.ok(gke.Cluster, cluster(`{project: other, location: europe-west1}`))
	w.ok(onprem.Cluster, metal(manualLB, `name: demo`))
	first, second := w.AddACKCluster("demo"), w.AddACKCluster("demo")
	all := args(`{projects: [demo-project, other, other], alicloud_regions: cn-hangzhou}`)

	out := w.ok(fleet.Inventory, with(all, object{"service_account_contents": string(w.ServiceAccountKey(w.url, ci))}))
	require.ElementsMatch(t, []string{
		"gke_demo-project_us-central1-a_demo", "gke_other_europe-west1_demo", "bare_metal_demo-project_us-west1_demo",
		"ack_cn-hangzhou_demo_" + first, "ack_cn-hangzhou_demo_" + second,
	}, out.hosts())
	for _, entry := range jsondoc.GetAs[[]any](out.result, "clusters") {
		require.Equal(t, "ready", jsondoc.Get(entry, "status"))
		require.NotNil(t, jsondoc.Get(entry, "labels"))
		for _, key := range []string{"id", "location", "version", "endpoint"} {
			require.NotEmpty(t, jsondoc.Get(entry, key), key)
		}
	}
	_, exchanges := out.callers()
	require.Equal(t, 1, exchanges)

	only := []string{"gke_demo-project_us-central1-a_demo"}
	require.Equal(t, only, w.ok(fleet.Inventory, with(all, args(`labels: {env: prod}`))).hosts())
	require.Equal(t, only, w.ok(fleet.Inventory, with(all, args(`{locations: [us-central1, us-west1], providers: gke}`))).hosts())
}

func TestTheInventoryIsNeverSilentlyShorter(t *testing.T) {
	w := withCluster(t)
	all := args(`projects: [demo-project, secret]`)
	w.Inject(emulator.Fault{Path: "projects/secret/", Kind: emulator.Fault403, Times: -1})
	w.refused(fleet.Inventory, all, "gke in secret: HTTP 403")
	out := w.ok(fleet.Inventory, with(all, args(`on_error: warn`)))
	require.Len(t, out.hosts(), 1)
	require.Equal(t, false, out.get("complete"))
	require.Contains(t, out.warnings(), "secret")

	w.SetMissingZones("europe-west1-b")
	w.refused(fleet.Inventory, args(`projects: demo-project`), "did not answer: europe-west1-b")
	require.Equal(t, true, w.ok(fleet.Inventory, args(`{projects: demo-project, locations: us-central1}`)).get("complete"))
}

func TestAnAPIThatIsNotEnabledIsNamed(t *testing.T) {
	off := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
		http.Error(reply, `{"error": {"status": "PERMISSION_DENIED", "message": "The API is off.", "details": [{"reason": "SERVICE_DISABLED"}]}}`, http.StatusForbidden)
	}))
	defer off.Close()
	w := withCluster(t)
	task := object{"projects": emulator.Project, "api_endpoints": object{"gkeonprem": off.URL}}
	require.Contains(t, w.ok(fleet.Inventory, task).warnings(), "bare_metal in demo-project")
	w.refused(fleet.Inventory, with(task, args(`providers: [gke, bare_metal]`)), "The API is off")
}

func TestSourcesAreListedTogether(t *testing.T) {
	w := newWorld(t)
	// Each request waits for the others, so a lister that took turns would never end.
	var arrived sync.WaitGroup
	arrived.Add(4)
	w.before = func(*http.Request) {
		arrived.Done()
		arrived.Wait()
	}
	w.ok(fleet.Inventory, args(`{projects: [a1, b1, c1, d1], providers: gke}`))
}

func TestTheInventoryHasChannelsAndPoolsWhereTheListDoes(t *testing.T) {
	w := withCluster(t, `release_channel: {channel: RAPID}`)
	w.ok(onprem.Cluster, metal(manualLB))
	w.ok(ack.Cluster, ackCluster(`{maintenance_window: {enable: true, maintenance_time: "2030-01-01T03:00:00Z"}, operation_policy: {cluster_auto_upgrade: {enabled: true, channel: patch}}}`))
	out := w.ok(fleet.Inventory, args(`{projects: demo-project, alicloud_regions: cn-hangzhou}`))
	found := map[any][]any{}
	for _, host := range jsondoc.Objects(out.get("clusters")) {
		found[host["provider"]] = []any{host["channel"], host["node_pools"]}
	}
	pool := object{"name": "default-pool", "status": "RUNNING", "version": w.live("currentMasterVersion")}
	require.Equal(t, map[any][]any{"gke": {"RAPID", []any{pool}}, "ack": {"patch", nil}, "bare_metal": {nil, nil}}, found)
	require.Len(t, out.requests, 4, "one list for each of Google's providers, and ACK's two")
}
