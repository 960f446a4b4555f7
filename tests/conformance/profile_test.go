package conformance

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
)

func withProfiles(t *testing.T) *world {
	t.Helper()
	w := newWorld(t)
	w.file(".config/cloudkube/ci.json", w.ServiceAccountKey(w.url, ci))
	id, secret := w.AlibabaUser("dev")
	w.file(".config/cloudkube/providers.yml", []byte("\ufeff"+strings.ReplaceAll(fmt.Sprintf(`version: 1
profiles:
  prod:
    kind: ClusterProviderConfig
    project: prod-project
    region: europe-west1
    zone: europe-west1-b
    auth_kind: serviceaccount
    service_account_file: ci.json
    api_endpoints: {container: %[1]s, compute: %[1]s}
  china: {region: cn-beijing, access_key: %s, secret_key: %s, alicloud_endpoint: %[1]s}

`, w.url, id, secret), "\n", "\r\n")))
	return w
}

func TestAProfileSuppliesPlaceCredentialsAndEndpoints(t *testing.T) {
	w := withProfiles(t)
	w.env["CLOUDSDK_API_ENDPOINT_OVERRIDES_CONTAINER"] = w.url + "/wrong/"
	const prod = `provider_config_ref: {name: prod}`
	principals, _ := w.ok(gke.Cluster, cluster(prod, `location: null`)).callers()
	require.Equal(t, map[string]bool{ci: true}, principals)
	require.NotNil(t, w.Cluster("prod-project", "europe-west1-b", "demo"))
	require.Len(t, w.ok(gke.ClusterInfo, args(prod)).get("resources"), 1)
	w.ok(gce.NodeTemplate, template(prod, `region: null`))
	w.ok(gce.NodeGroup, group(prod, `zone: null`))
	require.NotNil(t, w.NodeGroup("prod-project", "europe-west1-b", "metal"))

	out := w.ok(ack.Cluster, ackCluster(`provider_config_ref: {name: china, kind: ProviderConfig}`))
	require.Equal(t, "cn-beijing", out.get("region_id"))
	require.Equal(t, "dev", out.requests[0].Principal)
}

func TestExplicitOptionsWinOverAProfile(t *testing.T) {
	w := withProfiles(t)
	task := with(cluster(`{provider_config_ref: {name: prod}, project: mine}`), object{"access_token": emulator.AccessToken, "api_endpoints": object{"compute": w.url}})
	principals, _ := w.ok(gke.Cluster, task).callers()
	require.Equal(t, map[string]bool{emulator.Principal: true}, principals)
	require.NotNil(t, w.Cluster("mine", zone, "demo"))
	w.ok(gke.NodePool, args(`{provider_config_ref: {name: prod}, name: web, cluster: projects/mine/locations/us-central1-a/clusters/demo}`))
}

func TestBadProfiles(t *testing.T) {
	w := withProfiles(t)
	w.refused(gke.Cluster, cluster(`provider_config_ref: {name: stage}`), `no profile "stage", only ["china" "prod"]`)
	w.refused(gke.Cluster, cluster(`provider_config_ref: {name: prod, kind: ProviderConfig}`), "is a ClusterProviderConfig")
	w.refused(gke.Cluster, cluster(`provider_config_ref: {name: china}`), `key "access_key" is not one that this module's cloud takes`)
	w.refused(gke.Cluster, cluster(`provider_config_ref: {kind: ProviderConfig}`), "provider_config_ref.name: is required")

	task := cluster(`provider_config_ref: {name: a}`)
	w.env["CLOUDKUBE_PROVIDER_CONFIG"] = "~/other.yml"
	w.refused(gke.Cluster, task, "other.yml: no such file")
	for content, message := range map[string]string{
		"profiles:\n  a: {projet: x}":               "did you mean project?",
		"version: '1'\nprofiles:\n  a: {project: }": "key project has no value",
		"profiles:\n  a: {state: absent}":           `key "state" is not one`,
		"profiles:\n  a: MARKER":                    "line 2 is not valid YAML",
		"profiles:\n  a: {access_token: \"MARKER}":  "is not valid YAML",
		"profiles:\n  a: {}\n  a: {}":               "repeats a key",
		"a: {project: x}":                           "it has no profiles",
		"version: 2\nprofiles: {a: {}}":             "needs a newer release",
	} {
		w.file("other.yml", []byte(content))
		out := w.refused(gke.Cluster, task, "provider_config_ref: ", message)
		require.NotContains(t, out.msg(), "MARKER")
		require.Empty(t, out.requests)
	}
}
