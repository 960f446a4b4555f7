package ack

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
)

// lister is a reconcile.Lister made of a function.
type lister struct {
	what string
	list func(ctx context.Context) ([]reconcile.Observation, error)
}

func (l lister) String() string { return l.what }

func (l lister) List(ctx context.Context) ([]reconcile.Observation, error) { return l.list(ctx) }

// observations keeps entries whose state is unknown, as a list must not hide them.
func observations(objects []jsondoc.Object, statePath string, phases map[string]reconcile.Phase) []reconcile.Observation {
	var found []reconcile.Observation
	for _, object := range objects {
		if seen, _ := reconcile.Observed(object, nil, statePath, phases); seen.Object != nil {
			found = append(found, seen)
		}
	}
	return found
}

// inside lists what a cluster holds. A cluster that does not exist holds nothing.
func (h *home) inside(what string, list func(ctx context.Context) ([]reconcile.Observation, error)) lister {
	return lister{what + " of " + h.String(), func(ctx context.Context) ([]reconcile.Observation, error) {
		if _, err := h.recent(ctx); err != nil {
			return nil, err
		}
		if h.missing() {
			h.warn(fmt.Sprintf("the %s was not found", h))
			return nil, nil
		}
		return list(ctx)
	}}
}

// ClusterInfo is the module ali_cs_cluster_info.
var ClusterInfo = ansible.Info[clusterInfoOptions]{
	Name: "ali_cs_cluster_info", Body: clusterSchema,
	Bind: func(t *ansible.Task, o *clusterInfoOptions) (reconcile.Lister, error) {
		h, err := newHome(t, o.Alibaba, o.ClusterID, o.Name)
		return lister{"clusters in " + h.Region, func(ctx context.Context) ([]reconcile.Observation, error) {
			if h.byName {
				listed, err := h.named(ctx, o.Name)
				return observations(listed, "state", clusterPhases), err
			}
			seen, err := h.read(ctx)
			if err != nil || h.missing() || o.Name != "" && seen.Object["name"] != o.Name {
				return nil, err
			}
			return []reconcile.Observation{seen}, nil
		}}, err
	},
}.Module()

type clusterInfoOptions struct {
	Name      string          `option:"name" format:"trimmed"`
	ClusterID any             `option:"cluster_id"`
	Alibaba   alibaba.Options `option:",squash" profile:"*"`
}

// NodePoolInfo is the module ali_cs_node_pool_info.
var NodePoolInfo = ansible.Info[poolInfoOptions]{
	Name: "ali_cs_node_pool_info", Body: poolSchema,
	Bind: func(t *ansible.Task, o *poolInfoOptions) (reconcile.Lister, error) {
		h, err := o.Parent.bind(t)
		return h.inside("node pools", func(ctx context.Context) ([]reconcile.Observation, error) {
			listed, err := h.poolsNamed(ctx, o.Name)
			listed = slices.DeleteFunc(listed, func(p jsondoc.Object) bool { return o.ID != "" && jsondoc.Get(p, "nodepool_info.nodepool_id") != o.ID })
			return observations(listed, "status.state", poolPhases), err
		}), err
	},
}.Module()

type poolInfoOptions struct {
	Name   string        `option:"name" format:"trimmed"`
	ID     string        `option:"nodepool_id" format:"trimmed"`
	Parent parentOptions `option:",squash"`
}

// AddonsInfo is the module ali_cs_cluster_addons_info.
var AddonsInfo = ansible.Info[addonsInfoOptions]{
	Name: "ali_cs_cluster_addons_info", Body: addonSetSchema,
	Bind: func(t *ansible.Task, o *addonsInfoOptions) (reconcile.Lister, error) {
		h, err := o.Parent.bind(t)
		return h.inside("add-ons", func(ctx context.Context) ([]reconcile.Observation, error) { return h.describeAddons(ctx, o) }), err
	},
}.Module()

type addonsInfoOptions struct {
	Names     []string      `option:"names" aliases:"name" format:"lower"`
	Installed *bool         `option:"installed"`
	Parent    parentOptions `option:",squash"`
}

func (h *home) describeAddons(ctx context.Context, o *addonsInfoOptions) ([]reconcile.Observation, error) {
	catalogue, err := h.Catalogue(ctx, h.id)
	if err != nil {
		return nil, err
	}
	instances, err := h.Addons(ctx, h.id)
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
		seen, err := (&addon{home: h, addonName: name}).describe(ctx, latest[name], installed[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		found = append(found, seen)
	}
	return found, nil
}

// describe joins what the catalogue and the instance say. The schema is that of the installed version, if any.
func (a *addon) describe(ctx context.Context, latest jsondoc.Object, installed bool) (reconcile.Observation, error) {
	seen, entry := reconcile.Observation{Phase: reconcile.Ready}, latest
	facts := jsondoc.Object{"name": a.addonName, "installed": false, "latest_version": latest["version"], "newer_versions": []any{}}
	if installed {
		have, err := a.Observe(ctx)
		if err != nil {
			return seen, err
		}
		if have.Object != nil {
			if entry, err = a.entryOrLatest(ctx, jsondoc.Text(have.Object["version"])); err != nil {
				return seen, err
			}
			seen = have
			maps.Copy(facts, jsondoc.Object{
				"installed": true, "version": have.Object["version"], "state": have.Object["state"], "config": have.Derived["config"],
				"owned": (&ownership{home: a.home}).owns(a.addonName), "newer_versions": append([]any{}, jsondoc.GetAs[[]any](entry, "newer_versions")...),
			})
		}
	}
	for _, key := range []string{"category", "architecture", "install_by_default", "managed", "supported_actions"} {
		facts[key] = entry[key]
	}
	facts["config_schema"] = jsondoc.ParseOrNil([]byte(jsondoc.GetAs[string](entry, "config_schema")))
	seen.Object = facts
	return seen, nil
}

// Survey lists the clusters of the client's region.
func Survey(ctx context.Context, client *alibaba.Client) (ansible.Survey, error) {
	listed, err := (&home{Client: client}).named(ctx, "")
	var survey ansible.Survey
	for _, object := range listed {
		get := func(key string) string { return jsondoc.GetAs[string](object, key) }
		labels := jsondoc.Object{}
		for key, value := range tagsOf(object) {
			labels[key] = value
		}
		survey.Clusters = append(survey.Clusters, ansible.Summary{
			Name: get("name"), ID: get("cluster_id"), Location: client.Region, Version: get("current_version"),
			Endpoint: strings.TrimPrefix(cmp.Or(endpoints(object)), "https://"), Status: get("state"), Phase: clusterPhases[get("state")], Labels: labels,
		})
	}
	return survey, err
}
