// Package conformance runs the modules in process against the emulator, on a clock that never waits.
package conformance

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/tests/emulator"
)

type object = map[string]any

const operationTime = 5 * time.Second

type fakeClock struct {
	mu  sync.Mutex
	now time.Time
	// onSleep lets a test change the cloud while a task waits.
	onSleep func()
	// real makes it the system's clock, for a test whose waits are for Kubernetes.
	real atomic.Bool
}

func (c *fakeClock) Now() time.Time {
	if c.real.Load() {
		return time.Now()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

func (c *fakeClock) Sleep(ctx context.Context, d time.Duration) error {
	if c.real.Load() {
		return reconcile.SystemClock{}.Sleep(ctx, d)
	}
	c.mu.Lock()
	c.now = c.now.Add(d)
	c.mu.Unlock()
	if c.onSleep != nil {
		c.onSleep()
	}
	return ctx.Err()
}

// world is an emulator and the environment that points at it.
type world struct {
	*emulator.Server
	t              *testing.T
	ctx            context.Context
	url            string
	env            map[string]string
	clock          *fakeClock
	requestTimeout time.Duration
	// before lets a test change the cloud just ahead of a request.
	before func(*http.Request)
	// after lets a test look at the cloud once it has served a request.
	after   func()
	serving sync.WaitGroup
	close   func()
}

// settle waits for the requests that a stopped run left behind.
func (w *world) settle() { w.serving.Wait() }

func newWorld(t *testing.T) *world {
	t.Helper()
	return newWorldWith(t, emulator.Options{OperationTime: operationTime})
}

func newWorldWith(t *testing.T, options emulator.Options) *world {
	t.Helper()
	clock := &fakeClock{now: time.Now()}
	options.Now = clock.Now
	cloud := emulator.New(options)
	w := &world{Server: cloud, t: t, ctx: t.Context(), clock: clock, requestTimeout: time.Minute}
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		w.serving.Add(1)
		defer w.serving.Done()
		if w.before != nil {
			w.before(request)
		}
		if w.after != nil {
			defer w.after() // also if a fault aborts the reply
		}
		cloud.ServeHTTP(reply, request)
	}))
	w.close = sync.OnceFunc(func() {
		server.CloseClientConnections()
		server.Close()
	})
	t.Cleanup(w.close)
	w.url, w.env = server.URL, cloud.Env(server.URL)
	w.env["HOME"], w.env["ALICLOUD_STS_ENDPOINT"] = t.TempDir(), server.URL
	return w
}

// outcome is a module's result as Ansible would read it, and the requests behind it.
type outcome struct {
	result   object
	requests []emulator.Request
	progress []string
}

func (o outcome) get(path string) any { return jsondoc.Get(o.result, path) }
func (o outcome) changed() bool       { return o.result["changed"] == true }
func (o outcome) failed() bool        { return o.result["failed"] == true }
func (o outcome) msg() string         { return jsondoc.GetAs[string](o.result, "msg") }
func (o outcome) warnings() string    { return jsondoc.Format(o.result["warnings"]) }

func (o outcome) disruptive() bool {
	return jsondoc.Find(jsondoc.Objects(o.result["changes"]), "recreates_nodes", true) != nil
}

func (o outcome) paths() []string {
	paths := []string{}
	for _, change := range jsondoc.GetAs[[]any](o.result, "changes") {
		paths = append(paths, jsondoc.GetAs[string](change, "path"))
	}
	return paths
}

func (o outcome) writes() []emulator.Request {
	var writes []emulator.Request
	for _, request := range o.requests {
		if request.Write {
			writes = append(writes, request)
		}
	}
	return writes
}

// actions returns the name of each ACK write.
func (o outcome) actions() []string {
	var actions []string
	for _, write := range o.writes() {
		actions = append(actions, write.Action)
	}
	return actions
}

