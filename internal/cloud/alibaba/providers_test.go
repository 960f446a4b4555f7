package alibaba

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/tests/emulator"
)

const instanceCredentials = "/latest/meta-data/ram/security-credentials/" + emulator.AlibabaInstanceRole

func closedServer() string {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	return server.URL
}

func TestIdentity(t *testing.T) {
	f := newFixture(t)
	f.withMetadata(f.url)
	for want, options := range map[string]func() Options{
		"id": func() Options { return Options{AccessKey: "id", SecretKey: "secret"} },
		"STS.id": func() Options {
			return f.profile(`"mode": "StsToken", "access_key_id": "STS.id", "access_key_secret": "s", "sts_token": "t"`)
		},
		adminRole: ownerAsAdmin,
		"oidc-role": func() Options {
			return Options{RoleARN: "oidc-role", OIDCProviderARN: "p", OIDCTokenFile: f.file("token", "t")}
		},
		"instance ":  func() Options { return Options{} },
		"instance a": func() Options { return Options{InstanceRole: "a"} },
		"profile p":  func() Options { return f.profile(`"mode": "OAuth"`) },
	} {
		require.Equal(t, want, f.client(options()).Identity())
	}
	c, err := New(Options{AccessKey: "id"}, f.env())
	require.Error(t, err)
	require.Empty(t, c.Identity())
}

func TestSTSFailuresAreClassifiedAndNeverEchoed(t *testing.T) {
	for name, c := range map[string]struct {
		status  int
		body    string
		kind    cloud.Kind
		message string
	}{
		"over a quota":         {429, `{"Code": "QuotaExceeded.NodePool", "Message": "too many"}`, cloud.Denied, "too many"},
		"throttled":            {400, `{"Code": "Throttling.User", "Message": "slow down"}`, cloud.Throttled, "slow down"},
		"unavailable":          {503, `<html>MARKER</html>`, cloud.Unreachable, "HTTP 503"},
		"denied":               {403, `{"Code": "NoPermission", "Message": "no", "RequestId": "r1"}`, cloud.Denied, "HTTP 403 NoPermission: get credentials: no (request r1)"},
		"bad signature":        {400, `{"Code": "SignatureDoesNotMatch", "Message": "MARKER"}`, cloud.Denied, "alicloud_secret_key"},
		"incomplete signature": {400, `{"Code": "IncompleteSignature", "Message": "server string to sign is: MARKER"}`, cloud.Denied, "the signature is wrong"},
		"redirect":             {307, ``, cloud.Denied, "alicloud_sts_endpoint"},
		"not JSON":             {200, `MARKER`, cloud.Unreachable, "the reply holds no credentials"},
		"no expiry":            {200, `{"Credentials": {"AccessKeyId": "a", "AccessKeySecret": "MARKER", "SecurityToken": "t"}}`, cloud.Unreachable, "the reply holds no credentials"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			failures := 0
			f.intercept = func(w http.ResponseWriter, _ *http.Request) bool {
				if failures++; failures > 1 {
					return false
				}
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
				return true
			}
			client := f.client(ownerAsAdmin())
			err := f.call(client)
			require.Equal(t, c.kind, cloud.KindOf(err))
			require.ErrorContains(t, err, c.message)
			require.NotContains(t, err.Error(), "MARKER")
			require.Equal(t, adminRole, f.principal(client))
		})
	}
}

func TestAnUnreachableSTSIsNamedWithoutTheSignedURL(t *testing.T) {
	f := newFixture(t)
	o := ownerAsAdmin()
	o.Region, o.Endpoint, o.STSEndpoint = emulator.AlibabaRegion, f.url, closedServer()
	c, err := New(o, f.env())
	require.NoError(t, err)
	err = f.call(c)
	require.Equal(t, cloud.Unreachable, cloud.KindOf(err))
	require.ErrorContains(t, err, "alicloud_sts_endpoint")
	require.NotContains(t, err.Error(), "Signature")
}

