package gke

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const defaultPool = "default-pool"

type cluster struct {
	*site
	id   string
	want jsondoc.Object
	// upgradesPools lets an upgrade bring along the pools that would fall too far behind.
	upgradesPools bool
}

func (c *cluster) String() string { return fmt.Sprintf("cluster %s %s", c.id, c.where()) }

func (c *cluster) Observe(ctx context.Context) (reconcile.Observation, error) {
	have, err := c.observe(ctx, c.path("clusters", c.id))
	if have.Object != nil {
		have.Derived = deriveCluster(have.Object)
	}
	return have, err
}

// deriveCluster gives the live values that GKE reports somewhere other than where they are set.
func deriveCluster(live jsondoc.Object) jsondoc.Object {
	derived := jsondoc.Object{
		"masterVersion":         live["currentMasterVersion"],
		"removeDefaultNodePool": !hasDefaultPool(live) || jsondoc.GetAs[bool](live, "autopilot.enabled"),
	}
	for _, block := range []string{"masterAuth", "ipAllocationPolicy", "privateClusterConfig"} {
		derived[block] = jsondoc.Clone(live[block])
	}
	jsondoc.Put(derived, "masterAuth.clientCertificateConfig.issueClientCertificate", !jsondoc.IsZero(jsondoc.Get(live, "masterAuth.clientCertificate")))
	jsondoc.Put(derived, "ipAllocationPolicy.useRoutes", !jsondoc.GetAs[bool](live, "ipAllocationPolicy.useIpAliases"))
	for path, source := range map[string]string{
		// The top-level names lack the project, which differs in a shared VPC.
		"network":    "networkConfig.network",
		"subnetwork": "networkConfig.subnetwork",
		"privateClusterConfig.privateEndpointSubnetwork": "controlPlaneEndpointsConfig.ipEndpointsConfig.privateEndpointSubnetwork",
		"ipAllocationPolicy.tpuIpv4CidrBlock":            "tpuIpv4CidrBlock",
	} {
		if value := jsondoc.Get(live, source); value != nil {
			jsondoc.Put(derived, path, value)
		}
	}
	return derived
}

func hasDefaultPool(cluster jsondoc.Object) bool {
	return slices.ContainsFunc(jsondoc.GetAs[[]any](cluster, "nodePools"), func(pool any) bool { return jsondoc.Get(pool, "name") == defaultPool })
}

func (c *cluster) Resolve(ctx context.Context, want jsondoc.Object, have reconcile.Observation) (jsondoc.Object, error) {
	resolveBlankWindows(want, have.Object)
	if have.Phase == reconcile.Absent {
		return nil, nil
	}
	// GKE ignores the older switch once a mode is set.
	if authorization := jsondoc.GetAs[jsondoc.Object](want, "binaryAuthorization"); authorization["enabled"] != nil {
		liveMode := jsondoc.GetAs[string](have.Object, "binaryAuthorization.evaluationMode")
		if authorization["evaluationMode"] == nil && liveMode != "" && liveMode != "EVALUATION_MODE_UNSPECIFIED" {
			authorization["evaluationMode"] = map[any]any{true: "PROJECT_SINGLETON_POLICY_ENFORCE", false: "DISABLED"}[authorization["enabled"]]
		}
		if mode := authorization["evaluationMode"]; mode != nil && mode != "EVALUATION_MODE_UNSPECIFIED" {
			delete(authorization, "enabled")
		}
	}
	return nil, c.resolveMasterAlias(ctx, want, have.Object)
}

