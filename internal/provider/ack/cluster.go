package ack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const (
	managedType = "ManagedKubernetes"
	basicSpec   = "ack.standard"
	firstPro    = "ack.pro.small"
)

type cluster struct {
	*clusterScope
	options       *clusterSpec
	retained      []any // what the planned deletion leaves behind
	addonsChecked bool
}

func (c *cluster) NameFacts() jsondoc.Object {
	return lo.OmitByValues(jsondoc.Object{"name": c.name, "cluster_id": c.id, "region_id": c.Region}, []any{""})
}

func (c *cluster) Observe(ctx context.Context) (reconcile.Observation, error) {
	observed, err := c.read(ctx)
	if observed.Object != nil {
		public, _ := endpoints(observed.Object)
		observed.Derived = jsondoc.Object{
			"vpcid": observed.Object["vpc_id"], "kubernetes_version": observed.Object["current_version"], "endpoint_public_access": public != "",
		}
	}
	return observed, err
}

func (c *cluster) Resolve(ctx context.Context, desired jsondoc.Object, observed reconcile.Observation) (jsondoc.Object, error) {
	if observed.Phase == reconcile.Absent {
		return nil, nil
	}
	if err := c.warnOfAddons(ctx, jsondoc.GetAs[[]any](desired, "addons")); err != nil {
		return nil, err
	}
	return nil, c.resolveAlias(ctx, desired, observed.Object)
}

// warnOfAddons warns where the option addons, which is used only at creation, differs from the cluster.
func (c *cluster) warnOfAddons(ctx context.Context, addons []any) error {
	if c.addonsChecked || c.last.Phase == reconcile.Creating {
		return nil
	}
	for _, requested := range addons {
		name := jsondoc.GetAs[string](requested, "name")
		live, err := c.addonInstance(ctx, cmp.Or(map[string]string{"flannel": "kube-flannel-ds"}[name], name))
		if err != nil && cloud.KindOf(err) != cloud.NotFound {
			return fmt.Errorf("read the add-on %s: %w", name, err)
		}
		disabled, version := jsondoc.GetAs[bool](requested, "disabled"), jsondoc.GetAs[string](requested, "version")
		differs := disabled == (live != nil)
		if live != nil {
			differs = differs || !jsondoc.IsSubset(jsondoc.GetAs[jsondoc.Object](requested, "config"), configOf(live)) || version != "" && compareVersions(live["version"], version) < 0
		}
		// Flannel's name on a running cluster is not documented, so its absence proves nothing.
		if differs && (live != nil || name != "flannel") {
			c.warn(fmt.Sprintf("addons counts at creation only, and %s differs from it; change that with ali_cs_cluster_addons", name))
		}
	}
	c.addonsChecked = true
	return nil
}

func (c *cluster) PlanCreate(ctx context.Context, _, body jsondoc.Object) ([]reconcile.Step, error) {
	if !c.byName {
		return nil, errors.New("it does not exist, and ACK chooses ids itself; to create a cluster, give name without cluster_id")
	}
	body["name"], body["region_id"] = c.name, c.Region
	body["cluster_type"] = cmp.Or(jsondoc.GetAs[string](body, "cluster_type"), managedType)
	if err := c.resolveCreationVersion(ctx, body); err != nil {
		return nil, err
	}
	preview := jsondoc.Clone(body)
	for _, addon := range jsondoc.Objects(body["addons"]) {
		if addon["config"] != nil {
			addon["config"] = jsondoc.Format(addon["config"])
		}
	}
	return []reconcile.Step{{ID: "create", Name: "create", Preview: preview, ReadLag: readLag, Start: c.start(alibaba.CreateCluster.Request(body))}}, nil
}

func (c *cluster) PlanUpdate(ctx context.Context, observed reconcile.Observation, calls []schema.Call) ([]reconcile.Step, error) {
	var steps []reconcile.Step
	for _, call := range calls {
		modify := reconcile.StepFor(call, c.start(alibaba.ModifyCluster.Request(call.Body, c.id)))
		switch call.Via {
		case "tags":
			steps = append(steps, c.planTags(call, observed.Object)...)
		case "upgrade":
			upgrades, err := c.planUpgrade(ctx, call, observed.Object)
			if err != nil {
				return nil, err
			}
			steps = append(steps, upgrades...)
		case "resize":
			switch requested := call.Body["cluster_spec"]; {
			case requested == basicSpec:
				return nil, schema.OptionErrorf("cluster_spec", "a Pro cluster cannot become a Basic one (have %s, want %s)", observed.Object["cluster_spec"], requested)
			case observed.Object["cluster_spec"] == basicSpec:
				steps = append(steps, c.step("migrate", "migrate to Pro", call, alibaba.MigrateCluster.Request(jsondoc.Object{}, c.id)))
				if requested == firstPro {
					continue
				}
			}
			steps = append(steps, modify)
		default:
			steps = append(steps, modify)
		}
	}
	return steps, nil
}

