package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
)

const (
	// readyLimit is how long new nodes get to become Ready, unless drain.timeout is given.
	readyLimit = 20 * time.Minute
	// settleLimit is how long Ready nodes get to gain their last labels and lose their start-up taints.
	settleLimit = time.Minute
)

// Neighbour is another pool of the cluster, and what the task does to it.
type Neighbour struct {
	ReplaceablePool
	// Leaves tells that the pool loses all of its nodes, and Changes that it is created or updated.
	Leaves, Changes bool
}

// surroundings describes the other pools. coming tells whether one, or the successor, may get nodes that Kubernetes does not show.
func (r *Replacement) surroundings(ctx context.Context, successor reconcile.Observation, coming func(Neighbour, reconcile.Observation) (bool, error)) (kube.Surroundings, error) {
	around := kube.Surroundings{Former: r.NodeTemplate(r.observed)}
	for i, n := range append([]Neighbour{{ReplaceablePool: r.successor, Changes: true}}, r.Neighbours...) {
		observed, err := successor, error(nil)
		if i > 0 {
			observed, err = n.Observe(ctx)
		}
		comes := false
		if err == nil && !n.Leaves {
			comes, err = coming(n, observed)
		}
		if err != nil {
			return around, fmt.Errorf("the pool %s: %w", n.Name(), err)
		}
		pool := kube.OtherPool{Name: n.Name(), Labels: n.NodeLabels(observed), Template: n.NodeTemplate(observed)}
		if i == 0 {
			around.Successor = pool
		}
		if n.Leaves {
			around.Leaving = append(around.Leaving, pool)
		} else if comes {
			around.Coming = append(around.Coming, pool)
		}
	}
	return around, nil
}

// planReinstatement returns the step that undoes an interrupted drain of the successor itself, as when someone swaps the two pools to go back.
func (r *Replacement) planReinstatement(ctx context.Context, successor reconcile.Observation) ([]reconcile.Step, error) {
	if successor.Object == nil || successor.Predicted {
		return nil, nil
	}
	nodes, err := r.drainer.Nodes(ctx, r.successor.NodeLabels(successor))
	if !nodes.Interrupted() {
		return nil, err
	}
	return []reconcile.Step{{ID: "reinstate", Name: "uncordon the nodes of " + r.successor.Name(), Start: reconcile.Synchronous(func(ctx context.Context) error {
		now, err := r.successor.Observe(ctx)
		if err != nil {
			return cloud.BeforeSend("check the new pool", err)
		}
		if nodes.Autoscaling() != nil && r.successor.Autoscaling(now) == nil {
			r.drainer.Env.Warn(fmt.Sprintf("an earlier replacement stopped the autoscaler of %s, and this task does not turn it on", r.successor.Name()))
		}
		if err = cmp.Or(r.drainer.Uncordon(ctx, nodes), r.drainer.RemoveNotes(ctx, nodes)); err == nil {
			r.reinstatement = nil
		}
		return err
	})}}, nil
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
		misfits, hopeless, err := r.checkPlacement(ctx, successor)
		switch {
		case hopeless && len(misfits) > 0:
			return cloud.Progress{Done: true, Failure: errors.New(misfits.String())}, nil
		case misfits.NeedDevices():
			return pending(misfits.String(), start, limit), err
		}
		return pending(misfits.String(), readySince, min(limit, settleLimit)), err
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

// checkPlacement looks at the pods once more, now that the new nodes show what they offer. hopeless tells that waiting cannot change that.
func (r *Replacement) checkPlacement(ctx context.Context, successor reconcile.Observation) (_ kube.Misfits, hopeless bool, err error) {
	// An autoscaler adds a pool's first node only once a pod is pending.
	around, err := r.surroundings(ctx, successor, func(n Neighbour, observed reconcile.Observation) (bool, error) {
		if n.Autoscaling(observed) == nil {
			return false, nil
		}
		nodes, err := r.drainer.Nodes(ctx, n.NodeLabels(observed))
		return len(nodes) == 0, err
	})
	var nodes kube.Nodes
	if err == nil {
		nodes, err = r.drainer.Nodes(ctx, r.drainer.Pool)
	}
	if err != nil {
		return nil, false, err
	}
	misfits, err := r.drainer.CheckPlacement(ctx, nodes, around)
	if err != nil {
		return nil, false, err
	}
	if len(misfits) == 0 {
		return nil, false, r.drainer.CheckPods(ctx, nodes, around)
	}
	size, known, err := r.successor.Size(ctx, successor)
	return misfits, err == nil && known && size == 0 && len(r.Neighbours) == 0, err
}
