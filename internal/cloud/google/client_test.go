package google

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

const (
	robot    = "robot@demo-project.iam.gserviceaccount.com"
	deployer = "deployer@demo-project.iam.gserviceaccount.com"
	zonePath = "projects/demo-project/locations/us-central1-a"
)

// fixture is an emulator and an environment whose only metadata server is that emulator.
type fixture struct {
	*emulator.Server
	url string
	env cloud.Env
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{Server: emulator.New(emulator.Options{})}
	server := httptest.NewServer(f.Server)
	t.Cleanup(server.Close)
	t.Setenv("GCE_METADATA_HOST", server.Listener.Addr().String())
	f.url, f.env = server.URL, cloud.Env{
		Getenv: func(string) string { return "" }, Conceal: func(string) {}, FromEnv: func(string) bool { return false },
		RequestTimeout: time.Minute, Clients: &sync.Map{},
	}
	f.AllowImpersonation(robot, deployer)
	return f
}

func (f *fixture) client(t *testing.T, o Options) *Client {
	t.Helper()
	if o.APIEndpoints.Container == "" {
		o.APIEndpoints = Endpoints{Container: f.url, IAMCredentials: f.url}
	}
	c, err := New(o, f.env)
	require.NoError(t, err)
	return c
}

func (f *fixture) tokenRequests() (count int) {
	for _, request := range f.Requests() {
		if strings.HasSuffix(strings.ToLower(request.Path), "token") {
			count++
		}
	}
	return count
}

func (f *fixture) renewableCredentials() map[string]Options {
	key := string(f.ServiceAccountKey(f.url, robot))
	return map[string]Options{
		"key":           {ServiceAccountContents: key},
		"user":          {ServiceAccountContents: string(f.AuthorizedUserFile(f.url, "dev@example.com"))},
		"machine":       {AuthKind: "machineaccount"},
		"impersonation": {ServiceAccountContents: key, ImpersonateServiceAccount: deployer},
	}
}

func TestGoroutinesShareOneToken(t *testing.T) {
	f := newFixture(t)
	for name, options := range f.renewableCredentials() {
		// The second round starts with a cached token that the API rejects.
		for round := range 2 {
			f.RevokeTokens()
			f.ClearRequests()
			var group sync.WaitGroup
			for range 32 {
				c := f.client(t, options).In("demo-project")
				group.Go(func() {
					_, typedErr := c.GKEVersions(t.Context(), zonePath)
					_, err := c.Get(t.Context(), Container, zonePath+"/clusters")
					assert.NoError(t, errors.Join(typedErr, err))
				})
			}
			group.Wait()
			require.Equal(t, 1, f.tokenRequests(), "%s, round %d", name, round)
		}
	}
}

func TestTheLibrariesDoNotLog(t *testing.T) {
	t.Setenv("GOOGLE_SDK_GO_LOGGING_LEVEL", "debug")
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	require.NoError(t, err)
	defer output.Close()
	stderr := os.Stderr
	os.Stderr = output
	defer func() { os.Stderr = stderr }()

	f := newFixture(t)
	for _, options := range f.renewableCredentials() {
		_, err := f.client(t, options).GKEVersions(t.Context(), zonePath)
		require.NoError(t, err)
	}
	logged, err := os.ReadFile(output.Name())
	require.NoError(t, err)
	require.Empty(t, string(logged))
}

func TestIdentityIsStable(t *testing.T) {
	f := newFixture(t)
	const user = `{"client_id":"i","client_secret":"s","refresh_token":"r","type":"authorized_user"}`
	path := filepath.Join(t.TempDir(), "user.json")
	require.NoError(t, os.WriteFile(path, []byte("\ufeff"+user+"\n"), 0o600))
	digest := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:16] }
	for _, c := range []struct {
		options  Options
		identity string
	}{
		{Options{AccessToken: "abc"}, "token ba7816bf8f01cfea"},
		{Options{AccessToken: "abc", ImpersonateServiceAccount: deployer}, deployer},
		{Options{}, "machine default"},
		{Options{ServiceAccountEmail: robot}, "machine " + robot},
		{Options{ServiceAccountContents: string(f.ServiceAccountKey(f.url, robot))}, robot},
		{Options{ServiceAccountContents: "\ufeff " + user + "\n"}, "file " + digest(user)},
		{Options{ServiceAccountContents: jsondoc.ParseOrNil([]byte(user))}, "file " + digest(user)},
		{Options{ServiceAccountFile: path}, "file " + digest(user+"\n")},
	} {
		require.Equal(t, c.identity, f.client(t, c.options).Identity())
	}
	require.Empty(t, f.Requests(), "New sends nothing")
}

