package modules

import (
	"context"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider/registry"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/stack"
)

func driftModule() ansible.Module {
	return crossCloudModule(ansible.Module{Name: "cluster_drift", ReadOnly: true, Timeout: defaultReadTimeout}, func() (crossCloudSpec, []any) { return &driftSpec{}, nil })
}

type driftSpec struct {
	Cluster  any          `option:"cluster" aliases:"name,cluster_id,cluster_name"`
	Provider providerName `option:"provider"`
	Spec     partsSpec    `option:"spec" required:"true"`
	Location string       `option:"location" aliases:"zone" format:"lower"`
}

// run plans a stack that may only observe.
func (s *driftSpec) run(ctx context.Context, t *crossCloudTask) (ansible.Result, error) {
	cluster, err := t.clusterRef(s.Cluster, s.Provider, s.Location, false)
	if err != nil {
		return nil, err
	}
	s.Spec.Fixed.Kubeconfig = nil // a file of this machine's is no drift
	bound, err := stack.Bind(stack.Request{
		Spec: s.Spec.spec(), Kinds: registry.Kinds, Provider: cluster.Provider, Prefix: "spec.", Pinned: &cluster,
		Shared: t.shared, Overrides: jsondoc.Object{"management_policies": "Observe"}, Env: t.Env(),
	})
	if err != nil {
		return nil, err
	}
	o := t.options
	o.Mode, o.ExpectDrift = reconcile.ModeCheck, true
	_, err = bound.Plan(ctx, o)
	drift := changesByPart(bound, func(outcome reconcile.Result) []schema.Change { return outcome.Drift })
	return ansible.Result{"drift": drift, "unlisted": append([]string{}, bound.Unlisted...)}, err
}
