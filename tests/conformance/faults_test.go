package conformance

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/field"
	"cloudkube/clusters/tests/emulator"
)

func TestEveryPassingFaultAtEveryRequest(t *testing.T) {
	eachScenario(t, func(t *testing.T, s scenario, clean cleanRun) {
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

func TestADenialAtEveryRequestIsNeverAbsence(t *testing.T) {
	eachScenario(t, func(t *testing.T, s scenario, clean cleanRun) {
		for at := range clean.requests {
			w := s.start(t)
			w.Inject(emulator.Fault{Kind: emulator.Fault403, Skip: at, Times: -1})
			out := w.fails(s.module, s.task, "HTTP 403")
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

func TestFaultsOfTheWriteItself(t *testing.T) {
	eachScenario(t, func(t *testing.T, s scenario, clean cleanRun) {
		tracked := strings.Contains(field.Show(clean.requests), "perations/") || !strings.Contains(field.Show(s.task), "sls_project_name")

		w := s.start(t)
		w.Inject(emulator.Fault{Kind: emulator.FaultBusy, Times: 12})
		w.ok(s.module, s.task)
		require.Equal(t, clean.state, s.state(w))

		w = s.start(t)
		w.Inject(emulator.Fault{Kind: emulator.Fault429, RetryAfter: time.Minute})
		start := w.clock.Now()
		w.ok(s.module, s.task)
		require.GreaterOrEqual(t, w.clock.Now().Sub(start), time.Minute)

		// ACK's change of config has no task that could tell why it failed.
		cause := map[bool]string{true: "the true cause", false: "did not take"}[tracked]
		w = s.start(t)
		w.Inject(emulator.Fault{Kind: emulator.FaultOperationError, Message: "the true cause"})
		failed := w.fails(s.module, s.task, cause)
		leftNothing := s.before == nil && failed.get("name") == nil && strings.HasPrefix(s.module.Name, "gcp_")
		require.Equal(t, !leftNothing, failed.changed())

		w = s.start(t)
		w.Inject(emulator.Fault{Kind: emulator.FaultOperationStuck})
		stuck := w.fails(s.module, with(s.task, object{"wait_timeout": 600}), "wait_timeout of 600 s").writes()
		require.NotEmpty(t, stuck)
		require.LessOrEqual(t, len(stuck), len(clean.writes()), "a write was repeated")
		w.FinishOperations()
		w.ok(s.module, s.task)
		require.Equal(t, clean.state, s.state(w))
	})
}

func TestTwoRacingRuns(t *testing.T) {
	eachScenario(t, func(t *testing.T, s scenario, clean cleanRun) {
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
