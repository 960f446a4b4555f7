// Package ansible is the module runtime: a task's args in, one JSON result out.
package ansible

import (
	"context"
	"errors"
	"sync"
	"time"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Module is one Ansible module. Nothing of it is loaded until it runs.
type Module struct {
	Name string
	// Schema returns every option: the fixed ones, then the cloud's fields. All callers share the result.
	Schema func() *schema.Field
	// Info tells that the module only reads.
	Info bool
	// Timeout is the default of wait_timeout.
	Timeout time.Duration
	run     func(ctx context.Context, t *Task, args jsondoc.Object) (Result, error)
	open    func(t *Task, identity jsondoc.Object) (Managed, error)
	prepare func(t *Task, args jsondoc.Object) (Run, error)
}

// Run is a resource module's task, once its options are known to be sound.
type Run func(ctx context.Context) (Result, error)

// Result is the JSON object that a module prints.
type Result = map[string]any

// Lifecycle holds the options of every resource module.
type Lifecycle struct {
	State           string          `option:"state" enum:"present,absent" default:"present"`
	Wait            bool            `option:"wait" default:"true"`
	WaitTimeout     *int            `option:"wait_timeout" validate:"omitnil,min=1"`
	PurgeLabels     bool            `option:"purge_labels" default:"true"`
	AllowDisruption bool            `option:"allow_disruption" default:"true"`
	Policies        []string        `option:"management_policies" enum:"*,Observe,Create,Update,Delete,LateInitialize" default:"*"`
	InitProvider    any             `option:"init_provider"`
	Profile         *ProfileRef     `option:"provider_config_ref"`
	Secret          *kube.SecretRef `option:"write_connection_secret_to_ref"`
}

// Reading holds the options of every _info module.
type Reading struct {
	Wait        bool        `option:"wait" default:"false"`
	WaitTimeout *int        `option:"wait_timeout" validate:"omitnil,min=1"`
	Profile     *ProfileRef `option:"provider_config_ref"`
}

// Managed is a resource that a module is about.
type Managed interface {
	reconcile.Resource
	kube.ConnectionSource
	Exportable
}

// Binding is a task's job. Most modules set Resource, which stands for the one target.
type Binding struct {
	reconcile.Job
	Resource Managed
	// Nodeless tells that deleting Resource removes no nodes.
	Nodeless bool
	// Connection gives the connection details. Resource does, if it is set.
	Connection kube.ConnectionSource
	// ExtraTime lengthens the default of wait_timeout.
	ExtraTime time.Duration
	// Report adds to the result, which with Resource set holds that resource's fields.
	Report func(result Result, outcome reconcile.Result)
}

// Resource defines a module that manages one kind of resource. O is the struct of its fixed options.
type Resource[O any] struct {
	Name    string
	Timeout time.Duration
	Body    func() *schema.Field
	// Bind checks what spans options and may adjust want. It sends no request, and is called on
	// faulty options too, so that all problems are reported at once.
	Bind func(t *Task, options *O, want jsondoc.Object) (Binding, error)
}

// Module completes the definition.
func (d Resource[O]) Module() Module {
	type fixed struct {
		Own    O         `option:",squash"`
		Common Lifecycle `option:",squash"`
	}
	m := Module{Name: d.Name, Timeout: d.Timeout, Schema: sync.OnceValue(func() *schema.Field { return schemaOf[fixed](d.Body()) })}
	m.prepare = func(t *Task, args jsondoc.Object) (Run, error) {
		var options fixed
		want, problems := decode(t, &options, m.Schema(), args)
		common := options.Common
		t.Absent, t.Wait = common.State == "absent", common.Wait
		permits, err := reconcile.ParsePermits(common.Policies)
		if err != nil {
			problems = append(problems, schema.OptionErrorf("management_policies", "%v", err))
		}
		binding, err := d.bind(t, &options.Own, common, want)
		if err := badOptions(problems, err); err != nil {
			return nil, err
		}
		return func(ctx context.Context) (Result, error) {
			outcome, err := reconcile.Run(ctx, binding.Job, reconcile.Options{
				Session:         t.session(common.WaitTimeout, d.Timeout+binding.ExtraTime),
				Policy:          schema.Differ{KeepLabels: !common.PurgeLabels},
				Permits:         permits,
				Absent:          t.Absent,
				Check:           t.Check,
				Wait:            common.Wait,
				AllowDisruption: common.AllowDisruption,
				SeeksDrift:      t.seeksDrift,
			})
			return t.report(binding, outcome), err
		}, nil
	}
	m.run = func(ctx context.Context, t *Task, args jsondoc.Object) (Result, error) {
		run, err := m.prepare(t, args)
		if err != nil {
			return nil, err
		}
		return run(ctx)
	}
	m.open = func(t *Task, identity jsondoc.Object) (Managed, error) {
		var options fixed
		want, problems := decode(t, &options, m.Schema(), identity)
		binding, err := d.Bind(t, &options.Own, want)
		return binding.Resource, badOptions(problems, err)
	}
	return m
}

// bind adds to the module's own binding what the lifecycle options ask for.
func (d Resource[O]) bind(t *Task, options *O, common Lifecycle, want jsondoc.Object) (Binding, error) {
	var problems []error
	if common.InitProvider != nil {
		decoded := d.Body().DecodeAt("init_provider", common.InitProvider)
		t.heed(decoded)
		t.Init = decoded.Value
		// What a creation would use must pass the module's checks too.
		_, err := d.Bind(t, options, d.Body().WithInitial(want, t.Init))
		problems = append(append(problems, decoded.Problems...), err)
	}
	binding, err := d.Bind(t, options, want)
	if binding.Resource != nil {
		binding.Targets = []reconcile.Target{{Resource: binding.Resource, Schema: d.Body(), Want: want, Init: t.Init, Nodeless: binding.Nodeless}}
		binding.Connection = binding.Resource
	}
	problems = append(problems, err)
	if common.Secret != nil {
		secret, err := kube.NewSecret(*common.Secret, binding.Connection, t.Host(), t.Warn)
		problems = append(problems, err)
		binding.Checks, binding.After = append(binding.Checks, secret.Check(t.Absent)), append(binding.After, secret)
	}
	return binding, errors.Join(problems...)
}

// Info defines a module that lists one kind of resource.
type Info[O any] struct {
	Name string
	Body func() *schema.Field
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
	m := Module{Name: d.Name, Info: true, Timeout: timeout, Schema: sync.OnceValue(func() *schema.Field { return schemaOf[fixed](nil) })}
	m.run = func(ctx context.Context, t *Task, args jsondoc.Object) (Result, error) {
		var options fixed
		_, problems := decode(t, &options, m.Schema(), args)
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
