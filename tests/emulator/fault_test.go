package emulator_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

func TestFaultReplies(t *testing.T) {
	for _, tt := range []struct {
		kind   string
		status int
		words  string
	}{
		{emulator.Fault429, 429, "RESOURCE_EXHAUSTED"},
		{emulator.Fault500, 500, "INTERNAL"},
		{emulator.Fault503, 503, "UNAVAILABLE"},
		{emulator.FaultHTML502, 502, "<html>"},
		{emulator.Fault403, 403, "PERMISSION_DENIED"},
		{emulator.Fault403Rate, 403, "per minute"},
		{emulator.FaultBusy, 400, "incompatible operation"},
		{emulator.FaultOperationQuota, 429, "concurrent operations quota 5"},
	} {
		t.Run(tt.kind, func(t *testing.T) {
			c := withDemo(t, "")
			c.Inject(emulator.Fault{Kind: tt.kind, RetryAfter: 1500 * time.Millisecond})
			r := c.call("DELETE", demo, "")
			assert.Equal(t, tt.status, r.status)
			assert.Contains(t, r.text, tt.words)
			assert.Equal(t, "2", r.header.Get("Retry-After"))
			holds(t, c.get(demo), "status: RUNNING")
		})
	}
}

func TestFaultMatching(t *testing.T) {
	c := withDemo(t, "")
	statuses := func(path string, n int) (got []int) {
		for range n {
			got = append(got, c.call("GET", path, "").status)
		}
		return got
	}
	c.Inject(emulator.Fault{Kind: emulator.FaultBusy})
	c.Inject(emulator.Fault{Kind: emulator.Fault500, Method: "PUT"})
	c.Inject(emulator.Fault{Kind: emulator.Fault503, Path: "nodePools", Skip: 1, Times: 2})
	assert.Equal(t, []int{200, 200}, statuses(demo, 2))
	assert.Equal(t, []int{200, 503, 503, 200}, statuses(demoPool, 4))

	c.Inject(emulator.Fault{Kind: emulator.Fault429, Times: -1, Message: "slow down"})
	assert.Equal(t, []int{429, 429, 429}, statuses(demo, 3))
	refused(t, c.call("GET", demo, ""), 429, "slow down")
	c.ClearFaults()
	accepted(t, c.call("DELETE", demo, ""))
	assert.Panics(t, func() { c.Inject(emulator.Fault{Kind: "418"}) })
}

func TestLostReplies(t *testing.T) {
	for _, kind := range []string{emulator.FaultReset, emulator.FaultHang} {
		for _, after := range []bool{false, true} {
			c := newCloud(t, 0)
			c.Inject(emulator.Fault{Kind: kind, After: after})
			ctx, cancel := context.WithCancel(t.Context())
			failure := make(chan error)
			request := c.request("POST", clusters, demoBody(t, "")).WithContext(ctx)
			go func() {
				_, err := send(request)
				failure <- err
			}()
			require.Eventually(t, func() bool { return len(c.Requests()) == 1 }, time.Minute, time.Millisecond)
			assert.Equal(t, after, c.call("GET", demo, "").status == 200, "%s: other calls go on", kind)
			if kind == emulator.FaultHang {
				cancel()
				require.ErrorIs(t, <-failure, context.Canceled)
			} else {
				require.Error(t, <-failure)
			}
			cancel()
			assert.Zero(t, c.Requests()[0].Status)
		}
	}
}

func TestOperationError(t *testing.T) {
	c := withDemo(t, "")
	c.Inject(emulator.Fault{Kind: emulator.FaultOperationError, Times: 3, Message: "out of stock"})
	refused(t, c.update(""), 400, "Must specify") // Starts no operation, so uses no fault.

	holds(t, c.poll(c.ok("POST", demo+":setLegacyAbac", "enabled: true")), "status: DONE, error.message: out of stock, statusMessage: out of stock")
	holds(t, c.get(demo), "status: RUNNING, legacyAbac: {}")
	c.ok("POST", demo+"/nodePools", "nodePool: {name: web}")
	holds(t, c.get(web), "status: ERROR")

	c.ok("POST", clusters, demoBody(t, "name: broken"))
	holds(t, c.get(clusters+"/broken"), "status: ERROR, conditions: [{canonicalCode: INTERNAL, message: out of stock}]")
	refused(t, c.call("POST", clusters+"/broken:setLegacyAbac", "{}"), 400, "can only be deleted")
	c.ok("DELETE", clusters+"/broken", "")
	assert.Nil(t, c.Cluster(emulator.Project, zone, "broken"))
}

func TestStuckOperation(t *testing.T) {
	c := withDemo(t, "")
	c.Inject(emulator.Fault{Kind: emulator.FaultOperationStuck})
	operation := c.ok("POST", demoPool+":setSize", "nodeCount: 3")
	c.wait(1000 * time.Hour)
	holds(t, c.poll(operation), "status: RUNNING")
	c.FinishOperations()
	holds(t, c.poll(operation), "status: DONE")
	holds(t, c.get(demoPool), "initialNodeCount: 3")
}

func TestIgnoredWrites(t *testing.T) {
	c := withDemo(t, "")
	c.Inject(emulator.Fault{Kind: emulator.FaultIgnore, Times: -1})
	before := c.get(demo)
	for _, write := range [][3]string{
		{"POST", demo + ":setLegacyAbac", "enabled: true"},
		{"POST", demo + "/nodePools", "nodePool: {name: web}"},
		{"POST", clusters, demoBody(t, "name: second")},
		{"DELETE", demo, ""},
	} {
		holds(t, c.poll(c.ok(write[0], write[1], write[2])), "status: DONE, error: null")
	}
	after := doc.List[doc.Object](c.get(clusters), "clusters")
	require.Len(t, after, 1)
	after[0]["etag"] = before["etag"] // The pool came and went.
	assert.Equal(t, before, after[0])
}
