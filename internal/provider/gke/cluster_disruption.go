package gke

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const lustrePath = "addonsConfig.lustreCsiDriverConfig"

// inheritedSettings maps each of the cluster's defaults that rolls pools to the pool's own setting, and to what an omitted one means.
var inheritedSettings = map[string]struct {
	pool  string
	unset any
}{
	"nodePoolDefaults.nodeConfigDefaults.gcfsConfig.enabled":                  {"config.gcfsConfig.enabled", false},
	"nodePoolDefaults.nodeConfigDefaults.loggingConfig.variantConfig.variant": {"config.loggingConfig.variantConfig.variant", "DEFAULT"},
	"networkConfig.networkPerformanceConfig.totalEgressBandwidthTier":         {"networkConfig.networkPerformanceConfig.totalEgressBandwidthTier", "TIER_UNSPECIFIED"},
}

// AssessDisruption judges each change by the pools that it reaches, and by whether those have nodes.
func (c *cluster) AssessDisruption(ctx context.Context, changes []schema.Change, desired jsondoc.Object, observed reconcile.Observation) error {
	live, nodes := observed.Object, c.newCensus()
	after := merged(Cluster.Fields(), desired, live)
	// A new zone gives an empty pool nodes, which a later step can recreate.
	fills := slices.ContainsFunc(changes, func(change schema.Change) bool { return isAt(change, "locations") })
	for i := range changes {
		switch change := &changes[i]; {
		case change.Field.Deletes, !change.Disruptive && change.Field.Disrupts != schema.ByNodes:
		case isAt(*change, "locations"):
			change.Pools, change.Effect = movePools(ctx, nodes, live, jsondoc.Strings(after["locations"]))
			change.Disruptive = len(change.Pools) > 0
		case isAt(*change, autoprovisioningPath, limitsPath):
			change.Effect = exceededLimits(ctx, nodes, live, after)
			change.Disruptive = change.Effect != ""
		case isAutopilot(live):
			// Autopilot hides its instance groups, and starts nodes at any time.
			if change.Disruptive = reaches(*change, live, after, nil); change.Disruptive {
				change.Effect = "recreates Autopilot's nodes"
			}
		default:
			hit := lo.Filter(poolsOf(live), func(pool jsondoc.Object, _ int) bool {
				return reaches(*change, live, after, pool) && (fills || nodes.hasNodes(ctx, pool))
			})
			if change.Disruptive = len(hit) > 0; change.Disruptive {
				change.Pools = jsondoc.Pluck(hit, "name")
				change.Effect = "recreates the nodes of " + namePools(change.Pools)
			}
		}
	}
	return nodes.err
}

// reaches tells whether a change of the cluster is built into a pool's nodes.
func reaches(change schema.Change, live, after, pool jsondoc.Object) bool {
	switch setting, inherited := inheritedSettings[change.Field.Path()]; {
	case inherited:
		// A pool may show a copy of the cluster's value, so only another value is surely its own.
		own := jsondoc.Get(pool, setting.pool)
		return own == nil || own == cmp.Or(jsondoc.Get(live, change.Field.Path()), setting.unset)
	case isAt(change, "masterVersion", privateNodesPath, olderPrivateNodes):
		return isAutopilot(live)
	case isAt(change, "nodePoolAutoConfig", nodeDefaultsPath):
		return isAutopilot(live) || isCloudMade(pool)
	case isAt(change, lustrePath):
		return jsondoc.GetAs[bool](live, lustrePath+".enabled") || jsondoc.GetAs[bool](after, lustrePath+".enabled")
	}
	return true
}

// movePools judges new zones for the cluster, which GKE gives to every pool in place of the pool's own.
func movePools(ctx context.Context, nodes *census, live jsondoc.Object, zones []string) (disturbed []string, effect string) {
	dropped, added := lo.Difference(jsondoc.Strings(live["locations"]), zones)
	var moves []string
	for _, pool := range poolsOf(live) {
		own := jsondoc.Strings(pool["locations"])
		left, entered := lo.Difference(own, zones)
		var outcome string
		if len(left) > 0 {
			sizes, known := nodes.of(ctx, pool)
			_, outcome = removal(sizes.in(left).total(), sizes.in(left), known)
		}
		// New zones are added first, in a call that also puts every pool into the old ones.
		if passed := lo.Without(dropped, own...); outcome == "" && len(added) > 0 && len(passed) > 0 {
			outcome = "adds and then removes nodes in " + strings.Join(passed, ", ")
		}
		move := fmt.Sprintf("the pool %s moves from %s to %s", pool["name"], listZones(own), listZones(zones))
		switch {
		case outcome != "":
			disturbed, moves = append(disturbed, jsondoc.Text(pool["name"])), append(moves, move+", which "+outcome)
		case len(left)+len(entered) > 0:
			moves = append(moves, move)
		}
	}
	return disturbed, strings.Join(moves, "; ")
}

func listZones(zones []string) string {
	return "[" + strings.Join(slices.Sorted(slices.Values(zones)), ", ") + "]"
}
