package conformance

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/modules"
)

func TestARemovalNeverTakesAnotherClustersContext(t *testing.T) {
	w := withLocalCluster(t)
	w.ok(fleet.Kubeconfig, demoContext(`project: demo-project`))
	path, removal := w.env["HOME"]+"/config", args(`{cluster: demo, path: ~/config, state: absent}`)
	written := contents(t, path)
	delete(w.env, "GCP_ACCESS_TOKEN")
	w.env["NO_GCE_CHECK"] = "true"

	for task, option := range map[string]string{
		`{project: other, service_account_file: ~/missing.json}`: "service_account_file: ",
		`{context: demo, service_account_contents: "{"}`:         "service_account_contents: ",
		`auth_kind: accesstoken`:                                 "access_token: ",
		`provider_config_ref: {name: missing}`:                   "provider_config_ref: ",
	} {
		w.refused(fleet.Kubeconfig, demoContext(`state: absent`, task), option)
	}
	w.env["GOOGLE_APPLICATION_CREDENTIALS"] = w.file("broken.json", []byte("{"))
	w.refused(fleet.Kubeconfig, demoContext(`state: absent`), "GOOGLE_APPLICATION_CREDENTIALS")
	delete(w.env, "GOOGLE_APPLICATION_CREDENTIALS")

	for _, other := range []string{
		`project: other`, `location: us-east1-b`, `provider: bare_metal`, `provider: ack`, `cluster: projects/other/locations/us-central1-a/clusters/demo`,
	} {
		require.Contains(t, w.same(fleet.Kubeconfig, with(removal, args(other))).warnings(), "stays", other)
	}
	require.Equal(t, written, contents(t, path))

	require.Contains(t, w.converge(fleet.Kubeconfig, removal).warnings(), "projects/demo-project/locations/us-central1-a/clusters/demo")
}

func TestAnEmptyCredentialSaysWhoActs(t *testing.T) {
	w := withCluster(t)
	w.AddACKCluster("shop")
	google, alibaba := modules.Named("gcp_container_cluster_info"), modules.Named("ali_cs_cluster_info")
	here := args(`location: us-central1-a`)
	require.Nil(t, w.ok(google, here).get("warnings"))
	for _, option := range []string{"service_account_file", "service_account_contents", "service_account_email", "impersonate_service_account"} {
		require.Regexp(t, option+" is empty.*acts as the owner of the token in access_token or GCP_ACCESS_TOKEN", w.ok(google, with(here, object{option: ""})).warnings())
	}
	w.env["GOOGLE_APPLICATION_CREDENTIALS"] = w.file("key.json", w.ServiceAccountKey(w.url, ci))
	require.Regexp(t, "access_token is empty.*acts as "+ci, w.same(gke.Cluster, cluster(`access_token: " "`)).warnings())
	require.Regexp(t, "access_token is empty.*acts as "+ci, w.ok(fleet.Kubeconfig, demoContext(`access_token: ""`)).warnings())
	require.Regexp(t, "access_token is empty.*acts as "+ci, w.ok(fleet.Inventory, args(`{projects: demo-project, access_token: ""}`)).warnings())

	for task, option := range map[string]string{
		`profile: ""`: "profile", `assume_role_arn: ""`: "alicloud_assume_role_arn", `ecs_role_name: ""`: "ecs_role_name",
		`alicloud_assume_role: {role_arn: ""}`: "alicloud_assume_role.role_arn", `alicloud_assume_role: {}`: "alicloud_assume_role",
	} {
		require.Regexp(t, option+" is empty.*acts as "+w.env["ALIBABA_CLOUD_ACCESS_KEY_ID"], w.ok(alibaba, args(task)).warnings())
	}
}

func TestAnEmptyNameListsEverythingWithAWarning(t *testing.T) {
	w := withCluster(t)
	w.AddACKCluster("shop")
	for module, task := range map[string]string{
		"gcp_container_cluster_info":            `location: us-central1-a`,
		"gcp_container_node_pool_info":          `{location: us-central1-a, cluster: demo}`,
		"gcp_compute_node_group_info":           `zone: us-central1-a`,
		"gcp_compute_node_template_info":        `region: us-central1`,
		"gcp_gkeonprem_bare_metal_cluster_info": `location: us-west1`,
		"ali_cs_cluster_info":                   `{}`,
		"ali_cs_node_pool_info":                 `cluster_name: shop`,
		"ali_cs_cluster_addons_info":            `cluster_name: shop`,
	} {
		all, out := w.ok(modules.Named(module), args(task)), w.ok(modules.Named(module), args(task, `name: ""`))
		require.Equal(t, all.get("resources"), out.get("resources"), module)
		require.Regexp(t, "names? is empty", out.warnings(), module)
		require.Nil(t, all.get("warnings"), module)
	}
}

