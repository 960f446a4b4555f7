package ack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const paused = "paused"

// openTask is a task that has not ended. Its Phase is the task's state.
type openTask struct {
	provider.Upgrade
	kind, poolID string
	upgrades     bool
}

// isUpgrade goes by a part of the task's type, because ACK publishes no list of those.
func isUpgrade(task jsondoc.Object) bool {
	kind := strings.ToLower(jsondoc.Text(task["task_type"]))
	return strings.Contains(kind, "upgrade") && !strings.Contains(kind, "addon")
}

// openTasks lists the cluster's tasks that have not ended, each with the pool that it is about.
func (s *clusterScope) openTasks(ctx context.Context, pools []jsondoc.Object) (open []openTask, err error) {
	tasks, err := s.Tasks(ctx, s.id)
	for _, task := range slices.DeleteFunc(tasks, alibaba.TaskEnded) {
		id := jsondoc.Text(task["task_id"])
		detail, err := s.Task(ctx, id)
		if err != nil {
			return nil, err
		}
		pool := jsondoc.Find(pools, poolIDPath, detail.Target)
		open = append(open, openTask{
			Upgrade: provider.Upgrade{NodePool: poolNameOf(pool), Phase: strings.ToLower(jsondoc.Text(task["state"])), Operation: id},
			kind:    jsondoc.Text(task["task_type"]), poolID: jsondoc.GetAs[string](pool, poolIDPath), upgrades: isUpgrade(task),
		})
	}
	return open, err
}

// UpgradeStates implements provider.Steerable.
func (*cluster) UpgradeStates() []provider.UpgradeState {
	return []provider.UpgradeState{provider.UpgradePaused, provider.UpgradeResumed, provider.UpgradeCancelled}
}

// Steer implements provider.Steerable.
func (c *cluster) Steer(request provider.Steering) reconcile.Dependent {
	return &steering{cluster: c, Steering: request}
}

// steering pauses, resumes or cancels the tasks that upgrade a cluster or work through the nodes of its pools.
type steering struct {
	*cluster
	provider.Steering
	// asked holds the ids of the tasks for which ACK has accepted the request.
	asked []string
}

func (s *steering) String() string {
	return "upgrade of " + lo.Ternary(s.NodePool == "", "", "node pool "+s.NodePool+" of ") + s.cluster.String()
}

func (s *steering) Plan(ctx context.Context, _ reconcile.Observation) (steps []reconcile.Step, err error) {
	tasks, err := s.tasks(ctx)
	if err != nil {
		return nil, err
	}
	if ended := lo.Without(s.asked, lo.Map(tasks, func(t openTask, _ int) string { return t.Operation })...); len(ended) > 0 && s.State == provider.UpgradePaused {
		return nil, errors.New("the task " + ended[0] + " ended before it could be paused")
	}
	for _, task := range tasks {
		// A paused task of any kind blocks the cluster. Others, such as its creation or deletion, are never stopped from here.
		steerable := task.upgrades || task.Phase == paused || strings.Contains(task.kind, "node_config")
		switch asked := slices.Contains(s.asked, task.Operation); {
		case !steerable:
			s.warn(fmt.Sprintf("the task %s (%s) is no upgrade, and is left alone", task.Operation, task.kind))
		case s.State == provider.UpgradePaused && task.Phase == paused:
		case s.State == provider.UpgradeResumed && (task.Phase != paused || asked): // it may have paused again, after its next batch
		case asked:
			return nil, &cloud.Error{Kind: cloud.Busy, Message: fmt.Sprintf("the task %s is %s until its batch ends", task.Operation, task.Phase)}
		default:
			steps = append(steps, s.step(task))
		}
	}
	return steps, nil
}

// tasks returns the open tasks that the request is about.
func (s *steering) tasks(ctx context.Context) ([]openTask, error) {
	if _, err := s.read(ctx); err != nil {
		return nil, err
	}
	if s.missing() {
		return nil, fmt.Errorf("the cluster %w", reconcile.ErrDependencyMissing)
	}
	pools, err := s.poolsNamed(ctx, "")
	if err != nil {
		return nil, fmt.Errorf("list the node pools: %w", err)
	}
	if s.NodePool != "" && jsondoc.Find(pools, poolNamePath, s.NodePool) == nil && jsondoc.Find(pools, poolIDPath, s.NodePool) == nil {
		return nil, fmt.Errorf("node_pool: the pool %s %w", s.NodePool, reconcile.ErrDependencyMissing)
	}
	tasks, err := s.openTasks(ctx, pools)
	if err != nil {
		return nil, fmt.Errorf("read the tasks: %w", err)
	}
	meant, others := lo.FilterReject(tasks, func(t openTask, _ int) bool { return slices.Contains([]string{"", t.NodePool, t.poolID}, s.NodePool) })
	if len(meant) == 0 && len(s.asked) == 0 {
		for _, t := range others {
			s.warn(fmt.Sprintf("the pool %s has no task, but the task %s (%s) of %s is %s, and is left alone",
				s.NodePool, t.Operation, t.kind, lo.Ternary(t.NodePool == "", "the cluster", "the pool "+t.NodePool), t.Phase))
		}
	}
	return meant, nil
}

// step is followed by another read, which shows that it took.
func (s *steering) step(task openTask) reconcile.Step {
	verb, action := "cancel", alibaba.CancelTask
	switch s.State {
	case provider.UpgradePaused:
		verb, action = "pause", alibaba.PauseTask
	case provider.UpgradeResumed:
		verb, action = "resume", alibaba.ResumeTask
	default:
	}
	change := schema.Change{
		Path:   lo.Ternary(task.NodePool == "", "control_plane", "node_pools."+task.NodePool) + ".upgrade",
		Before: task.Phase, After: string(s.State), Disruptive: s.State == provider.UpgradeResumed && task.NodePool != "",
	}
	start := reconcile.Synchronous(func(ctx context.Context) error {
		_, _, err := s.Start(ctx, action.Request(nil, task.Operation), s.warn)
		return err
	})
	return reconcile.Step{
		ID: verb + "/" + task.Operation, Name: verb + " the task " + task.Operation, Changes: []schema.Change{change}, NeedsFollowUp: true,
		Start: start.Then(func() { s.asked = append(s.asked, task.Operation) }),
	}
}
