package ack

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

const (
	versionPath      = "kubernetes_version"
	poolVersionsPath = "node_pool_versions"
)

// clusterUpgrade is what a cluster's task knows of the pools that follow its control plane.
type clusterUpgrade struct {
	// target is the version that the planned steps end on.
	target string
	// behind holds the pools that the task upgrades, and left those that it does not.
	behind, left []trailingPool
	// unlisted tells that the caller may not list the pools, so ACK is asked to take them along.
	unlisted bool
	// assumed holds, by id, the version of a pool that reports none, once this task has had to do with it.
	assumed map[string]string
	// stacked holds the pools that the cluster's stack lists, and purge tells that it deletes the others.
	stacked []stackedPool
	purge   bool
}

// trailingPool is a pool below the task's version. key is its name, or its id if another has that name too.
type trailingPool struct {
	id, key, version string
	live             jsondoc.Object
	stackedPool
}

func (c *cluster) upgrades(poolID string) bool {
	return lo.SomeBy(c.upgrade.behind, func(p trailingPool) bool { return p.id == poolID })
}

// resolvePoolVersions puts the version that each pool should have into desired, and returns those that they have.
func (c *cluster) resolvePoolVersions(ctx context.Context, desired, cluster jsondoc.Object) (jsondoc.Object, error) {
	minimum, running := jsondoc.Text(desired[versionPath]), bareVersion(cluster["current_version"])
	if c.upgrade.behind, c.upgrade.left = nil, nil; minimum == "" || c.creating || c.upgrade.unlisted {
		return nil, nil
	}
	pools, err := c.poolsNamed(ctx, "")
	if err != nil && !c.options.MasterOnly && !alibaba.IsForbidden(err) {
		return nil, fmt.Errorf("list the node pools: %w", err)
	} else if err != nil {
		err = c.skipCheck(ctx, "the cluster's pools", err)
		c.upgrade.unlisted = err == nil
		return nil, err
	}
	have, want := jsondoc.Object{}, jsondoc.Object{}
	namesakes := lo.FindDuplicates(jsondoc.Pluck(pools, poolNamePath))
	for _, live := range pools {
		p := trailingPool{id: jsondoc.GetAs[string](live, poolIDPath), key: poolNameOf(live), version: kubeletVersion(live), live: live, stackedPool: c.stacked(live)}
		if lo.Contains(namesakes, p.key) {
			p.key = p.id
		}
		if reason := c.whyLeftAlone(p); reason != "" {
			c.upgrade.left = append(c.upgrade.left, p)
			c.warnOfTrailing(p, running, minimum, reason)
			continue
		}
		if p.doomed && (nodeCount(live) == 0 || !strands(cmp.Or(p.version, c.upgrade.assumed[p.id], running), running, minimum)) {
			continue
		}
		if p.version, err = c.poolVersion(ctx, p, running, minimum); err != nil {
			return nil, err
		}
		if have[p.key], want[p.key] = p.version, p.version; meets(p.version, minimum) {
			c.warnOfTrailing(p, running, minimum, "a higher kubernetes_version, here or in ali_cs_node_pool, upgrades them")
		} else {
			want[p.key], c.upgrade.behind = minimum, append(c.upgrade.behind, p)
		}
	}
	desired[poolVersionsPath] = want
	return have, nil
}

// poolVersion takes a pool that reports no version to be where the control plane was, until this task upgrades it.
func (c *cluster) poolVersion(ctx context.Context, p trailingPool, running, minimum string) (string, error) {
	version, err := c.runningVersion(ctx, p.live, minimum)
	if version != "" || err != nil {
		return version, err
	}
	if nodeCount(p.live) > 0 {
		c.warn(fmt.Sprintf("ACK does not report the version of the pool %s, so it is upgraded along with the control plane, and is not checked", p.key))
	}
	c.upgrade.assumed[p.id] = cmp.Or(c.upgrade.assumed[p.id], running)
	return c.upgrade.assumed[p.id], nil
}

// whyLeftAlone says why the cluster's task does not upgrade a pool, or returns "".
func (c *cluster) whyLeftAlone(p trailingPool) string {
	switch phase := poolPhases[jsondoc.GetAs[string](p.live, "status.state")]; {
	case p.frozen:
		return "the pool's management_policies lacks Update, so it is not upgraded"
	case c.options.MasterOnly:
		return "master_only leaves them alone; kubernetes_version in ali_cs_node_pool upgrades them"
	case jsondoc.Get(p.live, autoModePath) == true:
		return "ACK upgrades a pool in auto mode by itself"
	case takesNoUpgrade(phase):
		return "the pool is " + string(phase) + ", so it is not upgraded"
	}
	return ""
}

func takesNoUpgrade(pool reconcile.Phase) bool {
	return pool == reconcile.Failed || pool == reconcile.Deleting || pool == reconcile.Absent
}

