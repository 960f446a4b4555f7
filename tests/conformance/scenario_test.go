package conformance

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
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
		if !s.immutable && s.update != nil {
			all[s.module.Name+"/update"] = scenario{s, s.create, s.update}
		}
		if s.longCreate != nil {
			all[s.module.Name+"/long create"] = scenario{s, nil, s.longCreate}
		}
		if s.longUpdate != nil {
			all[s.module.Name+"/long update"] = scenario{s, s.longUpdate[0], s.longUpdate[1]}
		}
		for name, tasks := range s.moreUpdates {
			all[s.module.Name+"/long "+name] = scenario{s, tasks[0], tasks[1]}
		}
	}
	return all
}

func (s scenario) bystander() object {
	if s.another != nil {
		return s.another
	}
	if s.create["addons"] != nil && s.create["name"] == nil {
		return with(s.create, args(`addons: [{name: poseidon}]`))
	}
	return with(s.create, object{"name": "bystander"})
}

// start makes a world in which each operation is seen running once, so that a run has few requests.
func (s scenario) start(t *testing.T) *world {
	t.Helper()
	w := newWorldWith(t, emulator.Options{OperationTime: 150 * time.Millisecond})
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
	if s.verify != nil {
		s.verify(w)
	}
	out := w.run(fleet.Export, exportOf(s.module, s.create))
	return madeUpID.ReplaceAllString(out.msg()+jsondoc.Format(out.get("tasks")), "ID")
}

// accepted counts the writes that took. A pre-check changes nothing, however often it runs.
func accepted(requests []emulator.Request) int {
	count := 0
	for _, request := range requests {
		if request.Write && request.Status == http.StatusOK && request.Action != "RunClusterCheck" {
			count++
		}
	}
	return count
}

// cleanRun is a scenario's run without a fault.
type cleanRun struct {
	outcome
	times []time.Duration // of each request, from the start
	state string
}

func (s scenario) runClean(t *testing.T) (clean cleanRun) {
	t.Helper()
	w := s.start(t)
	start := w.clock.Now()
	w.before = func(*http.Request) { clean.times = append(clean.times, w.clock.Now().Sub(start)) }
	clean.outcome = w.ok(s.module, s.task)
	w.before = nil
	clean.state = s.state(w)
	require.Equal(t, strings.Contains(t.Name(), "/long_"), accepted(clean.requests) > 1, "%d writes", accepted(clean.requests))
	return clean
}
