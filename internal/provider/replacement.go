package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
)

const (
	// readyLimit is how long new nodes get to become Ready, unless drain.timeout is given.
	readyLimit = 20 * time.Minute
	// settleLimit is how long Ready nodes get to gain their last labels and lose their start-up taints.
	settleLimit = time.Minute
)

// Replacement is a pool whose deletion first moves its pods to its successor.
type Replacement struct {
	ReplaceablePool
	successor ReplaceablePool
	drainer   *kube.Drainer
	// forbidden tells that the task may not delete the pool, so Kubernetes is not asked.
	forbidden bool

	// These tell what this run has seen through. A later run sees to each again, which repeats no write.
	checked, ready, cordoned, drained bool
	// touched tells that this run or an earlier one has begun to take the pool out of service.
	touched bool
	// autoscaling is what the pool had before this run or an earlier one stopped it, and stopping is that operation.
	autoscaling jsondoc.Object
	stopping    *cloud.Operation
}

// Unwrap returns the old pool itself.
func (r *Replacement) Unwrap() reconcile.Resource { return r.ReplaceablePool }

// PlanDelete implements reconcile.Resource.
func (r *Replacement) PlanDelete(ctx context.Context, observed reconcile.Observation) ([]reconcile.Step, error) {
	deletion, err := r.ReplaceablePool.PlanDelete(ctx, observed)
	if err != nil || r.forbidden {
		return deletion, err
	}
	r.drainer.Pool = r.NodeLabels(observed)
	var nodes kube.Nodes
	if !observed.Predicted {
		if nodes, err = r.checkedNodes(ctx, observed); err != nil {
			return nil, err
		}
	}
	var steps []reconcile.Step
	add := func(needed bool, step reconcile.Step) {
		if needed {
			steps = append(steps, step)
		}
	}
	old := r.Name()
	add(!r.ready, reconcile.Step{
		ID: "ready", Name: fmt.Sprintf("wait until the nodes of %s are Ready", r.successor.Name()), ReadOnly: true, Start: r.awaitSuccessor,
	})
	add(r.Autoscaling(observed) != nil, reconcile.Step{ID: "autoscaler", Name: "stop the autoscaler of " + old, Start: r.stopAutoscaler(observed, nodes)})
	add(!r.cordoned && (len(nodes) == 0 || len(nodes.Schedulable()) > 0), reconcile.Step{
		ID: "cordon", Name: "cordon the nodes of " + old, Start: reconcile.Synchronous(func(ctx context.Context) error {
			r.touched = true
			err := r.drainer.Cordon(ctx, nodes)
			r.cordoned = err == nil
			return err
		}),
	})
	add(!r.drained, reconcile.Step{ID: "drain", Name: "drain the nodes of " + old, Start: func(context.Context, string) (*cloud.Operation, error) {
		r.touched = true
		return watch(&r.drained, r.drainer.Advance), nil
	}})
	deletion[len(deletion)-1].Name = "delete " + old
	return append(steps, deletion...), nil
}

// checkedNodes lists the pool's nodes. The first time, it also refuses a drain that cannot succeed.
func (r *Replacement) checkedNodes(ctx context.Context, observed reconcile.Observation) (kube.Nodes, error) {
	if !r.checked {
		if err := r.drainer.CheckRights(ctx); err != nil {
			return nil, err
		}
	}
	nodes, err := r.drainer.Nodes(ctx, r.drainer.Pool)
	if r.touched = r.touched || len(nodes.Touched()) > 0; r.autoscaling == nil {
		r.autoscaling = nodes.Autoscaling()
	}
	switch {
	case err != nil || r.checked:
	case len(nodes) == 0:
		err = r.checkEmpty(ctx, observed)
	case !r.touched: // otherwise the refusal comes from a step, whose failure undoes the earlier run's cordon
		err = r.drainer.CheckPods(ctx, nodes)
	}
	r.checked = r.checked || err == nil
	return nodes, err
}

// checkEmpty keeps a pool whose nodes are not recognised from being deleted as if it were drained.
func (r *Replacement) checkEmpty(ctx context.Context, observed reconcile.Observation) error {
	size, _, err := r.Size(ctx, observed)
	if err == nil && size > 0 && !observed.Broken && observed.Phase != reconcile.Failed {
		return fmt.Errorf("it has %d nodes, but Kubernetes has none with the label %s, so it cannot be drained. If it runs no pods, delete it with state: absent",
			size, jsondoc.Format(r.drainer.Pool))
	}
	return err
}

// watch is an operation that the task itself carries on. It sets *done once that has ended well.
func watch(done *bool, poll func(context.Context) (cloud.Progress, error)) *cloud.Operation {
	return &cloud.Operation{Poll: func(ctx context.Context) (cloud.Progress, error) {
		progress, err := poll(ctx)
		*done = err == nil && progress.Done && progress.Failure == nil
		return progress, err
	}}
}

