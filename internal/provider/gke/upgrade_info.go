package gke

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

const (
	blueGreenPath = "updateInfo.blueGreenInfo"
	// The phases that GKE has no word for.
	phaseSoaking     = "CONTROL_PLANE_SOAKING"
	phaseInterrupted = "INTERRUPTED"
)

// Offered implements provider.Upgradable.
func (c *cluster) Offered(ctx context.Context) ([]string, error) {
	offered, err := c.catalog(ctx, c.desiredChannel(nil))
	return offered.valid, err
}

// UpgradeInfo implements provider.Upgradable.
func (c *cluster) UpgradeInfo(ctx context.Context, observed reconcile.Observation, target string, now time.Time) (info provider.UpgradeInfo, err error) {
	live := observed.Object
	info.Version, info.NodePools = jsondoc.Text(live["currentMasterVersion"]), describePools(live)
	if !isAutopilot(live) {
		info.Nodes = int(jsondoc.Number(live["currentNodeCount"]))
	}
	offered, err := c.catalog(ctx, c.desiredChannel(live))
	if err != nil {
		return info, err
	}
	info.Available = lo.Filter(offered.valid, func(version string, _ int) bool { return !semver.AtLeast(info.Version, version) })
	info.BlockIfDegraded("the cluster", observed)
	for _, pool := range poolsOf(live) {
		state, _ := observation(pool, nil)
		info.BlockIfDegraded("the pool "+jsondoc.Text(pool["name"]), state)
	}
	blockOnExclusions(&info, live, now)
	if emulatedVersion(live) != "" {
		info.Block(provider.BlockerSoak, "%s", describeSoak(live))
	}
	if target != "" {
		addPath(&info, offered, target)
	}
	blockOnSkew(&info, live, target != "")

	support, err := c.FetchClusterUpgradeInfo(ctx, c.Path(), c.id)
	if err == nil {
		info.EndOfSupport = lo.Ternary(jsondoc.Get(live, channelPath) == "EXTENDED", support.EndOfExtendedSupportTimestamp, support.EndOfStandardSupportTimestamp)
	}
	operations, listErr := c.UpgradeOperations(ctx, c.Path(), c.id)
	if listErr == nil {
		info.InProgress = upgradesUnderWay(live, operations)
	}
	return info, errors.Join(c.unknownIfDenied("end_of_support", err), c.unknownIfDenied("in_progress", listErr))
}

func describePools(cluster jsondoc.Object) []provider.PoolVersion {
	return lo.Map(poolsOf(cluster), func(pool jsondoc.Object, _ int) provider.PoolVersion {
		return provider.PoolVersion{
			Name: jsondoc.Text(pool["name"]), Version: jsondoc.Text(pool["version"]), Status: jsondoc.Text(pool["status"]), Automatic: isAutopilot(cluster),
		}
	})
}

// unknownIfDenied lets a caller who lacks a further permission have the rest of the answer.
func (c *cluster) unknownIfDenied(key string, err error) error {
	if err != nil && unlessDenied(err) == nil {
		c.Warn(fmt.Sprintf("%s is unknown: %v", key, err))
	}
	return unlessDenied(err)
}

func addPath(info *provider.UpgradeInfo, offered versionCatalog, target string) {
	if semver.IsAlias(target) {
		target = lo.Ternary(target == semver.Latest, semver.Newest(offered.valid), offered.preferred)
	}
	if semver.AtLeast(info.Version, target) {
		info.Path = []string{}
		return
	}
	var err error
	info.Path, err = offered.path(info.Version, target)
	if refusal, ok := errors.AsType[*schema.OptionError](err); ok {
		info.Block(provider.BlockerNoPath, "%s", refusal.Message)
	}
}

// blockOnSkew names the pools that the target, or without one the next minor version, would leave too far behind.
func blockOnSkew(info *provider.UpgradeInfo, live jsondoc.Object, targeted bool) {
	major, minor := semver.MajorMinor(info.Version)
	next := fmt.Sprintf("%d.%d", major, minor+1)
	if targeted {
		next = lo.LastOr(info.Path, info.Version)
	}
	pools := poolVersions(live)
	for _, name := range trailing(pools, info.Version, next) {
		info.Block(provider.BlockerSkew, "the pool %s runs %s, and %s would leave it more than %d minor versions behind", name, pools[name], semver.Series(next), maxSkew)
	}
}

func blockOnExclusions(info *provider.UpgradeInfo, live jsondoc.Object, now time.Time) {
	blockIfInForce := func(which string, exclusion any) {
		start, end := jsondoc.Get(exclusion, "startTime"), jsondoc.Get(exclusion, "endTime")
		if !jsondoc.Time(start).After(now) && (end == nil || jsondoc.Time(end).After(now)) {
			info.Block(provider.BlockerExclusion, "the maintenance exclusion %s lasts until %s", which, cmp.Or(jsondoc.Text(end), "the end of support"))
		}
	}
	exclusions := jsondoc.GetAs[jsondoc.Object](live, exclusionsPath)
	for _, name := range slices.Sorted(maps.Keys(exclusions)) {
		scope := cmp.Or(jsondoc.GetAs[string](exclusions[name], "maintenanceExclusionOptions.scope"), "NO_UPGRADES")
		blockIfInForce(fmt.Sprintf("%q (%s)", name, scope), exclusions[name])
	}
	for _, pool := range poolsOf(live) {
		if exclusion := jsondoc.Get(pool, "maintenancePolicy.exclusionUntilEndOfSupport"); jsondoc.Get(exclusion, "enabled") == true {
			blockIfInForce("of the pool "+jsondoc.Text(pool["name"]), exclusion)
		}
	}
}

// upgradesUnderWay also counts an upgrade that waits to be completed, resumed or rolled back.
func upgradesUnderWay(live jsondoc.Object, operations []google.UpgradeOperation) []provider.Upgrade {
	upgrades := []provider.Upgrade{}
	if running, found := lo.Find(operations, func(o google.UpgradeOperation) bool { return o.Pool == "" && o.Running() }); found {
		upgrades = append(upgrades, provider.Upgrade{Phase: running.Status, Operation: running.ID})
	} else if emulatedVersion(live) != "" {
		upgrades = append(upgrades, provider.Upgrade{Phase: phaseSoaking, TargetVersion: jsondoc.Text(live["currentMasterVersion"])})
	}
	for _, pool := range poolsOf(live) {
		if upgrade, underWay := poolUpgrade(pool, operations); underWay {
			upgrades = append(upgrades, upgrade)
		}
	}
	return upgrades
}

// poolUpgrade describes a pool's upgrade. One that was cancelled or failed is under way until it is resumed or undone.
func poolUpgrade(pool jsondoc.Object, operations []google.UpgradeOperation) (_ provider.Upgrade, underWay bool) {
	name := jsondoc.Text(pool["name"])
	last, _, found := lo.FindLastIndexOf(operations, func(o google.UpgradeOperation) bool { return o.Pool == name })
	phase := strings.TrimSuffix(jsondoc.GetAs[string](pool, blueGreenPath+".phase"), "PHASE_UNSPECIFIED")
	upgrade := provider.Upgrade{NodePool: name, Phase: phaseInterrupted, TargetVersion: jsondoc.GetAs[string](pool, blueGreenPath+".greenPoolVersion"), Operation: last.ID}
	if found && last.Running() {
		upgrade.Phase = cmp.Or(phase, last.Status)
	}
	return upgrade, found && (last.Running() || last.Aborted) || phase != ""
}
