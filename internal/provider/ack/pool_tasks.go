package ack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
)

// isRecent tells whether an entry of the list of tasks is new enough to look for nodes that it left out.
func isRecent(task jsondoc.Object) bool {
	const lately = 7 * 24 * time.Hour
	updated := jsondoc.Time(task["updated"])
	return updated.IsZero() || time.Since(updated) < lately
}

func isRecentUpgrade(task jsondoc.Object) bool { return isUpgrade(task) && isRecent(task) }

// tasksOfKind lists some of the cluster's tasks, newest first.
func (s *clusterScope) tasksOfKind(ctx context.Context, isKind func(jsondoc.Object) bool) ([]jsondoc.Object, error) {
	tasks, err := s.Tasks(ctx, s.id)
	tasks = lo.Filter(tasks, func(task jsondoc.Object, _ int) bool { return isKind(task) })
	slices.SortStableFunc(tasks, func(a, b jsondoc.Object) int { return jsondoc.Time(b["created"]).Compare(jsondoc.Time(a["created"])) })
	return tasks, err
}

// task reads a task, and one that has ended only once.
func (s *clusterScope) task(ctx context.Context, id string) (task alibaba.Task, err error) {
	if task = s.endedTasks[id]; task.Ended {
		return task, nil
	}
	if task, err = s.Task(ctx, id); err == nil && task.Ended {
		s.endedTasks = lo.Assign(s.endedTasks, map[string]alibaba.Task{id: task})
	}
	return task, err
}

// tasksOfPool reads those of the listed tasks that are about a pool, up to the first that is enough.
func (s *clusterScope) tasksOfPool(ctx context.Context, listed []jsondoc.Object, poolID string, enough func(alibaba.Task) bool) (tasks []alibaba.Task, err error) {
	for _, id := range jsondoc.Pluck(listed, "task_id") {
		task, err := s.task(ctx, id)
		if err != nil {
			return nil, err
		}
		if task.Target != poolID {
			continue
		}
		if tasks = append(tasks, task); enough(task) {
			break
		}
	}
	return tasks, nil
}

func anyTask(alibaba.Task) bool { return true }

// poolNodes is a pool's nodes as ACK lists them.
type poolNodes []jsondoc.Object

func (n poolNodes) name(instance string) string {
	return jsondoc.Text(jsondoc.Find(n, "instance_id", instance)["node_name"])
}

// describe gives each instance the name that Kubernetes knows it by.
func (n poolNodes) describe(instances []string) string {
	return strings.Join(lo.Map(instances, func(id string, _ int) string { return strings.TrimSuffix(id+" ("+n.name(id)+")", " ()") }), ", ")
}

// throughNodes makes a task that works through a pool's nodes fail if it left any out. ACK calls it a success within max_failed_nodes.
// missed returns those instances.
func (s *clusterScope) throughNodes(poolID string, start reconcile.StartFunc, missed func(alibaba.Task, poolNodes) []string) reconcile.StartFunc {
	judge := func(ctx context.Context, id string, progress cloud.Progress) (cloud.Progress, error) {
		task, err := s.task(ctx, id)
		if err != nil || progress.Failure != nil && len(task.Failed) == 0 {
			return lo.Ternary(err == nil, progress, cloud.Progress{}), err
		}
		listed, err := s.Nodes(ctx, s.id, jsondoc.Object{"nodepool_id": poolID})
		if err != nil && s.doWithout(ctx, err) != nil {
			return cloud.Progress{}, err
		}
		var faults []string
		nodes := poolNodes(listed)
		if len(task.Failed) > 0 {
			faults = append(faults, "it failed for "+nodes.describe(task.Failed))
		}
		if skipped := lo.Without(missed(task, nodes), task.Failed...); len(skipped) > 0 {
			faults = append(faults, "it passed over "+nodes.describe(skipped))
		}
		if progress.Failure != nil { // it stopped early, so the nodes that it never came to are no news
			progress.Failure = fmt.Errorf("%w; %s", progress.Failure, faults[0])
		} else if len(faults) > 0 {
			progress.Failure = fmt.Errorf("it has ended, but %s. Mend or remove those nodes, and run the task again", strings.Join(faults, ", and "))
		}
		return progress, nil
	}
	return func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		operation, err := start(ctx, requestID)
		if operation == nil {
			return nil, err
		}
		return &cloud.Operation{ID: operation.ID, Poll: func(ctx context.Context) (cloud.Progress, error) {
			progress, err := operation.Poll(ctx)
			if err != nil || !progress.Done {
				return progress, err
			}
			return judge(ctx, operation.ID, progress)
		}}, err
	}
}

// failedOnly is for an upgrade, which rightly passes over the nodes that need nothing.
func failedOnly(task alibaba.Task, _ poolNodes) []string { return task.Failed }

// warnOfFailedUpgrade is for when Kubernetes cannot be read. The pool then shows the new values, and only ACK's task tells of the nodes that lack them.
func (s *clusterScope) warnOfFailedUpgrade(ctx context.Context, pool jsondoc.Object) error {
	listed, listErr := s.tasksOfKind(ctx, isRecentUpgrade)
	tasks, err := s.tasksOfPool(ctx, listed, jsondoc.GetAs[string](pool, poolIDPath), anyTask)
	if err := cmp.Or(listErr, err); err != nil {
		return s.doWithout(ctx, err)
	}
	if last := lo.FirstOrEmpty(tasks); last.Succeeded && len(last.Failed) > 0 {
		s.warn(fmt.Sprintf("the last upgrade of the pool %s failed for %s, which may still run the old version; a task that can read Kubernetes upgrades them",
			poolNameOf(pool), strings.Join(last.Failed, ", ")))
	}
	return nil
}
