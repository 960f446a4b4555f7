package ack

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
)

type clusterQuery struct {
	Name      string       `option:"name" format:"trimmed"`
	ClusterID any          `option:"cluster_id"`
	Cloud     cloudOptions `option:",squash"`
	scope     *clusterScope
}

func (q *clusterQuery) Validate(d options.Decoded) (err error) {
	q.scope, err = newClusterScope(d.Env, q.Cloud, q.ClusterID, q.Name)
	return err
}

func (q *clusterQuery) String() string { return "clusters in " + q.scope.Region }

func (q *clusterQuery) List(ctx context.Context) ([]reconcile.Observation, error) {
	if q.scope.byName {
		listed, err := q.scope.named(ctx, q.Name)
		return reconcile.Observations(listed, clusterObservation), err
	}
	observed, err := q.scope.read(ctx)
	if err != nil || q.scope.missing() || q.Name != "" && observed.Object["name"] != q.Name {
		return nil, err
	}
	return []reconcile.Observation{observed}, nil
}

type poolQuery struct {
	Name   string        `option:"name" format:"trimmed"`
	ID     string        `option:"nodepool_id" format:"trimmed"`
	Parent parentOptions `option:",squash"`
}

func (q *poolQuery) Validate(d options.Decoded) error { return q.Parent.validate(d.Env) }

func (q *poolQuery) String() string { return "node pools of " + q.Parent.scope.String() }

func (q *poolQuery) List(ctx context.Context) ([]reconcile.Observation, error) {
	if found, err := q.Parent.scope.existsOrWarn(ctx); !found {
		return nil, err
	}
	listed, err := q.Parent.scope.poolsNamed(ctx, q.Name)
	listed = slices.DeleteFunc(listed, func(p jsondoc.Object) bool { return q.ID != "" && jsondoc.Get(p, "nodepool_info.nodepool_id") != q.ID })
	return reconcile.Observations(listed, poolObservation), err
}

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

func (s *clusterScope) existsOrWarn(ctx context.Context) (bool, error) {
	_, err := s.readCached(ctx)
	if err == nil && s.missing() {
		s.warn(fmt.Sprintf("the %s was not found", s))
	}
	return err == nil && !s.missing(), err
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
	latest, installed := map[string]jsondoc.Object{}, map[string]bool{}
	for _, instance := range instances {
		name := jsondoc.Text(instance["name"])
		latest[name], installed[name] = nil, true
	}
	for _, entry := range catalogue {
		latest[jsondoc.Text(entry["name"])] = entry
	}
	var found []reconcile.Observation
	for _, name := range slices.Sorted(maps.Keys(latest)) {
		if len(o.Names) > 0 && !slices.Contains(o.Names, name) || o.Installed != nil && *o.Installed != installed[name] {
			continue
		}
		observed, err := (&addon{clusterScope: s, addonName: name}).describe(ctx, latest[name], installed[name])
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

func newClusterLister(o provider.CloudOptions, region string, env cloud.Env) (provider.ClusterLister, error) {
	inRegion := *o.(*cloudOptions)
	inRegion.Alibaba.Region = region
	s, err := newClusterScope(env, inRegion, nil, "")
	return s.listClusters, err
}

func (s *clusterScope) listClusters(ctx context.Context) (provider.ClusterList, error) {
	listed, err := s.named(ctx, "")
	var list provider.ClusterList
	for _, object := range listed {
		get := func(key string) string { return jsondoc.GetAs[string](object, key) }
		list.Clusters = append(list.Clusters, provider.ClusterSummary{
			Name: get("name"), ID: get("cluster_id"), Location: s.Region, Version: get("current_version"),
			Endpoint: strings.TrimPrefix(cmp.Or(endpoints(object)), "https://"), Status: get("state"), Phase: clusterPhases[get("state")], Labels: tagsOf(object),
		})
	}
	return list, err
}
