package conformance

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

const twoSteps = `{addons_config: {http_load_balancing: {disabled: true}}, resource_labels: {team: blue}}`

func TestAKilledCreationIsAwaitedNotRepeated(t *testing.T) {
	w := newWorld(t)
	started := w.ok(gke.Cluster, cluster(`wait: false`))
	require.True(t, started.changed())
	require.Equal(t, "PROVISIONING", started.get("status"))
	require.NotEmpty(t, started.get("operation"))

	require.Equal(t, "PROVISIONING", w.same(gke.Cluster, cluster(`wait: false`)).get("status"))
	require.Contains(t, w.check(gke.Cluster, cluster()).warnings(), "being created")
	require.Equal(t, "RUNNING", w.same(gke.Cluster, cluster()).get("status"))
}

func TestWaitFalseSkipsOnlyTheLastWait(t *testing.T) {
	out := withCluster(t).ok(gke.Cluster, cluster(twoSteps, `wait: false`))
	require.Len(t, out.writes(), 2)
	require.Equal(t, []any{"update addons_config"}, out.get("steps_done"))
	require.NotEmpty(t, out.get("operation"))
}

func TestADeletionUnderWay(t *testing.T) {
	w := withCluster(t)
	w.ok(gke.Cluster, cluster(`{state: absent, wait: false}`))
	w.same(gke.Cluster, cluster(`state: absent`))
	require.Nil(t, w.Cluster(emulator.Project, zone, "demo"))

	w.ok(gke.Cluster, cluster())
	w.ok(gke.Cluster, cluster(`{state: absent, wait: false}`))
	require.Equal(t, "RUNNING", w.converge(gke.Cluster, cluster()).get("status"))
}

func TestABusyClusterIsWaitedOut(t *testing.T) {
	for _, task := range []string{twoSteps, `state: absent`} {
		w := withCluster(t)
		w.StartOperation(emulator.Project, zone, "demo", "REPAIR_CLUSTER", 20*time.Minute)
		w.converge(gke.Cluster, cluster(task))
	}
}

func TestBrokenClusters(t *testing.T) {
	w := withCluster(t)
	w.edit(func(c object) {
		c["status"], c["conditions"] = "DEGRADED", []any{object{"message": "the key is disabled"}}
	})
	require.Contains(t, w.converge(gke.Cluster, cluster(`resource_labels: {a: b}`)).warnings(), "the key is disabled")
	w.edit(func(c object) { c["status"] = "HIBERNATING" })
	require.Contains(t, w.same(gke.Cluster, cluster()).warnings(), "status HIBERNATING")
	w.edit(func(c object) { c["status"], c["statusMessage"] = "ERROR", "out of addresses" })
	w.refused(gke.Cluster, cluster(), "out of addresses", "never replaced")
	w.converge(gke.Cluster, cluster(`state: absent`))
}

func TestAFailureTellsWhatWasDone(t *testing.T) {
	w := withCluster(t)
	w.Inject(emulator.Fault{Path: ":setResourceLabels", Kind: emulator.Fault403})
	out := w.fails(gke.Cluster, cluster(twoSteps), "cluster demo in us-central1-a", "update resource_labels", "HTTP 403 PERMISSION_DENIED", "IAM roles")
	require.True(t, out.changed())
	require.Equal(t, []any{"update addons_config"}, out.get("steps_done"))
	require.Equal(t, []string{"addons_config.http_load_balancing.disabled"}, out.paths())
	require.Len(t, out.writes(), 2, "a permanent error is not retried")

	require.Equal(t, []string{"resource_labels"}, w.converge(gke.Cluster, cluster(twoSteps)).paths())
}

func TestAFailedOperationFailsTheTask(t *testing.T) {
	w := newWorld(t)
	w.Inject(emulator.Fault{Method: http.MethodPost, Kind: emulator.FaultOperationError, Message: "the zone has no machines"})
	out := w.fails(gke.Cluster, cluster(), "the zone has no machines")
	require.True(t, out.changed())
	require.Contains(t, out.msg(), out.get("operation"))
	require.Empty(t, out.get("steps_done"))
}

func TestOneDeadline(t *testing.T) {
	w := newWorld(t)
	w.Inject(emulator.Fault{Method: http.MethodPost, Kind: emulator.FaultOperationStuck})
	start := w.clock.Now()
	out := w.fails(gke.Cluster, cluster(`wait_timeout: 1200`), "wait_timeout of 1200 s ran out", "last seen", "run the task again")
	require.Equal(t, 20*time.Minute, w.clock.Now().Sub(start))
	require.True(t, out.changed())
	require.NotEmpty(t, out.get("operation"))
	require.LessOrEqual(t, len(out.requests), 150)
}

func TestADeadlineBeforeAnyWorkSaysSo(t *testing.T) {
	w := newWorld(t)
	// A slow answer arrives after the deadline.
	w.before = func(*http.Request) { _ = w.clock.Sleep(w.ctx, time.Minute) }
	w.Inject(emulator.Fault{Kind: emulator.Fault503, Times: -1})
	w.refused(gke.Cluster, cluster(`wait_timeout: 10`), "wait_timeout of 10 s ran out; last answer", "HTTP 503", "Nothing was changed")
}

func TestTheEndOfShortWorkIsNoticedAtOnce(t *testing.T) {
	w := newWorldWith(t, emulator.Options{OperationTime: 5010 * time.Millisecond})
	start := w.clock.Now()
	out := w.ok(gke.Cluster, cluster())
	require.LessOrEqual(t, w.clock.Now().Sub(start), 5310*time.Millisecond)
	require.Regexp(t, `cluster demo .*: create: running, .*\d+/\d+`, strings.Join(out.progress, "\n"))
}

