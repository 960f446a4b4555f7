package conformance

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

const (
	ci       = "ci@demo-project.iam.gserviceaccount.com"
	deployer = "deployer@demo-project.iam.gserviceaccount.com"
)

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
