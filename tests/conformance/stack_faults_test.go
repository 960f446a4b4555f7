package conformance

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
)

// replacement is a stack of two pools, one of which gives way to a pool of another name.
type replacement struct {
	stackOf
	t     *testing.T
	task  object
	clean cleanRun
}

// start returns a world that fails the test if any request finds neither web pool usable.
func (r replacement) start(t *testing.T) *world {
	t.Helper()
	w := newWorldWith(t, emulator.Options{OperationTime: 150 * time.Millisecond})
	w.ok(fleet.Stack, r.with(r.pool("jobs", 1), r.pool("web-v1", 2)))
	w.after = func() {
		usable := func(name string) bool { return slices.Contains([]string{"RUNNING", "active"}, r.pools(w)[name]) }
		if !usable("web-v1") && !usable("web-v2") {
			t.Errorf("the cluster has neither web pool: %v", r.pools(w))
		}
	}
	return w
}

// requireConverges runs the task again, and ends the world.
func (r replacement) requireConverges(w *world, label string) {
	w.t.Helper()
	w.ClearFaults()
	out := w.run(fleet.Stack, r.task)
	require.False(w.t, out.failed(), "%s: %s", label, out.msg())
	require.Equal(w.t, []string{"jobs", "web-v2"}, r.names(w), label)
	w.same(fleet.Stack, r.task)
	w.close()
}

func eachReplacement(t *testing.T, test func(r replacement)) {
	t.Helper()
	for name, s := range stacks() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := replacement{stackOf: s, t: t, task: s.with(s.pool("jobs", 1), gone(s.pool("web-v1", 2)), s.pool("web-v2", 2))}
			w := r.start(t)
			start := w.clock.Now()
			w.before = func(*http.Request) { r.clean.times = append(r.clean.times, w.clock.Now().Sub(start)) }
			r.clean.outcome = w.ok(fleet.Stack, r.task)
			require.Equal(t, 2, accepted(r.clean.requests))
			test(r)
		})
	}
}

func TestAReplacementUnderEveryFaultAtEveryRequest(t *testing.T) {
	eachReplacement(t, func(r replacement) {
		t := r.t
		passing := []emulator.Fault{
			{Kind: emulator.Fault429}, {Kind: emulator.Fault503}, {Kind: emulator.FaultReset}, {Kind: emulator.FaultHTML502},
			{Kind: emulator.Fault503, After: true}, {Kind: emulator.FaultReset, After: true}, {Kind: emulator.FaultHTML502, After: true},
		}
		lasting := []emulator.Fault{{Kind: emulator.Fault403, Times: -1}, {Kind: emulator.Fault503, Times: -1}, {Kind: emulator.Fault403}, {Kind: emulator.Fault404}}
		for at := range r.clean.requests {
			for _, fault := range slices.Concat(passing, lasting) {
				w, label := r.start(t), fmt.Sprintf("%+v at request %d", fault, at)
				mustPass := slices.Contains(passing, fault)
				fault.Skip = at
				w.Inject(fault)
				out := w.run(fleet.Stack, with(r.task, object{"wait_timeout": 600}))
				require.False(t, mustPass && out.failed(), "%s: %s", label, out.msg())
				require.LessOrEqual(t, accepted(out.requests), 2, label)
				r.requireConverges(w, label)
			}
		}
	})
}

func TestAReplacementWhoseOperationsMisbehave(t *testing.T) {
	eachReplacement(t, func(r replacement) {
		t := r.t
		for at := range r.clean.writes() {
			for _, kind := range []string{emulator.FaultBusy, emulator.FaultOperationQuota, emulator.FaultOperationStuck, emulator.FaultIgnore} {
				w, label := r.start(t), fmt.Sprintf("%s at write %d", kind, at)
				w.Inject(emulator.Fault{Kind: kind, Skip: at})
				out := w.run(fleet.Stack, with(r.task, object{"wait_timeout": 600}))
				require.Equal(t, kind == emulator.FaultOperationStuck || kind == emulator.FaultIgnore, out.failed(), "%s: %s", label, out.msg())
				w.FinishOperations()
				r.requireConverges(w, label)
			}
		}
	})
}

func TestAReplacementIsKilledAtEveryRequest(t *testing.T) {
	eachReplacement(t, func(r replacement) {
		t := r.t
		for at := range r.clean.requests {
			for _, arrives := range []bool{false, true} {
				w := r.start(t)
				scenario{subject: subject{module: fleet.Stack}, task: r.task}.killAt(w, r.clean, at, arrives)
				r.requireConverges(w, fmt.Sprintf("killed at request %d, which arrived: %v", at, arrives))
			}
		}
	})
}