func (c *cluster) warnOfTrailing(p trailingPool, running, minimum, reason string) {
	if p.version != "" && p.staysBehind() && nodeCount(p.live) > 0 && semver.AtLeast(running, minimum) && trails(p.version, running) {
		c.warn(fmt.Sprintf("the nodes of the pool %s run %s, behind the control plane's %s; %s", p.key, p.version, running, reason))
	}
}

// assessUpgrade tells what the change of the versions does to nodes.
func (c *cluster) assessUpgrade(change *schema.Change, cluster jsondoc.Object) {
	const advice = "; master_only leaves them alone"
	pools := lo.Filter(c.upgrade.behind, func(p trailingPool, _ int) bool { return nodeCount(p.live) > 0 })
	switch {
	case c.upgrade.unlisted && !c.options.MasterOnly && mayHaveNodes(cluster):
		change.Disruptive, change.Effect = true, "upgrades the nodes of every pool"+advice
	case len(pools) > 0:
		keys := lo.Map(pools, func(p trailingPool, _ int) string { return p.key })
		change.Disruptive, change.Effect = true, "upgrades the nodes of "+strings.Join(keys, ", ")+advice
		change.Pools = lo.Map(pools, func(p trailingPool, _ int) string { return jsondoc.GetAs[string](p.live, poolNamePath) })
	}
}

// planUpgrade takes the control plane to each version on the way, and after it each pool. A pool that is a minor version behind goes first.
// One that the stack deletes moves only when the control plane could not go on without that.
func (c *cluster) planUpgrade(ctx context.Context, call schema.Call, live jsondoc.Object) (steps []reconcile.Step, err error) {
	own, ofPools := lo.FilterReject(call.Changes, func(change schema.Change, _ int) bool { return change.Path == versionPath })
	running, minimum := bareVersion(live["current_version"]), jsondoc.Text(call.Body["next_version"])
	var path []string
	if len(own) > 0 {
		path, err = upgradePath(running, minimum, func(running string) ([]string, error) { return c.offered(ctx, live, running) })
		c.warnOfOvershoot(lo.LastOrEmpty(path), minimum)
	}
	c.upgrade.target = lo.LastOr(path, running)
	if err := cmp.Or(err, c.checkFrozenPools(running)); err != nil {
		return nil, err
	}
	for _, p := range c.upgrade.left { // check mode never reads the upgraded cluster
		c.warnOfTrailing(p, c.upgrade.target, minimum, c.whyLeftAlone(p))
	}
	reached := maps.Clone(jsondoc.AsObject(lo.FirstOrEmpty(ofPools).Before))
	follow := func(version string, pools []trailingPool) {
		for _, p := range pools {
			reached[p.key] = lo.Ternary[any](version == c.upgrade.target, jsondoc.AsObject(ofPools[0].After)[p.key], version)
			steps = append(steps, c.upgradePool(p, version, schema.WithAfter(ofPools, maps.Clone(reached)))...)
		}
	}
	doomed, kept := lo.FilterReject(c.upgrade.behind, func(p trailingPool, _ int) bool { return p.doomed })
	follow(running, lo.Filter(kept, func(p trailingPool, _ int) bool {
		return len(own) == 0 || trails(semver.Series(p.version), semver.Series(running))
	}))
	for i, version := range path {
		for j, p := range doomed {
			if strands(p.version, running, version) {
				c.warn(fmt.Sprintf("the pool %s is upgraded before it is deleted, or it would trail the control plane by more than %d minor versions. "+
					"To avoid that, delete it in a run of its own first", p.key, maxSkew))
				follow(running, doomed[j:j+1])
				doomed[j].version = running
			}
		}
		request := alibaba.UpgradeCluster.Request(jsondoc.Object{"next_version": version, "master_only": c.options.MasterOnly || !c.upgrade.unlisted}, c.id)
		step := reconcile.Step{ID: "upgrade/" + version, Name: "upgrade to " + version, Changes: own, Start: c.start(request)}
		if i < len(path)-1 {
			step.Changes = schema.WithAfter(own, version)
		}
		steps = append(steps, c.afterPrecheck(step, "the cluster", "", c.options.IgnoreWarningCheck)...)
		follow(version, kept)
		running = version
	}
	return steps, nil
}

func (c *cluster) upgradePool(p trailingPool, version string, changes []schema.Change) []reconcile.Step {
	own := p.options
	return c.upgradeSteps(poolUpgrade{
		Step: reconcile.Step{ID: "upgrade/" + p.key + "/" + version, Name: fmt.Sprintf("upgrade the pool %s to %s", p.key, version), Changes: changes},
		pool: p.live, body: jsondoc.Object{versionPath: version},
		policy: cmp.Or(own.RollingPolicy, c.options.RollingPolicy), ignoreWarnings: lo.FromPtrOr(own.IgnoreWarningCheck, c.options.IgnoreWarningCheck),
		done: func() { c.upgrade.assumed[p.id] = version },
	})
}
