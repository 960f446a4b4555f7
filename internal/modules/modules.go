// Package modules binds the registry's kinds to Ansible, and holds the modules that work across clouds.
package modules

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/registry"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// All returns every module that ships.
func All() []ansible.Module {
	all := lo.FlatMap(registry.Kinds, func(kind *provider.Kind, _ int) []ansible.Module {
		return []ansible.Module{resourceModule(kind), infoModule(kind)}
	})
	return append(all, stackModule(), fleetModule(), driftModule(), exportModule(), kubeconfigModule(), upgradeModule(), upgradeInfoModule())
}

// EntryPoints returns all that the executable can run: the modules, and what the inventory plugin and the playbooks call.
func EntryPoints() []ansible.Module { return append(All(), inventoryModule(), playbookModule()) }

// Named returns one entry point, and panics on an unknown name.
func Named(name string) ansible.Module {
	all := EntryPoints()
	return all[slices.IndexFunc(all, func(m ansible.Module) bool { return m.Name == name })]
}

func resourceModule(kind *provider.Kind) ansible.Module {
	m := ansible.Module{Name: kind.Module, Schema: kind.Schema, Timeout: kind.Timeout, ActionGroups: []string{kind.Provider.Cloud.ActionGroup}}
	m.Run = func(ctx context.Context, t *ansible.Task, args jsondoc.Object) (ansible.Result, error) {
		binding, err := kind.Bind(args, t.Env())
		if err != nil {
			return nil, err
		}
		outcome, err := reconcile.Run(ctx, binding.Job, binding.ReconcileOptions(t.ReconcileOptions(0)))
		outcome.Changed = outcome.Changed && !binding.ServerDryRun // in check mode too
		result := withDiff(t, report(kind.Facts(binding, outcome), outcome), outcome)
		result["drift"] = changeList(outcome.Drift)
		return result, err
	}
	return m
}

// infoOptions holds the options that every _info module has.
type infoOptions struct {
	Wait        bool                `option:"wait" default:"false"`
	WaitTimeout *int                `option:"wait_timeout" unit:"seconds" validate:"omitnil,min=1"`
	Profile     *options.ProfileRef `option:"provider_config_ref"`
}

// selectors are the options that pick resources out of an _info module's list.
var selectors = []string{"name", "names", "cluster_id", "nodepool_id", "filter"}

func infoModule(kind *provider.Kind) ansible.Module {
	m := ansible.Module{
		Name: kind.Module + "_info", ReadOnly: true, Timeout: 30 * time.Minute, ActionGroups: []string{kind.Provider.Cloud.ActionGroup},
		Schema: sync.OnceValue(func() *schema.Field { return options.Schema(nil, kind.NewQuery(), infoOptions{}) }),
	}
	m.Run = func(ctx context.Context, t *ansible.Task, args jsondoc.Object) (ansible.Result, error) {
		query, common := kind.NewQuery(), &infoOptions{}
		decoded := options.Decode(m.Schema(), args, t.Env(), query, common)
		if err := options.Join(append(decoded.Errors, query.Validate(decoded))...); err != nil {
			return nil, err
		}
		for _, option := range selectors {
			if decoded.Empty[option] {
				t.Warn(option + " is empty, so it is read as not set, and does not narrow the list")
			}
		}
		read := reconcile.Retry[[]reconcile.Observation]
		if common.Wait {
			read = reconcile.AwaitUsable
		}
		found, err := read(ctx, t.ReconcileOptions(options.Seconds(common.WaitTimeout, m.Timeout)), query.List)
		if err != nil {
			err = fmt.Errorf("read %s: %w", query, err)
		}
		resources := lo.Map(found, func(observed reconcile.Observation, _ int) any { return kind.Fields().Facts(observed.Object) })
		return ansible.Result{"resources": resources}, err
	}
	return m
}
