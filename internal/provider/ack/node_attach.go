package ack

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// maxAttached is how many instances one call attaches.
const maxAttached = 100

// unattached returns the instances that are yet to join the pool.
func (n *nodeSet) unattached() []string {
	return lo.Without(n.options.listed(), instanceIDs(lo.Filter(n.found, n.inPool))...)
}

// PlanCreate is reached only in a stack whose cluster will not exist.
func (n *nodeSet) PlanCreate(context.Context, jsondoc.Object, jsondoc.Object) ([]reconcile.Step, error) {
	return []reconcile.Step{{ID: "attach", Name: "attach"}}, n.errMissing()
}

// AssessDisruption implements reconcile.DisruptionAssessor.
func (n *nodeSet) AssessDisruption(_ context.Context, changes []schema.Change, _ jsondoc.Object, _ reconcile.Observation) error {
	var effects []string
	if ids := n.unattached(); len(ids) > 0 {
		effects = append(effects, "erases the system disk of "+strings.Join(ids, ", ")+
			lo.Ternary(n.options.FormatDisk, ", and may erase a data disk of each, because format_disk is true", ""))
	}
	if failed := instanceIDs(inPhase(lo.Filter(n.found, n.inPool), reconcile.Failed)); len(failed) > 0 {
		effects = append(effects, strings.Join(failed, ", ")+" failed to join, and must be removed and attached again")
	}
	changes[0].Effect = strings.Join(effects, "; ")
	return nil
}

// PlanUpdate checks all instances before it attaches any.
func (n *nodeSet) PlanUpdate(ctx context.Context, _ reconcile.Observation, calls []schema.Call) ([]reconcile.Step, error) {
	if err := n.checkPool("a node is never moved, since that erases its system disk. To move it, remove it with state: absent first"); err != nil {
		return nil, err
	}
	ids := n.unattached()
	if left := lo.Intersect(lo.Keys(n.seen), ids); len(left) > 0 {
		return nil, fmt.Errorf("%s left the cluster while this task ran, and is not attached again unasked", strings.Join(slices.Sorted(slices.Values(left)), ", "))
	}
	steps := n.attachSteps(ids, calls[0].Changes[0])
	switch observed, _ := poolObservation(n.pool, nil); {
	case n.missing():
		return steps, n.errMissing()
	case n.pool == nil:
		return steps, fmt.Errorf("the %s %w", &n.options.Pool, reconcile.ErrDependencyMissing)
	case observed.Phase == reconcile.Failed || observed.Phase == reconcile.Deleting:
		return nil, fmt.Errorf("the %s is %s (%s), so nothing is attached to it", &n.options.Pool, observed.Phase, observed.Reason)
	}
	if err := n.checkResize(ctx, n.pool, len(ids)); err != nil {
		return nil, err
	}
	return steps, nil
}

// attachSteps cuts the task's whole list into batches, so that a batch keeps its id as instances join.
// One that ACK leaves out then fails the task, and is not sent again.
func (n *nodeSet) attachSteps(unattached []string, change schema.Change) (steps []reconcile.Step) {
	listed := n.options.listed()
	for i, batch := range lo.Chunk(listed, maxAttached) {
		ids := lo.Filter(batch, func(id string, _ int) bool { return slices.Contains(unattached, id) })
		if len(ids) == 0 {
			continue
		}
		body := jsondoc.Object{"instances": ids, "format_disk": n.options.FormatDisk, "keep_instance_name": n.options.KeepInstanceName}
		if n.options.Password != "" {
			body["password"] = n.options.Password
		}
		request := alibaba.AttachInstances.Request(body, n.id, jsondoc.GetAs[string](n.pool, poolIDPath))
		unattached = lo.Without(unattached, ids...)
		change.After = lo.ToAnySlice(lo.Without(listed, unattached...))
		steps = append(steps, reconcile.Step{
			ID: fmt.Sprintf("attach/%d", i), Name: "attach " + strings.Join(ids, ", ") + lo.Ternary(n.options.KeepInstanceName, "", ", with renaming"),
			Changes: []schema.Change{change}, ReadLag: readLag, Start: n.whenPoolIdle(n.pool, n.ifUnattached(ids, n.startStrictly(request))),
		})
	}
	return steps
}

// ifUnattached looks once more, now that the cluster is idle. Another run may have attached the instances since the plan, or be about to.
func (n *nodeSet) ifUnattached(ids []string, start reconcile.StartFunc) reconcile.StartFunc {
	return func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		tasks, err := n.Tasks(ctx, n.id)
		if err != nil {
			if err := n.doWithout(ctx, err); err != nil {
				return nil, cloud.BeforeSend("check the cluster's tasks", err)
			}
		}
		if task, found := lo.Find(tasks, isAttaching); found {
			return nil, &cloud.Error{Kind: cloud.Busy, Message: fmt.Sprintf("the task %s is attaching instances", task["task_id"])}
		}
		nodes, err := n.Nodes(ctx, n.id, jsondoc.Object{"instanceIds": strings.Join(ids, ",")})
		if err != nil {
			return nil, cloud.BeforeSend("check the nodes", err)
		}
		if lo.Some(ids, instanceIDs(nodes)) {
			return nil, &cloud.Error{Kind: cloud.Stale, Message: "an instance became a node after the nodes were read"}
		}
		return start(ctx, requestID)
	}
}

func isAttaching(task jsondoc.Object) bool {
	return strings.Contains(jsondoc.Text(task["task_type"]), "attach") && (task["state"] == "running" || task["state"] == "pending")
}