func TestAUniverseHasItsOwnHosts(t *testing.T) {
	f := newFixture(t)
	var hosts []string
	inMemory := cloud.RoundTripperFunc(func(request *http.Request) (*http.Response, error) {
		hosts = append(hosts, request.URL.Scheme+"://"+request.URL.Host)
		if request.Body == nil {
			request.Body = http.NoBody
		}
		recorder := httptest.NewRecorder()
		f.ServeHTTP(recorder, request)
		return recorder.Result(), nil
	})
	options := Options{ServiceAccountContents: string(f.UniverseKey(f.url, robot, "universe.test")), ImpersonateServiceAccount: deployer}
	options.APIEndpoints.CloudResourceManager = "https://private.test"
	c, err := newClient(options, f.env, inMemory)
	require.NoError(t, err)
	_, err = c.GKEVersions(t.Context(), zonePath)
	require.NoError(t, err)
	_, err = c.FindProject(t.Context(), "demo-project")
	require.NoError(t, err)
	require.Equal(t, []string{"https://iamcredentials.universe.test", "https://container.universe.test", "https://private.test"}, hosts)
}

func TestAHangingTokenEndpointCanBeRetried(t *testing.T) {
	f := newFixture(t)
	f.env.RequestTimeout = 100 * time.Millisecond
	f.Inject(emulator.Fault{Path: "oken", Kind: emulator.FaultHang, Times: -1})
	for name, options := range f.renewableCredentials() {
		_, err := f.client(t, options).GKEVersions(t.Context(), zonePath)
		require.Contains(t, []cloud.Kind{cloud.Unreachable, cloud.Transient}, cloud.KindOf(err), name)
	}
}

func TestRegionOf(t *testing.T) {
	for location, region := range map[string]string{
		"us-central1": "us-central1", "us-central1-a": "us-central1", "us-central1-ai1a": "us-central1", "-": "-", "": "",
		"u-germany-northeast1": "u-germany-northeast1", "u-germany-northeast1-b": "u-germany-northeast1",
	} {
		require.Equal(t, region, RegionOf(location))
	}
}

func TestGKEWrites(t *testing.T) {
	f := newFixture(t)
	c, ctx := f.client(t, Options{ServiceAccountContents: string(f.ServiceAccountKey(f.url, robot)), QuotaProject: "billing"}), t.Context()
	// finish waits for an operation, and returns the write that started it.
	finish := func(operation *cloud.Operation, err error) emulator.Request {
		require.NoError(t, err)
		requests := f.Requests()
		progress, err := operation.Poll(ctx)
		require.NoError(t, err)
		require.Equal(t, cloud.Progress{Done: true}, progress)
		return requests[len(requests)-1]
	}
	body := jsondoc.Object{"cluster": jsondoc.Object{"name": "c", "initialNodeCount": 1}}
	finish(c.Start(ctx, Request{API: Container, Method: http.MethodPost, Path: zonePath + "/clusters", Body: body}, zonePath))

	f.RevokeTokens() // The body must be sent again after the renewal.
	resize := finish(c.SetNodePoolSize(ctx, zonePath, "c", "default-pool", 0))
	require.JSONEq(t, `{"nodeCount": 0}`, string(resize.RawBody))
	require.Equal(t, "cloudkube.clusters", resize.Header.Get("User-Agent"))
	require.Equal(t, "billing", resize.Header.Get("X-Goog-User-Project"))

	finish(c.DeleteNodePool(ctx, zonePath, "c", "default-pool"))
	_, err := c.DeleteNodePool(ctx, zonePath, "c", "default-pool")
	require.Equal(t, cloud.NotFound, cloud.KindOf(err))

	f.Inject(emulator.Fault{Kind: emulator.FaultBusy})
	_, err = c.DeleteCluster(ctx, zonePath, "c")
	require.Equal(t, cloud.Busy, cloud.KindOf(err))
	finish(c.DeleteCluster(ctx, zonePath, "c"))
	_, err = c.Get(ctx, Container, zonePath+"/clusters/c")
	require.Equal(t, cloud.NotFound, cloud.KindOf(err))
}

