package gke

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const (
	defaultPool                = "default-pool"
	protection  gcp.Protection = "resourceLabels"
)

type cluster struct {
	*locationScope
	id string
	// given is the task's fields, and desired is those as Resolve last left them.
	given, desired jsondoc.Object
	// deletes is set for state: absent, until the first read.
	deletes bool
	upgrade plannedUpgrade
	// upgradesPools lets a control plane upgrade also upgrade the pools that would fall too far behind.
	upgradesPools bool
	// keepsExclusions is purge_exclusions: false.
	keepsExclusions bool
}

func (c *cluster) String() string { return fmt.Sprintf("cluster %s %s", c.id, c.Where()) }

func (c *cluster) NameFacts() jsondoc.Object {
	return jsondoc.Object{"name": c.id, "location": c.Location, "selfLink": c.selfLink("clusters", c.id)}
}

func (c *cluster) Observe(ctx context.Context) (reconcile.Observation, error) {
	if p, known := reconcile.PredictionOf(ctx, func(other *cluster) bool { return other.is(c.locationScope, c.id) }); known {
		return p.ForParts(), nil
	}
	observed, err := observation(c.GetListed(ctx, google.Request{API: google.Container, Path: c.Path("clusters", c.id)}, google.Listing{
		Path: c.Everywhere().Path("clusters"), Key: "clusters", ID: google.EntryID{Name: c.id, Location: c.Location},
	}))
	if observed.Object != nil {
		observed.Derived = deriveCluster(observed.Object)
	}
	if c.deletes && observed.Phase == reconcile.Absent {
		c.warnIfElsewhere(ctx, c.id)
	}
	c.deletes = c.deletes && err != nil
	return observed, err
}

// deriveCluster gives the live values that GKE reports somewhere other than where they are set.
func deriveCluster(live jsondoc.Object) jsondoc.Object {
	derived := jsondoc.Object{
		"masterVersion":         live["currentMasterVersion"],
		"initialClusterVersion": live["currentMasterVersion"],
		"removeDefaultNodePool": findPool(live, defaultPool) == nil || isAutopilot(live),
		"maintenancePolicy":     withoutFilledEnds(live["maintenancePolicy"]),
		gcp.ProtectionField:     protection.IsOn(live),
		"nodeConfig":            nil,
		"nodePools":             nil,
	}
	if !isAutopilot(live) {
		// The cluster's own nodeConfig mirrors whichever pool comes first.
		derived["nodeConfig"], derived["nodePools"] = findPool(live, defaultPool)["config"], jsondoc.AsList(live["nodePools"])
	}
	for _, block := range []string{"masterAuth", "ipAllocationPolicy", "privateClusterConfig", "networkConfig"} {
		derived[block] = jsondoc.Clone(live[block])
	}
	jsondoc.Put(derived, "masterAuth.clientCertificateConfig.issueClientCertificate", !jsondoc.IsZero(jsondoc.Get(live, "masterAuth.clientCertificate")))
	jsondoc.Put(derived, "ipAllocationPolicy.useRoutes", !jsondoc.GetAs[bool](live, "ipAllocationPolicy.useIpAliases"))
	settleDatapath(derived)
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

func isAutopilot(cluster jsondoc.Object) bool {
	return jsondoc.GetAs[bool](cluster, "autopilot.enabled")
}

func poolsOf(cluster jsondoc.Object) []jsondoc.Object { return jsondoc.Objects(cluster["nodePools"]) }

func findPool(cluster jsondoc.Object, name string) jsondoc.Object {
	return jsondoc.Find(poolsOf(cluster), "name", name)
}

func withoutDefaultPool(cluster jsondoc.Object) jsondoc.Object {
	others := lo.Reject(jsondoc.AsList(cluster["nodePools"]), func(pool any, _ int) bool { return jsondoc.Get(pool, "name") == defaultPool })
	return lo.Assign(cluster, jsondoc.Object{"nodePools": others})
}

func (c *cluster) PlanUpdate(ctx context.Context, observed reconcile.Observation, calls []schema.Call) ([]reconcile.Step, error) {
	live := observed.Comparable()
	if slices.ContainsFunc(calls, func(call schema.Call) bool { return call.Via == "removeDefaultPool" }) {
		live = withoutDefaultPool(live)
	}
	t := newUpdate(Cluster.Fields(), c.desired, live, calls)
	checkCluster(t)
	if err := cmp.Or(t.mistakes(), c.checkChannel(ctx, t)); err != nil {
		return nil, err
	}
	var steps []reconcile.Step
	for _, call := range calls {
		step := reconcile.StepFor(call, nil)
		switch call.Via {
		case "update":
			trimClusterUpdate(call.Body, t)
			step.Start = c.updateCluster(c.id, call.Body, live)
		case "upgrade":
			upgrades, early, err := c.planUpgrade(ctx, t, call)
			if err != nil {
				return nil, err
			}
			steps = slices.Concat(upgrades[:early], steps, upgrades[early:])
			continue
		case "removeDefaultPool":
			step.Name = "delete the node pool " + defaultPool
			step.Start = c.deleteNodePool(c.id, defaultPool)
		default:
			if call.Via == "setResourceLabels" {
				protection.Mark(call.Body, c.desired[gcp.ProtectionField])
			}
			dropBlankWindows(call.Body)
			addFingerprint(call, live)
			step.Start = c.write(http.MethodPost, c.Path("clusters", c.id)+":"+call.Via, call.Body)
		}
		steps = append(steps, step)
	}
	return steps, t.obstacles()
}

// trimClusterUpdate takes out the live values that GKE refuses to get back with this change.
func trimClusterUpdate(update jsondoc.Object, t *transition) {
	if isAutopilot(t.live) {
		autoscaling := jsondoc.AsObject(update["desiredClusterAutoscaling"])
		delete(autoscaling, "resourceLimits")
		delete(autoscaling, "autoprovisioningNodePoolDefaults")
	}
	if export := "desiredResourceUsageExportConfig"; jsondoc.Get(update, export+".bigqueryDestination.datasetId") == "" {
		update[export] = jsondoc.Object{}
	}
	closeGoogleAccess(update, t)
}

// addFingerprint makes a call that replaces a whole value fail if someone changed that value after it was read.
func addFingerprint(call schema.Call, live jsondoc.Object) {
	path := map[string]string{"setResourceLabels": "labelFingerprint", "setMaintenancePolicy": "maintenancePolicy.resourceVersion"}[call.Via]
	if token := jsondoc.GetAs[string](live, path); token != "" {
		jsondoc.Put(call.Body, path, token)
	}
}

func (c *cluster) PlanDelete(_ context.Context, observed reconcile.Observation) ([]reconcile.Step, error) {
	if err := protection.CheckDeletion(c.given, observed); err != nil {
		return nil, err
	}
	return []reconcile.Step{{ID: "delete", Name: "delete", Start: func(ctx context.Context, _ string) (*cloud.Operation, error) {
		return c.DeleteCluster(ctx, c.Path(), c.id)
	}}}, nil
}
