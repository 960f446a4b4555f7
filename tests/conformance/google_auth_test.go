package conformance

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

const (
	ci       = "ci@demo-project.iam.gserviceaccount.com"
	deployer = "deployer@demo-project.iam.gserviceaccount.com"
)

// A world names its own metadata server. A task that is run without one gets a port on which nothing can listen.
func init() {
	if os.Getenv(moduleVariable) == "" {
		_ = os.Setenv("GCE_METADATA_HOST", "127.0.0.1:0")
	}
}

// callers returns who made the resource calls, and how many requests asked for a token.
func (o outcome) callers() (principals map[string]bool, exchanges int) {
	principals = map[string]bool{}
	for _, request := range o.requests {
		if strings.HasSuffix(strings.ToLower(request.Path), "token") {
			exchanges++
		} else {
			principals[request.Principal] = true
		}
	}
	return principals, exchanges
}

func TestCredentials(t *testing.T) {
	key := func(w *world) []byte { return w.ServiceAccountKey(w.url, ci) }
	for name, c := range map[string]struct {
		options   func(w *world) object
		principal string
		exchanges int
	}{
		"a token": {func(w *world) object { return object{"access_token": w.TokenFor(ci) + "\n"} }, ci, 0},
		"a key file under ~": {func(w *world) object {
			w.file("key.json", key(w))
			return object{"auth_kind": "ServiceAccount", "service_account_file": "~/key.json"}
		}, ci, 1},
		"a key file saved on Windows": {func(w *world) object {
			saved := append([]byte("\ufeff"), bytes.ReplaceAll(append(key(w), "\n\n"...), []byte("\n"), []byte("\r\n"))...)
			return object{"service_account_file": w.file("key.json", saved)}
		}, ci, 1},
		"a key as text":      {func(w *world) object { return object{"service_account_contents": string(key(w))} }, ci, 1},
		"a key as a mapping": {func(w *world) object { return object{"service_account_contents": json.RawMessage(key(w))} }, ci, 1},
		"a key in the environment, which also names the project": {func(w *world) object {
			w.env["GCP_SERVICE_ACCOUNT_CONTENTS"], w.env["GCP_PROJECT"] = string(key(w)), ""
			return nil
		}, ci, 1},
		"the task outranks the environment": {func(w *world) object {
			w.env["GCP_AUTH_KIND"], w.env["GCP_ACCESS_TOKEN"], w.env["GCP_SERVICE_ACCOUNT_FILE"] = "accesstoken", emulator.AccessToken, "/missing"
			return object{"service_account_contents": string(key(w))}
		}, ci, 1},
		"the machine's account": {func(*world) object { return object{"auth_kind": "machineaccount"} }, emulator.MachineAccount, 1},
		"default credentials from the variable": {func(w *world) object {
			w.env["GOOGLE_APPLICATION_CREDENTIALS"] = w.file("key.json", key(w))
			return object{"auth_kind": "application"}
		}, ci, 1},
		"default credentials from gcloud's login": {func(w *world) object {
			w.file(".config/gcloud/application_default_credentials.json", w.AuthorizedUserFile(w.url, "dev@example.com"))
			return nil
		}, "dev@example.com", 1},
		"default credentials from the metadata server": {func(w *world) object {
			require.NotEmpty(t, w.env["GCE_METADATA_HOST"])
			delete(w.env, "NO_GCE_CHECK")
			return nil
		}, emulator.MachineAccount, 1},
		// Google has no call that does both the exchange and the impersonation.
		"federation into a service account": {func(w *world) object {
			return object{"service_account_file": w.file("wif.json", w.ExternalAccountFile(w.url, w.file("oidc", []byte("subject")), deployer))}
		}, deployer, 2},
		"federation as the pool's own principal": {func(w *world) object {
			return object{"service_account_file": w.file("wif.json", w.ExternalAccountFile(w.url, w.file("oidc", []byte("subject")), ""))}
		}, "principalSet://iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/pool-1/*", 1},
		"impersonation from a key": {func(w *world) object {
			w.AllowImpersonation(ci, deployer)
			w.Deny(ci)
			return object{"service_account_contents": string(key(w)), "impersonate_service_account": deployer}
		}, deployer, 1},
		"impersonation from a token": {func(w *world) object {
			w.AllowImpersonation(ci, deployer)
			w.Deny(ci)
			return object{"access_token": w.TokenFor(ci), "impersonate_service_account": deployer}
		}, deployer, 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			delete(w.env, "GCP_ACCESS_TOKEN")
			out := w.ok(gke.Cluster, with(cluster(), c.options(w)))
			principals, exchanges := out.callers()
			require.Equal(t, map[string]bool{c.principal: true}, principals)
			require.Equal(t, c.exchanges, exchanges)
			require.NotContains(t, jsondoc.Format(out.result), "PRIVATE KEY")
		})
	}
}

