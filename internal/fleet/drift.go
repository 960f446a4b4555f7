package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider/ack"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Drift is the module cluster_drift.
var Drift = ansible.Tool[driftOptions]{Name: "cluster_drift", OnlyReads: true, Bind: bindDrift}.Module()

type driftOptions struct {
	Cluster  any          `option:"cluster" aliases:"name,cluster_id"`
	Provider string       `option:"provider" enum:"gke,bare_metal,ack"`
	Spec     driftSpec    `option:"spec" required:"true"`
	Place    placeOptions `option:",squash"`
}

type driftSpec struct {
	Cluster   map[string]any   `option:"cluster"`
	NodePools []map[string]any `option:"node_pools"`
	Addons    any              `option:"addons"`
}

// comparison is one module's share of a spec.
type comparison struct {
	resource, option string
	module           ansible.Module
	wish, identity   jsondoc.Object
	run              ansible.Run
}

func bindDrift(t *ansible.Task, o *driftOptions) (ansible.Work, error) {
	r := readReference(o.Cluster)
	provider, err := o.Place.providerOf(r, o.Provider)
	if err != nil {
		return nil, err
	}
	parts := []*comparison{{resource: "cluster", option: "spec.cluster", module: clusterModules[provider], wish: o.Spec.Cluster, identity: r.asCluster(provider)}}
	for i, pool := range o.Spec.NodePools {
		parts = append(parts, &comparison{
			resource: "node_pool/" + cmp.Or(jsondoc.GetAs[string](pool, "name"), jsondoc.GetAs[string](pool, "nodepool_id")),
			option:   fmt.Sprintf("spec.node_pools[%d]", i), module: poolModules[provider], wish: pool, identity: r.asParent(provider),
		})
	}
	if !jsondoc.IsZero(o.Spec.Addons) {
		if provider != providerACK {
			return nil, schema.OptionErrorf("spec.addons", "is for ACK only; a GKE cluster's add-ons are in spec.cluster.addons_config")
		}
		parts = append(parts, &comparison{
			resource: "addons", option: "spec", module: ack.Addons, wish: jsondoc.Object{"addons": o.Spec.Addons}, identity: r.asParent(provider),
		})
	}
	for _, p := range parts {
		p.identity = o.Place.locate(t, p.module, r, p.identity)
	}
	return func(ctx context.Context, s reconcile.Session) (ansible.Result, error) {
		var problems []error
		for _, p := range parts {
			var err error
			if p.run, err = p.module.Compare(t, s, p.wish, p.identity); err != nil {
				problems = append(problems, fmt.Errorf("%s: %w", p.option, err))
			}
		}
		if whole := parts[0]; whole.run == nil {
			// A fault in the cluster's name or the credentials is not the spec's, and every part would repeat it.
			if _, err := whole.module.Compare(t, s, nil, whole.identity); err != nil {
				return nil, err
			}
		}
		if problems != nil {
			return nil, errors.Join(problems...)
		}
		return compareAll(ctx, parts)
	}, nil
}

// compareAll goes on past a pool that cannot be read, but not past the cluster, whose fault the rest would repeat.
func compareAll(ctx context.Context, parts []*comparison) (ansible.Result, error) {
	drift := []any{}
	var failures []error
	for i, p := range parts {
		result, err := p.run(ctx)
		for _, difference := range jsondoc.GetAs[[]any](result, "drift") {
			drift = append(drift, jsondoc.Overlay(jsondoc.Object{"resource": p.resource}, difference))
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", p.resource, err))
			if i == 0 || ctx.Err() != nil {
				break
			}
		}
	}
	return ansible.Result{"drift": drift}, errors.Join(failures...)
}
