package reconcile

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// outline gives each step as its id, what it needs, and a ! if it is disruptive.
func outline(plan Plan) (lines []string) {
	for _, target := range plan.Targets {
		for _, step := range target.Steps {
			lines = append(lines, fmt.Sprint(step.ID, step.Needs, map[bool]string{true: "!"}[step.Disruptive]))
		}
	}
	return lines
}

func TestPlanAndApply(t *testing.T) {
	const red = `{"color": "red", "size": 3}`
	file := func(c *fakeCloud, state State) Target {
		return Target{ID: "file", Needs: []string{"old"}, State: state, Policies: FullControl, Dependent: colorFile{c}}
	}
	with := func(target Target, change func(*Target)) Target {
		change(&target)
		return target
	}
	for name, c := range map[string]struct {
		job    func(c *fakeCloud) Job
		plan   []string
		writes []string
		drift  []string
		err    string
	}{
		"nothing to do": {job: func(c *fakeCloud) Job { return Job{Targets: []Target{c.target("old", red), c.target("gone", "")}} }},
		"each step of a target needs the one before": {
			job:    func(c *fakeCloud) Job { return Job{Targets: []Target{c.target("old", `{"color": "blue", "size": 1}`)}} },
			plan:   []string{"old/update/color[]", "old/update/size[old/update/color]!"},
			writes: []string{"update color of old", "update size of old"},
		},
		"targets have their own states, and needs decide the order": {
			job: func(c *fakeCloud) Job {
				return Job{Targets: []Target{c.target("old", "", "new"), c.target("new", red)}}
			},
			plan:   []string{"new/create[]", "old/delete[new/create]!"},
			writes: []string{"create new", "delete old"},
		},
		"a need passes through a target that has no steps": {
			job: func(c *fakeCloud) Job {
				return Job{Targets: []Target{c.target("a", red), c.target("old", red, "a"), c.target("b", red, "old")}}
			},
			plan:   []string{"a/create[]", "b/create[a/create]"},
			writes: []string{"create a", "create b"},
		},
		"a dependent is planned again after its owner has changed": {
			job: func(c *fakeCloud) Job {
				return Job{Targets: []Target{c.target("old", `{"color": "blue"}`), file(c, StatePresent)}}
			},
			plan:   []string{"old/update/color[]"},
			writes: []string{"update color of old", "write file"},
		},
		"a dependent goes with its owner": {
			job:    func(c *fakeCloud) Job { return Job{Targets: []Target{c.target("old", ""), file(c, StateAbsent)}} },
			plan:   []string{"old/delete[]!", "file/write[old/delete]"},
			writes: []string{"delete old", "delete file"},
		},
		"a dependent stays with an owner that may not be deleted": {
			job: func(c *fakeCloud) Job {
				return Job{Targets: []Target{with(c.target("old", ""), func(t *Target) { t.Policies.Delete = false }), file(c, StateAbsent)}}
			},
			drift: []string{"state"},
		},
		"a refusal of the last target comes before the first write": {
			job: func(c *fakeCloud) Job {
				return Job{Targets: []Target{c.target("new", red), with(c.target("old", `{"size": 1}`), func(t *Target) { t.AllowDisruption = false })}}
			},
			err: "old: allow_disruption is false",
		},
		"needs in a circle": {
			job: func(c *fakeCloud) Job {
				return Job{Targets: []Target{c.target("a", red, "b"), c.target("b", red, "a")}}
			},
			err: "cannot come before it",
		},
		"an id twice": {
			job: func(c *fakeCloud) Job { return Job{Targets: []Target{c.target("a", red), c.target("a", "")}} },
			err: "repeats an id",
		},
	} {
		t.Run(name, func(t *testing.T) {
			world := newCloud(map[string]string{"old": red, "file": red})
			r := New(world.options(ModeApply))
			plan, err := r.Plan(t.Context(), c.job(world))
			requireError(t, err, c.err)
			require.Equal(t, c.plan, outline(plan))
			require.Empty(t, world.writes, "planning wrote")

			// A plan is data, so it works after a trip through JSON.
			var stored Plan
			require.NoError(t, json.Unmarshal([]byte(jsondoc.Format(plan)), &stored))
			result, err := r.Apply(t.Context(), stored)
			require.NoError(t, err)
			require.Equal(t, c.writes, world.writes)
			require.Equal(t, c.writes != nil, result.Changed)
			require.ElementsMatch(t, c.drift, schema.Paths(result.Drift))
		})
	}
}

func TestApplyRefusesAPlanWithoutANeededStep(t *testing.T) {
	world := newCloud(map[string]string{"old": `{}`})
	r := New(world.options(ModeApply))
	plan, err := r.Plan(t.Context(), Job{Targets: []Target{world.target("new", `{}`), world.target("old", "", "new")}})
	require.NoError(t, err)
	_, err = r.Apply(t.Context(), Plan{Targets: plan.Targets[1:]})
	require.ErrorContains(t, err, "lacks a step that old/delete needs")
	require.Empty(t, world.writes)
}

func TestAFailureLeavesLaterTargetsAlone(t *testing.T) {
	world := newCloud(map[string]string{"old": `{}`})
	world.outcomes = []outcome{refused(cloud.Denied)}
	_, err := Run(t.Context(), Job{Targets: []Target{world.target("old", "", "new"), world.target("new", `{}`)}}, world.options(ModeApply))
	require.EqualError(t, err, "new: create: denied")
	require.Equal(t, []string{"create new"}, world.writes)
}

func TestCheckModeReportsThePlanAndPlansDependentsFromThePreview(t *testing.T) {
	world := newCloud(nil)
	file := Target{ID: "file", Needs: []string{"new"}, State: StatePresent, Policies: FullControl, Dependent: colorFile{world}}
	result, err := Run(t.Context(), Job{Targets: []Target{world.target("new", `{"color": "red"}`), file}}, world.options(ModeCheck))
	require.NoError(t, err)
	require.Empty(t, world.writes)
	require.Equal(t, []string{"create", "write the file"}, stepNames(result))
	require.Equal(t, []string{"state", "color", "file"}, schema.Paths(result.Changes))
	require.Equal(t, []jsondoc.Object{{"color": "red"}}, result.Objects)
}