func TestBadCredentialsAreExplainedAndNeverEchoed(t *testing.T) {
	w := newWorld(t)
	delete(w.env, "GCP_ACCESS_TOKEN")
	const marker = "MARKER-4f1c"
	const truncated = "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADAN\n-----END PRIVATE KEY-----\n"
	stranger := string(emulator.New(emulator.Options{}).ServiceAccountKey(w.url, ci))
	for _, c := range []struct {
		options object
		message string
	}{
		{nil, "auth_kind: no credentials found"},
		{object{"auth_kind": "accesstoken"}, "access_token: is required"},
		{object{"auth_kind": "serviceaccount"}, "service_account_file: auth_kind serviceaccount needs"},
		{object{"auth_kind": "application", "access_token": marker}, "access_token: is only for auth_kind accesstoken"},
		{object{"access_token": marker, "service_account_file": "/k"}, "both access_token and service_account_file"},
		{object{"access_token": "Bearer " + marker}, "access_token: holds a space"},
		{object{"access_token": []any{marker}}, "access_token: needs text, not a list"},
		{object{"access_token": marker}, "HTTP 401"},
		{object{"service_account_contents": "/keys/" + marker + ".json"}, "for a path, use service_account_file"},
		{object{"service_account_contents": `{"private_key": "` + marker}, "service_account_contents: is not the JSON"},
		{object{"service_account_contents": object{"type": "service_account", "client_email": ci, "private_key": marker}}, "private_key in PEM form"},
		{object{"service_account_contents": object{"type": "service_account", "client_email": ci, "private_key": truncated}}, "private_key in PEM form"},
		{object{"service_account_contents": object{"type": "authorized_user", "refresh_token": marker}}, "lacks something"},
		{object{"service_account_contents": object{"type": "authorized_user", "universe_domain": "a.test/" + marker}}, "not a domain name"},
		{object{"service_account_contents": object{"type": marker}}, "no type that is known"},
		{object{"service_account_file": `{"private_key": "` + marker + `"}`}, "service_account_contents takes the key itself"},
		{object{"service_account_file": "/missing.json"}, "service_account_file: cannot read /missing.json: no such file"},
		{object{"service_account_contents": stranger}, "get an access token"},
		{object{"service_account_contents": stranger, "impersonate_service_account": deployer}, "HTTP 401"},
		{object{"access_token": w.TokenFor(ci), "impersonate_service_account": deployer}, "roles/iam.serviceAccountTokenCreator"},
		{object{"api_endpoints": object{"container": "https://user:" + marker + "@localhost/"}, "access_token": "t"}, "without a user"},
	} {
		out := w.refused(gke.Cluster, with(cluster(), c.options), c.message)
		require.NotContains(t, jsondoc.Format(out.result), marker)
		require.LessOrEqual(t, len(out.requests), 1, "a permanent error is not retried")
	}
}

func TestASecretThatTheServerEchoesIsMasked(t *testing.T) {
	w := newWorld(t)
	w.Inject(emulator.Fault{Kind: emulator.Fault503, Message: "bad token " + emulator.AccessToken, Times: -1})
	out := w.refused(gke.Cluster, cluster(), "bad token ********")
	require.NotContains(t, jsondoc.Format(out.result)+strings.Join(out.progress, ""), emulator.AccessToken)
}

func TestATokenIsRenewedDuringALongWait(t *testing.T) {
	for _, target := range []any{nil, deployer} {
		w := newWorldWith(t, emulator.Options{OperationTime: 80 * time.Minute, TokenLifetime: time.Hour})
		w.AllowImpersonation(ci, deployer)
		auth := object{"service_account_contents": string(w.ServiceAccountKey(w.url, ci)), "impersonate_service_account": target}
		_, exchanges := w.ok(gke.Cluster, with(cluster(), auth)).callers()
		require.Equal(t, 2, exchanges, "as %v", target)
	}
}

