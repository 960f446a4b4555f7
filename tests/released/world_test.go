package released

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
)

const checkMode = `_ansible_check_mode: true`

// world is an emulator, and the whole environment of the programs that run against it.
type world struct {
	*emulator.Server
	t         *testing.T
	url, home string
	env       map[string]string
}

// newWorld sends whatever is not for loopback to a proxy that refuses it and fails the test.
func newWorld(t *testing.T) *world {
	t.Helper()
	require.NoError(t, touchSources())
	cloud := emulator.New(emulator.Options{})
	server := httptest.NewServer(cloud)
	t.Cleanup(server.Close)
	fence := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		t.Errorf("a program tried to reach %s", request.Host)
		http.Error(reply, "tests reach loopback only", http.StatusForbidden)
	}))
	t.Cleanup(fence.Close)
	w := &world{Server: cloud, t: t, url: server.URL, home: t.TempDir(), env: cloud.Env(server.URL)}
	maps.Copy(w.env, map[string]string{
		"HOME": w.home, "ALICLOUD_STS_ENDPOINT": w.url, "HTTP_PROXY": fence.URL, "HTTPS_PROXY": fence.URL, "NO_PROXY": "127.0.0.1",
	})
	return w
}

// output runs a program that prints one JSON object, and returns that with the program's error.
func (w *world) output(stdin, program string, arguments ...string) (object, error) {
	w.t.Helper()
	command := exec.CommandContext(w.t.Context(), program, arguments...)
	var stderr bytes.Buffer
	command.Dir, command.Stdin, command.Stderr = w.home, strings.NewReader(stdin), &stderr
	for name, value := range w.env {
		command.Env = append(command.Env, name+"="+value)
	}
	stdout, err := command.Output()
	var result object
	require.NoError(w.t, json.Unmarshal(stdout, &result), "%s: %v\n%s%s", program, err, stdout, &stderr)
	return result, err
}

func (w *world) run(module string, options object) (object, error) {
	w.t.Helper()
	w.ClearRequests()
	request := object{"_ansible_module_name": collection + module}
	maps.Copy(request, options)
	return w.output(asJSON(request), *executable, "-")
}

func (w *world) ok(module string, options object) object {
	w.t.Helper()
	result, err := w.run(module, options)
	require.NoError(w.t, err, "%s: %v", module, result["msg"])
	return result
}

func (w *world) changes(module string, options object) object {
	w.t.Helper()
	result := w.ok(module, options)
	require.Equal(w.t, true, result["changed"], "%s changed nothing: %v", module, options)
	return result
}

// same requires that a task finds nothing to do, and sends no write.
func (w *world) same(module string, options object) object {
	w.t.Helper()
	result := w.ok(module, options)
	require.Equal(w.t, false, result["changed"], "%s changed %v", module, result["changes"])
	for _, request := range w.Requests() {
		require.False(w.t, request.Write, "%s sent %s %s", module, request.Method, request.Path)
	}
	return result
}

func (w *world) path(name string) string { return filepath.Join(w.home, name) }

// place writes a file in the home folder, and returns a check that nothing has written it since.
func (w *world) place(name, text string) (requireUntouched func()) {
	w.t.Helper()
	write(w.t, w.path(name), text)
	before, err := os.Stat(w.path(name))
	require.NoError(w.t, err)
	return func() {
		w.t.Helper()
		require.Equal(w.t, text, read(w.t, w.path(name)))
		after, err := os.Stat(w.path(name))
		require.NoError(w.t, err)
		require.True(w.t, os.SameFile(before, after) && before.ModTime().Equal(after.ModTime()), "%s was written again", name)
	}
}

// in is the same world for a subtest, which must not fail through its parent.
func (w *world) in(t *testing.T) *world {
	t.Helper()
	inner := *w
	inner.t = t
	return &inner
}
