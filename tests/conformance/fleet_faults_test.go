package conformance

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

// growth is a fleet of three stacks, one of each provider, that each gain a pool. `make test-race` also runs these tests.
type growth struct {
	task  object
	clean cleanRun
}

func newGrowth(t *testing.T, parallelism int) growth {
	t.Helper()
	g := growth{task: with(mixedFleet("jobs"), object{"parallelism": parallelism, "max_failures": 2, "wait_timeout": 3600})}
	w := g.start(t)
	start := w.clock.Now()
	var mu sync.Mutex
	w.before = func(*http.Request) {
		mu.Lock()
		defer mu.Unlock()
		g.clean.times = append(g.clean.times, w.clock.Now().Sub(start))
	}
	g.clean.outcome = w.ok(fleet.Fleet, g.task)
	require.Equal(t, 3, accepted(g.clean.requests))
	return g
}

func (growth) start(t *testing.T) *world {
	t.Helper()
	w := newWorldWith(t, emulator.Options{OperationTime: 150 * time.Millisecond})
	w.ok(fleet.Fleet, mixedFleet())
	return w
}

// requireTruthful requires that each stack reports its own fate, and that no pool was made twice.
func (growth) requireTruthful(w *world, out outcome, label string) {
	w.t.Helper()
	require.LessOrEqual(w.t, accepted(out.requests), 3, label)
	require.Equal(w.t, slices.Contains(out.ofStacks("failed"), true), out.failed(), label)
	for i, result := range jsondoc.Objects(out.get("stacks")) {
		status, exists := stacks()[providerNames[i]].pools(w)["jobs"]
		require.False(w.t, exists && result["changed"] == false, "%s: %v hides its write", label, result["id"])
		if result["failed"] == nil && result["skipped"] == nil {
			require.Contains(w.t, []string{"RUNNING", "active"}, status, "%s: %v", label, result["id"])
		}
	}
}

// requireResumes runs the task again, and ends the world.
func (g growth) requireResumes(w *world, label string) {
	w.t.Helper()
	w.ClearFaults()
	out := w.run(fleet.Fleet, g.task)
	require.False(w.t, out.failed(), "%s: %s", label, out.msg())
	for _, name := range providerNames {
		require.Contains(w.t, []string{"RUNNING", "active"}, stacks()[name].pools(w)["jobs"], "%s: %s", label, name)
	}
	w.same(fleet.Fleet, g.task)
	w.close()
}

func TestAFleetUnderEveryFaultAtEveryRequest(t *testing.T) {
	g := newGrowth(t, 3)
	passing := []emulator.Fault{
		{Kind: emulator.Fault429}, {Kind: emulator.Fault503}, {Kind: emulator.FaultReset}, {Kind: emulator.FaultHTML502},
		{Kind: emulator.Fault503, After: true}, {Kind: emulator.FaultReset, After: true}, {Kind: emulator.FaultHTML502, After: true},
	}
	lasting := []emulator.Fault{{Kind: emulator.Fault403, Times: -1}, {Kind: emulator.Fault503, Times: -1}, {Kind: emulator.Fault403}, {Kind: emulator.Fault404}}
	for _, fault := range slices.Concat(passing, lasting) {
		t.Run(fmt.Sprintf("%s after=%v times=%d", fault.Kind, fault.After, fault.Times), func(t *testing.T) {
			t.Parallel()
			for at := range g.clean.requests {
				w, label, placed := g.start(t), fmt.Sprint("at request ", at), fault
				placed.Skip = at
				w.Inject(placed)
				out := w.run(fleet.Fleet, g.task)
				require.False(t, slices.Contains(passing, fault) && out.failed(), "%s: %s", label, out.msg())
				if fault.Times == 0 {
					require.LessOrEqual(t, lo.Count(out.ofStacks("failed"), true), 1, "%s: one fault failed several stacks", label)
				}
				g.requireTruthful(w, out, label)
				g.requireResumes(w, label)
			}
		})
	}
}

func TestAFleetWhoseOperationsMisbehave(t *testing.T) {
	g := newGrowth(t, 3)
	for at := range g.clean.writes() {
		for _, kind := range []string{emulator.FaultBusy, emulator.FaultOperationQuota, emulator.FaultOperationStuck, emulator.FaultIgnore} {
			w, label := g.start(t), fmt.Sprintf("%s at write %d", kind, at)
			w.Inject(emulator.Fault{Kind: kind, Skip: at})
			// One at a time, because the stacks share the clock, and a stuck one would use up the others' time.
			out := w.run(fleet.Fleet, with(g.task, object{"parallelism": 1}))
			failures := lo.Ternary(kind == emulator.FaultOperationStuck || kind == emulator.FaultIgnore, 1, 0)
			require.Equal(t, failures, lo.Count(out.ofStacks("failed"), true), "%s: %s", label, out.msg())
			g.requireTruthful(w, out, label)
			w.FinishOperations()
			g.requireResumes(w, label)
		}
	}
}

func TestAFleetIsKilledAtEveryRequest(t *testing.T) {
	// One at a time, so that the killed run makes as many requests as the clean one.
	g := newGrowth(t, 1)
	for at := range g.clean.requests {
		for _, arrives := range []bool{false, true} {
			w := g.start(t)
			scenario{subject: subject{module: fleet.Fleet}, task: g.task}.killAt(w, g.clean, at, arrives)
			g.requireResumes(w, fmt.Sprintf("killed at request %d, which arrived: %v", at, arrives))
		}
	}
}
