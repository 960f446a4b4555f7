package ack

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const (
	unconfiguredPath = "unconfigured_nodes"
	osConfigPath     = "node_config.node_os_config"
	sysctlPath       = osConfigPath + ".sysctl"
)

// isNodeConfig goes by a part of the task's type, because ACK publishes no list of those.
func isNodeConfig(task jsondoc.Object) bool {
	return strings.Contains(strings.ToLower(jsondoc.Text(task["task_type"])), "node_config")
}

// missedBy returns the instances that a task for the whole pool did not reach. A task that names no node tells nothing.
func missedBy(task alibaba.Task, nodes poolNodes) []string {
	names := slices.ContainsFunc(slices.Concat(task.Reached, task.Failed), func(id string) bool { return nodes.name(id) != "" })
	return lo.FilterMap(nodes, func(node jsondoc.Object, _ int) (string, bool) {
		id, joined := jsondoc.Text(node["instance_id"]), jsondoc.Time(node["creation_time"])
		wasThere := node["state"] == "running" && !joined.IsZero() && !joined.After(task.Created)
		return id, slices.Contains(task.Failed, id) || names && wasThere && !slices.Contains(task.Reached, id)
	})
}

// stillMissed goes through a pool's tasks, which come newest first. ACK does not say which nodes a task was for,
// so one that names only nodes which were missed before counts as their repair.
func stillMissed(tasks []alibaba.Task, nodes poolNodes) (missed []string) {
	for _, task := range slices.Backward(tasks) {
		switch {
		case len(missed) > 0 && lo.Every(missed, slices.Concat(task.Reached, task.Failed)):
			missed = lo.Without(missed, task.Reached...)
		case task.Succeeded: // after a failure the pool shows its old settings, which is a difference already
			missed = missedBy(task, nodes)
		}
	}
	return missed
}

// resolveUnconfigured finds the nodes that the last change of node_config left out. The pool shows that change all the same.
func (p *pool) resolveUnconfigured(ctx context.Context, desired, live jsondoc.Object) error {
	if p.unconfigured = nil; desired["node_config"] == nil || nodeCount(live) == 0 || p.poolID == "" {
		return nil
	}
	missed, err := p.findUnconfigured(ctx)
	if err != nil {
		return p.skipCheck(ctx, "whether every node has node_config", err)
	}
	p.unconfigured = missed
	desired[unconfiguredPath], live[unconfiguredPath] = "", strings.Join(jsondoc.Pluck(missed, "node_name"), ", ")
	return nil
}

func (p *pool) findUnconfigured(ctx context.Context) (poolNodes, error) {
	listed, err := p.tasksOfKind(ctx, isNodeConfig)
	if err != nil {
		return nil, err
	}
	recent := lo.Filter(listed, func(task jsondoc.Object, _ int) bool { return isRecent(task) })
	if last, err := p.tasksOfPool(ctx, recent, p.poolID, anyTask); len(last) == 0 {
		return nil, err
	}
	nodes, err := p.Nodes(ctx, p.id, jsondoc.Object{"nodepool_id": p.poolID})
	if err != nil {
		return nil, err
	}
	tasks, err := p.tasksOfPool(ctx, listed, p.poolID, func(task alibaba.Task) bool {
		return task.Succeeded && len(task.Reached) > 0 && len(missedBy(task, nodes)) == 0
	})
	missed := stillMissed(tasks, nodes)
	return lo.Filter(nodes, func(node jsondoc.Object, _ int) bool {
		return node["state"] == "running" && slices.Contains(missed, jsondoc.Text(node["instance_id"]))
	}), err
}

// planConfigure changes node_config, or brings it to the nodes that lack it. That call has no pauses between its batches.
func (p *pool) planConfigure(call schema.Call, live jsondoc.Object) reconcile.Step {
	delete(call.Body, "node_names")
	if len(p.unconfigured) > 0 {
		p.addEveryBlock(call.Body, live)
	}
	missed := func(task alibaba.Task, nodes poolNodes) []string {
		if len(task.Reached)+len(task.Failed) == 0 && nodeCount(live) > 0 {
			p.warn(fmt.Sprintf("ACK's task %s does not say which nodes got node_config, so that is not checked", task.ID))
		}
		return missedBy(task, nodes)
	}
	if lo.EveryBy(call.Changes, func(c schema.Change) bool { return c.Path == unconfiguredPath || p.receipts.wasSent(c.Field) }) {
		instances := jsondoc.Pluck(p.unconfigured, "instance_id")
		call.Body["node_names"] = jsondoc.Pluck(p.unconfigured, "node_name")
		missed = func(task alibaba.Task, _ poolNodes) []string { return lo.Without(instances, task.Reached...) }
	}
	call.Body["rolling_policy"] = lo.PickByKeys(p.options.RollingPolicy.body(nodeCount(live)), []string{"max_parallelism", "max_failed_nodes"})
	if call.Body["os_config"] != nil && jsondoc.Get(call.Body, "os_config.sysctl") == nil && !p.creating {
		p.warn("ACK replaces node_os_config whole and does not report its sysctl, so settings made there in the console are lost")
	}
	step := reconcile.StepFor(call, p.throughNodes(p.poolID, p.whenIdle(p.ifUnchanged(live, alibaba.ModifyNodeConfig.Request(call.Body, p.id, p.poolID))), missed))
	step.ReadLag = readLag
	return step
}

// addEveryBlock is for nodes that missed a change, since ACK does not say which block that was. node_os_config goes only if no sysctl is lost with it.
func (p *pool) addEveryBlock(body, live jsondoc.Object) {
	keepsSysctl := jsondoc.Get(p.given, sysctlPath) != nil || jsondoc.Get(p.given, osConfigPath) != nil && !p.receipts.holds(sysctlField())
	for _, block := range NodePool.Fields().Find("node_config").Fields {
		given := jsondoc.Get(p.given, block.Path())
		value := schema.Differ{}.Merge(block, given, jsondoc.Get(live, block.Path()))
		if body[block.As] == nil && (given != nil || !jsondoc.IsZero(value)) && (block.Path() != osConfigPath || keepsSysctl) {
			body[block.As] = value
		}
	}
}
