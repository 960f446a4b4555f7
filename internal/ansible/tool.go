package ansible

import (
	"context"
	"maps"
	"strconv"
	"sync"
	"time"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const toolTimeout = 10 * time.Minute

// Tool defines a module that works across clouds and manages no resource of its own.
type Tool[O any] struct {
	Name      string
	OnlyReads bool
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
	m := Module{Name: d.Name, Info: d.OnlyReads, Timeout: toolTimeout, Schema: sync.OnceValue(func() *schema.Field { return schemaOf[fixed](nil) })}
	m.run = func(ctx context.Context, t *Task, args jsondoc.Object) (Result, error) {
		var options fixed
		root := m.Schema()
		_, problems := decode(t, &options, root, args)
		t.forwarded = jsondoc.Object{}
		for key, value := range args {
			if f := root.Member(key); f != nil && (f.Provider || f.Option == profileOption) {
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
func (m Module) Open(t *Task, identity jsondoc.Object) (Managed, error) {
	return m.open(t, m.argsFrom(t, identity, nil))
}

// Compare prepares a Tool's look at a resource: the module's run on the wish, with no right to write anything.
// The wish outranks the tool's credentials and profile, and the identity outranks the wish.
func (m Module) Compare(t *Task, s reconcile.Session, wish, identity jsondoc.Object) (Run, error) {
	given := jsondoc.Object{"wait_timeout": strconv.Itoa(int(s.Timeout.Seconds()))}
	maps.Copy(given, wish)
	args := m.argsFrom(t, identity, given)
	args["management_policies"] = "Observe"
	// Observe alone would still write a kubeconfig and a connection Secret.
	return m.prepare(&Task{Environment: t.Environment, Check: true, seeksDrift: true, notes: t.notes}, args)
}

func (m Module) argsFrom(t *Task, identity, wish jsondoc.Object) jsondoc.Object {
	args, root := jsondoc.Object{}, m.Schema()
	for option, value := range t.forwarded {
		if f := root.Member(option); f != nil && f.Option == option {
			args[option] = value
		}
	}
	maps.Copy(args, wish)
	for option, value := range identity {
		if !jsondoc.IsZero(value) {
			args[option] = value
		}
	}
	return args
}

// Keep brings a file or another companion up to date, and returns the result that says what changed.
func (t *Task) Keep(ctx context.Context, s reconcile.Session, companion reconcile.Dependent, have reconcile.Observation) (Result, error) {
	outcome, err := reconcile.Keep(ctx, companion, have, reconcile.Options{Session: s, Check: t.Check})
	result := t.report(Binding{}, outcome)
	delete(result, "drift")
	return result, err
}
