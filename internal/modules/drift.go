package modules

import (
	"context"
	"strings"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/registry"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/stack"
)

var driftDecoder = newDecoder(defaultReadTimeout, func() (*driftSpec, []any) { return &driftSpec{}, nil })

func driftModule() ansible.Module {
	return driftDecoder.module(ansible.Module{Name: "cluster_drift", ReadOnly: true})
}

type driftSpec struct {
	Cluster  any          `option:"cluster" aliases:"name,cluster_id,cluster_name"`
	Provider providerName `option:"provider"`
	Spec     hostSpec     `option:"spec" required:"true"`
	Location string       `option:"location" aliases:"zone" format:"lower"`
}

// hostSpec is a stack less its place and credentials, as in an inventory's cluster_spec.
type hostSpec struct {
	Parts     partsSpec      `option:",squash"`
	Lifecycle stackLifecycle `option:",squash"`
}

// run plans a stack that may only observe.
func (s *driftSpec) run(ctx context.Context, t *crossCloudTask) (ansible.Result, error) {
	bound, err := s.bind(t, true)
	if err != nil {
		return nil, err
	}
	o := t.options
	o.Mode, o.ExpectDrift = reconcile.ModeCheck, true
	_, err = bound.Plan(ctx, o)
	outcome := bound.Outcome()
	return ansible.Result{"drift": partChangeList(outcome.Drift), "unlisted": outcome.Unlisted}, err
}

// bind binds the spec to the cluster that the task names, whatever the spec says.
func (s *driftSpec) bind(t *crossCloudTask, onlyObserve bool) (*stack.Stack, error) {
	cluster, err := t.clusterRef(s.Cluster, s.Provider, s.Location, false)
	if err != nil {
		return nil, err
	}
	if address := registry.Kinds.Find(cluster.Provider, provider.RoleCluster).Address; cluster.Project == "" && !strings.Contains(cluster.Name, "/") {
		cluster.Project = strings.TrimSpace(jsondoc.Text(t.args[address.Project]))
	}
	r := stack.Request{Spec: s.Spec.Parts.spec(), Kinds: registry.Kinds, Provider: cluster.Provider, Prefix: "spec.", Pinned: &cluster, Shared: t.shared, Env: t.Env()}
	for option, value := range t.schema.Member("spec").DecodeAt("spec", t.args["spec"]).Value {
		if f := options.Of(s.Spec.Lifecycle).Member(option); f != nil && jsondoc.Text(value) != f.Fallback {
			r.Shared[option] = value
		}
	}
	if onlyObserve {
		// A file of this machine's is no drift.
		r.Kubeconfig, r.Overrides = nil, jsondoc.Object{"management_policies": "Observe"}
	} else if t.args["wait_timeout"] == nil {
		delete(r.Shared, "wait_timeout") // that default is for reads
	}
	return stack.Bind(r)
}