func TestAnInventoryFilterWithoutAValueIsRefused(t *testing.T) {
	w := withCluster(t)
	for filter, option := range map[string]string{
		`labels: {env: }`: `labels["env"]`, `labels: '{"env": null}'`: `labels["env"]`, `labels:`: "labels",
		`locations:`: "locations", `locations: ""`: "locations", `providers:`: "providers",
		`projects:`: "projects", `{projects: [], alicloud_regions: ""}`: "alicloud_regions",
	} {
		require.Empty(t, w.refused(fleet.Inventory, args(`projects: demo-project`, filter), option+": has no value").requests)
	}
	require.Contains(t, w.ok(fleet.Inventory, args(`{projects: demo-project, locations: []}`)).warnings(), "locations is an empty list")
	require.Contains(t, w.ok(fleet.Inventory, args(`{projects: demo-project, labels: {}}`)).warnings(), "labels is empty")
	require.Empty(t, w.ok(fleet.Inventory, args(`{projects: demo-project, labels: {env: ""}}`)).hosts())
	require.Len(t, w.ok(fleet.Inventory, args(`{projects: demo-project, alicloud_regions: []}`)).hosts(), 1)
}

func TestInsideAPodTheSecretsNamespaceIsNamed(t *testing.T) {
	w, kube := withKubernetes(t)
	task := with(cluster(), w.secretRef(kube, "from-a-pod"))
	require.Nil(t, w.ok(gke.Cluster, task).get("warnings"))
	w.env["KUBERNETES_SERVICE_HOST"] = "127.0.0.1"
	require.Contains(t, w.same(gke.Cluster, task).warnings(), "the namespace default is used")
}

func TestTheTasksOwnScopePicksTheCloud(t *testing.T) {
	w, _ := withKubernetes(t)
	w.AddACKCluster("shop")
	w.ok(gke.Cluster, cluster(`name: shop`))
	for task, key := range map[string]string{
		`{cluster: shop, alicloud_region: cn-hangzhou}`:                 "client-key-data",
		`{cluster_name: shop, alicloud_region: cn-hangzhou}`:            "client-key-data",
		`{cluster: shop, project: demo-project, zone: us-central1-a}`:   "token",
		`{cluster: shop, project: demo-project, region: us-central1-a}`: "token",
	} {
		require.Contains(t, w.ok(fleet.Kubeconfig, args(task)).get("kubeconfig.users").([]any)[0].(object)["user"], key, task)
	}
	w.refused(fleet.Kubeconfig, args(`{cluster: shop, region: us-central1}`), "provider: is required")
	w.refused(fleet.Kubeconfig, args(`{cluster: shop, project: demo-project, alicloud_region: cn-hangzhou}`), "provider: is required")
}

func TestTimesCanBeDurations(t *testing.T) {
	w, _ := withKubernetes(t)
	w.AddACKCluster("shop")
	task := args(`{cluster: shop, provider: ack, wait_timeout: 5m}`)
	for duration, minutes := range map[string]float64{"1h": 60, "1h30m": 90, "1800s": 30, "45": 45} {
		require.InDelta(t, minutes, expiresIn(t, w.ok(fleet.Kubeconfig, with(task, object{"duration": duration}))), 2)
	}
	for duration, message := range map[string]string{"90s": "needs a whole number of minutes", "soon": "needs a whole number of minutes", "5m": "must be at least 15"} {
		w.refused(fleet.Kubeconfig, with(task, object{"duration": duration}), "duration: "+message)
	}
	w.fails(gke.Cluster, cluster(`wait_timeout: 2s`), "wait_timeout of 2 s")
	w.fails(ack.Addons, waitFor(`{kind: Job, name: missing, operator: NotEmpty, timeout: 2s}`), "after 2 s")
}

func TestATasksCredentialsTellTheCloudOfABareName(t *testing.T) {
	w := withLocalCluster(t)
	w.AddACKCluster("demo")
	key := w.file("key.json", w.ServiceAccountKey(w.url, ci))
	w.ok(gke.Cluster, cluster(`{project: other-project, kubectl_path: ~/config, kubectl_context: demo}`))
	written := contents(t, w.env["HOME"]+"/config")
	delete(w.env, "GCP_PROJECT")
	removal := args(`{cluster: demo, location: us-central1-a, path: ~/config, state: absent}`)
	check := func() {
		w.refused(fleet.Kubeconfig, with(removal, args(`service_account_file: ~/missing.json`)), "service_account_file: ")
		w.refused(fleet.Kubeconfig, with(removal, args(`{profile: missing, location: null}`)), "profile")
		require.Contains(t, w.same(fleet.Kubeconfig, with(removal, object{"service_account_file": key})).warnings(), "stays")
		require.Equal(t, written, contents(t, w.env["HOME"]+"/config"))
	}
	check()
	require.Contains(t, w.ok(fleet.Kubeconfig, object{"cluster": "demo", "service_account_file": key}).warnings(), "credentials are not used")
	maps.DeleteFunc(w.env, func(name, _ string) bool { return strings.Contains(name, "REGION") })
	check()
	require.Contains(t, w.ok(fleet.Kubeconfig, object{"cluster": "demo", "location": zone, "service_account_file": key}).get("server"), "https://")
}