func TestOIDCSendsTheFilesLatestToken(t *testing.T) {
	t.Setenv("ALIBABA_CLOUD_OIDC_TOKEN", "from.the.variable")
	f := newFixture(t)
	f.AllowAssumeRole("provider", adminRole)
	c := f.client(Options{RoleARN: adminRole, OIDCProviderARN: "provider", OIDCTokenFile: f.file("token", "\ufefffirst\r\n")})
	require.Equal(t, adminRole, f.principal(c))
	require.Equal(t, adminRole, f.principal(c))
	f.file("token", "second\n")
	f.elapsed.Add(int64(2 * time.Hour))
	require.Equal(t, adminRole, f.principal(c))

	var tokens []any
	for _, request := range f.requests("AssumeRoleWithOIDC") {
		tokens = append(tokens, request.Body["OIDCToken"])
	}
	require.Equal(t, []any{"first", "second"}, tokens)
}

func TestInstanceRole(t *testing.T) {
	f := newFixture(t)
	f.withMetadata(f.url)
	f.vars["ALIBABA_CLOUD_IMDSV1_DISABLED"] = "true"
	for _, name := range []string{emulator.AlibabaInstanceRole, ""} {
		require.Equal(t, emulator.AlibabaInstanceRoleARN, f.principal(f.client(Options{InstanceRole: name})))
		requests := f.Requests()
		_, concealed := f.concealed.Load(requests[len(requests)-1].Header.Get("X-Acs-Security-Token"))
		require.True(t, concealed)
	}
	require.Equal(t, cloud.Denied, cloud.KindOf(f.call(f.client(Options{InstanceRole: "another"}))))

	f.AllowAssumeRole(emulator.AlibabaInstanceRoleARN, adminRole)
	require.Equal(t, adminRole, f.principal(f.client(f.profile(`"mode": "RamRoleArnWithRoleName", "ram_role_arn": "`+adminRole+`"`))))
	require.Equal(t, emulator.AlibabaInstanceRoleARN, f.principal(f.client(f.profile(`"ram_role_name": "`+emulator.AlibabaInstanceRole+`"`))))

	f.Inject(emulator.Fault{Path: instanceCredentials, Kind: emulator.Fault503})
	c := f.client(Options{})
	require.Equal(t, cloud.Unreachable, cloud.KindOf(f.call(c)))
	require.Equal(t, emulator.AlibabaInstanceRoleARN, f.principal(c))

	f.Inject(emulator.Fault{Method: http.MethodPut, Kind: emulator.Fault403, Times: -1})
	require.ErrorContains(t, f.call(f.client(Options{InstanceRole: emulator.AlibabaInstanceRole})), "HTTP 403")
	delete(f.vars, "ALIBABA_CLOUD_IMDSV1_DISABLED")
	require.Equal(t, emulator.AlibabaInstanceRoleARN, f.principal(f.client(Options{})))
}

func TestTheCredentialsURIComesAfterTheInstanceRole(t *testing.T) {
	f, other := newFixture(t), newFixture(t)
	f.withMetadata(closedServer())
	require.ErrorContains(t, f.call(f.client(Options{})), "no credentials found")

	f.vars["ALIBABA_CLOUD_CREDENTIALS_URI"] = f.url + instanceCredentials + "?key=MARKER"
	c := f.client(Options{})
	require.Equal(t, emulator.AlibabaInstanceRoleARN, f.principal(c))
	require.Regexp(t, "^uri [0-9a-f]{16}$", c.Identity())

	f.withMetadata(f.url)
	f.vars["ALIBABA_CLOUD_CREDENTIALS_URI"] = other.url
	c = f.client(Options{})
	require.NoError(t, f.call(c))
	require.Equal(t, "instance ", c.Identity())
	require.Empty(t, other.Requests())
}

func TestAnExternalCommandRunsOnceAndLeavesTheFileAlone(t *testing.T) {
	f := newFixture(t)
	id, secret := f.AlibabaUser("dev")
	runs := f.file("runs", "")
	script := f.file("script", fmt.Sprintf(`echo run >> %s; echo '{"mode": "AK", "access_key_id": %q, "access_key_secret": %q}'`, runs, id, secret))
	o := f.profile(`"mode": "External", "process_command": "sh ` + script + `"`)
	c := f.client(o)
	for range 3 {
		require.Equal(t, "dev", f.principal(c))
	}
	read := func(path string) string {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(data)
	}
	require.Equal(t, 1, strings.Count(read(runs), "run"))
	require.NotContains(t, read(o.ProfileFile), secret)

	f.file("script", "echo MARKER >&2; exit 1")
	require.EqualError(t, f.call(f.client(o)), `get credentials: the profile "p", of mode External, gave no credentials; check that the aliyun CLI works with it`)
}
