package alibaba

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

var (
	succeededTaskStates = []string{"success", "succeeded"}
	failedTaskStates    = []string{"fail", "failed", "error", "timeout", "canceled", "cancelled"}
)

// Start sends a write. It returns the reply, and the task that the write started, if any.
// warn is told of a task that succeeds though parts of it failed.
func (c *Client) Start(ctx context.Context, r Request, warn func(string)) (jsondoc.Object, *cloud.Operation, error) {
	reply, err := c.call(ctx, r)
	id := jsondoc.GetAs[string](reply, "task_id")
	if id == "" {
		return jsondoc.AsObject(reply), nil, err
	}
	return jsondoc.AsObject(reply), &cloud.Operation{ID: id, Poll: func(ctx context.Context) (cloud.Progress, error) { return c.pollTask(ctx, id, warn) }}, err
}

// pollTask counts a task that is not found as running, because ACK may not list a new one at first.
// So it does one in an unknown state, unless that has an error.
func (c *Client) pollTask(ctx context.Context, id string, warn func(string)) (cloud.Progress, error) {
	task, err := c.Get(ctx, describeTask.Request(nil, id))
	if apiErr, ok := errors.AsType[*cloud.Error](err); ok && apiErr.Status == http.StatusNotFound && apiErr.Code != "" && apiErr.Kind != cloud.Denied {
		return cloud.Progress{Detail: "not listed yet"}, nil
	}
	if err != nil {
		return cloud.Progress{}, err
	}
	state, cause := strings.ToLower(jsondoc.Text(task["state"])), jsondoc.GetAs[string](task, "error.message")
	switch {
	case slices.Contains(succeededTaskStates, state):
		if failed := taskParts(task, "failed"); len(failed) > 0 {
			warn(fmt.Sprintf("the task %s ended, but it failed for %s", id, strings.Join(failed, ", ")))
		}
		return cloud.Progress{Done: true}, nil
	case state == "paused":
		return cloud.Progress{}, errPaused("it", cause)
	case slices.Contains(failedTaskStates, state), cause != "" && state != "running" && state != "pending":
		message := strings.TrimSuffix("its state is "+state+": "+cause, ": ")
		return cloud.Progress{Done: true, Failure: &cloud.Error{Kind: cloud.Invalid, Code: jsondoc.Text(jsondoc.Get(task, "error.code")), Message: message}}, nil
	}
	return cloud.Progress{Detail: strings.TrimSuffix(state+", "+jsondoc.Text(task["current_stage"]), ", ")}, nil
}

func errPaused(subject, cause string) error {
	return fmt.Errorf("%s, and keeps the cluster busy. Give cluster_upgrade the state resumed or cancelled, and then run this task again",
		strings.TrimSuffix(subject+" is paused: "+cause, ": "))
}

// TaskEnded tells whether an entry of Tasks has succeeded or failed.
func TaskEnded(task jsondoc.Object) bool {
	return slices.Contains(slices.Concat(succeededTaskStates, failedTaskStates), strings.ToLower(jsondoc.Text(task["state"])))
}

// Task is what ACK tells of one task, which is more than the list of tasks has.
type Task struct {
	ID      string
	Target  string // the id of a cluster or a pool
	Created time.Time
	// Succeeded can be true although it failed for some nodes.
	Ended, Succeeded bool
	// Reached and Failed hold the instances that the task names.
	Reached, Failed []string
}

// Task reads one task.
func (c *Client) Task(ctx context.Context, id string) (Task, error) {
	task, err := c.Get(ctx, describeTask.Request(nil, id))
	return Task{
		ID: id, Target: jsondoc.GetAs[string](task, "target.id"), Created: jsondoc.Time(task["created"]),
		Ended: TaskEnded(task), Succeeded: slices.Contains(succeededTaskStates, strings.ToLower(jsondoc.Text(task["state"]))),
		Reached: taskParts(task, "success"), Failed: taskParts(task, "failed"),
	}, err
}

func taskParts(task jsondoc.Object, status string) []string {
	return jsondoc.Pluck(lo.Filter(jsondoc.Objects(task["task_result"]), func(part jsondoc.Object, _ int) bool { return part["status"] == status }), "data")
}

// Tasks lists a cluster's tasks, back to at least 30 days ago.
func (c *Client) Tasks(ctx context.Context, clusterID string) ([]jsondoc.Object, error) {
	return c.allPages(ctx, describeTasks, taskPaging, nil, clusterID)
}

// PausedTask returns as paused an error that describes a paused task of the cluster, or nil.
func (c *Client) PausedTask(ctx context.Context, clusterID string) (paused, err error) {
	tasks, err := c.Tasks(ctx, clusterID)
	for _, task := range tasks {
		if strings.EqualFold(jsondoc.Text(task["state"]), "paused") {
			return errPaused("the task "+jsondoc.Text(task["task_id"]), jsondoc.GetAs[string](task, "error.message")), nil
		}
	}
	return nil, err
}
