package gke

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"cloudkube/clusters/internal/field"
	"cloudkube/clusters/internal/reconcile"
)

const defaultPool = "default-pool"

type cluster struct {
	*site
	id   string
	want field.Object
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
func deriveCluster(live field.Object) field.Object {
	derived := field.Object{
		"masterVersion":         live["currentMasterVersion"],
		"removeDefaultNodePool": !hasDefaultPool(live) || field.GetAs[bool](live, "autopilot.enabled"),
	}
	for _, block := range []string{"masterAuth", "ipAllocationPolicy", "privateClusterConfig"} {
		derived[block] = field.Clone(live[block])
	}
	field.Put(derived, "masterAuth.clientCertificateConfig.issueClientCertificate", !field.IsZero(field.Get(live, "masterAuth.clientCertificate")))
	field.Put(derived, "ipAllocationPolicy.useRoutes", !field.GetAs[bool](live, "ipAllocationPolicy.useIpAliases"))
	for path, source := range map[string]string{
		// The top-level names lack the project, which differs in a shared VPC.
		"network":    "networkConfig.network",
		"subnetwork": "networkConfig.subnetwork",
		"privateClusterConfig.privateEndpointSubnetwork": "controlPlaneEndpointsConfig.ipEndpointsConfig.privateEndpointSubnetwork",
		"ipAllocationPolicy.tpuIpv4CidrBlock":            "tpuIpv4CidrBlock",
	} {
		if value := field.Get(live, source); value != nil {
			field.Put(derived, path, value)
		}
	}
	return derived
}

func hasDefaultPool(cluster field.Object) bool {
	return slices.ContainsFunc(field.GetAs[[]any](cluster, "nodePools"), func(pool any) bool { return field.Get(pool, "name") == defaultPool })
}

func (c *cluster) Resolve(ctx context.Context, want field.Object, have reconcile.Observation) (field.Object, error) {
	resolveBlankWindows(want, have.Object)
	if have.Phase == reconcile.Absent {
		return nil, nil
	}
	// GKE ignores the older switch once a mode is set.
	if authorization := field.GetAs[field.Object](want, "binaryAuthorization"); authorization["enabled"] != nil {
		liveMode := field.GetAs[string](have.Object, "binaryAuthorization.evaluationMode")
		if authorization["evaluationMode"] == nil && liveMode != "" && liveMode != "EVALUATION_MODE_UNSPECIFIED" {
			authorization["evaluationMode"] = map[any]any{true: "PROJECT_SINGLETON_POLICY_ENFORCE", false: "DISABLED"}[authorization["enabled"]]
		}
		if mode := authorization["evaluationMode"]; mode != nil && mode != "EVALUATION_MODE_UNSPECIFIED" {
			delete(authorization, "enabled")
		}
	}
	return nil, c.resolveMasterAlias(ctx, want, have.Object)
}

func (c *cluster) PlanCreate(_ context.Context, want, body field.Object) ([]reconcile.Step, error) {
	step := reconcile.Step{Name: "create"}
	body["name"] = c.id
	if minimum := want["masterVersion"]; !field.IsZero(minimum) {
		if field.IsZero(body["initialClusterVersion"]) {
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
		if field.Get(body, twin.newer) != nil {
			field.Remove(body, twin.older)
		}
	}
	if field.IsZero(body["initialNodeCount"]) && field.IsZero(body["nodePools"]) && !field.GetAs[bool](body, "autopilot.enabled") {
		if !field.GetAs[bool](want, "removeDefaultNodePool") {
			return nil, field.Problemf("initial_node_count",
				"must be 1 or more to create a cluster, unless node_pools, remove_default_node_pool or autopilot.enabled is given")
		}
		body["initialNodeCount"] = json.Number("1")
	}
	step.Start = c.write(http.MethodPost, c.path("clusters"), field.Object{"cluster": body})
	step.Preview = field.Clone(body)
	step.Preview["location"], step.Preview["selfLink"] = c.location, "https://container.googleapis.com/v1/"+c.path("clusters", c.id)
	return []reconcile.Step{step}, nil
}

func (c *cluster) PlanUpdate(ctx context.Context, have reconcile.Observation, calls []field.Call) ([]reconcile.Step, error) {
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
func (c *cluster) checkNetworkPolicy(call field.Call, live field.Object) error {
	const addon = "addonsConfig.networkPolicyConfig"
	off := field.Get(live, addon) == nil || field.GetAs[bool](live, addon+".disabled")
	if wanted, given := field.Get(c.want, addon+".disabled").(bool); given {
		off = wanted
	}
	if off && field.GetAs[bool](call.Body, "networkPolicy.enabled") {
		return &reconcile.PrematureError{Remedy: "turns it on", Problem: field.Problemf("network_policy",
			"needs its add-on, so also give addons_config.network_policy_config.disabled: false")}
	}
	return nil
}

// addFreshness makes a call that replaces a whole value fail if that value changed after it was read.
func addFreshness(call field.Call, live field.Object) {
	path := map[string]string{"setResourceLabels": "labelFingerprint", "setMaintenancePolicy": "maintenancePolicy.resourceVersion"}[call.Via]
	if token := field.GetAs[string](live, path); token != "" {
		field.Put(call.Body, path, token)
	}
}

func (c *cluster) PlanDelete(context.Context, reconcile.Observation) ([]reconcile.Step, error) {
	return []reconcile.Step{{Name: "delete", Start: c.write(http.MethodDelete, c.path("clusters", c.id), nil)}}, nil
}
