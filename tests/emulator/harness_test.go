package emulator_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	zone      = "us-central1-a"
	locations = "/v1/projects/" + emulator.Project + "/locations/"
	clusters  = locations + zone + "/clusters"
	demo      = clusters + "/demo"
	demoPool  = demo + "/nodePools/default-pool"
)

// cloud is an emulator on loopback with a clock that only the test moves.
type cloud struct {
	*emulator.Server
	t       *testing.T
	url     string
	token   string
	elapsed *atomic.Int64
}

type reply struct {
	status int
	header http.Header
	text   string
	body   doc.Object
}

func newCloud(t *testing.T, operationTime time.Duration) *cloud {
	t.Helper()
	start, elapsed := time.Now(), new(atomic.Int64)
	server := emulator.New(emulator.Options{
		Now:           func() time.Time { return start.Add(time.Duration(elapsed.Load())) },
		OperationTime: operationTime,
	})
	listener := httptest.NewServer(server)
	t.Cleanup(listener.Close)
	return &cloud{Server: server, t: t, url: listener.URL, token: emulator.AccessToken, elapsed: elapsed}
}

// withDemo returns a cloud with instant operations and the cluster "demo".
func withDemo(t *testing.T, fields string) *cloud {
	t.Helper()
	c := newCloud(t, 0)
	c.ok("POST", clusters, demoBody(t, fields))
	return c
}

func demoBody(t *testing.T, fields string) string {
	t.Helper()
	cluster := parse(t, "name: demo, initialNodeCount: 1")
	doc.Patch(cluster, parse(t, fields))
	return doc.Text(doc.Object{"cluster": cluster})
}

// parse reads JSON, or the inside of a YAML flow mapping, which keeps tables short.
func parse(t *testing.T, text string) doc.Object {
	t.Helper()
	if !strings.HasPrefix(text, "{") {
		text = "{" + text + "}"
	}
	var object doc.Object
	require.NoError(t, yaml.Unmarshal([]byte(text), &object), text)
	return doc.Clone(object)
}

func (c *cloud) wait(d time.Duration) { c.elapsed.Add(int64(d)) }

func (c *cloud) as(token string) *cloud {
	other := *c
	other.token = token
	return &other
}

func (c *cloud) request(method, path, body string) *http.Request {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body))
	require.NoError(c.t, err)
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	request.Close = true // A reused connection would make the client retry a reset.
	return request
}

func send(request *http.Request) (reply, error) {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	r := reply{status: response.StatusCode, header: response.Header, text: string(data)}
	_ = json.Unmarshal(data, &r.body) // Some replies are HTML.
	return r, err
}

func (c *cloud) raw(method, path, body string) reply {
	c.t.Helper()
	r, err := send(c.request(method, path, body))
	require.NoError(c.t, err)
	return r
}

func (c *cloud) call(method, path, body string) reply {
	c.t.Helper()
	if body != "" {
		body = doc.Text(parse(c.t, body))
	}
	return c.raw(method, path, body)
}

func (c *cloud) ok(method, path, body string) doc.Object {
	c.t.Helper()
	r := c.call(method, path, body)
	require.Equal(c.t, http.StatusOK, r.status, r.text)
	return r.body
}

func (c *cloud) get(path string) doc.Object {
	c.t.Helper()
	return c.ok("GET", path, "")
}

func (c *cloud) update(fields string) reply {
	c.t.Helper()
	return c.call("PUT", demo, "update: {"+fields+"}")
}

func (c *cloud) poll(operation doc.Object) doc.Object {
	c.t.Helper()
	return c.get(locations + doc.String(operation, "zone") + "/operations/" + doc.String(operation, "name"))
}

func (c *cloud) edit(patch string) {
	c.t.Helper()
	changes := parse(c.t, patch)
	c.EditCluster(emulator.Project, zone, "demo", func(cluster map[string]any) { doc.Patch(cluster, changes) })
}

func (c *cloud) targetSizes(pool string) []int {
	c.t.Helper()
	var sizes []int
	for _, url := range doc.List[string](c.get(pool), "instanceGroupUrls") {
		path, found := strings.CutPrefix(url, "https://www.googleapis.com")
		require.True(c.t, found, url)
		sizes = append(sizes, doc.Int(c.get(path), "targetSize"))
	}
	return sizes
}

func accepted(t *testing.T, r reply) {
	t.Helper()
	require.Equal(t, http.StatusOK, r.status, r.text)
}

func refused(t *testing.T, r reply, status int, words string) {
	t.Helper()
	require.Equal(t, status, r.status, r.text)
	assert.Contains(t, doc.String(r.body, "error.message"), words)
}

// holds checks values by dotted path; null stands for absent.
func holds(t *testing.T, document doc.Object, want string) {
	t.Helper()
	for path, value := range parse(t, want) {
		assert.Equal(t, value, doc.Get(document, path), path)
	}
}