// bodies returns the body of each write as JSON.
func (o outcome) bodies() []string {
	var bodies []string
	for _, write := range o.writes() {
		bodies = append(bodies, jsondoc.Format(write.Body))
	}
	return bodies
}

// args reads YAML, and lays each further text's keys over it.
func args(texts ...string) object {
	merged := object{}
	for _, text := range texts {
		var parsed object
		if err := yaml.Unmarshal([]byte(strings.ReplaceAll(text, "\t", " ")), &parsed); err != nil {
			panic(err)
		}
		maps.Copy(merged, parsed)
	}
	return merged
}

func with(base, more object) object {
	merged := maps.Clone(base)
	maps.Copy(merged, more)
	return merged
}

func viaJSON[T any](value any) T {
	var out T
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, &out)
	}
	if err != nil {
		panic(err)
	}
	return out
}

func (w *world) execute(m ansible.Module, options object) outcome {
	var out outcome
	parsed, err := ansible.ParseArgs([]byte(jsondoc.Format(options)))
	if err != nil {
		panic(err)
	}
	out.result = viaJSON[object](m.Execute(w.ctx, parsed, ansible.Environment{
		Getenv: func(name string) string { return w.env[name] }, Clock: w.clock, RequestTimeout: w.requestTimeout,
		Progress: func(text string) { out.progress = append(out.progress, text) },
	}))
	return out
}

func (w *world) run(m ansible.Module, options object) outcome {
	w.ClearRequests()
	out := w.execute(m, options)
	out.requests = w.Requests()
	return out
}

func (w *world) ok(m ansible.Module, options object) outcome {
	w.t.Helper()
	out := w.run(m, options)
	require.False(w.t, out.failed(), "%s\n%s", out.msg(), out.get("exception"))
	return out
}

func (w *world) check(m ansible.Module, options object) outcome {
	w.t.Helper()
	out := w.ok(m, with(options, object{"_ansible_check_mode": true}))
	require.Empty(w.t, out.writes(), "check mode wrote")
	return out
}

// same requires that a task finds nothing to do.
func (w *world) same(m ansible.Module, options object) outcome {
	w.t.Helper()
	out := w.ok(m, options)
	require.Empty(w.t, out.get("changes"))
	require.False(w.t, out.changed())
	require.Empty(w.t, out.writes())
	return out
}

// converge runs check, apply, check, apply, and returns the first apply.
func (w *world) converge(m ansible.Module, options object) outcome {
	w.t.Helper()
	predicted := w.check(m, options)
	require.True(w.t, predicted.changed(), "check mode saw no change")
	applied := w.ok(m, options)
	require.True(w.t, applied.changed())
	require.Equal(w.t, predicted.get("changes"), applied.get("changes"))
	require.False(w.t, w.check(m, options).changed())
	w.same(m, options)
	return applied
}

// fails requires a failure whose message holds each of the parts.
func (w *world) fails(m ansible.Module, options object, parts ...string) outcome {
	w.t.Helper()
	out := w.run(m, options)
	require.True(w.t, out.failed(), "it succeeded with the changes %v", out.get("changes"))
	for _, part := range parts {
		require.Contains(w.t, out.msg(), part)
	}
	return out
}

// refused is fails, before any write.
func (w *world) refused(m ansible.Module, options object, parts ...string) outcome {
	w.t.Helper()
	out := w.fails(m, options, parts...)
	require.Empty(w.t, out.writes())
	require.False(w.t, out.changed())
	return out
}

func (w *world) file(name string, content []byte) string {
	w.t.Helper()
	path := w.env["HOME"] + "/" + name
	require.NoError(w.t, os.MkdirAll(path[:strings.LastIndex(path, "/")], 0o700))
	require.NoError(w.t, os.WriteFile(path, content, 0o600))
	return path
}

// missing skips a test that lacks a tool or a folder, or fails it in CI.
func missing(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is missing", what)
	}
	t.Skipf("%s is missing", what)
}
