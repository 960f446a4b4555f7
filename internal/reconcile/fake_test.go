package reconcile

import (
	"context"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// fakeClock never waits.
type fakeClock struct {
	now time.Time
}

func (c *fakeClock) Now() time.Time { return c.now }

func (c *fakeClock) Sleep(ctx context.Context, d time.Duration) error {
	c.now = c.now.Add(d)
	return ctx.Err()
}

// fakeCloud holds resources with two fields: size, whose fall is disruptive, and color.
type fakeCloud struct {
	clock    fakeClock
	objects  map[string]jsondoc.Object
	outcomes []outcome // of the next writes, which otherwise succeed
	writes   []string
}

// outcome is what becomes of one write.
type outcome struct {
	err       error // returned in place of a reply
	noEffect  bool
	operation *cloud.Progress // what every poll returns; nil for a write that is done at once
}

func failure(kind cloud.Kind) error { return &cloud.Error{Kind: kind, Message: string(kind)} }

func refused(kind cloud.Kind) outcome { return outcome{err: failure(kind), noEffect: true} }

func parse(source string) jsondoc.Object { return jsondoc.AsObject(jsondoc.ParseOrNil([]byte(source))) }

func newCloud(objects map[string]string) *fakeCloud {
	c := &fakeCloud{objects: map[string]jsondoc.Object{}}
	for name, source := range objects {
		c.objects[name] = parse(source)
	}
	return c
}

func (c *fakeCloud) options(mode Mode) Options {
	return Options{Mode: mode, Clock: &c.clock, Timeout: time.Hour, Progress: func(string) {}, Warn: func(string) {}}
}

// target wants the fields in desired, or for "" that the resource is absent.
func (c *fakeCloud) target(name, desired string, needs ...string) Target {
	fields := &schema.Field{Kind: schema.Block, Fields: []*schema.Field{
		{Name: "color", Option: "color", Kind: schema.String, Rule: schema.Rule{Via: "set", As: "color"}},
		{Name: "size", Option: "size", Kind: schema.Int, Rule: schema.Rule{Via: "set", As: "size", Disrupts: schema.OnShrink}},
	}}
	fields.Link()
	target := Target{
		ID: name, Needs: needs, State: StatePresent, Policies: FullControl, AllowDisruption: true,
		Resource: fakeResource{c, name}, Schema: fields, Desired: parse(desired),
	}
	if desired == "" {
		target.State = StateAbsent
	}
	return target
}

func (c *fakeCloud) write(label string, effect func()) StartFunc {
	return func(context.Context, string) (*cloud.Operation, error) {
		var next outcome
		if c.writes = append(c.writes, label); len(c.outcomes) > 0 {
			next, c.outcomes = c.outcomes[0], c.outcomes[1:]
		}
		if !next.noEffect {
			effect()
		}
		if next.operation == nil {
			return nil, next.err
		}
		return &cloud.Operation{ID: "op-1", Poll: func(context.Context) (cloud.Progress, error) { return *next.operation, nil }}, nil
	}
}

type fakeResource struct {
	*fakeCloud
	name string
}

func (r fakeResource) String() string { return r.name }

func (r fakeResource) Observe(context.Context) (Observation, error) {
	if r.objects[r.name] == nil {
		return Observation{Phase: Absent}, nil
	}
	return Observation{Phase: Ready, Object: jsondoc.Clone(r.objects[r.name])}, nil
}

func (r fakeResource) PlanCreate(_ context.Context, _, body jsondoc.Object) ([]Step, error) {
	return []Step{{ID: "create", Name: "create", Preview: body, Start: r.write("create "+r.name, func() { r.objects[r.name] = body })}}, nil
}

func (r fakeResource) PlanUpdate(_ context.Context, _ Observation, calls []schema.Call) (steps []Step, _ error) {
	for _, call := range calls {
		steps = append(steps, StepFor(call, r.write(call.Name+" of "+r.name, func() { maps.Copy(r.objects[r.name], call.Body) })))
	}
	return steps, nil
}

func (r fakeResource) PlanDelete(context.Context, Observation) ([]Step, error) {
	return []Step{{ID: "delete", Name: "delete", Start: r.write("delete "+r.name, func() { delete(r.objects, r.name) })}}, nil
}

// colorFile is a Dependent that holds its owner's color.
type colorFile struct{ *fakeCloud }

func (colorFile) String() string { return "file" }

func (f colorFile) Plan(_ context.Context, owner Observation) ([]Step, error) {
	step := Step{ID: "write", Name: "write the file", Changes: []schema.Change{{Path: "file"}}}
	switch stored := f.objects["file"]; {
	case owner.Phase == Absent && stored != nil:
		step.Start = f.write("delete file", func() { delete(f.objects, "file") })
	case owner.Phase != Absent && stored["color"] != owner.Object["color"]:
		step.Start = f.write("write file", func() { f.objects["file"] = jsondoc.Object{"color": owner.Object["color"]} })
	default:
		return nil, nil
	}
	return []Step{step}, nil
}

func requireError(t *testing.T, err error, message string) {
	t.Helper()
	if message == "" {
		require.NoError(t, err)
	} else {
		require.ErrorContains(t, err, message)
	}
}
