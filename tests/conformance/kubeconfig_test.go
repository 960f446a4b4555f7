package conformance

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
)

func expiresIn(t *testing.T, out outcome) float64 {
	t.Helper()
	expiry, err := time.Parse(time.RFC3339, jsondoc.Text(out.get("expiry")))
	require.NoError(t, err)
	return time.Until(expiry).Minutes()
}

func TestAReturnedKubeconfigLeadsToTheCluster(t *testing.T) {
	w, _ := withKubernetes(t)
	key := object{"service_account_contents": string(w.ServiceAccountKey(w.url, ci))}
	google, alibaba := w.ok(gke.Cluster, cluster()).result, w.ok(ack.Cluster, ackCluster(`endpoint_public_access: true`)).result
	for _, task := range []object{
		with(key, object{"cluster": google}),
		with(key, object{"cluster": "projects/demo-project/locations/us-central1-a/clusters/demo"}),
		with(key, args(`{cluster: demo, provider: gke, zone: us-central1-a}`)),
		{"cluster": alibaba, "location": "us-central1-a"},
		{"cluster": alibaba["cluster_id"], "endpoint": "private"},
		args(`{cluster: shop, provider: ack, location: cn-hangzhou, duration: 60}`),
	} {
		out := w.ok(fleet.Kubeconfig, task)
		require.False(t, out.changed())
		require.Empty(t, out.writes())
		require.InDelta(t, 60, expiresIn(t, out), 2)
		require.Equal(t, "namespace/default\n", kubectl(t, w.file("returned", []byte(jsondoc.Format(out.get("kubeconfig")))), "get", "namespace", "default", "-o", "name"))
	}
}

func TestAKubeconfigFileIsRewrittenOnlyWhenNeeded(t *testing.T) {
	w, _ := withKubernetes(t)
	w.AddACKCluster("shop")
	path := w.file("config", []byte(otherKubeconfig))
	task := args(`{cluster: shop, provider: ack, path: ~/config, duration: 480}`)
	out := w.converge(fleet.Kubeconfig, task)
	require.Nil(t, out.get("kubeconfig"))
	require.InDelta(t, 480, expiresIn(t, out), 2)
	require.Equal(t, "namespace/default\n", kubectl(t, path, "--context", "shop", "get", "namespace", "default", "-o", "name"))
	require.NotContains(t, jsondoc.Format(w.same(fleet.Kubeconfig, task).requests), "user_config", "a credential is issued only when one is needed")
	w.converge(fleet.Kubeconfig, with(task, args(`endpoint: private`)))

	w.ok(gke.Cluster, cluster(`name: shop`))
	twin := args(`{cluster: shop, provider: gke, location: us-central1-a, path: ~/config}`)
	w.refused(fleet.Kubeconfig, twin, "has a context shop that leads elsewhere")
	require.Contains(t, w.same(fleet.Kubeconfig, with(twin, args(`state: absent`))).warnings(), "stays")
	w.same(fleet.Kubeconfig, args(`{context: home, path: ~/config, state: absent}`))

	require.Empty(t, w.converge(fleet.Kubeconfig, with(task, args(`state: absent`))).requests)
	require.Equal(t, otherKubeconfig, contents(t, path))
}

func TestKubeconfigEndpoints(t *testing.T) {
	w := withCluster(t, `control_plane_endpoints_config: {dns_endpoint_config: {allow_external_traffic: true}}`)
	w.ok(gke.Cluster, cluster(`{name: closed, private_cluster_config: {enable_private_nodes: true, enable_private_endpoint: true}, master_authorized_networks_config: {enabled: true}}`))
	task := func(more string) object { return args(`{cluster: demo, provider: gke, location: us-central1-a}`, more) }
	for endpoint, path := range map[string]string{"public": "ipEndpointsConfig.publicEndpoint", "private": "ipEndpointsConfig.privateEndpoint", "dns": "dnsEndpointConfig.endpoint"} {
		out := w.ok(fleet.Kubeconfig, task(`endpoint: `+endpoint))
		require.Equal(t, "https://"+jsondoc.Text(w.live("controlPlaneEndpointsConfig."+path)), out.get("server"))
		require.Equal(t, endpoint == "dns", jsondoc.Get(jsondoc.GetAs[[]any](out.result, "kubeconfig.clusters")[0], "cluster.certificate-authority-data") == nil)
	}
	w.refused(fleet.Kubeconfig, task(`{cluster: closed, endpoint: public}`), "public endpoint is turned off")
	w.refused(fleet.Kubeconfig, task(`{cluster: closed, endpoint: dns}`), "dns endpoint is turned off")

	plugin := jsondoc.Format(w.ok(fleet.Kubeconfig, task(`exec_plugin: true`)).result)
	require.Contains(t, plugin, "gke-gcloud-auth-plugin")
	require.NotContains(t, plugin, w.env["GCP_ACCESS_TOKEN"])
	w.converge(fleet.Kubeconfig, task(`{exec_plugin: true, path: ~/config}`))

	registered := w.ok(onprem.Cluster, metal(manualLB)).result
	require.Equal(t, w.url+"/v1/"+jsondoc.GetAs[string](registered, "fleet.membership"), w.ok(fleet.Kubeconfig, object{"cluster": registered}).get("server"))
}

func TestKubeconfigOfAMissingCluster(t *testing.T) {
	w := newWorld(t)
	w.refused(fleet.Kubeconfig, args(`{cluster: demo, provider: gke, location: us-central1-a}`), "does not exist")
	w.refused(fleet.Kubeconfig, args(`cluster: demo`), "provider: is required")
	for _, preview := range []outcome{w.check(gke.Cluster, cluster()), w.check(ack.Cluster, ackCluster()), w.check(onprem.Cluster, metal(manualLB))} {
		require.True(t, w.check(fleet.Kubeconfig, object{"cluster": preview.result, "path": "~/config"}).changed())
	}
}
