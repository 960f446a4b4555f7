package gce

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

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

// occupants names each node that has VMs, with them.
func occupants(nodes []jsondoc.Object) string {
	var lines []string
	for _, node := range nodes {
		var vms []string
		for _, link := range jsondoc.GetAs[[]any](node, "instances") {
			vms = append(vms, path.Base(jsondoc.Text(link)))
		}
		if vms != nil {
			lines = append(lines, fmt.Sprintf("%s on %s", strings.Join(vms, ", "), node["name"]))
		}
	}
	return strings.Join(lines, "; ")
}

// planResize completes the step that takes the group from its live size to size.
func (g *group) planResize(ctx context.Context, step *reconcile.Step, live jsondoc.Object, size int, policy any) error {
	// Both calls are relative, so one from a killed run that is still under way must end first.
	running, err := g.runningOperation(ctx, live)
	if err != nil {
		return err
	}
	difference := size - int(jsondoc.Number(live["size"]))
	if difference > 0 {
		step.Name = fmt.Sprintf("grow to %d nodes by adding %d", size, difference)
		step.Start = g.write(http.MethodPost, g.path(g.name, "addNodes"), nil, jsondoc.Object{"additionalNodeCount": difference})
	} else {
		doomed, err := g.emptyNodes(ctx, -difference, holdback(size, policy))
		if err != nil && running == "" {
			return err
		}
		step.Name = fmt.Sprintf("shrink to %d nodes by deleting %s", size, strings.Join(doomed, ", "))
		step.Start = g.write(http.MethodPost, g.path(g.name, "deleteNodes"), nil, jsondoc.Object{"nodes": doomed})
	}
	if running != "" {
		step.Start = reconcile.Blocked("the operation " + running + " is still running")
	}
	return nil
}

func (g *group) runningOperation(ctx context.Context, live jsondoc.Object) (string, error) {
	operations, err := g.List(ctx, google.Request{
		API: google.Compute, Method: http.MethodGet, Path: cloud.Path("projects", g.Project, g.scope, g.place, "operations"),
		Query: url.Values{"filter": {"status != DONE"}},
	}, "items")
	if cloud.KindOf(err) == cloud.Denied {
		return "", nil // requestId still covers this run's own repeats
	}
	for _, operation := range operations {
		if operation["targetId"] == live["id"] {
			return jsondoc.Text(operation["name"]), nil
		}
	}
	return "", err
}

// holdback is how many nodes must stay empty, so that VMs have somewhere to migrate to.
func holdback(size int, policy any) int {
	const nodesPerSpare = 20
	if policy != "MIGRATE_WITHIN_NODE_GROUP" {
		return 0
	}
	return (size + nodesPerSpare - 1) / nodesPerSpare
}

// emptyNodes picks count nodes without VMs, the same ones each time.
func (g *group) emptyNodes(ctx context.Context, count, spare int) ([]string, error) {
	nodes, err := g.nodes(ctx, g.name)
	if err != nil {
		return nil, err
	}
	var empty []string
	for _, node := range nodes {
		if node["status"] == "READY" && jsondoc.IsZero(node["instances"]) {
			empty = append(empty, jsondoc.Text(node["name"]))
		}
	}
	if len(empty) >= count+spare {
		slices.Sort(empty)
		return empty[:count], nil
	}
	reason := fmt.Sprintf("shrinking needs %d empty nodes, but there are %d", count+spare, len(empty))
	if spare > 0 {
		reason += fmt.Sprintf(" (the maintenance policy keeps %d empty)", spare)
	}
	if busy := occupants(nodes); busy != "" {
		reason += "; stop or move some of these VMs: " + busy
	}
	return nil, schema.OptionErrorf("size", "%s", reason)
}
