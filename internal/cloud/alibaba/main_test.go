package alibaba

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/tests/emulator"
)

const adminRole = "acs:ram::" + emulator.AlibabaAccount + ":role/admin"

// TestMain sends metadata requests, and all others that are not for loopback, to a server that fails the run.
func TestMain(m *testing.M) {
	var stray atomic.Bool
	fence := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		stray.Store(true)
		w.WriteHeader(http.StatusForbidden)
	}))
	metadataURL = &url.URL{Scheme: "http", Host: fence.Listener.Addr().String()}
	for name, value := range map[string]string{"HTTP_PROXY": fence.URL, "HTTPS_PROXY": fence.URL, "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	code := m.Run()
	if stray.Load() {
		fmt.Println("a test tried to reach a host other than its own server")
		code = 1
	}
	os.Exit(code)
}

// fixture is an emulator and a task's environment.
type fixture struct {
	*emulator.Server
	t    *testing.T
	url  string
	vars map[string]string
	// elapsed moves the emulator's clock, but not the library's.
	elapsed atomic.Int64
	// intercept answers a request in the emulator's place, and then returns true.
	intercept func(http.ResponseWriter, *http.Request) bool
	concealed sync.Map
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{t: t, vars: map[string]string{"HOME": t.TempDir(), "ALIBABA_CLOUD_ECS_METADATA_DISABLED": "true"}}
	f.Server = emulator.New(emulator.Options{Now: func() time.Time { return time.Now().Add(time.Duration(f.elapsed.Load())) }})
	f.AllowAssumeRole(emulator.AlibabaOwner, adminRole)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if f.intercept == nil || !f.intercept(w, r) {
			f.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	f.url = server.URL
	return f
}

// withMetadata makes the server at address the instance's metadata service.
func (f *fixture) withMetadata(address string) {
	previous := metadataURL
	parsed, err := url.Parse(address)
	require.NoError(f.t, err)
	metadataURL = parsed
	f.t.Cleanup(func() { metadataURL = previous })
	delete(f.vars, "ALIBABA_CLOUD_ECS_METADATA_DISABLED")
	f.t.Setenv("ALIBABA_CLOUD_ECS_METADATA_DISABLED", "")
	f.t.Setenv("ALIBABA_CLOUD_ECS_METADATA", "")
}

func (f *fixture) env() cloud.Env {
	return cloud.Env{
		Getenv: func(name string) string { return f.vars[name] }, FromEnv: func(string) bool { return false },
		Conceal: func(secret string) { f.concealed.Store(secret, true) }, Warn: func(string) {},
		RequestTimeout: time.Minute, Clients: &sync.Map{},
	}
}

func (f *fixture) client(o Options) *Client {
	f.t.Helper()
	o.Region, o.Endpoint, o.STSEndpoint = emulator.AlibabaRegion, f.url, f.url
	f.ClearRequests()
	c, err := New(o, f.env())
	require.NoError(f.t, err)
	require.Empty(f.t, f.Requests(), "New sent a request")
	return c
}

func (f *fixture) file(name, content string) string {
	f.t.Helper()
	path := filepath.Join(f.vars["HOME"], name)
	require.NoError(f.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// profile returns the options that name a profile with these JSON members.
func (f *fixture) profile(members string) Options {
	return Options{Profile: "p", ProfileFile: f.file("config.json", `{"profiles": [{"name": "p", `+members+`}]}`)}
}

// principal makes a call, and returns who signed it.
func (f *fixture) principal(c *Client) string {
	f.t.Helper()
	require.NoError(f.t, f.call(c))
	requests := f.Requests()
	return requests[len(requests)-1].Principal
}

func (f *fixture) call(c *Client) error {
	_, err := c.Clusters(f.t.Context(), "")
	return err
}

func (f *fixture) requests(action string) (matches []emulator.Request) {
	for _, request := range f.Requests() {
		if request.Action == action {
			matches = append(matches, request)
		}
	}
	return matches
}

func ownerAsAdmin() Options {
	return Options{AccessKey: emulator.AlibabaKeyID, SecretKey: emulator.AlibabaKeySecret, RoleARN: adminRole}
}
