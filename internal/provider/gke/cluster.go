package gke

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const defaultPool = "default-pool"

type cluster struct {
	*locationScope
	id      string
	desired jsondoc.Object
	// upgradesPools lets a control plane upgrade also upgrade the pools that would fall too far behind.
	upgradesPools bool
}

func (c *cluster) String() string { return fmt.Sprintf("cluster %s %s", c.id, c.Where()) }

func (c *cluster) NameFacts() jsondoc.Object {
	return jsondoc.Object{"name": c.id, "location": c.Location, "selfLink": c.selfLink("clusters", c.id)}
}

func (c *cluster) Observe(ctx context.Context) (reconcile.Observation, error) {
	observed, err := c.observe(ctx, c.Path("clusters", c.id))
	if observed.Object != nil {
		observed.Derived = deriveCluster(observed.Object)
	}
	return observed, err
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

func (c *cluster) Resolve(ctx context.Context, desired jsondoc.Object, observed reconcile.Observation) (jsondoc.Object, error) {
	resolveBlankWindows(desired, observed.Object)
	if observed.Phase == reconcile.Absent {
		return nil, nil
	}
	// GKE ignores binaryAuthorization.enabled once evaluationMode is set, so it is sent as a mode.
	if authorization := jsondoc.GetAs[jsondoc.Object](desired, "binaryAuthorization"); authorization["enabled"] != nil {
		liveMode := jsondoc.GetAs[string](observed.Object, "binaryAuthorization.evaluationMode")
		if authorization["evaluationMode"] == nil && liveMode != "" && liveMode != "EVALUATION_MODE_UNSPECIFIED" {
			authorization["evaluationMode"] = map[any]any{true: "PROJECT_SINGLETON_POLICY_ENFORCE", false: "DISABLED"}[authorization["enabled"]]
		}
		if mode := authorization["evaluationMode"]; mode != nil && mode != "EVALUATION_MODE_UNSPECIFIED" {
			delete(authorization, "enabled")
		}
	}
	return nil, c.resolveMasterAlias(ctx, desired, observed.Object)
}

func (c *cluster) PlanCreate(_ context.Context, desired, body jsondoc.Object) ([]reconcile.Step, error) {
	step := reconcile.Step{ID: "create", Name: "create"}
	body["name"] = c.id
	if minimum := desired["masterVersion"]; !jsondoc.IsZero(minimum) {
		if jsondoc.IsZero(body["initialClusterVersion"]) {
			body["initialClusterVersion"] = minimum
		}
		step.NeedsFollowUp = body["initialClusterVersion"] != minimum
	}
	// A creation cannot have both loggingService and loggingConfig, or their monitoring counterparts. An update sets the services afterwards.
	if body["loggingConfig"] != nil || body["monitoringConfig"] != nil {
		for _, service := range []string{"loggingService", "monitoringService"} {
			step.NeedsFollowUp = step.NeedsFollowUp || body[service] != nil
			delete(body, service)
		}
	}
	// Nor can it have an endpoint setting under both of its names.
	for _, alias := range legacyAliases[1:] {
		if jsondoc.Get(body, alias.newer) != nil {
			jsondoc.Remove(body, alias.older)
		}
	}
	if jsondoc.IsZero(body["initialNodeCount"]) && jsondoc.IsZero(body["nodePools"]) && !jsondoc.GetAs[bool](body, "autopilot.enabled") {
		if !jsondoc.GetAs[bool](desired, "removeDefaultNodePool") {
			return nil, schema.OptionErrorf("initial_node_count",
				"must be 1 or more to create a cluster, unless node_pools, remove_default_node_pool or autopilot.enabled is given")
		}
		body["initialNodeCount"] = json.Number("1")
	}
	step.Start = c.write(http.MethodPost, c.Path("clusters"), jsondoc.Object{"cluster": body})
	step.Preview = body
	return []reconcile.Step{step}, nil
}

func (c *cluster) PlanUpdate(ctx context.Context, observed reconcile.Observation, calls []schema.Call) ([]reconcile.Step, error) {
	var steps []reconcile.Step
	var preconditions []error
	for _, call := range calls {
		step := reconcile.StepFor(call, nil)
		switch call.Via {
		case "update":
			step.Start = c.updateCluster(c.id, call.Body)
		case "upgrade":
			upgrades, early, err := c.planUpgrade(ctx, observed.Object, call)
			if upgrades == nil {
				return nil, err
			}
			steps, preconditions = slices.Concat(upgrades[:early], steps, upgrades[early:]), append(preconditions, err)
			continue
		case "removeDefaultPool":
			step.Name = "delete the node pool " + defaultPool
			step.Start = c.deleteNodePool(c.id, defaultPool)
		default:
			preconditions = append(preconditions, c.checkNetworkPolicy(call, observed.Object))
			dropBlankWindows(call.Body)
			addFingerprint(call, observed.Object)
			step.Start = c.write(http.MethodPost, c.Path("clusters", c.id)+":"+call.Via, call.Body)
		}
		steps = append(steps, step)
	}
	return steps, errors.Join(preconditions...)
}

// checkNetworkPolicy refuses a network policy without its add-on, so that the task does not fail half way.
func (c *cluster) checkNetworkPolicy(call schema.Call, live jsondoc.Object) error {
	const addon = "addonsConfig.networkPolicyConfig"
	off := jsondoc.Get(live, addon) == nil || jsondoc.GetAs[bool](live, addon+".disabled")
	if requested, given := jsondoc.Get(c.desired, addon+".disabled").(bool); given {
		off = requested
	}
	if off && jsondoc.GetAs[bool](call.Body, "networkPolicy.enabled") {
		return &reconcile.PreconditionError{Remedy: "turns it on", Err: schema.OptionErrorf("network_policy",
			"needs its add-on, so also give addons_config.network_policy_config.disabled: false")}
	}
	return nil
}

// addFingerprint makes a call that replaces a whole value fail if someone changed that value after it was read.
func addFingerprint(call schema.Call, live jsondoc.Object) {
	path := map[string]string{"setResourceLabels": "labelFingerprint", "setMaintenancePolicy": "maintenancePolicy.resourceVersion"}[call.Via]
	if token := jsondoc.GetAs[string](live, path); token != "" {
		jsondoc.Put(call.Body, path, token)
	}
}

func (c *cluster) PlanDelete(context.Context, reconcile.Observation) ([]reconcile.Step, error) {
	return []reconcile.Step{{ID: "delete", Name: "delete", Start: func(ctx context.Context, _ string) (*cloud.Operation, error) {
		return c.DeleteCluster(ctx, c.Path(), c.id)
	}}}, nil
}
