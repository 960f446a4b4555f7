package alibaba

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

var failedTaskStates = []string{"fail", "failed", "error", "timeout", "canceled", "cancelled"}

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
	case state == "success" || state == "succeeded":
		failed := lo.Filter(jsondoc.Objects(task["task_result"]), func(part jsondoc.Object, _ int) bool { return part["status"] == "failed" })
		if len(failed) > 0 {
			warn(fmt.Sprintf("the task %s ended, but it failed for %s", id, strings.Join(jsondoc.Pluck(failed, "data"), ", ")))
		}
		return cloud.Progress{Done: true}, nil
	case state == "paused":
		return cloud.Progress{}, errPaused("it", id, cause)
	case slices.Contains(failedTaskStates, state), cause != "" && state != "running" && state != "pending":
		message := strings.TrimSuffix("its state is "+state+": "+cause, ": ")
		return cloud.Progress{Done: true, Failure: &cloud.Error{Kind: cloud.Invalid, Code: jsondoc.Text(jsondoc.Get(task, "error.code")), Message: message}}, nil
	}
	return cloud.Progress{Detail: strings.TrimSuffix(state+", "+jsondoc.Text(task["current_stage"]), ", ")}, nil
}

func errPaused(subject, id, cause string) error {
	return fmt.Errorf("%s, and keeps the cluster busy. Resume or cancel it in the console, or with: aliyun cs POST /tasks/%s/resume",
		strings.TrimSuffix(subject+" is paused: "+cause, ": "), id)
}

// Tasks lists the latest tasks of a cluster.
func (c *Client) Tasks(ctx context.Context, clusterID string) ([]jsondoc.Object, error) {
	return c.List(ctx, describeTasks.Request(jsondoc.Object{"page_size": 100}, clusterID), "tasks")
}

// PausedTask returns an error that describes a paused task of the cluster, or nil. It only spares a wait, so a failed read gives nil.
func (c *Client) PausedTask(ctx context.Context, clusterID string) error {
	tasks, _ := c.Tasks(ctx, clusterID)
	for _, task := range tasks {
		if id := jsondoc.Text(task["task_id"]); strings.EqualFold(jsondoc.Text(task["state"]), "paused") {
			return errPaused("the task "+id, id, jsondoc.GetAs[string](task, "error.message"))
		}
	}
	return nil
}
