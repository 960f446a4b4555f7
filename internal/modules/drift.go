package modules

import (
	"context"
	"errors"
	"fmt"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/registry"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/stack"
)

func driftModule() ansible.Module {
	return crossCloudModule("cluster_drift", true, func() (crossCloudSpec, []any) { return &driftSpec{}, nil })
}

type driftSpec struct {
	Cluster  any          `option:"cluster" aliases:"name,cluster_id,cluster_name"`
	Provider providerName `option:"provider"`
	Spec     stack.Spec   `option:"spec" required:"true"`
	Location string       `option:"location" aliases:"zone" format:"lower"`
}

func (s *driftSpec) run(ctx context.Context, t *crossCloudTask) (ansible.Result, error) {
	cluster, err := t.clusterRef(s.Cluster, s.Provider, s.Location, false)
	if err != nil {
		return nil, err
	}
	parts, err := s.Spec.Parts(registry.Kinds, cluster, "spec")
	if err != nil {
		return nil, err
	}
	bindings, err := stack.Bind(parts, t.shared, jsondoc.Object{"management_policies": "Observe"}, t.Env())
	if err != nil {
		return nil, err
	}
	// Check mode too, because Observe alone would still write a kubeconfig and a connection Secret.
	o := t.reconcile
	o.Mode, o.ExpectDrift = reconcile.ModeCheck, true
	drift := []any{}
	var errs []error
	for i, part := range parts {
		o.Timeout = bindings[i].Timeout
		outcome, err := reconcile.Run(ctx, bindings[i].Job, o)
		for _, change := range changeList(outcome.Drift) {
			drift = append(drift, jsondoc.Overlay(jsondoc.Object{"resource": part.Resource}, change))
		}
		if err == nil {
			continue
		}
		errs = append(errs, fmt.Errorf("%s: %w", part.Resource, err))
		// The other parts would only repeat the cluster's error.
		if part.Kind.Role == provider.RoleCluster || ctx.Err() != nil {
			break
		}
	}
	return ansible.Result{"drift": drift}, errors.Join(errs...)
}