func TestAFailingTokenEndpointIsRetried(t *testing.T) {
	w := withCluster(t)
	w.AllowImpersonation(ci, deployer)
	key := string(w.ServiceAccountKey(w.url, ci))
	for path, target := range map[string]any{"/token": nil, ":generateAccessToken": deployer} {
		for _, kind := range []string{emulator.Fault429, emulator.Fault503, emulator.FaultReset, emulator.FaultHTML502} {
			w.Inject(emulator.Fault{Path: path, Kind: kind, Times: 4})
			_, exchanges := w.same(gke.Cluster, with(cluster(), object{"service_account_contents": key, "impersonate_service_account": target})).callers()
			require.Equal(t, 5, exchanges, "%s at %s", kind, path)
		}
	}
}

func TestQuotaProjectAndUserAgent(t *testing.T) {
	for _, request := range newWorld(t).ok(gke.Cluster, cluster(`{quota_project: billing, env_type: staging}`)).requests {
		require.Equal(t, "billing", request.Header.Get("X-Goog-User-Project"))
		require.Equal(t, "cloudkube.clusters staging", request.Header.Get("User-Agent"))
	}
}

// notExempt respells a loopback URL, so that the ban on plain http and the proxy both treat it as remote.
func notExempt(loopback string) string { return strings.Replace(loopback, "127.0.0.1", "LOCALHOST", 1) }

// otherCloudMetadata plays the metadata services of Azure and AWS, and counts the requests.
func otherCloudMetadata(t *testing.T) (string, *atomic.Int32) {
	t.Helper()
	type route struct{ header, value, reply string }
	const session = "X-Aws-Ec2-Metadata-Token"
	routes := map[string]route{
		"GET /metadata/identity/oauth2/token":                 {"Metadata", "True", `{"access_token": "azure-subject"}`},
		"PUT /latest/api/token":                               {session + "-Ttl-Seconds", "300", "s1"},
		"GET /latest/meta-data/placement/availability-zone":   {session, "s1", "eu-west-1a"},
		"GET /latest/meta-data/iam/security-credentials":      {session, "s1", "role"},
		"GET /latest/meta-data/iam/security-credentials/role": {session, "s1", `{"AccessKeyId": "id", "SecretAccessKey": "key", "Token": "t"}`},
	}
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		requests.Add(1)
		found, known := routes[request.Method+" "+request.URL.Path]
		if !known || request.Header.Get(found.header) != found.value {
			reply.WriteHeader(http.StatusBadRequest)
			return
		}
		_, _ = io.WriteString(reply, found.reply)
	}))
	t.Cleanup(server.Close)
	return notExempt(server.URL), &requests
}

func azureFile(w *world, metadataURL string) object {
	return with(jsondoc.AsObject(jsondoc.ParseOrNil(w.ExternalAccountFile(w.url, "", deployer))), object{"credential_source": object{
		"url": metadataURL + "/metadata/identity/oauth2/token?api-version=2018-02-01", "headers": object{"Metadata": "True"},
		"format": object{"type": "json", "subject_token_field_name": "access_token"},
	}})
}

func TestFederationReadsAMetadataServiceOverPlainHTTP(t *testing.T) {
	for _, name := range []string{"AWS_REGION", "AWS_DEFAULT_REGION", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"} {
		t.Setenv(name, "")
	}
	w := withCluster(t)
	metadataURL, _ := otherCloudMetadata(t)
	for subject, file := range map[string]any{
		"azure-subject":               azureFile(w, metadataURL),
		"sts.eu-west-1.amazonaws.com": string(w.AWSAccountFile(w.url, metadataURL, deployer)),
	} {
		out := w.same(gke.Cluster, with(cluster(), object{"service_account_contents": file}))
		principals, _ := out.callers()
		require.Equal(t, map[string]bool{deployer: true}, principals)
		require.Contains(t, out.requests[0].Body["subject_token"], subject)
	}
}

func TestFederationSendsNoTokenOverPlainHTTP(t *testing.T) {
	w := withCluster(t)
	metadataURL, requests := otherCloudMetadata(t)
	for _, endpoint := range []string{"token_url", "service_account_impersonation_url"} {
		requests.Store(0)
		file := with(azureFile(w, metadataURL), object{endpoint: metadataURL + "/v1/token"})
		w.refused(gke.Cluster, with(cluster(), object{"service_account_contents": file}), "would expose credentials")
		require.EqualValues(t, 1, requests.Load(), "only the subject token is read")
	}
}

func TestX509FederationIsRefusedByName(t *testing.T) {
	w := newWorld(t)
	for _, certificate := range []object{{"use_default_certificate_config": true}, {"certificate_config_location": w.file("config.json", []byte("{}"))}} {
		file := with(azureFile(w, ""), object{"credential_source": object{"certificate": certificate}})
		out := w.refused(gke.Cluster, with(cluster(), object{"service_account_contents": file}),
			"service_account_contents: uses X.509 federation", "not supported")
		require.Empty(t, out.requests)
	}
}

