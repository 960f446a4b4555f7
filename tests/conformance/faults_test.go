package conformance

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func TestEveryPassingFaultAtEveryRequest(t *testing.T) {
	for name, s := range scenarios() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean := s.runClean(t)
			for at := range clean.requests {
				for _, fault := range []emulator.Fault{
					{Kind: emulator.Fault429}, {Kind: emulator.Fault503}, {Kind: emulator.FaultReset}, {Kind: emulator.FaultHTML502},
					{Kind: emulator.Fault503, After: true}, {Kind: emulator.FaultReset, After: true}, {Kind: emulator.FaultHTML502, After: true},
				} {
					w, label := s.start(t), fmt.Sprintf("%s at request %d, after: %v", fault.Kind, at, fault.After)
					fault.Skip = at
					w.Inject(fault)
					out := w.run(s.module, s.task)
					require.False(t, out.failed(), "%s: %s", label, out.msg())
					require.True(t, out.changed(), label)
					require.LessOrEqual(t, accepted(out.requests), accepted(clean.requests), label)
					require.Equal(t, clean.state, s.state(w), label)
					w.close()
				}
			}
		})
	}
}

func TestADenialAtEveryRequestIsNeverAbsence(t *testing.T) {
	for name, s := range scenarios() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean := s.runClean(t)
			for at := range clean.requests {
				w := s.start(t)
				secret := map[bool]string{true: emulator.AccessToken, false: emulator.AlibabaKeySecret}[strings.HasPrefix(s.module.Name, "gcp_")]
				w.Inject(emulator.Fault{Kind: emulator.Fault403, Skip: at, Times: -1, Message: "not with " + secret})
				out := w.fails(s.module, s.task, "HTTP 403", "not with")
				require.NotContains(t, jsondoc.Format([]any{out.result, out.progress}), secret, "request %d", at)
				require.Equal(t, accepted(out.requests) > 0, out.changed(), "request %d", at)
				// A few reads are only precautions, which a caller need not have the right to make.
				require.LessOrEqual(t, len(out.requests), at+3, "a permanent error is not retried")
				w.ClearFaults()
				w.ok(s.module, s.task)
				require.Equal(t, clean.state, s.state(w))
				w.close()
			}
		})
	}
}

func TestARefusalForNowAtEveryWrite(t *testing.T) {
	for name, s := range scenarios() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean := s.runClean(t)
			for at := range clean.writes() {
				w := s.start(t)
				w.Inject(emulator.Fault{Kind: emulator.FaultBusy, Skip: at, Times: 12})
				out := w.ok(s.module, s.task)
				require.Len(t, out.writes(), len(clean.writes())+12, "write %d", at)
				require.Equal(t, clean.state, s.state(w), "write %d", at)
			}
		})
	}
}

func TestRetryAfterIsHonouredAtEveryRequest(t *testing.T) {
	for name, s := range scenarios() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean := s.runClean(t)
			for at := range clean.requests {
				w := s.start(t)
				var times []time.Time
				w.before = func(*http.Request) { times = append(times, w.clock.Now()) }
				w.Inject(emulator.Fault{Kind: emulator.Fault429, Skip: at, RetryAfter: time.Minute})
				w.ok(s.module, s.task)
				require.GreaterOrEqual(t, times[at+1].Sub(times[at]), time.Minute, "request %d", at)
				w.close()
			}
		})
	}
}

// operations counts the writes of a run that start work which can fail later. A change of ACK's tags or grants starts none.
func (o outcome) operations() int {
	return len(slices.DeleteFunc(o.writes(), func(write emulator.Request) bool {
		return write.Path == "/tags" || write.Action == "UpdateUserPermissions"
	}))
}

func TestEveryOperationEndsInErrorOrNever(t *testing.T) {
	for name, s := range scenarios() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean := s.runClean(t)
			for at := range clean.operations() {
				w := s.start(t)
				w.Inject(emulator.Fault{Kind: emulator.FaultOperationError, Skip: at, Message: "the true cause"})
				failed := w.fails(s.module, s.task, "the true cause")
				require.Equal(t, at+1, failed.operations(), "it went on after operation %d", at)
				leftNothing := s.before == nil && strings.HasPrefix(s.module.Name, "gcp_") && len(shown(w, s.subject)) == 0
				require.Equal(t, !leftNothing && accepted(failed.requests) > 0, failed.changed(), "operation %d", at)

				w = s.start(t)
				w.Inject(emulator.Fault{Kind: emulator.FaultOperationStuck, Skip: at})
				stuck := w.fails(s.module, with(s.task, object{"wait_timeout": 600}), "wait_timeout of 600 s")
				require.Equal(t, at+1, stuck.operations(), "it went on after operation %d", at)
				require.Equal(t, accepted(stuck.requests) > 0, stuck.changed())
				w.FinishOperations()
				w.ok(s.module, s.task)
				require.Equal(t, clean.state, s.state(w), "operation %d", at)
			}
		})
	}
}

func TestTwoRacingRuns(t *testing.T) {
	for name, s := range scenarios() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean := s.runClean(t)
			for at := range clean.requests {
				// The rival gets its write in just ahead of each of our requests in turn.
				w, seen := s.start(t), 0
				var rival sync.Once
				w.before = func(*http.Request) {
					if seen++; seen == at+1 {
						rival.Do(func() { w.execute(s.module, with(s.task, object{"wait": false})) })
					}
				}
				out := w.run(s.module, s.task)
				w.before = nil
				require.False(t, out.failed(), "request %d: %s", at, out.msg())
				require.Equal(t, clean.state, s.state(w), "request %d", at)
				w.close()
			}
		})
	}
}