func (c *cluster) step(id, name string, call schema.Call, request alibaba.Request) reconcile.Step {
	return reconcile.Step{ID: id, Name: name, Changes: call.Changes, Start: c.start(request)}
}

// planTags sends only what differs, so that a tag which another task adds meanwhile survives.
// Removal goes first, to stay within the limit on tags.
func (c *cluster) planTags(call schema.Call, live jsondoc.Object) []reconcile.Step {
	observed := tagsOf(live)
	var set []any
	for _, tag := range jsondoc.GetAs[[]any](call.Body, "tags") {
		key, value := jsondoc.GetAs[string](tag, "key"), jsondoc.GetAs[string](tag, "value")
		if observed[key] != value {
			set = append(set, jsondoc.Object{"key": key, "value": value})
		}
		delete(observed, key)
	}
	var steps []reconcile.Step
	if unwanted := slices.Sorted(maps.Keys(observed)); len(unwanted) > 0 {
		steps = append(steps, c.step("untag", "remove tags", call, c.untag(unwanted...)))
	}
	if len(set) > 0 {
		steps = append(steps, c.step("tag", "set tags", call, c.tag(set...)))
	}
	return steps
}

func tagsOf(cluster jsondoc.Object) jsondoc.Object {
	return lo.Associate(jsondoc.Objects(cluster["tags"]), func(tag jsondoc.Object) (string, any) { return jsondoc.Text(tag["key"]), jsondoc.Text(tag["value"]) })
}

func (c *cluster) PlanDelete(ctx context.Context, observed reconcile.Observation) ([]reconcile.Step, error) {
	if c.name != "" && observed.Object["name"] != c.name {
		return nil, schema.OptionErrorf("name", "is %s, but that cluster is named %s; nothing was deleted", c.name, observed.Object["name"])
	}
	if observed.Object["deletion_protection"] == true {
		return nil, errors.New("deletion_protection is on; turn it off in a task with state: present first")
	}
	resources, err := c.List(ctx, alibaba.DescribeResources.Request(jsondoc.Object{"with_addon_resources": true}, c.id), "")
	if err != nil {
		return nil, fmt.Errorf("list its resources: %w", err)
	}
	c.retained = lo.FilterMap(resources, func(resource jsondoc.Object, _ int) (any, bool) {
		return jsondoc.Object{"resource_type": resource["resource_type"], "instance_id": resource["instance_id"]}, c.options.retains(resource)
	})
	query := jsondoc.Object{"delete_options": c.options.DeleteOptions, "retain_resources": c.options.RetainResources}
	if c.options.RetainAllResources {
		query["retain_all_resources"] = true
	}
	return []reconcile.Step{{ID: "delete", Name: "delete", Start: c.startWhenIdle(alibaba.DeleteCluster.Request(query, c.id))}}, nil
}

// retains tells whether a resource that ACK made for the cluster outlives it.
func (o *clusterSpec) retains(resource jsondoc.Object) bool {
	if jsondoc.Number(resource["auto_create"]) == 0 {
		return false // the user made it, not ACK
	}
	if o.RetainAllResources || slices.Contains(o.RetainResources, jsondoc.GetAs[string](resource, "instance_id")) {
		return true
	}
	// delete_options calls a type SLB where this list has ALIYUN::SLB::LoadBalancer. For some, the short name is in extra_info.
	kinds := append(strings.Split(jsondoc.GetAs[string](resource, "resource_type"), "::"), jsondoc.GetAs[string](resource, "extra_info.type"))
	for _, choice := range o.DeleteOptions {
		if slices.Contains(kinds, choice.ResourceType) {
			return choice.DeleteMode == "retain"
		}
	}
	return jsondoc.Get(resource, "delete_behavior.delete_by_default") == false
}