func TestAChangeThatDoesNotTakeFails(t *testing.T) {
	w := withCluster(t)
	w.Inject(emulator.Fault{Path: ":setResourceLabels", Kind: emulator.FaultIgnore, Times: -1})
	out := w.fails(gke.Cluster, cluster(`resource_labels: {a: b}`), "did not take", `resource_labels (have {}, want {"a":"b"})`)
	require.Len(t, out.writes(), 1)
}

func TestAHangingPollIsRepeated(t *testing.T) {
	w := newWorld(t)
	w.requestTimeout = 2 * time.Second
	w.Inject(emulator.Fault{Path: "/operations/", Kind: emulator.FaultHang})
	require.Equal(t, "RUNNING", w.ok(gke.Cluster, cluster()).get("status"))
}

func TestOutages(t *testing.T) {
	w := withCluster(t)
	w.Inject(emulator.Fault{Kind: emulator.Fault429, RetryAfter: 90 * time.Second})
	start := w.clock.Now()
	w.same(gke.Cluster, cluster())
	require.Equal(t, 90*time.Second, w.clock.Now().Sub(start))

	w.Inject(emulator.Fault{Path: "/operations/", Kind: emulator.Fault503, Times: 40})
	w.converge(gke.Cluster, cluster(`resource_labels: {a: b}`))

	w.Inject(emulator.Fault{Path: ":setResourceLabels", Kind: emulator.FaultHTML502, Times: -1})
	out := w.fails(gke.Cluster, cluster(`resource_labels: {a: c}`), "HTTP 502", "tried 10 times")
	require.False(t, out.changed(), "the last read showed that no write got through")
}

func TestDenialIsNotAbsence(t *testing.T) {
	w := withCluster(t)
	w.Deny(emulator.Principal)
	require.Len(t, w.refused(gke.Cluster, cluster(`state: absent`), "HTTP 403").requests, 1)
}

func TestAStaleFingerprintIsReadAgain(t *testing.T) {
	w := withCluster(t)
	w.before = func(r *http.Request) {
		if r.Method == http.MethodPost && w.live("resourceLabels.theirs") == nil {
			w.edit(func(c object) { jsondoc.Put(c, "resourceLabels.theirs", "1") })
		}
	}
	out := w.ok(gke.Cluster, cluster(`{resource_labels: {ours: "1"}, purge_labels: false}`))
	require.Len(t, out.writes(), 2)
	require.Equal(t, object{"ours": "1", "theirs": "1"}, out.get("resourceLabels"))
}

func TestALostRaceToCreateConverges(t *testing.T) {
	w := newWorld(t)
	w.before = func(r *http.Request) {
		if r.Method == http.MethodPost {
			w.before = nil
			w.execute(gke.Cluster, cluster(`wait: false`))
		}
	}
	out := w.ok(gke.Cluster, cluster())
	require.False(t, out.changed())
	require.Equal(t, "RUNNING", out.get("status"))
}

func TestAClusterDeletedMeanwhileIsNotRecreated(t *testing.T) {
	w := withCluster(t)
	w.before = func(r *http.Request) {
		if r.Method == http.MethodPut {
			w.Reset()
		}
	}
	w.fails(gke.Cluster, cluster(twoSteps), "deleted while this task ran")
	require.Nil(t, w.Cluster(emulator.Project, zone, "demo"))
}

func TestAnInterruptedTaskReportsItsOperation(t *testing.T) {
	w := newWorld(t)
	ctx, cancel := context.WithCancelCause(t.Context())
	w.ctx, w.clock.onSleep = ctx, func() { cancel(errors.New("stopped by the test")) }
	out := w.fails(gke.Cluster, cluster(), "stopped by the test")
	require.True(t, out.changed())
	require.NotEmpty(t, out.get("operation"))
}

func TestAPanicStillReportsWhatWasWritten(t *testing.T) {
	w := newWorld(t)
	w.clock.onSleep = func() { panic("boom") }
	out := w.fails(gke.Cluster, cluster(), "bug in the collection", "boom")
	require.True(t, out.changed())
	require.Contains(t, out.get("exception"), "goroutine")
}

func TestInfo(t *testing.T) {
	w := withCluster(t)
	w.ok(gke.Cluster, cluster(`{name: other, location: europe-west1}`))
	count := func(task string) int {
		return len(jsondoc.GetAs[[]any](w.ok(gke.ClusterInfo, args(task)).result, "resources"))
	}
	require.Equal(t, 2, count(`location: "-"`))
	require.Equal(t, 1, count(`region: europe-west1`))
	require.Equal(t, 1, count(`{location: "-", name: other}`))
	require.Equal(t, []any{}, w.ok(gke.ClusterInfo, args(`location: asia-east1`)).get("resources"))

	w.SetMissingZones(zone)
	require.Contains(t, w.ok(gke.ClusterInfo, args(`location: "-"`)).warnings(), zone)
}

func TestInfoWaitsForReadiness(t *testing.T) {
	w := newWorldWith(t, emulator.Options{OperationTime: time.Minute})
	task := args(`{location: us-central1-a, name: demo, wait: true, wait_timeout: 300}`)
	w.fails(gke.ClusterInfo, task, "wait_timeout of 300 s", "nothing is there yet")

	appears := w.clock.Now().Add(20 * time.Second)
	w.clock.onSleep = func() {
		if w.clock.Now().After(appears) {
			w.clock.onSleep = nil
			w.execute(gke.Cluster, cluster(`wait: false`))
		}
	}
	w.fails(gke.ClusterInfo, with(task, args(`wait_timeout: 30`)), "last seen: demo is being created (status PROVISIONING)")
	require.Equal(t, "RUNNING", jsondoc.Get(jsondoc.GetAs[[]any](w.ok(gke.ClusterInfo, task).result, "resources")[0], "status"))
}
