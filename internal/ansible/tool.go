package ansible

import (
	"context"
	"time"

	"cloudkube/clusters/internal/field"
	"cloudkube/clusters/internal/reconcile"
)

const toolTimeout = 10 * time.Minute

// Tool defines a module that works across clouds and manages no resource of its own.
type Tool[O any] struct {
	Name string
	// Bind is called like Resource's, and returns the work to do if the options are sound.
	Bind func(t *Task, options *O) (Work, error)
}

// Work is the part of a Tool that may send requests.
type Work func(ctx context.Context, s reconcile.Session) (Result, error)

// Module completes the definition.
func (d Tool[O]) Module() Module {
	type fixed struct {
		Own         O           `option:",squash"`
		WaitTimeout *int        `option:"wait_timeout" aliases:"timeout" validate:"omitnil,min=1"`
		Profile     *ProfileRef `option:"provider_config_ref"`
	}
	m := Module{Name: d.Name, Timeout: toolTimeout, Schema: func() *field.Field { return schemaOf[fixed](nil) }}
	m.run = func(ctx context.Context, t *Task, args field.Object) (Result, error) {
		var options fixed
		_, problems := decode(t, &options, nil, args)
		t.forwarded = field.Object{}
		schema := m.Schema()
		for key, value := range args {
			if f := schema.Member(key); f != nil && (f.Provider || f.Option == profileOption) {
				t.forwarded[f.Option] = value
			}
		}
		if err := badOptions(problems, nil); err != nil {
			return nil, err
		}
		work, err := d.Bind(t, &options.Own)
		if err := badOptions(nil, err); err != nil {
			return nil, err
		}
		return work(ctx, t.session(options.WaitTimeout, toolTimeout))
	}
	return m
}

// Open binds a resource module's resource for a Tool, from its identity and the tool's credentials and profile.
func (m Module) Open(t *Task, identity field.Object) (Managed, error) {
	args, schema := field.Object{}, m.Schema()
	for option, value := range t.forwarded {
		if f := schema.Member(option); f != nil && f.Option == option {
			args[option] = value
		}
	}
	for option, value := range identity {
		if !field.IsZero(value) {
			args[option] = value
		}
	}
	return m.open(t, args)
}

// Keep brings a file or another companion up to date, and returns the result that says what changed.
func (t *Task) Keep(ctx context.Context, s reconcile.Session, companion reconcile.Companion, have reconcile.Observation) (Result, error) {
	outcome, err := reconcile.Keep(ctx, companion, have, reconcile.Options{Session: s, Check: t.Check})
	result := t.report(Binding{}, outcome)
	delete(result, "drift")
	return result, err
}
