package gce

import (
	"cmp"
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

// planResize completes the step that takes the group from its live size to size.
func (g *group) planResize(ctx context.Context, step *reconcile.Step, live jsondoc.Object, size int, policy any) error {
	// Both calls change the size by a difference, so one that a killed run left under way must end first.
	running, err := g.runningOperation(ctx, live)
	if err != nil {
		return err
	}
	difference := size - int(jsondoc.Number(live["size"]))
	if difference > 0 {
		step.ID, step.Name = fmt.Sprintf("add_nodes/%d", difference), fmt.Sprintf("grow to %d nodes by adding %d", size, difference)
		step.Start = g.write(http.MethodPost, g.path(g.name, "addNodes"), nil, jsondoc.Object{"additionalNodeCount": difference})
	} else {
		nodes, readErr := g.nodes(ctx, g.name)
		removed, err := emptyNodes(nodes, -difference, spareNodes(size, policy))
		if err := cmp.Or(readErr, err); err != nil && running == "" {
			return err
		}
		step.ID = "delete_nodes/" + strings.Join(removed, ",")
		step.Name = fmt.Sprintf("shrink to %d nodes by deleting %s", size, strings.Join(removed, ", "))
		step.Start = g.write(http.MethodPost, g.path(g.name, "deleteNodes"), nil, jsondoc.Object{"nodes": removed})
	}
	if running != "" {
		step.Start = reconcile.Blocked("the operation " + running + " is still running")
	}
	return nil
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
	if policy != "MIGRATE_WITHIN_NODE_GROUP" {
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