func TestANameCannotAlterAGKEURL(t *testing.T) {
	f := newFixture(t)
	c := f.client(t, Options{AccessToken: emulator.AccessToken})
	for name, escaped := range map[string]string{"a b": "a%20b", "a?b#c": "a%3Fb%23c", "a%2Fb": "a%252Fb", "{name}": "%7Bname%7D"} {
		f.ClearRequests()
		_, _ = c.DeleteNodePool(t.Context(), cloud.Path("projects", "eu0:p", "locations", "us-central1"), "c", name)
		require.Equal(t, "/v1/projects/eu0:p/locations/us-central1/clusters/c/nodePools/"+escaped, f.Requests()[0].Path)
	}
	f.ClearRequests()
	for _, name := range []string{"", ".", "..", "a/b", "../.."} {
		_, err := c.DeleteNodePool(t.Context(), zonePath, "c", name)
		require.Equal(t, cloud.Invalid, cloud.KindOf(err), name)
	}
	require.Empty(t, f.Requests())
}

func TestTypedAndUntypedCallsAgreeOnErrorKinds(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct {
		status int
		body   string
		kind   cloud.Kind
	}{
		{200, "null", cloud.Transient}, {200, "", cloud.Transient}, {200, "<html>", cloud.Transient}, {200, "[]", cloud.Transient},
		{204, "", cloud.Transient}, {302, "", cloud.Invalid}, {404, "<html>", cloud.Invalid}, {502, "null", cloud.Transient},
		{404, `{"error": {"status": "NOT_FOUND", "message": "No."}}`, cloud.NotFound},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
			assert.True(t, strings.HasPrefix(request.URL.Path, "/prefix/v1/projects/"), request.URL.Path)
			reply.Header().Set("Location", "/elsewhere")
			reply.WriteHeader(c.status)
			_, _ = io.WriteString(reply, c.body)
		}))
		client := f.client(t, Options{AccessToken: "t", APIEndpoints: Endpoints{Container: server.URL + "/prefix/v1"}})
		for _, err := range gkeCallErrors(t.Context(), client) {
			require.Equal(t, c.kind, cloud.KindOf(err), "%d %s: %v", c.status, c.body, err)
		}
		server.Close()
	}
}

func gkeCallErrors(ctx context.Context, c *Client) []error {
	errs := make([]error, 4)
	_, errs[0] = c.Get(ctx, Container, zonePath)
	_, errs[1] = c.GKEVersions(ctx, zonePath)
	_, errs[2] = c.pollGKE(ctx, zonePath+"/operations/o")
	_, errs[3] = c.SetNodePoolSize(ctx, zonePath, "c", "p", 1)
	return errs
}

func TestAnExecutablesOutputIsNeverEchoed(t *testing.T) {
	t.Setenv("GOOGLE_EXTERNAL_ACCOUNT_ALLOW_EXECUTABLES", "1")
	f := newFixture(t)
	file := jsondoc.AsObject(jsondoc.ParseOrNil(f.ExternalAccountFile(f.url, "", "")))
	file["credential_source"] = jsondoc.Object{"executable": jsondoc.Object{"command": "echo MARKER"}}
	_, _, err := f.client(t, Options{ServiceAccountContents: file}).Token(t.Context())
	require.Equal(t, cloud.Denied, cloud.KindOf(err))
	require.ErrorContains(t, err, "credential_source.executable")
	require.NotContains(t, err.Error(), "MARKER")
}

func TestAMetadataRefusalIsNotBlamedOnImpersonation(t *testing.T) {
	f := newFixture(t)
	f.Inject(emulator.Fault{Path: "/computeMetadata/", Kind: emulator.Fault403})
	_, _, err := f.client(t, Options{AuthKind: "machineaccount", ImpersonateServiceAccount: deployer}).Token(t.Context())
	require.ErrorContains(t, err, "Check which account or role this machine runs as")
}
