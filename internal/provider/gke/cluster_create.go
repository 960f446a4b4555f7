package gke

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

func (c *cluster) PlanCreate(_ context.Context, desired, body jsondoc.Object) ([]reconcile.Step, error) {
	t := newCreation(Cluster.Fields(), c.desired)
	checkCluster(t)
	checkNewCluster(t, c.Location)
	if err := t.mistakes(); err != nil {
		return nil, err
	}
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
	if jsondoc.IsZero(body["initialNodeCount"]) && jsondoc.IsZero(body["nodePools"]) && !isAutopilot(body) {
		if !jsondoc.GetAs[bool](desired, "removeDefaultNodePool") {
			return nil, schema.OptionErrorf("initial_node_count",
				"must be 1 or more to create a cluster, unless node_pools, remove_default_node_pool or autopilot.enabled is given")
		}
		body["initialNodeCount"] = json.Number("1")
	}
	protection.Mark(body, desired[gcp.ProtectionField])
	alignEndpointAliases(body)
	c.completePools(body)
	step.Start = c.write(http.MethodPost, c.Path("clusters"), jsondoc.Object{"cluster": body})
	step.Preview = body
	return []reconcile.Step{step}, nil
}

// completePools does for each form of a pool in a new cluster what the pool module does for its own.
func (c *cluster) completePools(body jsondoc.Object) {
	completePool(jsondoc.Object{"config": body["nodeConfig"]})
	keepOn(body, nodeDefaultsPath+".management", "autoUpgrade")
	if shielded := nodeDefaultsPath + ".shieldedInstanceConfig"; !jsondoc.IsZero(jsondoc.Get(body, shielded)) {
		keepOn(body, shielded, "enableIntegrityMonitoring")
	}
	for _, pool := range poolsOf(body) {
		if completePool(pool); lacksSize(pool) && !isAutopilot(body) {
			c.Warn(fmt.Sprintf("node_pools: the new pool %s gets no nodes; give it initial_node_count or autoscaling", pool["name"]))
		}
	}
}
