package conformance

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBadInputFailsBeforeAnyRequest(t *testing.T) {
	w := newWorld(t)
	for task, message := range map[string]string{
		`resource_lables: {a: b}`:                                   "resource_lables: unknown option; did you mean resource_labels?",
		`addons_config: {http_load_balancing: {enabled: true}}`:     "addons_config.http_load_balancing.enabled: unknown option; the keys here are disabled",
		`initial_node_count: three`:                                 `initial_node_count: needs a whole number, not "three"`,
		`initial_node_count: -1`:                                    "initial_node_count: must be at least 0",
		`initial_node_count: 99999999999`:                           "initial_node_count: \"99999999999\" is out of range",
		`node_config: {taints: [{key: a, effect: sometimes}]}`:      "node_config.taints[0].effect: needs one of",
		`node_config: [a, b]`:                                       "node_config: needs a mapping, not a list",
		`master_version: 1.30`:                                      `master_version: a version must be text; quote it`,
		`initial_cluster_version: 1.3`:                              `initial_cluster_version: a version must be text; quote it`,
		`resource_labels: {release: 1.10}`:                          `resource_labels["release"]: needs text but arrived as a decimal number`,
		`resource_labels: {Team: a}`:                                `resource_labels["Team"]: "Team" is not allowed`,
		`master_auth: {username: admin}`:                            "master_auth.username: GKE removed basic authentication",
		`status: RUNNING`:                                           "status: is set by the cloud",
		`name: ../other`:                                            "name: must hold only lower-case letters",
		`name: "demo?x=1"`:                                          "name: must hold only lower-case letters",
		`name: null`:                                                "name: is required",
		`project: a/b`:                                              "project: must be a project's id or number",
		`location: "us-central1-a/clusters/x#"`:                     "location: must be a zone or a region",
		`location: "-"`:                                             "location: must be a zone or a region",
		`location: null`:                                            "location: is required",
		`location: [us-central1-a, us-central1-b]`:                  "location: as a list names the nodes' zones, so zone must say",
		`zone: us-central1-b`:                                       "location: is us-central1-a but zone is us-central1-b",
		`locations: [us-central1-b]`:                                "locations: the nodes' zones must include the cluster's own zone",
		`locations: [us-central1-a, europe-west1-b]`:                `locations: "europe-west1-b" is not a zone of the region us-central1`,
		`locations: [us-central1-a, null]`:                          "locations[1]: is null",
		`state: gone`:                                               "state: needs one of present, absent",
		`wait_timeout: 0`:                                           "wait_timeout: must be at least 1",
		`env_type: "a\nb"`:                                          "env_type: ",
		`autopilot: {enabled: true}`:                                "autopilot.enabled: needs a region",
		`node_pools: [{name: a}]`:                                   "node_pools: cannot be given together with initial_node_count",
		`logging_service: stackdriver`:                              "logging_service: needs logging.googleapis.com/kubernetes or none",
		`network_config: {default_snat_status: true}`:               "network_config.default_snat_status: needs a mapping, not a boolean; the keys here are disabled",
		`{legacy_abac: {enabled: true}, legacyAbac: {enabled: no}}`: "legacy_abac: is given twice",
		`api_endpoints: {container: "http://gke.invalid/"}`:         "api_endpoints.container: plain http to gke.invalid would expose credentials",
		`api_endpoints: {containers: "http://127.0.0.1/"}`:          "api_endpoints.containers: unknown option; did you mean container?",
		`master_authorized_networks_config: {cidr_blocks: [{cidr_block: 10.0.0.1/8}]}`: "write 10.0.0.0/8 for the range or 10.0.0.1/32",
	} {
		out := w.refused(gke.Cluster, cluster(task), message)
		require.Empty(t, out.requests, task)
		require.NotContains(t, out.msg(), "problems with the options", task)
	}
}

func TestAllProblemsComeAtOnce(t *testing.T) {
	w := newWorld(t)
	delete(w.env, "GCP_ACCESS_TOKEN")
	w.refused(gke.Cluster, cluster(`{name: Demo, wait: maybe, colour: x, location: null}`),
		"5 problems", "- name: ", "- wait: ", "- colour: ", "- location: ", "- auth_kind: no credentials found")
}

func TestAPoolIsNeededOnlyToCreate(t *testing.T) {
	w := newWorld(t)
	w.refused(gke.Cluster, cluster(`initial_node_count: null`), "initial_node_count: must be 1 or more to create")
	w.ok(gke.Cluster, cluster())
	w.same(gke.Cluster, cluster(`initial_node_count: null`))
}

func endpoint(url string) object { return object{"api_endpoints": object{"container": url}} }

func TestUnreachableEndpointFailsSoon(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	address := listener.Addr().String()
	newWorld(t).refused(gke.Cluster, with(cluster(), endpoint("http://"+address)), "cannot reach "+address, "api_endpoints.container", "tried 3 times")
}

func TestAStrangers404IsNotAbsence(t *testing.T) {
	stranger := httptest.NewServer(http.NotFoundHandler())
	defer stranger.Close()
	newWorld(t).refused(gke.Cluster, with(cluster(`state: absent`), endpoint(stranger.URL)), "HTTP 404", "not the API's")
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	w := newWorld(t)
	redirect := httptest.NewServer(http.RedirectHandler(w.url+"/v1/projects/demo-project/locations/-/clusters", http.StatusFound))
	defer redirect.Close()
	require.Empty(t, w.refused(gke.Cluster, with(cluster(), endpoint(redirect.URL)), "HTTP 302").requests)
}

func TestEndpointSpellings(t *testing.T) {
	w := withCluster(t)
	for _, suffix := range []string{"", "/", "/v1", "/v1/"} {
		w.same(gke.Cluster, with(cluster(), endpoint(w.url+suffix)))
	}
}
