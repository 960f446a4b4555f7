package ack

import (
	"cmp"
	"slices"
	"time"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

// task is accepted work. Its change shows when it ends.
type task struct {
	kind string
	// clusterState, poolState and addonState are what the task's targets report while it runs.
	clusterState, poolState, addonState string
	pool                                *pool
	addons                              []string

	apply func() error
	// abandon, if set, runs in place of apply: after a failure, or when a fault has the write ignored.
	abandon func(failed bool)

	id             string
	cluster        *cluster
	fault          core.Fault
	created, ended time.Time
	failure        string
}

// start runs a task on the request's cluster and returns the usual reply.
func (s *Service) start(r *request, t *task) object {
	return s.startWithFault(r, t, r.OperationFault())
}

func (s *Service) startWithFault(r *request, t *task, fault core.Fault) object {
	t.id, t.cluster, t.created, t.fault = "T-"+aliapi.Hex(24), r.cluster, r.Now, fault
	s.tasks, r.cluster.running = append(s.tasks, t), append(r.cluster.running, t)
	return taskReply(r, t.id)
}

func taskReply(r *request, taskID string) object {
	return object{"cluster_id": r.cluster.id, "request_id": aliapi.RequestID(), "task_id": taskID}
}

// Advance implements core.API.
func (s *Service) Advance(now time.Time) {
	for _, t := range s.tasks {
		if due := t.created.Add(s.taskTime); t.running() && t.fault.Kind != core.FaultOperationStuck && !now.Before(due) {
			t.finish(due)
		}
	}
}

// FinishTasks ends every running task, stuck ones included.
func (s *Service) FinishTasks(now time.Time) {
	for _, t := range s.tasks {
		if t.running() {
			t.finish(now)
		}
	}
}

func (t *task) running() bool { return slices.Contains(t.cluster.running, t) }

func (t *task) finish(now time.Time) {
	t.ended, t.cluster.running = now, without(t.cluster.running, t)
	switch t.fault.Kind {
	case core.FaultOperationError:
		t.failure = cmp.Or(t.fault.Message, "The task failed.")
	case core.FaultIgnore:
	default:
		if err := t.apply(); err != nil {
			t.failure = err.Error()
		}
		t.cluster.doc["updated"] = timestamp(now)
		return
	}
	if t.abandon != nil {
		t.abandon(t.failure != "")
	}
}

func (t *task) summary() object {
	view := object{"task_id": t.id, "task_type": t.kind, "state": "success", "created": timestamp(t.created), "updated": timestamp(t.ended)}
	switch {
	case t.running():
		view["state"], view["updated"] = "running", view["created"]
	case t.failure != "":
		view["state"], view["error"] = "fail", object{"code": "TaskFailed", "message": t.failure}
		if len(t.addons) > 0 {
			doc.Set(view, "error.code", "AddonOperationFailed")
		}
	}
	return view
}

func (s *Service) getTask(r *request) (any, error) {
	i := slices.IndexFunc(s.tasks, func(t *task) bool { return t.id == r.PathValue("task") })
	if i < 0 {
		return nil, notFound("ErrorTaskNotFound", "Task %s is not found.", r.PathValue("task"))
	}
	t := s.tasks[i]
	view := t.summary()
	view["cluster_id"], view["target"] = t.cluster.id, object{"id": t.cluster.id, "type": "cluster"}
	if t.pool != nil {
		view["target"] = object{"id": t.pool.id, "type": "nodepool"}
	}
	return view, nil
}

func (s *Service) listTasks(r *request) (any, error) {
	var views []object
	for _, t := range slices.Backward(s.tasks) {
		if t.cluster == r.cluster {
			views = append(views, t.summary())
		}
	}
	return r.page("tasks", views), nil
}

// timestamp is in Beijing time, as in the SDK's examples.
func timestamp(t time.Time) string { return t.In(time.FixedZone("", 8*60*60)).Format(time.RFC3339) }

func without[T comparable](items []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(other T) bool { return other == item })
}
