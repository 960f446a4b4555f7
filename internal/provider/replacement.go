package provider

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
)

// Replacement is a pool whose deletion first moves its pods to its successor.
type Replacement struct {
	ReplaceablePool
	// Neighbours holds the other pools that the task knows of. A stack sets it before this pool is planned.
	Neighbours []Neighbour

	successor ReplaceablePool
	drainer   *kube.Drainer
	// forbidden tells that the task may not delete the pool, so Kubernetes is not asked.
	forbidden bool

	// observed is the old pool as it was last planned.
	observed reconcile.Observation
	// reinstatement holds the step that the successor needs first, if any.
	reinstatement []reconcile.Step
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
	r.observed, r.drainer.Pool = observed, r.NodeLabels(observed)
	var nodes kube.Nodes
	if !observed.Predicted {
		if nodes, err = r.checkedNodes(ctx); err != nil {
			return nil, err
		}
	}
	steps := slices.Clone(r.reinstatement)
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
func (r *Replacement) checkedNodes(ctx context.Context) (kube.Nodes, error) {
	if !r.checked {
		if err := r.drainer.CheckRights(ctx); err != nil {
			return nil, err
		}
	}
	nodes, err := r.drainer.Nodes(ctx, r.drainer.Pool)
	if r.touched = r.touched || nodes.Interrupted(); r.autoscaling == nil {
		r.autoscaling = nodes.Autoscaling()
	}
	if err == nil && !r.checked {
		err = r.check(ctx, nodes)
		r.checked = err == nil
	}
	return nodes, err
}

func (r *Replacement) check(ctx context.Context, nodes kube.Nodes) error {
	successor, err := r.successor.Observe(ctx)
	if err == nil {
		r.reinstatement, err = r.planReinstatement(ctx, successor)
	}
	switch {
	case err != nil:
		return err
	case len(nodes) == 0:
		return r.checkEmpty(ctx, r.observed)
	case r.touched:
		r.drainer.Env.Warn(fmt.Sprintf("an interrupted run has left the pool %s cordoned, or its autoscaler off; that lasts until a run drains it or fails to", r.Name()))
		return nil // the refusal then comes from a step, whose failure undoes the earlier run's cordon
	}
	around, err := r.surroundings(ctx, successor, func(n Neighbour, observed reconcile.Observation) (bool, error) {
		return n.Changes || n.Autoscaling(observed) != nil, nil
	})
	if err != nil {
		return err
	}
	return r.drainer.CheckPods(ctx, nodes, around)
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
	if len(nodes.Annotated()) > 0 {
		steps = append(steps, reconcile.Step{ID: "notes", Name: "remove the drain's annotations from " + old, Start: reconcile.Synchronous(func(ctx context.Context) error {
			return r.drainer.EndDrain(ctx, nodes)
		})})
	}
	return steps, err
}
