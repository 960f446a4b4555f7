package ack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

const (
	rollPath           = "roll_nodes"
	imagePath          = "scaling_group.image_id"
	imageTypePath      = "scaling_group.image_type"
	runtimePath        = "kubernetes_config.runtime"
	runtimeVersionPath = "kubernetes_config.runtime_version"
)

// rolledPaths are the settings that roll_nodes brings to running nodes.
var rolledPaths = []string{imagePath, imageTypePath, runtimePath, runtimeVersionPath}

// outdatedNodes names the running nodes that differ from their pool: those that need a new system disk, and those that need another runtime.
// ahead holds those whose runtime is newer than the pool's, which no upgrade undoes.
type outdatedNodes struct{ disk, runtime, ahead []string }

func (o outdatedNodes) count() int { return len(lo.Union(o.disk, o.runtime)) }

// effect says what a roll does to a pool of that many nodes.
func (o outdatedNodes) effect(nodes int) string {
	var parts []string
	if len(o.disk) > 0 {
		parts = append(parts, fmt.Sprintf("drains %d of its %d nodes and replaces their system disks", len(o.disk), nodes))
	}
	if inPlace := o.count() - len(o.disk); inPlace > 0 {
		parts = append(parts, fmt.Sprintf("upgrades the runtime on %d of its %d nodes", inPlace, nodes))
	}
	return strings.Join(parts, ", and ")
}

// wanted returns the value that a setting has once the task is done.
func (p *pool) wanted(live jsondoc.Object, path string) string {
	return cmp.Or(jsondoc.GetAs[string](p.given, path), jsondoc.GetAs[string](live, path))
}

func (p *pool) changes(live jsondoc.Object, path string) bool {
	return !strings.EqualFold(p.wanted(live, path), jsondoc.GetAs[string](live, path))
}

// resolveRoll finds the nodes that differ in what the task names. With roll_nodes that is a difference, and without it a warning.
func (p *pool) resolveRoll(ctx context.Context, desired, live jsondoc.Object) (upToDate bool, err error) {
	roll := desired[rollPath] == true
	if p.outdated = (outdatedNodes{}); !roll {
		delete(desired, rollPath)
	}
	named := func(paths ...string) bool {
		return roll || slices.ContainsFunc(paths, func(path string) bool { return !jsondoc.IsZero(jsondoc.Get(p.given, path)) })
	}
	if p.creating || nodeCount(live) == 0 || rotates(live) || !named(rolledPaths...) {
		return true, nil
	}
	listed, err := p.Nodes(ctx, p.id, jsondoc.Object{"nodepool_id": p.poolID})
	if err != nil && roll {
		return false, fmt.Errorf("list the nodes: %w", err)
	} else if err != nil {
		return true, p.skipCheck(ctx, "what the nodes run", err)
	}
	running := lo.Filter(listed, func(node jsondoc.Object, _ int) bool { return node["state"] == "running" })
	if named(imagePath, imageTypePath) {
		p.outdated.disk = p.withOtherImage(running, live)
	}
	if named(runtimePath, runtimeVersionPath) {
		err = p.addOtherRuntime(ctx, jsondoc.Pluck(running, "node_name"), live)
	}
	if count := p.outdated.count(); count > 0 && !roll {
		p.warn(fmt.Sprintf("%d of the %d nodes of the pool %s run another image or runtime than new ones get; roll_nodes: true brings them in line",
			count, nodeCount(live), jsondoc.Get(live, poolNamePath)))
	}
	if roll {
		p.outdated.ahead = lo.Without(p.outdated.ahead, p.outdated.disk...) // a new disk gets the pool's runtime
	}
	if ahead := p.outdated.ahead; len(ahead) > 0 {
		p.warn(fmt.Sprintf("%d of the %d nodes of the pool %s keep a newer runtime than the %s that new ones get, because an upgrade cannot lower it",
			len(ahead), nodeCount(live), poolNameOf(live), p.wanted(live, runtimeVersionPath)))
	}
	return p.outdated.count() == 0, err
}

// checkRollback refuses to lower the pool's runtime in a task that asks to bring it to the nodes.
func (p *pool) checkRollback(live jsondoc.Object) error {
	if p.given[rollPath] != true || len(p.outdated.ahead) == 0 || !trails(p.wanted(live, runtimeVersionPath), jsondoc.GetAs[string](live, runtimeVersionPath)) {
		return nil
	}
	return schema.OptionErrorf(runtimeVersionPath, "is older than what %d of the nodes run, and roll_nodes cannot lower a runtime. "+
		"Take roll_nodes out to give it to new nodes only, or move to a new pool with replaces", len(p.outdated.ahead))
}

func (p *pool) withOtherImage(nodes []jsondoc.Object, live jsondoc.Object) []string {
	// ACK chooses the image of a new type, and no node can have that yet.
	image, unknown := p.wanted(live, imagePath), p.changes(live, imageTypePath) && jsondoc.IsZero(jsondoc.Get(p.given, imagePath))
	return lo.FilterMap(nodes, func(node jsondoc.Object, _ int) (string, bool) {
		return jsondoc.Text(node["node_name"]), unknown || image != "" && !jsondoc.IsZero(node["image_id"]) && node["image_id"] != image
	})
}

// addOtherRuntime finds the nodes with another runtime. Without Kubernetes, only a change that this task makes is known to differ.
func (p *pool) addOtherRuntime(ctx context.Context, names []string, live jsondoc.Object) error {
	nodes, known, err := p.kubeNodes(ctx, live)
	running := map[string]string{}
	for _, node := range nodes {
		running[node.Metadata.Name] = node.Status.NodeInfo.ContainerRuntimeVersion
	}
	for _, name := range names {
		kind, version, reported := strings.Cut(running[name], "://")
		if !known && !p.rolledRuntime {
			kind, version, reported = jsondoc.GetAs[string](live, runtimePath), jsondoc.GetAs[string](live, runtimeVersionPath), true
		}
		// A sandboxed runtime reports itself as containerd, so Kubernetes tells only Docker from the others.
		otherKind := lo.Ternary(known, strings.EqualFold(kind, "docker") != strings.EqualFold(p.wanted(live, runtimePath), "docker"), p.changes(live, runtimePath))
		switch {
		case !reported:
		case otherKind:
			p.outdated.disk, p.outdated.runtime = lo.Union(p.outdated.disk, []string{name}), append(p.outdated.runtime, name)
		case !strings.EqualFold(kind, p.wanted(live, runtimePath)) || p.wanted(live, runtimeVersionPath) == "":
		case trails(version, p.wanted(live, runtimeVersionPath)):
			p.outdated.runtime = append(p.outdated.runtime, name)
		case trails(p.wanted(live, runtimeVersionPath), version):
			p.outdated.ahead = append(p.outdated.ahead, name)
		}
	}
	return err
}

// leaveRuntimeToRoll takes a change of the runtime out of an update. The roll then makes it, so the pool shows it only when the nodes have it.
func (p *pool) leaveRuntimeToRoll(call *schema.Call) (carried []schema.Change) {
	if p.given[rollPath] != true || len(p.outdated.runtime) == 0 || p.rolledRuntime {
		return nil
	}
	carried, call.Changes = lo.FilterReject(call.Changes, func(c schema.Change, _ int) bool { return c.Path == runtimePath || c.Path == runtimeVersionPath })
	jsondoc.Remove(call.Body, schema.Paths(carried)...)
	return carried
}
