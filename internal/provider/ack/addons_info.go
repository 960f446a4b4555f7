package ack

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/reconcile"
)

type addonsQuery struct {
	Names     []string      `option:"names" aliases:"name" format:"lower"`
	Installed *bool         `option:"installed"`
	Parent    parentOptions `option:",squash"`
}

func (q *addonsQuery) Validate(d options.Decoded) error { return q.Parent.validate(d.Env) }

func (q *addonsQuery) String() string { return "add-ons of " + q.Parent.scope.String() }

func (q *addonsQuery) List(ctx context.Context) ([]reconcile.Observation, error) {
	if found, err := q.Parent.scope.existsOrWarn(ctx); !found {
		return nil, err
	}
	return q.Parent.scope.describeAddons(ctx, q)
}

func (s *clusterScope) describeAddons(ctx context.Context, o *addonsQuery) ([]reconcile.Observation, error) {
	catalogue, err := s.catalogue(ctx)
	if err != nil {
		return nil, err
	}
	instances, err := s.List(ctx, alibaba.ListAddonInstances.Request(nil, s.id), "addons")
	if err != nil {
		return nil, err
	}
	var found []reconcile.Observation
	for _, name := range slices.Sorted(slices.Values(lo.Uniq(jsondoc.Pluck(slices.Concat(instances, catalogue), "name")))) {
		installed := jsondoc.Find(instances, "name", name) != nil
		if len(o.Names) > 0 && !slices.Contains(o.Names, name) || o.Installed != nil && *o.Installed != installed {
			continue
		}
		observed, err := (&addon{clusterScope: s, addonName: name}).describe(ctx, jsondoc.Find(catalogue, "name", name), installed)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		found = append(found, observed)
	}
	return found, nil
}

// describe joins what the catalogue and the instance say. The schema is that of the installed version, if any.
func (a *addon) describe(ctx context.Context, latest jsondoc.Object, installed bool) (reconcile.Observation, error) {
	described, entry := reconcile.Observation{Phase: reconcile.Ready}, latest
	facts := jsondoc.Object{"name": a.addonName, "installed": false, "latest_version": latest["version"], "newer_versions": []any{}}
	if installed {
		observed, err := a.Observe(ctx)
		if err != nil {
			return observed, err
		}
		if observed.Object != nil {
			if entry, err = a.entryOrLatest(ctx, jsondoc.Text(observed.Object["version"])); err != nil {
				return observed, err
			}
			described = observed
			maps.Copy(facts, jsondoc.Object{
				"installed": true, "version": observed.Object["version"], "state": observed.Object["state"], "config": observed.Derived["config"],
				"owned": (&ownership{clusterScope: a.clusterScope}).owns(a.addonName), "newer_versions": append([]any{}, jsondoc.GetAs[[]any](entry, "newer_versions")...),
			})
		}
	}
	for _, key := range []string{"category", "architecture", "install_by_default", "managed", "supported_actions"} {
		facts[key] = entry[key]
	}
	facts["config_schema"] = jsondoc.ParseOrNil([]byte(jsondoc.GetAs[string](entry, "config_schema")))
	described.Object = facts
	return described, nil
}
