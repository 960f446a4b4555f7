package conformance

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

const demoPath = "projects/demo-project/locations/us-central1-a/clusters/demo"

// differences returns each entry of drift as its resource and path.
func (o outcome) differences() []string {
	found := []string{}
	for _, entry := range jsondoc.GetAs[[]any](o.result, "drift") {
		found = append(found, jsondoc.GetAs[string](entry, "resource")+" "+jsondoc.GetAs[string](entry, "path"))
	}
	return found
}

func TestDriftOnEachProviderByEachKindOfName(t *testing.T) {
	w := withPool(t)
	w.ok(onprem.Cluster, metal(metalLB))
	w.ok(onprem.NodePool, workers())
	id := w.AddACKCluster("shop")
	w.ok(ack.NodePool, ackPool())
	for _, c := range []struct {
		names        []object
		same, differ string
		wanted       []string
	}{
		{
			[]object{{"cluster": demoPath}, {"cluster": w.same(gke.Cluster, cluster()).result}, args(`{name: demo, zone: us-central1-a, provider: GKE}`)},
			`{node_pools: [{name: web, node_count: 2}]}`,
			`{cluster: {description: new}, node_pools: [{name: web, node_count: 3}, {name: gone}]}`,
			[]string{"cluster description", "node_pool/web node_count", "node_pool/gone state"},
		},
		{
			[]object{{"cluster": "projects/demo-project/locations/us-west1/bareMetalClusters/site"}, args(`{cluster: site, location: us-west1, provider: bare_metal}`)},
			`{node_pools: [{name: workers}], addons: []}`,
			`{cluster: {description: new}, node_pools: [{name: workers, display_name: new}]}`,
			[]string{"cluster description", "node_pool/workers display_name"},
		},
		{
			[]object{{"cluster": id}, args(`{cluster: shop, provider: ack}`)},
			`{node_pools: [{name: web}], addons: [{name: coredns}]}`,
			`{cluster: {deletion_protection: true}, node_pools: [{name: web, scaling_group: {desired_size: 9}}], addons: [{name: poseidon}]}`,
			[]string{"cluster deletion_protection", "node_pool/web scaling_group.desired_size", "addons addons.poseidon.state"},
		},
	} {
		for _, name := range c.names {
			require.Empty(t, w.same(fleet.Drift, with(name, object{"spec": args(c.same)})).differences())
			out := w.same(fleet.Drift, with(name, object{"spec": args(c.differ)}))
			require.Equal(t, c.wanted, out.differences())
			require.Nil(t, out.get("warnings"))
		}
	}
}

func TestASpecCanNeitherWriteNorNameAnotherCluster(t *testing.T) {
	w := withCluster(t)
	path := w.env["HOME"] + "/kubeconfig"
	wish := with(args(`{name: other, management_policies: ["*"], resource_labels: {a: b}}`), object{"kubectl_path": path})
	out := w.same(fleet.Drift, object{"cluster": demoPath, "spec": object{"cluster": wish, "node_pools": []any{args(`{name: default-pool, state: absent}`)}}})
	require.Equal(t, []string{"cluster resource_labels", "node_pool/default-pool state"}, out.differences())
	require.NoFileExists(t, path)
}

func TestDriftTakesOneTokenAndOneConnection(t *testing.T) {
	w := withPool(t)
	connections := map[string]bool{}
	w.before = func(request *http.Request) { connections[request.RemoteAddr] = true }
	out := w.ok(fleet.Drift, object{
		"cluster": demoPath, "service_account_contents": string(w.ServiceAccountKey(w.url, ci)),
		"spec": args(`node_pools: [{name: web}, {name: default-pool}]`),
	})
	principals, exchanges := out.callers()
	require.Equal(t, map[string]bool{ci: true}, principals)
	require.Equal(t, 1, exchanges)
	require.Len(t, out.requests, 2, "the cluster's document holds its pools")
	require.Len(t, connections, 1)
}

func TestABadSpecIsRefusedWholeBeforeAnyRequest(t *testing.T) {
	w := withCluster(t)
	for spec, parts := range map[string][]string{
		`{cluster: {descr: a}, node_pools: [{name: web}, {node_count: 1}]}`: {"spec.cluster.descr: unknown option", "spec.node_pools[1].name: is required"},

		`{node_pool: []}`:         {"spec.node_pool: unknown option", "node_pools"},
		`{node_pools: [web]}`:     {"spec.node_pools[0]: needs a mapping"},
		`{addons: [{name: dns}]}`: {"spec.addons: is for ACK only"},
	} {
		require.Empty(t, w.refused(fleet.Drift, object{"cluster": demoPath, "spec": args(spec)}, parts...).requests)
	}
	w.refused(fleet.Drift, object{"cluster": demoPath}, "spec: is required")
	delete(w.env, "GCP_ACCESS_TOKEN")
	out := w.refused(fleet.Drift, object{"cluster": demoPath, "spec": args(`node_pools: [{name: web}]`)}, "no credentials found")
	require.NotContains(t, out.msg(), "spec")
}

func TestDriftReportsWhatItCouldRead(t *testing.T) {
	w := withPool(t)
	token := w.TokenFor(ci)
	w.Inject(emulator.Fault{Kind: emulator.Fault403, Path: "/gke-demo-web-", Message: "not with " + token, Times: -1})
	task := object{"cluster": demoPath, "spec": args(`{cluster: {description: new}, node_pools: [{name: web, node_count: 2, access_token: ` + token + `}, {name: default-pool, node_count: 5}]}`)}
	out := w.refused(fleet.Drift, task, "node_pool/web: ", "HTTP 403")
	require.Equal(t, []string{"cluster description", "node_pool/default-pool node_count"}, out.differences())
	require.NotContains(t, jsondoc.Format(out.result), token)

	w.Inject(emulator.Fault{Kind: emulator.Fault403, Times: -1})
	require.Equal(t, 1, strings.Count(w.refused(fleet.Drift, task, "cluster: ").msg(), "HTTP 403"))
}
