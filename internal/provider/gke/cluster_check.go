package gke

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/schema"
)

const (
	datapathPath     = "networkConfig.datapathProvider"
	workloadPoolPath = "workloadIdentityConfig.workloadPool"
)

// checkCluster holds GKE's rules for a creation and for an update.
func checkCluster(t *transition) {
	for _, check := range []func(*transition){
		checkAutopilot, checkNetworkPolicy, checkEndpoints, checkEncryption, checkUsageExport, checkFleet, checkMaintenance, checkWorkloadPool, checkLivePools,
	} {
		check(t)
	}
}

func checkAutopilot(t *transition) {
	if !isAutopilot(t.after) {
		return
	}
	for _, path := range []string{"addonsConfig.dnsCacheConfig.enabled", autoprovisioningPath, "networkConfig.enableIntraNodeVisibility", "shieldedNodes.enabled"} {
		if t.touches(path) && !t.on(path) {
			t.refuse(path, "is always true on Autopilot; take it out")
		}
	}
	if t.live != nil && t.touches(workloadPoolPath) && jsondoc.Get(t.after, workloadPoolPath) == "" {
		t.refuse(workloadPoolPath, "cannot be cleared on Autopilot; take it out")
	}
	if t.touches(datapathPath) && jsondoc.Get(t.after, datapathPath) == "LEGACY_DATAPATH" {
		t.refuse(datapathPath, "is always ADVANCED_DATAPATH on Autopilot; take it out")
	}
	for _, change := range t.changes {
		if t.live != nil && isAt(change, nodeDefaultsPath, limitsPath) {
			t.refuse(change.Field.Path(), "cannot change on Autopilot (have %s, want %s); give the live value, or take it out",
				jsondoc.Format(change.Before), jsondoc.Format(change.After))
		}
	}
}

func checkNetworkPolicy(t *transition) {
	const policy, addon = "networkPolicy", "addonsConfig.networkPolicyConfig"
	const needsAddon = "needs its add-on, so also give addons_config.network_policy_config.disabled: false"
	switch given := jsondoc.Get(t.desired, addon+".disabled"); {
	case !t.on(policy+".enabled") || !t.touches(policy, addon):
	case t.touches(policy) && (isAutopilot(t.after) || jsondoc.Get(t.after, datapathPath) == "ADVANCED_DATAPATH"):
		t.refuse(policy, "cannot be turned on with Dataplane V2, which enforces network policies by itself; take it out")
	case given == true:
		t.refuse(policy, needsAddon+", or turn it off with enabled: false")
	case given == nil && t.live != nil && (jsondoc.Get(t.live, addon) == nil || t.on(addon+".disabled")):
		t.await("turns it on", policy, needsAddon)
	}
}

func checkEncryption(t *transition) {
	const state, key = "databaseEncryption.state", "databaseEncryption.keyName"
	encrypts := strings.Contains(jsondoc.GetAs[string](t.after, state), "ENCRYPT")
	switch hasKey := !jsondoc.IsZero(jsondoc.Get(t.after, key)); {
	case encrypts && !hasKey && t.touches(state, key):
		t.refuse(key, "is needed while state is ENCRYPTED")
	case !encrypts && hasKey && t.touches(key):
		t.refuse(key, "is used only with state: ENCRYPTED; give that too")
	}
}

func checkUsageExport(t *transition) {
	for _, meter := range []string{usageExportPath + ".consumptionMeteringConfig.enabled", usageExportPath + ".enableNetworkEgressMetering"} {
		if t.touches(meter) && t.on(meter) && jsondoc.IsZero(jsondoc.Get(t.after, usageDatasetPath)) {
			t.refuse(meter, "needs resource_usage_export_config.bigquery_destination.dataset_id")
		}
	}
}

func checkWorkloadPool(t *transition) {
	if pool := jsondoc.GetAs[string](t.after, workloadPoolPath); pool != "" && t.touches(workloadPoolPath) && !strings.Contains(pool, ".svc.id.goog") {
		t.refuse(workloadPoolPath, "needs the form PROJECT_ID.svc.id.goog, not %.80q", pool)
	}
}

// checkLivePools looks for the pools that stand in the way of a change to their cluster.
func checkLivePools(t *transition) {
	names := func(matches func(pool jsondoc.Object) bool) []string {
		return jsondoc.Pluck(lo.Filter(poolsOf(t.live), func(pool jsondoc.Object, _ int) bool { return matches(pool) }), "name")
	}
	if pools := names(usesWorkloadIdentity); len(pools) > 0 && t.touches(workloadPoolPath) && jsondoc.Get(t.after, workloadPoolPath) == "" {
		t.await("does so", workloadPoolPath, "is in use by %s; first set config.workload_metadata_config.mode to GCE_METADATA there", namePools(pools))
	}
	if pools := names(refusesUpgrades); len(pools) > 0 && t.touches(channelPath) && inChannel(t.after) && !inChannel(t.live) {
		t.await("does so", channelPath, "needs automatic upgrades, which are off in %s; first set management.auto_upgrade to true there", namePools(pools))
	}
}

// checkNewCluster holds the rules for what only a creation sends.
func checkNewCluster(t *transition, location string) {
	if t.on("ipAllocationPolicy.useRoutes") && t.on("ipAllocationPolicy.useIpAliases") {
		t.refuse("ipAllocationPolicy.useRoutes", "cannot be true together with use_ip_aliases")
	}
	const masterRange = "privateClusterConfig.masterIpv4CidrBlock"
	if block := jsondoc.GetAs[string](t.after, masterRange); block != "" && !strings.HasSuffix(block, "/28") {
		t.refuse(masterRange, "needs a /28 range, not %s", block)
	}
	if isAutopilot(t.after) {
		return
	}
	checkNewPool(t, "node_config", jsondoc.Object{"config": jsondoc.AsObject(t.after["nodeConfig"])}, location)
	for i, pool := range poolsOf(t.after) {
		option := fmt.Sprintf("node_pools[%d]", i)
		t.refused = append(t.refused, options.CheckName(option+".name", "resource_name", jsondoc.Text(pool["name"])))
		checkNewPool(t, option, pool, location)
	}
}

func checkNewPool(cluster *transition, option string, pool jsondoc.Object, location string) {
	pool = jsondoc.Clone(pool)
	completePool(pool)
	t := newCreation(NodePool.Fields(), pool)
	checkPool(t)
	checkPoolInCluster(t, cluster.after)
	// The cluster is this task's own, so no earlier task can remove an obstacle.
	if err := cmp.Or(append(slices.Concat(t.refused, t.awaited), checkZones(location, pool), checkBootDisk(pool))...); err != nil {
		cluster.refused = append(cluster.refused, schema.OptionErrorf(option, "%v", err))
	}
}
