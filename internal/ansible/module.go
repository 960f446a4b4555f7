// Package ansible is the module runtime: a task's args in, one JSON result out.
package ansible

import (
	"context"
	"time"

	"cloudkube/clusters/internal/field"
	"cloudkube/clusters/internal/reconcile"
)

// Module is one Ansible module. Nothing of it is loaded until it runs.
type Module struct {
	Name string
	// Schema returns every option: the fixed ones, then the cloud's fields.
	Schema func() *field.Field
	// Info tells that the module only reads.
	Info bool
	// Timeout is the default of wait_timeout.
	Timeout time.Duration
	run     func(ctx context.Context, t *Task, args field.Object) (Result, error)
}

// Result is the JSON object that a module prints.
type Result = map[string]any

// Lifecycle holds the options of every resource module.
type Lifecycle struct {
	State           string `option:"state" enum:"present,absent" default:"present"`
	Wait            bool   `option:"wait" default:"true"`
	WaitTimeout     *int   `option:"wait_timeout" validate:"omitnil,min=1"`
	PurgeLabels     bool   `option:"purge_labels" default:"true"`
	AllowDisruption bool   `option:"allow_disruption" default:"true"`
}

// Reading holds the options of every _info module.
type Reading struct {
	Wait        bool `option:"wait" default:"false"`
	WaitTimeout *int `option:"wait_timeout" validate:"omitnil,min=1"`
}

// Binding is a task's job. Most modules set Resource, which stands for the one target.
type Binding struct {
	reconcile.Job
	Resource reconcile.Resource
	// ExtraTime lengthens the default of wait_timeout.
	ExtraTime time.Duration
	// Report adds to the result, which with Resource set holds that resource's fields.
	Report func(result Result, outcome reconcile.Result)
}

// Resource defines a module that manages one kind of resource. O is the struct of its fixed options.
type Resource[O any] struct {
	Name    string
	Timeout time.Duration
	Body    func() *field.Field
	// Bind checks what spans options and may adjust want. It sends no request, and is called on
	// faulty options too, so that all problems are reported at once.
	Bind func(t *Task, options *O, want field.Object) (Binding, error)
}

// Module completes the definition.
func (d Resource[O]) Module() Module {
	type fixed struct {
		Own    O         `option:",squash"`
		Common Lifecycle `option:",squash"`
	}
	m := Module{Name: d.Name, Timeout: d.Timeout, Schema: func() *field.Field { return schemaOf[fixed](d.Body()) }}
	m.run = func(ctx context.Context, t *Task, args field.Object) (Result, error) {
		var options fixed
		body := d.Body()
		want, problems := decode(t, &options, body, args)
		t.Absent, t.Wait = options.Common.State == "absent", options.Common.Wait
		binding, err := d.Bind(t, &options.Own, want)
		if err := badOptions(problems, err); err != nil {
			return nil, err
		}
		if binding.Resource != nil {
			binding.Targets = []reconcile.Target{{Resource: binding.Resource, Schema: body, Want: want}}
		}
		outcome, err := reconcile.Run(ctx, binding.Job, reconcile.Options{
			Session:         t.session(options.Common.WaitTimeout, d.Timeout+binding.ExtraTime),
			Policy:          field.Policy{KeepLabels: !options.Common.PurgeLabels},
			Absent:          t.Absent,
			Check:           t.Check,
			Wait:            options.Common.Wait,
			AllowDisruption: options.Common.AllowDisruption,
		})
		return t.report(binding, outcome), err
	}
	return m
}

// Info defines a module that lists one kind of resource.
type Info[O any] struct {
	Name string
	Body func() *field.Field
	// Bind is called like Resource's.
	Bind func(t *Task, options *O) (reconcile.Lister, error)
}

// Module completes the definition.
func (d Info[O]) Module() Module {
	type fixed struct {
		Own    O       `option:",squash"`
		Common Reading `option:",squash"`
	}
	const timeout = 30 * time.Minute
	m := Module{Name: d.Name, Info: true, Timeout: timeout, Schema: func() *field.Field { return schemaOf[fixed](nil) }}
	m.run = func(ctx context.Context, t *Task, args field.Object) (Result, error) {
		var options fixed
		_, problems := decode(t, &options, nil, args)
		lister, err := d.Bind(t, &options.Own)
		if err := badOptions(problems, err); err != nil {
			return nil, err
		}
		found, err := reconcile.List(ctx, lister, options.Common.Wait, t.session(options.Common.WaitTimeout, timeout))
		resources := make([]any, len(found))
		for i, observed := range found {
			resources[i] = d.Body().Facts(observed.Object)
		}
		return Result{"resources": resources}, err
	}
	return m
}
