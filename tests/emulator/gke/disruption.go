package gke

import (
	"maps"
	"slices"
	"strings"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

// poolState is a pool with its cluster, on one side of a write.
type poolState struct {
	c    *cluster
	pool object
}

func (p poolState) nodes() int { return p.c.nodeCount(p.pool) }

func (p poolState) outdated() bool { return slices.Contains(p.c.outdated, doc.String(p.pool, "name")) }

// rule tells what one member of a write did to how many of a pool's nodes.
type rule func(was, is poolState) (core.Effect, int)

// setting reads something that nodes are built with.
type setting func(poolState) any

// recordWrite enters in the ledger what the causes did to each pool, one entry
// for each effect. It returns the pools whose nodes were recreated.
func (s *Service) recordWrite(before, after *cluster, causes []string) (recreated []string) {
	for _, pool := range before.pools() {
		name := doc.String(pool, "name")
		was, is := poolState{before, pool}, poolState{after, findPool(after.doc, name)}
		nodes, blamed := map[core.Effect]int{}, map[core.Effect][]string{}
		for _, cause := range causes {
			if effect, n := ruleOf(cause)(was, is); n > 0 {
				nodes[effect], blamed[effect] = max(nodes[effect], n), append(blamed[effect], cause)
			}
		}
		if nodes[core.Recreated] > 0 {
			delete(nodes, core.Emptied)
			recreated = append(recreated, name)
		}
		for _, effect := range slices.Sorted(maps.Keys(nodes)) {
			s.Disruptions.Record(before.poolName(name), effect, nodes[effect], strings.Join(blamed[effect], ","))
		}
	}
	return recreated
}

// recordDeletion enters all nodes of the named pools as removed.
func (s *Service) recordDeletion(c *cluster, pools ...string) {
	for _, name := range pools {
		s.Disruptions.Record(c.poolName(name), core.Removed, c.nodeCount(findPool(c.doc, name)), "delete")
	}
}

func recreatedIf(changed bool, was poolState) (core.Effect, int) {
	if !changed {
		return "", 0
	}
	return core.Recreated, was.nodes()
}

// recreates replaces every node of a pool for which one of the settings changed.
func recreates(settings ...setting) rule {
	return func(was, is poolState) (core.Effect, int) {
		changed := func(read setting) bool { return !doc.Equal(meaning(read(was)), meaning(read(is))) }
		return recreatedIf(slices.ContainsFunc(settings, changed), was)
	}
}

// impliedValues say the same as an absent field.
var impliedValues = []any{
	false, "DEFAULT", "IN_TRANSIT_ENCRYPTION_DISABLED", "IPV4", legacyDatapath, "PRIVATE_IPV6_GOOGLE_ACCESS_DISABLED", "VIA_KUBELET",
}

// meaning gives equal values for the spellings of one setting.
func meaning(value any) any {
	switch value.(type) {
	case bool, string:
		if slices.Contains(impliedValues, value) {
			return nil
		}
	}
	return withoutEmptyBlocks(value)
}

func withoutEmptyBlocks(value any) any {
	block, isBlock := value.(object)
	if !isBlock {
		return value
	}
	kept := object{}
	for key, member := range block {
		if member = withoutEmptyBlocks(member); member != nil {
			kept[key] = member
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return kept
}

func ofCluster(path string) setting { return func(p poolState) any { return doc.Get(p.c.doc, path) } }

func ofPool(path string) setting { return func(p poolState) any { return doc.Get(p.pool, path) } }

// inherited reads a member of the pool's block, or of the cluster's where the pool has none.
func inherited(poolBlock, clusterBlock, member string) setting {
	return func(p poolState) any {
		if doc.Has(p.pool, poolBlock) {
			return doc.Get(p.pool, poolBlock+"."+member)
		}
		return doc.Get(p.c.doc, clusterBlock+"."+member)
	}
}

func where(applies func(poolState) bool, read setting) setting {
	return func(p poolState) any {
		if !applies(p) {
			return nil
		}
		return read(p)
	}
}

func onAutopilot(p poolState) bool { return p.c.autopilot() }

func autoprovisioned(p poolState) bool {
	return p.c.autopilot() || doc.Bool(p.pool, "autoscaling.autoprovisioned")
}

// shrinks counts the nodes that each zone lost. Growth elsewhere does not make up for them.
func shrinks(was, is poolState) (core.Effect, int) {
	lost := 0
	for _, zone := range doc.List[string](was.pool, "locations") {
		lost += max(0, was.c.size(was.pool, zone)-is.c.size(is.pool, zone))
	}
	return core.Removed, lost
}

// scalesIn counts the nodes that new limits put above the pool's maximum.
func scalesIn(was, is poolState) (core.Effect, int) {
	surplus := func(pool object) int {
		if !doc.Bool(pool, "autoscaling.enabled") {
			return 0
		}
		if total := doc.Int(pool, "autoscaling.totalMaxNodeCount"); total > 0 {
			return max(0, was.nodes()-total)
		}
		nodes := 0
		for _, zone := range doc.List[string](was.pool, "locations") {
			nodes += max(0, was.c.size(was.pool, zone)-doc.Int(pool, "autoscaling.maxNodeCount"))
		}
		return nodes
	}
	return core.Removed, surplus(is.pool) - surplus(was.pool)
}

// exceedsLimits counts the nodes that an autoscaled pool would give up, were it
// the one to bring the cluster within new auto-provisioning limits.
func exceedsLimits(was, is poolState) (core.Effect, int) {
	nodes := 0
	for _, limit := range doc.List[object](is.c.doc, "autoscaling.resourceLimits") {
		resource := doc.String(limit, "resourceType")
		each := nodeResource(doc.Child(was.pool, "config"), resource)
		if each > 0 && doc.Bool(was.pool, "autoscaling.enabled") {
			nodes = max(nodes, (is.c.overLimit(resource)-was.c.overLimit(resource)+each-1)/each)
		}
	}
	return core.Removed, min(nodes, was.nodes())
}

// overLimit returns how far all pools together are above the cluster's maximum of a resource.
func (c *cluster) overLimit(resource string) int {
	limits := doc.List[object](c.doc, "autoscaling.resourceLimits")
	i := slices.IndexFunc(limits, func(limit object) bool { return limit["resourceType"] == resource })
	if i < 0 || !doc.Bool(c.doc, "autoscaling.enableNodeAutoprovisioning") {
		return 0
	}
	used := 0
	for _, pool := range c.pools() {
		used += c.nodeCount(pool) * nodeResource(doc.Child(pool, "config"), resource)
	}
	return max(0, used-doc.Int(limits[i], "maximum"))
}

// evicts empties every node of a pool that gained a NoExecute taint.
func evicts(was, is poolState) (core.Effect, int) {
	for _, taint := range doc.List[object](is.pool, "config.taints") {
		same := func(old object) bool { return doc.Equal(old, taint) }
		if taint["effect"] == "NO_EXECUTE" && !slices.ContainsFunc(doc.List[object](was.pool, "config.taints"), same) {
			return core.Emptied, was.nodes()
		}
	}
	return "", 0
}

// upgrades also covers an upgrade to the same version that brings deferred work forward.
func upgrades(was, is poolState) (core.Effect, int) {
	return recreatedIf(was.pool["version"] != is.pool["version"] || was.outdated() && !is.outdated(), was)
}

// followsControlPlane recreates Autopilot's nodes, now or when a soak ends.
func followsControlPlane(was, is poolState) (core.Effect, int) {
	target := is.c.masterVersion()
	return recreatedIf(is.c.autopilot() && target != was.c.masterVersion() && target != was.pool["version"], was)
}

// either takes the first rule that finds a disruption.
func either(first, second rule) rule {
	return func(was, is poolState) (core.Effect, int) {
		if effect, nodes := first(was, is); nodes > 0 {
			return effect, nodes
		}
		return second(was, is)
	}
}
