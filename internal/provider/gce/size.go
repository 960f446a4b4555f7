package gce

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// nodes reads every node of a group. The call is a POST, though it only reads.
func (c collection) nodes(ctx context.Context, group string) ([]jsondoc.Object, error) {
	nodes, err := c.List(ctx, google.Request{API: google.Compute, Method: http.MethodPost, Path: c.path(group, "listNodes")}, "items")
	if err != nil {
		return nil, fmt.Errorf("list the nodes of %s: %w", group, err)
	}
	return nodes, nil
}

// describeVMs lists the VMs on each node that has any.
func describeVMs(nodes []jsondoc.Object) string {
	var lines []string
	for _, node := range nodes {
		if vms := lo.Map(jsondoc.Strings(node["instances"]), func(link string, _ int) string { return path.Base(link) }); len(vms) > 0 {
			lines = append(lines, fmt.Sprintf("%s on %s", strings.Join(vms, ", "), node["name"]))
		}
	}
	return strings.Join(lines, "; ")
}

// growth is what a task knows of its own addNodes. That call takes a difference and no fingerprint,
// so two tasks that make it at the same time add twice.
type growth struct {
	sent   bool
	before map[string]bool // the nodes that the group had until then; nil if they could not be listed
}

// added returns the nodes that have come into being since this task asked for more.
func (g growth) added(nodes []jsondoc.Object) []jsondoc.Object {
	return lo.Filter(nodes, func(node jsondoc.Object, _ int) bool {
		return g.sent && g.before != nil && !g.before[jsondoc.Text(node["name"])]
	})
}

// planResize completes the step that takes the group from its live size to size.
func (g *group) planResize(ctx context.Context, step *reconcile.Step, live jsondoc.Object, size int, policy any) error {
	// Both calls change the size by a difference, so one that a killed run left under way must end first.
	running, err := g.runningOperation(ctx, live)
	if err != nil {
		return err
	}
	nodes, err := g.nodes(ctx, g.name)
	difference := size - number(live, "size")
	if err != nil && (difference < 0 || cloud.KindOf(err) != cloud.Denied) {
		return err
	}
	obstacle := ""
	if running != "" {
		obstacle = "the operation " + running + " is still running"
	} else if err == nil && len(nodes) != number(live, "size") {
		obstacle = fmt.Sprintf("its size is %d, but it lists %d nodes", number(live, "size"), len(nodes))
	}
	if difference > 0 {
		g.planGrowth(step, nodes, err == nil, size, difference)
	} else if err := g.planShrink(step, withoutLeavingVMs(ctx, nodes), size, -difference, policy); err != nil && obstacle == "" {
		return err
	}
	if obstacle != "" {
		step.Start = reconcile.Blocked(obstacle)
		if g.growth.sent { // which nodes are surplus is judged once they are all there
			step.Changes[0].Disruptive = false
		}
	}
	return nil
}

func (g *group) planGrowth(step *reconcile.Step, nodes []jsondoc.Object, listed bool, size, count int) {
	step.ID, step.Name = fmt.Sprintf("add_nodes/%d", count), fmt.Sprintf("grow to %d nodes by adding %d", size, count)
	add := g.write(http.MethodPost, g.path(g.name, "addNodes"), nil, jsondoc.Object{"additionalNodeCount": count})
	step.Start = func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		operation, err := add(ctx, requestID)
		if !g.growth.sent && (err == nil || cloud.KindOf(err) == cloud.Transient) {
			names := lo.Associate(nodes, func(node jsondoc.Object) (string, bool) { return jsondoc.Text(node["name"]), true })
			g.growth = growth{sent: true, before: lo.Ternary(listed, names, nil)}
		}
		return operation, err
	}
}

func (g *group) planShrink(step *reconcile.Step, nodes []jsondoc.Object, size, count int, policy any) error {
	removed, err := emptyNodes(nodes, count, spareNodes(size, policy))
	if surplus, tooFew := emptyNodes(g.growth.added(nodes), count, 0); err == nil && tooFew == nil {
		removed, step.Changes[0].Disruptive = surplus, false
	} else if err == nil {
		step.Changes[0].Effect = "removes the empty nodes " + strings.Join(removed, ", ")
	}
	step.ID = "delete_nodes/" + strings.Join(removed, ",")
	step.Name = fmt.Sprintf("shrink to %d nodes by deleting %s", size, strings.Join(removed, ", "))
	step.Start = g.write(http.MethodPost, g.path(g.name, "deleteNodes"), nil, jsondoc.Object{"nodes": removed})
	return err
}

func (g *group) runningOperation(ctx context.Context, live jsondoc.Object) (string, error) {
	operations, err := g.List(ctx, google.Request{
		API: google.Compute, Method: http.MethodGet, Path: g.Path("operations"),
		Query: url.Values{"filter": {"status != DONE"}},
	}, "items")
	if cloud.KindOf(err) == cloud.Denied {
		return "", nil // without the right to list operations, requestId still guards this run's own retries
	}
	return jsondoc.Text(jsondoc.Find(operations, "targetId", live["id"])["name"]), err
}

// spareNodes is how many nodes must stay empty, so that VMs have somewhere to migrate to.
func spareNodes(size int, policy any) int {
	const nodesPerSpare = 20
	if policy != migrate {
		return 0
	}
	return (size + nodesPerSpare - 1) / nodesPerSpare
}

// emptyNodes picks count nodes without VMs, the same ones each time.
func emptyNodes(nodes []jsondoc.Object, count, spare int) ([]string, error) {
	isEmpty := func(node jsondoc.Object, _ int) bool {
		return node["status"] == "READY" && jsondoc.IsZero(node["instances"])
	}
	empty := jsondoc.Pluck(lo.Filter(nodes, isEmpty), "name")
	if len(empty) >= count+spare {
		slices.Sort(empty)
		return empty[:count], nil
	}
	reason := fmt.Sprintf("shrinking needs %d empty nodes, but there are %d", count+spare, len(empty))
	if spare > 0 {
		reason += fmt.Sprintf(" (the maintenance policy keeps %d empty)", spare)
	}
	if busy := describeVMs(nodes); busy != "" {
		reason += "; stop or move some of these VMs: " + busy
	}
	return nil, schema.OptionErrorf("size", "%s", reason)
}