// awaitSuccessor waits until the new pool can take the pods.
func (r *Replacement) awaitSuccessor(context.Context, string) (*cloud.Operation, error) {
	now, limit := r.drainer.Env.Now, cmp.Or(r.drainer.Options.Limit(), readyLimit)
	start, readySince := now(), time.Time{}
	pending := func(state string, since time.Time, limit time.Duration) cloud.Progress {
		if state == "" || now().Sub(since) < limit {
			return cloud.Progress{Done: state == "", Detail: state}
		}
		return cloud.Progress{Done: true, Failure: fmt.Errorf("after %.0f s, %s", limit.Seconds(), state)}
	}
	return watch(&r.ready, func(ctx context.Context) (cloud.Progress, error) {
		successor, state, err := r.successorState(ctx)
		if err != nil || state != "" {
			return pending(state, start, limit), err
		}
		readySince = cmp.Or(readySince, now())
		state, err = r.placementState(ctx, successor)
		return pending(state, readySince, min(limit, settleLimit)), err
	}), nil
}

// successorState says what the pools are still busy with, or returns "" once the new nodes are Ready.
func (r *Replacement) successorState(ctx context.Context) (successor reconcile.Observation, state string, err error) {
	if successor, err = r.successor.Observe(ctx); err != nil {
		return successor, "", err
	}
	describe := func(pool ReplaceablePool, o reconcile.Observation) string {
		return fmt.Sprintf("the pool %s is %s (%s)", pool.Name(), o.Phase, o.Reason)
	}
	switch {
	case successor.Phase == reconcile.Absent || successor.Phase == reconcile.Deleting:
		return successor, "", errors.New("the new pool is gone")
	case successor.Broken || successor.Phase == reconcile.Failed:
		return successor, "", fmt.Errorf("%s. Delete it with state: absent, and try again", describe(r.successor, successor))
	case successor.Phase.Changing():
		return successor, describe(r.successor, successor), nil
	}
	if old, err := r.Observe(ctx); err != nil || old.Phase == reconcile.Busy || old.Phase == reconcile.Creating {
		return successor, describe(r, old), err
	}
	size, known, err := r.successor.Size(ctx, successor)
	if err != nil {
		return successor, "", err
	}
	nodes, err := r.drainer.Nodes(ctx, r.successor.NodeLabels(successor))
	if !known {
		size = max(1, len(nodes))
	}
	return successor, nodes.NotReady(size), err
}

// placementState looks at the pods once more, now that the new nodes show their labels and taints. It says which would find no place.
func (r *Replacement) placementState(ctx context.Context, successor reconcile.Observation) (string, error) {
	nodes, err := r.drainer.Nodes(ctx, r.drainer.Pool)
	if err == nil {
		err = r.drainer.CheckPods(ctx, nodes)
	}
	if err != nil {
		return "", err
	}
	// An autoscaler adds the first node only once a pod is pending.
	if size, _, err := r.successor.Size(ctx, successor); err != nil || size == 0 && r.successor.Autoscaling(successor) != nil {
		return "", err
	}
	return r.drainer.CheckPlacement(ctx, nodes, r.successor.NodeLabels(successor))
}

func (r *Replacement) stopAutoscaler(observed reconcile.Observation, nodes kube.Nodes) reconcile.StartFunc {
	return func(ctx context.Context, requestID string) (_ *cloud.Operation, err error) {
		r.autoscaling, r.touched = r.Autoscaling(observed), true
		if err := r.drainer.NoteAutoscaling(ctx, nodes, r.autoscaling); err != nil {
			return nil, err
		}
		r.stopping, err = r.SetAutoscaling(observed, nil)(ctx, requestID)
		return r.stopping, err
	}
}

// OutOfService implements reconcile.Reverter.
func (r *Replacement) OutOfService() bool { return r.touched }

// PlanRevert implements reconcile.Reverter. It puts the pool back into service.
func (r *Replacement) PlanRevert(ctx context.Context, observed reconcile.Observation) (steps []reconcile.Step, err error) {
	old := r.Name()
	nodes, err := r.drainer.Nodes(ctx, r.drainer.Pool)
	if len(nodes.Cordoned()) > 0 {
		return []reconcile.Step{{ID: "uncordon", Name: "uncordon the nodes of " + old, NeedsFollowUp: true, Start: reconcile.Synchronous(func(ctx context.Context) error {
			return r.drainer.Uncordon(ctx, nodes)
		})}}, nil
	}
	if r.stopping != nil { // while it runs, the pool still shows its autoscaler
		progress, err := r.stopping.Poll(ctx)
		if progress.Done {
			r.stopping = nil
		}
		return nil, cmp.Or[error](err, &cloud.Error{Kind: cloud.Busy, Message: "its autoscaler is being stopped"})
	}
	// The autoscaler is put back even if Kubernetes does not answer.
	if r.autoscaling != nil && r.Autoscaling(observed) == nil {
		return []reconcile.Step{{ID: "autoscaler/back", Name: "restart the autoscaler of " + old, NeedsFollowUp: true, Start: r.SetAutoscaling(observed, r.autoscaling)}}, nil
	}
	if len(nodes.Touched()) > 0 {
		steps = append(steps, reconcile.Step{ID: "notes", Name: "remove the drain's annotations from " + old, Start: reconcile.Synchronous(func(ctx context.Context) error {
			return r.drainer.RemoveNotes(ctx, nodes)
		})})
	}
	return steps, err
}
