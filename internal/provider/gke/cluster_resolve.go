package gke

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/semver"
)

const (
	allowlistPath    = "autopilot.privilegedAdmissionConfig.allowlistPaths"
	usageExportPath  = "resourceUsageExportConfig"
	usageDatasetPath = usageExportPath + ".bigqueryDestination.datasetId"
	// nodeDefaultsPath holds the settings of the pools that GKE makes itself.
	nodeDefaultsPath = "autoscaling.autoprovisioningNodePoolDefaults"
)

func (c *cluster) Resolve(ctx context.Context, desired jsondoc.Object, observed reconcile.Observation) (jsondoc.Object, error) {
	c.desired = desired
	live, derived := observed.Object, jsondoc.Object{}
	resolveBlankWindows(desired, live)
	if err := c.resolveExclusionSet(desired, live); err != nil {
		return nil, err
	}
	c.resolveExclusions(desired, live)
	c.resolveEndpoints(desired, live)
	resolveSwitches(desired)
	resolveBinaryAuthorization(desired, live, derived)
	// To GKE, no paths means all of its own, and one empty path means none.
	if paths, given := jsondoc.Get(desired, allowlistPath).([]any); given && len(paths) == 0 {
		jsondoc.Put(desired, allowlistPath, []any{""})
	}
	if dns := "networkConfig.dnsConfig.clusterDns"; (isAutopilot(live) || isAutopilot(desired)) && jsondoc.Get(desired, dns) == "PROVIDER_UNSPECIFIED" {
		jsondoc.Remove(desired, dns) // Autopilot's default is another
	}
	if observed.Phase == reconcile.Absent {
		return nil, nil
	}
	settleDatapath(desired)
	matchInitialAliases(desired, observed.Derived, derived)
	if err := c.resolveMasterAlias(ctx, desired, live); err != nil {
		return nil, err
	}
	if emulated := emulatedVersion(live); emulated != "" && semver.Compare(semver.Series(jsondoc.Text(desired["masterVersion"])), emulated) > 0 {
		c.Warn(fmt.Sprintf("%s: %s", c, describeSoak(live)))
	}
	return derived, c.resolveFleet(ctx, desired, live)
}

// resolveSwitches makes a setting and its switch agree, since GKE keeps no setting whose switch is off.
func resolveSwitches(desired jsondoc.Object) {
	if groups := jsondoc.AsObject(desired["authenticatorGroupsConfig"]); groups["securityGroup"] != nil && groups["enabled"] == nil {
		groups["enabled"] = groups["securityGroup"] != ""
	}
	dropIf(desired, "authenticatorGroupsConfig", "enabled", false, "securityGroup")
	dropIf(desired, "confidentialNodes", "enabled", false, "confidentialInstanceType")
	dropIf(desired, "databaseEncryption", "state", "DECRYPTED", "keyName")
	dropIf(desired, "fleet", "project", "", "membershipType")
	dropIf(desired, "networkPolicy", "enabled", false, "provider")
	dropIf(desired, usageExportPath, "bigqueryDestination.datasetId", "", "consumptionMeteringConfig", "enableNetworkEgressMetering")
}

// dropIf removes members of the block at path, if its key has that value.
func dropIf(desired jsondoc.Object, path, key string, value any, members ...string) {
	if block := jsondoc.GetAs[jsondoc.Object](desired, path); jsondoc.Get(block, key) == value {
		jsondoc.Remove(block, members...)
	}
}

// resolveBinaryAuthorization compares like with like. GKE ignores the older switch, enabled, once evaluationMode is set.
func resolveBinaryAuthorization(desired, live, derived jsondoc.Object) {
	const name, mode, unspecified = "binaryAuthorization", "evaluationMode", "EVALUATION_MODE_UNSPECIFIED"
	modeOf := func(enabled any) string {
		return lo.Ternary(enabled == true, "PROJECT_SINGLETON_POLICY_ENFORCE", "DISABLED")
	}
	wanted, current := jsondoc.AsObject(desired[name]), jsondoc.AsObject(live[name])
	hasMode := current[mode] != nil && current[mode] != unspecified
	if wanted["enabled"] != nil && (wanted[mode] == nil || wanted[mode] == unspecified) {
		if delete(wanted, mode); hasMode {
			wanted[mode] = modeOf(wanted["enabled"])
		}
	}
	if wanted[mode] == nil || live == nil {
		return
	}
	if delete(wanted, "enabled"); !hasMode && current["enabled"] == true {
		derived[name] = lo.Assign(lo.OmitByKeys(current, []string{"enabled"}), jsondoc.Object{mode: modeOf(true)})
	}
}

// matchInitialAliases counts an alias such as latest as met where it only chose a first version.
func matchInitialAliases(desired, live, derived jsondoc.Object) {
	if alias := desired["initialClusterVersion"]; semver.IsAlias(alias) {
		derived["initialClusterVersion"] = alias
	}
	for _, wanted := range poolsOf(desired) {
		if name := jsondoc.Text(wanted["name"]); semver.IsAlias(wanted["version"]) && findPool(live, name) != nil {
			if derived["nodePools"] == nil {
				derived["nodePools"] = jsondoc.Clone(live["nodePools"])
			}
			findPool(derived, name)["version"] = wanted["version"]
		}
	}
}