func (c *cluster) PlanCreate(_ context.Context, want, body jsondoc.Object) ([]reconcile.Step, error) {
	step := reconcile.Step{Name: "create"}
	body["name"] = c.id
	if minimum := want["masterVersion"]; !jsondoc.IsZero(minimum) {
		if jsondoc.IsZero(body["initialClusterVersion"]) {
			body["initialClusterVersion"] = minimum
		}
		step.Unfinished = body["initialClusterVersion"] != minimum
	}
	// GKE refuses the services beside the configs at creation, so they follow if they still differ.
	if body["loggingConfig"] != nil || body["monitoringConfig"] != nil {
		for _, service := range []string{"loggingService", "monitoringService"} {
			step.Unfinished = step.Unfinished || body[service] != nil
			delete(body, service)
		}
	}
	// And it refuses a setting under both of its names.
	for _, twin := range twins[1:] {
		if jsondoc.Get(body, twin.newer) != nil {
			jsondoc.Remove(body, twin.older)
		}
	}
	if jsondoc.IsZero(body["initialNodeCount"]) && jsondoc.IsZero(body["nodePools"]) && !jsondoc.GetAs[bool](body, "autopilot.enabled") {
		if !jsondoc.GetAs[bool](want, "removeDefaultNodePool") {
			return nil, schema.OptionErrorf("initial_node_count",
				"must be 1 or more to create a cluster, unless node_pools, remove_default_node_pool or autopilot.enabled is given")
		}
		body["initialNodeCount"] = json.Number("1")
	}
	step.Start = c.write(http.MethodPost, c.path("clusters"), jsondoc.Object{"cluster": body})
	step.Preview = jsondoc.Clone(body)
	step.Preview["location"], step.Preview["selfLink"] = c.location, "https://container.googleapis.com/v1/"+c.path("clusters", c.id)
	return []reconcile.Step{step}, nil
}

func (c *cluster) PlanUpdate(ctx context.Context, have reconcile.Observation, calls []schema.Call) ([]reconcile.Step, error) {
	var steps []reconcile.Step
	var premature []error
	for _, call := range calls {
		step := reconcile.Step{Name: call.Name, Changes: call.Changes}
		switch call.Via {
		case "update":
			step.Start = c.updateCluster(c.id, call.Body)
		case "upgrade":
			upgrades, early, err := c.planUpgrade(ctx, have.Object, call)
			if upgrades == nil {
				return nil, err
			}
			steps, premature = slices.Concat(upgrades[:early], steps, upgrades[early:]), append(premature, err)
			continue
		case "removeDefaultPool":
			step.Name = "delete the node pool " + defaultPool
			step.Start = c.write(http.MethodDelete, c.path("clusters", c.id, "nodePools", defaultPool), nil)
		default:
			premature = append(premature, c.checkNetworkPolicy(call, have.Object))
			dropBlankWindows(call.Body)
			addFreshness(call, have.Object)
			step.Start = c.write(http.MethodPost, c.path("clusters", c.id)+":"+call.Via, call.Body)
		}
		steps = append(steps, step)
	}
	return steps, errors.Join(premature...)
}

// checkNetworkPolicy finds a call that GKE would refuse only after the task's earlier steps were taken.
func (c *cluster) checkNetworkPolicy(call schema.Call, live jsondoc.Object) error {
	const addon = "addonsConfig.networkPolicyConfig"
	off := jsondoc.Get(live, addon) == nil || jsondoc.GetAs[bool](live, addon+".disabled")
	if wanted, given := jsondoc.Get(c.want, addon+".disabled").(bool); given {
		off = wanted
	}
	if off && jsondoc.GetAs[bool](call.Body, "networkPolicy.enabled") {
		return &reconcile.PreconditionError{Remedy: "turns it on", Problem: schema.OptionErrorf("network_policy",
			"needs its add-on, so also give addons_config.network_policy_config.disabled: false")}
	}
	return nil
}

// addFreshness makes a call that replaces a whole value fail if that value changed after it was read.
func addFreshness(call schema.Call, live jsondoc.Object) {
	path := map[string]string{"setResourceLabels": "labelFingerprint", "setMaintenancePolicy": "maintenancePolicy.resourceVersion"}[call.Via]
	if token := jsondoc.GetAs[string](live, path); token != "" {
		jsondoc.Put(call.Body, path, token)
	}
}

func (c *cluster) PlanDelete(context.Context, reconcile.Observation) ([]reconcile.Step, error) {
	return []reconcile.Step{{Name: "delete", Start: c.write(http.MethodDelete, c.path("clusters", c.id), nil)}}, nil
}
