package google

import (
	"context"
	"errors"
	"path"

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
	name := jsondoc.GetAs[string](reply, "name")
	if r.API == GKEOnPrem && (name == "" || reply["done"] == true) {
		return nil, OnPremProgress(reply).Failure
	}
	return c.operation(r.API, location, name)
}

// operation polls at the configured endpoint, never at a link in a reply.
func (c *Client) operation(api API, location, name string) (*cloud.Operation, error) {
	if name == "" {
		return nil, errors.New("the reply names no operation")
	}
	id := path.Base(name)
	poll := map[API]func(context.Context, string) (cloud.Progress, error){
		Container: c.GKEOperation, Compute: c.ComputeOperation, GKEOnPrem: c.onPremOperation,
	}[api]
	return &cloud.Operation{ID: id, Poll: func(ctx context.Context) (cloud.Progress, error) {
		return poll(ctx, location+"/"+cloud.Path("operations", id))
	}}, nil
}

func (c *Client) onPremOperation(ctx context.Context, path string) (cloud.Progress, error) {
	operation, err := c.Get(ctx, GKEOnPrem, path)
	return OnPremProgress(operation), err
}
