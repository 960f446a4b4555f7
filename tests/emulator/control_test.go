package emulator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

func TestRequestLog(t *testing.T) {
	c := withDemo(t, "")
	c.ClearRequests()
	c.get(demo + "?alt=json")
	c.call("PUT", demo, "update: {typo: false}")
	c.call("POST", "/token", "{}")
	assert.Contains(t, c.call("PATCH", demo, "{}").text, "<html>")

	requests := c.Requests()
	require.Len(t, requests, 4)
	assert.Equal(t, "Bearer "+emulator.AccessToken, requests[0].Header.Get("Authorization"))
	assert.Equal(t, parse(t, `writes: 2, requests: [
		{method: GET, path: `+demo+`, query: alt=json, body: null, status: 200, principal: `+emulator.Principal+`, write: false},
		{method: PUT, path: `+demo+`, query: "", body: {update: {typo: false}}, status: 400, principal: `+emulator.Principal+`, write: true},
		{method: POST, path: /token, query: "", body: {}, status: 400, principal: "", write: false},
		{method: PATCH, path: `+demo+`, query: "", body: {}, status: 404, principal: "", write: true}]`),
		c.as("").get("/_emulator/requests"))

	c.ok("DELETE", "/_emulator/requests", "")
	holds(t, c.get("/_emulator/requests"), "writes: 0, requests: []")
}

func TestControlAPI(t *testing.T) {
	c := withDemo(t, "")
	const target = "location: " + zone + ", cluster: demo, "

	c.ok("POST", "/_emulator/faults", `kind: "503", method: GET, path: demo, times: -1, retry_after: 3`)
	assert.Equal(t, "3", c.call("GET", demo, "").header.Get("Retry-After"))
	c.ok("DELETE", "/_emulator/faults", "")

	c.ok("POST", "/_emulator/edit-cluster", target+"patch: {resourceLabels: {a: b}}")
	c.ok("POST", "/_emulator/pool-size", target+"pool: default-pool, per_zone: 4")
	c.ok("POST", "/_emulator/start-operation", target+"type: REPAIR_CLUSTER, seconds: 60")
	c.wait(59 * time.Second)
	holds(t, c.get(demo), "resourceLabels: {a: b}, currentNodeCount: 4, status: RECONCILING")
	c.ok("POST", "/_emulator/finish-operations", "")
	holds(t, c.get(demo), "status: RUNNING")

	key := c.ok("POST", "/_emulator/service-account-key", "email: "+robot)
	c.ok("POST", "/_emulator/reset", "")
	assert.Empty(t, c.Requests())
	assert.Empty(t, c.get(clusters))
	assert.Equal(t, robot, c.principalOfFile([]byte(doc.Text(key))))
}

func TestControlAPIRefusesBadInput(t *testing.T) {
	c := withDemo(t, "")
	const target = "location: " + zone + ", cluster: demo, "
	for _, tt := range []struct{ path, body, words string }{
		{"faults", "kind: teapot", "unknown fault kind"},
		{"faults", "kind: hang, retryAfter: 1", "unknown field"},
		{"faults", "kind: hang, skip: -1", "negative"},
		{"service-account-key", "{}", "email"},
		{"edit-cluster", "location: " + zone + ", cluster: none", "no cluster"},
		{"pool-size", target + "pool: none", "no node pool"},
		{"start-operation", target + "type: NAP", "unknown operation type"},
	} {
		r := c.call("POST", "/_emulator/"+tt.path, tt.body)
		assert.Equal(t, 400, r.status, tt.body)
		assert.Contains(t, r.body["error"], tt.words)
	}
}
