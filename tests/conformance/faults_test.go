package conformance

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/field"
	"cloudkube/clusters/internal/fleet"
	"cloudkube/clusters/tests/emulator"
)

// scenario is one action on one subject, beside a bystander that must come through untouched.
type scenario struct {
	subject
	before, task object
}

func scenarios() map[string]scenario {
	all := map[string]scenario{}
	for _, s := range subjects() {
		all[s.module.Name+"/create"], all[s.module.Name+"/delete"] = scenario{s, nil, s.create}, scenario{s, s.create, s.remove}
		if !s.immutable {
			all[s.module.Name+"/update"] = scenario{s, s.create, s.update}
		}
	}
	return all
}

func (s scenario) bystander() object {
	if s.create["addons"] != nil && s.create["name"] == nil {
		return with(s.create, args(`addons: [{name: poseidon}]`))
	}
	return with(s.create, object{"name": "bystander"})
}

// start makes a world in which each operation is seen running once, so that a run has few requests.
func (s scenario) start(t *testing.T) *world {
	t.Helper()
	w := newWorldWith(t, emulator.Options{OperationTime: 200 * time.Millisecond})
	s.prepare(w)
	w.ok(s.module, s.bystander())
	if s.before != nil {
		w.ok(s.module, s.before)
	}
	return w
}

var madeUpID = regexp.MustCompile(`sg-[0-9a-f]{20}`)

// state describes the resource and the bystander in a way that is the same from world to world.
// An export also fails on a name that exists twice.
func (s scenario) state(w *world) string {
	w.t.Helper()
	w.ClearFaults()
	w.FinishOperations()
	w.same(s.module, s.task)
	w.same(s.module, s.bystander())
	out := w.run(fleet.Export, exportOf(s.module, s.create))
	return madeUpID.ReplaceAllString(out.msg()+field.Show(out.get("tasks")), "ID")
}

func accepted(requests []emulator.Request) int {
	count := 0
	for _, request := range requests {
		if request.Write && request.Status == http.StatusOK {
			count++
		}
	}
	return count
}

func TestEveryPassingFaultAtEveryRequest(t *testing.T) {
	for name, s := range scenarios() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean := s.start(t)
			requests := len(clean.ok(s.module, s.task).requests)
			wanted := s.state(clean)
			for at := range requests {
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
					require.LessOrEqual(t, accepted(out.requests), 1, label)
					require.Equal(t, wanted, s.state(w), label)
					w.close()
				}
			}
		})
	}
}

func TestAKillAtEveryRequest(t *testing.T) {
	for name, s := range scenarios() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean := s.start(t)
			requests := len(clean.ok(s.module, s.task).requests)
			wanted := s.state(clean)
			for at := range 2 * requests {
				// The server acts on the last request, or never sees it. The killed run's result is lost.
				w, seen, reaches := s.start(t), 0, at%2 == 1
				ctx, kill := context.WithCancelCause(t.Context())
				w.ctx, w.before = ctx, func(*http.Request) {
					if seen++; seen > at/2 {
						kill(errors.New("killed"))
					}
				}
				w.Inject(emulator.Fault{Kind: emulator.FaultReset, Skip: at / 2, After: reaches})
				w.execute(s.module, s.task)
				w.settle()
				w.ctx, w.before = t.Context(), nil
				w.ClearFaults()
				w.ok(s.module, s.task)
				require.Equal(t, wanted, s.state(w), "killed at request %d, which arrived: %v", at/2, reaches)
				w.close()
			}
		})
	}
}

func TestADenialAtEveryRequestIsNeverAbsence(t *testing.T) {
	for name, s := range scenarios() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean := s.start(t)
			requests := len(clean.ok(s.module, s.task).requests)
			wanted := s.state(clean)
			for at := range requests {
				w := s.start(t)
				w.Inject(emulator.Fault{Kind: emulator.Fault403, Skip: at, Times: -1})
				out := w.fails(s.module, s.task, "HTTP 403")
				require.Equal(t, accepted(out.requests) > 0, out.changed(), "request %d", at)
				// A few reads are only precautions, which a caller need not have the right to make.
				require.LessOrEqual(t, len(out.requests), at+3, "a permanent error is not retried")
				w.ClearFaults()
				w.ok(s.module, s.task)
				require.Equal(t, wanted, s.state(w))
				w.close()
			}
		})
	}
}

func TestFaultsOfTheWriteItself(t *testing.T) {
	for name, s := range scenarios() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean := s.start(t)
			tracked := strings.Contains(field.Show(clean.ok(s.module, s.task).requests), "perations/") || !strings.Contains(field.Show(s.task), "sls_project_name")
			wanted := s.state(clean)

			w := s.start(t)
			w.Inject(emulator.Fault{Kind: emulator.FaultBusy, Times: 12})
			w.ok(s.module, s.task)
			require.Equal(t, wanted, s.state(w))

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
			require.Len(t, w.fails(s.module, with(s.task, object{"wait_timeout": 600}), "wait_timeout of 600 s").writes(), 1)
			w.FinishOperations()
			w.ok(s.module, s.task)
			require.Equal(t, wanted, s.state(w))
		})
	}
}

func TestTwoRacingRuns(t *testing.T) {
	for name, s := range scenarios() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean := s.start(t)
			requests := len(clean.ok(s.module, s.task).requests)
			wanted := s.state(clean)
			for at := range requests {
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
				require.Equal(t, wanted, s.state(w), "request %d", at)
				w.close()
			}
		})
	}
}
