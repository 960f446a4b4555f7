package ack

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
	"cloudkube/clusters/internal/semver"
)

// controlPlaneVersion is the only version that ACK upgrades a pool to. It is "" for a cluster that is yet to get ACK's newest.
func (p *pool) controlPlaneVersion() string { return bareVersion(p.last.Object["current_version"]) }

// resolveVersion returns the version that the pool counts as running.
func (p *pool) resolveVersion(ctx context.Context, desired, live jsondoc.Object) (string, error) {
	if semver.IsAlias(desired[versionPath]) {
		desired[versionPath] = p.controlPlaneVersion()
	}
	minimum := jsondoc.Text(desired[versionPath])
	switch {
	case minimum == "" || live == nil:
		return "", nil
	case p.creating && kubeletVersion(live) == "", p.upgradedByCluster(live):
		return cmp.Or(p.controlPlaneVersion(), minimum), nil
	}
	running, err := p.runningVersion(ctx, live, minimum)
	switch first := bareVersion(p.last.Object["init_version"]); {
	case err != nil:
		return "", err
	case running == "" && nodeCount(live) == 0:
		return p.controlPlaneVersion(), nil
	case running == "" && semver.AtLeast(first, minimum):
		return first, nil // no node is older than its cluster
	case running == "":
		return "", schema.OptionErrorf(versionPath, "cannot be checked, because ACK does not report it for this pool and Kubernetes cannot be read; "+
			"run the task where it reaches the API server, or leave the upgrade to ali_cs_cluster")
	case meets(running, minimum) && !semver.AtLeast(running, minimum):
		return minimum, nil
	}
	return running, nil
}

// upgradedByCluster tells that the plan of the pool's stack has the cluster upgrade it. That then follows the pool's own policy.
func (p *pool) upgradedByCluster(live jsondoc.Object) bool {
	return p.forecast != nil && schema.HasPath(p.forecast.Changes, poolVersionsPath) && p.forecast.Resource.upgrades(jsondoc.GetAs[string](live, poolIDPath))
}

// checkControlPlane refuses a version that the pool cannot have before its cluster does.
func (p *pool) checkControlPlane(minimum string) error {
	if running := p.controlPlaneVersion(); minimum != "" && !semver.IsAlias(minimum) && running != "" && !semver.AtLeast(running, minimum) {
		return &reconcile.PreconditionError{Remedy: "upgrades the cluster", Err: schema.OptionErrorf(versionPath,
			"is %s, but nodes cannot be newer than the control plane, which runs %s; upgrade that first with ali_cs_cluster", minimum, running)}
	}
	return nil
}

// planUpgrade brings the version and the runtime to the nodes in place, and then replaces the system disks that need it.
// A node is disturbed once where one call can do both. carried holds the changes of the runtime, which these calls also make on the pool.
func (p *pool) planUpgrade(call schema.Call, carried []schema.Change, live jsondoc.Object) (steps []reconcile.Step) {
	versionChanges, rollChanges := lo.FilterReject(call.Changes, func(c schema.Change, _ int) bool { return c.Path == versionPath })
	nodes, outdated := nodeCount(live), lo.Ternary(len(rollChanges) > 0, p.outdated, outdatedNodes{})
	version, runtime := jsondoc.Object{}, jsondoc.Object{}
	if len(versionChanges) > 0 {
		// Check mode assumes that an earlier task upgrades a control plane which is too old.
		minimum := jsondoc.Text(call.Body["version"])
		version[versionPath] = lo.Ternary(p.checkControlPlane(minimum) == nil, p.controlPlaneVersion(), minimum)
		if trails(semver.Series(minimum), semver.Series(p.controlPlaneVersion())) {
			p.warn(fmt.Sprintf("%s is %s, but ACK upgrades a pool only to the control plane's version, so %s is taken", versionPath, minimum, p.controlPlaneVersion()))
		}
	}
	if len(outdated.runtime) > 0 {
		runtime = jsondoc.Object{"runtime_type": p.wanted(live, runtimePath), "runtime_version": p.wanted(live, runtimeVersionPath)}
	}
	add := func(id, name string, body jsondoc.Object, names []string, changes ...[]schema.Change) {
		if len(names) > 0 && len(names) < nodes {
			body["node_names"] = names
		}
		steps = append(steps, p.upgradeSteps(poolUpgrade{
			Step: reconcile.Step{ID: id, Name: name, Changes: slices.Concat(changes...)}, pool: live, body: lo.OmitBy(body, func(_ string, value any) bool { return value == "" }),
			policy: p.options.RollingPolicy, ignoreWarnings: lo.FromPtr(p.options.IgnoreWarningCheck),
			done: func() { p.rolledRuntime = p.rolledRuntime || len(runtime) > 0 },
		})...)
	}
	inPlace := lo.Without(outdated.runtime, outdated.disk...)
	if everyDisk := nodes > 0 && len(outdated.disk) >= nodes; !everyDisk && len(version)+len(inPlace) > 0 {
		targets := lo.Compact([]string{jsondoc.Text(version[versionPath]), strings.TrimSpace(jsondoc.Text(runtime["runtime_type"]) + " " + jsondoc.Text(runtime["runtime_version"]))})
		add("upgrade", "upgrade the nodes to "+strings.Join(targets, " and "), lo.Assign(version, runtime), lo.Ternary(len(version) > 0, nil, inPlace),
			versionChanges, lo.Ternary(len(outdated.disk) > 0, nil, rollChanges), carried)
		version, versionChanges = nil, nil
	}
	if len(outdated.disk) > 0 {
		body := lo.Assign(version, runtime, jsondoc.Object{"image_id": p.wanted(live, imagePath), "use_replace": true})
		name := "replace the system disks of the nodes that differ"
		if len(version) > 0 {
			name = fmt.Sprintf("upgrade the nodes to %s, and replace their system disks", version[versionPath])
		}
		add("roll", name, body, outdated.disk, versionChanges, rollChanges, carried)
	}
	return steps
}
