// Package stack treats a cluster and its parts as one.
package stack

import (
	"cmp"
	"errors"
	"fmt"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/schema"
)

// Spec holds the options of each part, as its own module takes them.
type Spec struct {
	Cluster   map[string]any   `option:"cluster"`
	NodePools []map[string]any `option:"node_pools"`
	Addons    any              `option:"addons"`
}

// Part is one module's share of a Spec.
type Part struct {
	// Resource names the part in a result: cluster, node_pool/NAME or addons.
	Resource string
	// Option is the path of the part's options in the task.
	Option string
	Kind   *provider.Kind
	Ref    provider.Ref
	Args   jsondoc.Object
}

// Parts lists the cluster first, and then what it holds. option is the path of the Spec in the task.
func (s Spec) Parts(kinds provider.Registry, cluster provider.Ref, option string) ([]Part, error) {
	part := func(role provider.Role, option string, args jsondoc.Object) Part {
		return Part{Resource: string(role), Option: option, Kind: kinds.Find(cluster.Provider, role), Ref: provider.Ref{}.Inside(cluster), Args: args}
	}
	parts := []Part{part(provider.RoleCluster, option+".cluster", s.Cluster)}
	parts[0].Ref = cluster
	for i, args := range s.NodePools {
		pool := part(provider.RoleNodePool, fmt.Sprintf("%s.node_pools[%d]", option, i), args)
		pool.Resource += "/" + cmp.Or(jsondoc.Text(args[pool.Kind.Address.Name]), jsondoc.Text(args[pool.Kind.Address.ID]))
		parts = append(parts, pool)
	}
	if jsondoc.IsZero(s.Addons) {
		return parts, nil
	}
	addons := part(provider.RoleAddons, option, jsondoc.Object{"addons": s.Addons})
	if addons.Kind == nil {
		return nil, schema.OptionErrorf(option+".addons", "is for ACK only; a GKE cluster's add-ons are in %s.cluster.addons_config", option)
	}
	return append(parts, addons), nil
}

// Bind binds every part, with the shared options under its own and overrides above them. It sends no request.
func Bind(parts []Part, shared, overrides jsondoc.Object, env cloud.Env) ([]provider.Binding, error) {
	bindings := make([]provider.Binding, len(parts))
	var errs []error
	for i, p := range parts {
		var err error
		if bindings[i], err = p.Kind.BindRef(p.Ref, jsondoc.AsObject(jsondoc.Overlay(overrides, p.Args)), shared, env); err == nil {
			continue
		}
		// An error in the cluster's name or the credentials is not the spec's, and every part would repeat it.
		if i == 0 {
			if _, err := p.Kind.BindRef(p.Ref, nil, shared, env); err != nil {
				return nil, err
			}
		}
		errs = append(errs, fmt.Errorf("%s: %w", p.Option, err))
	}
	return bindings, errors.Join(errs...)
}
