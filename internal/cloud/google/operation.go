package google

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"
	"google.golang.org/api/container/v1"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// Start sends a write and returns its operation, or nil if the reply says that the work is done.
// location is the escaped path of the zone or region that holds the operation.
func (c *Client) Start(ctx context.Context, r Request, location string) (*cloud.Operation, error) {
	reply, err := c.Do(ctx, r)
	if err != nil {
		return nil, err
	}
	name := jsondoc.Text(reply["name"])
	if r.API == GKEOnPrem && (name == "" || reply["done"] == true) {
		return nil, onPremProgress(reply).Failure
	}
	return c.operation(r.API, location, name)
}

// operation returns an Operation that polls at the configured endpoint, never at a link in a reply.
func (c *Client) operation(api API, location, name string) (*cloud.Operation, error) {
	if name == "" {
		return nil, errors.New("the reply names no operation")
	}
	id := path.Base(name)
	poll := map[API]func(context.Context, string) (cloud.Progress, error){
		Container: c.pollGKE, Compute: c.pollCompute, GKEOnPrem: c.pollOnPrem,
	}[api]
	return &cloud.Operation{ID: id, Poll: func(ctx context.Context) (cloud.Progress, error) {
		return poll(ctx, location+"/"+cloud.Path("operations", id))
	}}, nil
}

func (c *Client) pollGKE(ctx context.Context, path string) (cloud.Progress, error) {
	operation, err := callGKE(ctx, c, path, func(api gkeLocations, name string) (*container.Operation, error) {
		return api.Operations.Get(name).Context(ctx).Do()
	})
	switch {
	case err != nil:
		return cloud.Progress{}, err
	case slices.Contains([]string{"PENDING", "RUNNING", "ABORTING"}, operation.Status):
		return cloud.Progress{Detail: gkeProgress(operation)}, nil
	case operation.Status != "DONE":
		return cloud.Progress{}, fmt.Errorf("its status %q is unknown", operation.Status)
	case operation.Error != nil && (operation.Error.Code != 0 || operation.Error.Message != ""):
		return cloud.Progress{Done: true, Failure: rpcError(operation.Error.Code, operation.Error.Message)}, nil
	case operation.StatusMessage != "": // Some failures are reported only in this older field.
		return cloud.Progress{Done: true, Failure: &cloud.Error{Kind: cloud.Invalid, Message: operation.StatusMessage}}, nil
	}
	return cloud.Progress{Done: true}, nil
}

// gkeProgress describes a running operation. Its metrics come in pairs: X or X_DONE, and X_TOTAL.
func gkeProgress(operation *container.Operation) string {
	parts := []string{humanize(operation.Status)}
	if operation.Detail != "" {
		parts = append(parts, operation.Detail)
	}
	if operation.Progress != nil {
		metrics := lo.Compact(operation.Progress.Metrics)
		values := lo.Associate(metrics, func(metric *container.Metric) (string, int64) { return metric.Name, metric.IntValue })
		for _, metric := range metrics {
			if stage, isTotal := strings.CutSuffix(metric.Name, "_TOTAL"); isTotal {
				parts = append(parts, fmt.Sprintf("%s %d/%d", humanize(stage), max(values[stage], values[stage+"_DONE"]), metric.IntValue))
			}
		}
	}
	return strings.Join(parts, ", ")
}

// pollCompute reads a zonal or regional Compute Engine operation.
func (c *Client) pollCompute(ctx context.Context, path string) (cloud.Progress, error) {
	operation, err := c.Get(ctx, Compute, path)
	switch status := jsondoc.Text(operation["status"]); {
	case err != nil:
		return cloud.Progress{}, err
	case status == "PENDING" || status == "RUNNING":
		return cloud.Progress{Detail: humanize(status)}, nil
	case status != "DONE":
		return cloud.Progress{}, fmt.Errorf("its status %q is unknown", status)
	case jsondoc.AsObject(operation["error"]) == nil:
		return cloud.Progress{Done: true}, nil
	}
	var causes []string
	for _, cause := range jsondoc.Objects(jsondoc.Get(operation, "error.errors")) {
		causes = append(causes, jsondoc.Text(cause["code"])+": "+jsondoc.Text(cause["message"]))
	}
	message := cmp.Or(strings.Join(causes, "; "), jsondoc.Text(operation["httpErrorMessage"]))
	return cloud.Progress{Done: true, Failure: &cloud.Error{Kind: cloud.Invalid, Message: message}}, nil
}

// humanize turns NODES_DONE into "nodes done".
func humanize(enum string) string { return strings.ToLower(strings.ReplaceAll(enum, "_", " ")) }
