package ack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

func (c *cluster) PlanDelete(ctx context.Context, observed reconcile.Observation) ([]reconcile.Step, error) {
	if c.name != "" && observed.Object["name"] != c.name {
		return nil, schema.OptionErrorf("name", "is %s, but that cluster is named %s; nothing was deleted", c.name, observed.Object["name"])
	}
	if observed.Object["deletion_protection"] == true {
		if observed.Phase == reconcile.Failed {
			return nil, errors.New("deletion_protection is on, and no task updates a cluster that has failed; turn it off in ACK's console")
		}
		return nil, errors.New("deletion_protection is on; turn it off in a task with state: present first")
	}
	resources, err := c.List(ctx, alibaba.DescribeResources.Request(jsondoc.Object{"with_addon_resources": true}, c.id), "")
	if err != nil {
		return nil, fmt.Errorf("list its resources: %w", err)
	}
	c.retained = lo.FilterMap(resources, func(resource jsondoc.Object, _ int) (any, bool) {
		return jsondoc.Object{"resource_type": resource["resource_type"], "instance_id": resource["instance_id"]}, c.options.retains(resource)
	})
	for _, id := range lo.Without(c.options.RetainResources, jsondoc.Pluck(resources, "instance_id")...) {
		c.warn(fmt.Sprintf("retain_resources: ACK does not list %s among the cluster's resources", id))
	}
	if mayHaveNodes(observed.Object) {
		if err := c.warnOfSubscriptions(ctx); err != nil {
			return nil, err
		}
	}
	query := jsondoc.Object{"delete_options": c.options.DeleteOptions, "retain_resources": c.options.RetainResources}
	if c.options.RetainAllResources {
		query["retain_all_resources"] = true
	}
	warnings, err := c.attachedWarnings(ctx, observed.Object)
	return []reconcile.Step{{ID: "delete", Name: "delete", Warnings: warnings, Start: c.startWhenIdle(alibaba.DeleteCluster.Request(query, c.id))}}, err
}

func (c *cluster) warnOfSubscriptions(ctx context.Context) error {
	pools, err := c.poolsNamed(ctx, "")
	if err != nil {
		return c.skipCheck(ctx, "the billing of the cluster's nodes", err)
	}
	for _, live := range pools {
		c.warnOfSubscription(live)
	}
	return nil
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
