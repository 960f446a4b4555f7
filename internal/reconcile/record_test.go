package reconcile

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/schema"
)

// TestTheRecordOfSteps takes a resource through two updates, or a creation, and gives each write an outcome.
func TestTheRecordOfSteps(t *testing.T) {
	const color, size = "update color", "update size"
	failed := outcome{noEffect: true, operation: &cloud.Progress{Done: true, Failure: failure(cloud.Invalid)}}
	for name, c := range map[string]struct {
		creates, noWait bool
		outcomes        []outcome

		writes    int
		statuses  []stepStatus
		steps     []string
		changes   []string
		changed   bool
		operation string
		err       string
	}{
		"all goes well": {
			writes: 2, statuses: []stepStatus{stepDone, stepDone}, steps: []string{color, size}, changes: []string{"color", "size"}, changed: true,
		},
		"a busy resource is tried again": {
			outcomes: []outcome{refused(cloud.Busy), refused(cloud.Stale)},
			writes:   4, statuses: []stepStatus{stepDone, stepDone}, steps: []string{color, size}, changes: []string{"color", "size"}, changed: true,
		},
		"a write whose reply was lost is not sent again": {
			outcomes: []outcome{{err: failure(cloud.Transient)}},
			writes:   2, statuses: []stepStatus{stepDone, stepDone}, steps: []string{color, size}, changes: []string{"color", "size"}, changed: true,
		},
		"a write that never arrives is no change": {
			outcomes: slices.Repeat([]outcome{refused(cloud.Transient)}, 10),
			writes:   10, statuses: []stepStatus{stepUnseen}, err: "update color: transient (tried 10 times)",
		},
		"a denial of the first write": {
			outcomes: []outcome{refused(cloud.Denied)}, writes: 1, statuses: []stepStatus{stepPending}, err: "update color: denied",
		},
		"a denial of the second write keeps the first change": {
			outcomes: []outcome{{}, refused(cloud.Denied)},
			writes:   2, statuses: []stepStatus{stepDone, stepPending}, steps: []string{color}, changes: []string{"color"}, changed: true, err: "update size: denied",
		},
		"a refusal stands once a read confirms it": {
			outcomes: []outcome{refused(cloud.Invalid)}, writes: 1, statuses: []stepStatus{stepPending}, err: "update color: invalid",
		},
		"a refusal is dropped if another run has made the change": {
			creates: true, outcomes: []outcome{{err: failure(cloud.Invalid)}}, writes: 1, statuses: []stepStatus{stepPending},
		},
		"a change that does not take is withdrawn": {
			outcomes: []outcome{{}, {noEffect: true}},
			writes:   2, statuses: []stepStatus{stepDone, stepIneffective}, steps: []string{color}, changes: []string{"color"}, changed: true, err: "did not take",
		},
		"a failed operation is a write, though nothing took": {
			outcomes: []outcome{failed},
			writes:   1, statuses: []stepStatus{stepFailed}, changed: true, operation: "op-1", err: "operation op-1 failed",
		},
		"a failed creation that left nothing is no change": {
			creates: true, outcomes: []outcome{failed}, writes: 1, statuses: []stepStatus{stepLeftNothing}, operation: "op-1", err: "operation op-1 failed",
		},
		"an operation that outlasts the deadline": {
			outcomes: []outcome{{operation: &cloud.Progress{}}},
			writes:   1, statuses: []stepStatus{stepRunning}, changes: []string{"color"}, changed: true, operation: "op-1", err: "Work in the cloud goes on",
		},
		"without waiting, only the last operation is left running": {
			noWait: true, outcomes: []outcome{{operation: &cloud.Progress{Done: true}}, {operation: &cloud.Progress{}}},
			writes: 2, statuses: []stepStatus{stepDone, stepRunning}, steps: []string{color}, changes: []string{"color", "size"}, changed: true, operation: "op-1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			world := newCloud(map[string]string{"thing": `{"color": "red", "size": 1}`})
			if world.outcomes = c.outcomes; c.creates {
				clear(world.objects)
			}
			target := world.target("thing", `{"color": "blue", "size": 2}`)
			target.NoWait = c.noWait
			r := New(world.options(ModeApply))
			plan, err := r.Plan(t.Context(), Job{Targets: []Target{target}})
			require.NoError(t, err)
			result, err := r.Apply(t.Context(), plan)

			requireError(t, err, c.err)
			require.Len(t, world.writes, c.writes)
			var statuses []stepStatus
			for _, step := range r.targets[0].record.steps {
				statuses = append(statuses, step.status)
			}
			require.Equal(t, c.statuses, statuses)
			require.Equal(t, c.steps, stepNames(result))
			require.ElementsMatch(t, c.changes, schema.Paths(result.Changes))
			require.Equal(t, c.changed, result.Changed)
			require.Equal(t, c.operation, result.Operation)
		})
	}
}

func TestAChangeThatStopsHalfWayShowsTheValueReached(t *testing.T) {
	upgrade := []schema.Change{{Path: "version", Before: "1.30", After: "1.33"}}
	var r record
	r.addChanges(upgrade)
	r.entry(Step{ID: "upgrade/1.31", Changes: schema.WithAfter(upgrade, "1.31")}).status = stepDone
	r.addChanges([]schema.Change{{Path: "version", Before: "1.31", After: "1.33"}})
	r.entry(Step{ID: "upgrade/1.32", Changes: schema.WithAfter(upgrade, "1.32")})

	changes, _ := r.reached()
	require.Equal(t, []schema.Change{{Path: "version", Before: "1.30", After: "1.31"}}, changes)
}

func TestAStepKeepsItsRequestIDWhenItsNameChanges(t *testing.T) {
	var r record
	first := r.entry(Step{ID: "a", Name: "one wording"}).requestID
	require.NotEqual(t, first, r.entry(Step{ID: "b", Name: "one wording"}).requestID)
	require.Equal(t, first, r.entry(Step{ID: "a", Name: "another"}).requestID)
}

func stepNames(result Result) (names []string) {
	for _, step := range result.Done.Steps() {
		names = append(names, step.Name)
	}
	return names
}