// requestedScopes returns the scopes of the last request for a token.
func (o outcome) requestedScopes() (scopes []string) {
	for _, request := range o.requests {
		query, _ := url.ParseQuery(request.Query)
		switch assertion := jsondoc.Text(request.Body["assertion"]); {
		case assertion != "":
			claims, _ := base64.RawURLEncoding.DecodeString(strings.Split(assertion, ".")[1])
			scopes = strings.Fields(jsondoc.GetAs[string](jsondoc.ParseOrNil(claims), "scope"))
		case query.Has("scopes"):
			scopes = strings.Split(query.Get("scopes"), ",")
		case strings.HasSuffix(request.Path, ":generateAccessToken"):
			scopes = jsondoc.Strings(request.Body["scope"])
		}
	}
	return scopes
}

func TestDefaultScopesLetAClusterSeeTheEmail(t *testing.T) {
	const prefix = "https://www.googleapis.com/auth/"
	w := withCluster(t)
	w.AllowImpersonation(ci, deployer)
	for _, auth := range []object{
		{"service_account_contents": string(w.ServiceAccountKey(w.url, ci))},
		{"access_token": w.TokenFor(ci), "impersonate_service_account": deployer},
		{"service_account_contents": string(w.ExternalAccountFile(w.url, w.file("oidc", []byte("subject")), deployer))},
		{"auth_kind": "machineaccount"},
	} {
		out := w.ok(gke.Cluster, with(cluster(`kubectl_path: ~/config`), auth))
		require.Equal(t, []string{prefix + "cloud-platform", prefix + "userinfo.email"}, out.requestedScopes())
		out = w.ok(gke.Cluster, with(cluster(`scopes: [cloud-platform]`), auth))
		require.Equal(t, []string{prefix + "cloud-platform"}, out.requestedScopes())
	}
}

func TestAKeyOfAnotherUniverse(t *testing.T) {
	w := newWorld(t)
	w.AllowImpersonation(ci, deployer)
	key := string(w.UniverseKey(w.url, ci, "universe.test"))
	options := cluster(`{location: u-germany-northeast1, autopilot: {enabled: true}, initial_node_count: null}`)
	options["service_account_contents"] = key

	principals, exchanges := w.ok(gke.Cluster, options).callers()
	require.Equal(t, map[string]bool{ci: true}, principals)
	require.Zero(t, exchanges, "the key signs its own token")
	principals, _ = w.same(gke.Cluster, with(options, object{"impersonate_service_account": deployer})).callers()
	require.Equal(t, map[string]bool{deployer: true}, principals)

	client, err := google.New(google.Options{ServiceAccountContents: key}, cloud.Env{
		Conceal: func(string) {}, FromEnv: func(string) bool { return false }, Clients: &sync.Map{},
	})
	require.NoError(t, err)
	require.Equal(t, "https://u-germany-northeast1-connectgateway.universe.test/v1/projects/1/locations/u-germany-northeast1/memberships/m",
		client.GatewayURL("projects/1/locations/u-germany-northeast1/memberships/m"))
}

func TestARegionWithThreePartsHasZones(t *testing.T) {
	w := newWorld(t)
	w.refused(gke.Cluster, cluster(`{location: u-germany-northeast1, locations: [u-germany-south1-a]}`), "is not a zone of the region u-germany-northeast1")
	w.converge(gke.Cluster, cluster(`{location: u-germany-northeast1, locations: [u-germany-northeast1-a]}`))
}

func TestTheMetadataServerAsALastResort(t *testing.T) {
	w := withCluster(t)
	delete(w.env, "GCP_ACCESS_TOKEN")
	require.Empty(t, w.refused(gke.Cluster, cluster(), "no credentials found").requests, "NO_GCE_CHECK is set")

	delete(w.env, "NO_GCE_CHECK")
	w.Inject(emulator.Fault{Path: "/computeMetadata/", Kind: emulator.Fault403})
	require.Len(t, w.refused(gke.Cluster, cluster(), "no credentials found").requests, 1)

	w.Inject(emulator.Fault{Path: "/computeMetadata/", Kind: emulator.Fault503, Times: 2})
	_, exchanges := w.same(gke.Cluster, cluster()).callers()
	require.Equal(t, 3, exchanges)

	principals, _ := w.same(gke.Cluster, with(cluster(), object{"service_account_email": ci})).callers()
	require.Equal(t, map[string]bool{ci: true}, principals)
}
