package google

import (
	"context"
	"fmt"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// ComputeOperation polls a zone's or a region's operation once.
func (c *Client) ComputeOperation(ctx context.Context, path string) (cloud.Progress, error) {
	operation, err := c.Get(ctx, Compute, path)
	if err != nil {
		return cloud.Progress{}, err
	}
	switch status := fmt.Sprint(operation["status"]); status {
	case "PENDING", "RUNNING":
		return cloud.Progress{Detail: strings.ToLower(status)}, nil
	case "DONE":
		return cloud.Progress{Done: true, Failure: computeFailure(operation)}, nil
	default:
		return cloud.Progress{}, fmt.Errorf("its status %q is unknown", status)
	}
}

func computeFailure(operation map[string]any) error {
	failure, failed := operation["error"].(map[string]any)
	if !failed {
		return nil
	}
	var causes []string
	for _, cause := range jsondoc.Objects(failure["errors"]) {
		causes = append(causes, fmt.Sprintf("%v: %v", cause["code"], cause["message"]))
	}
	if causes == nil {
		causes = append(causes, fmt.Sprint(operation["httpErrorMessage"]))
	}
	return &cloud.Error{Kind: cloud.Invalid, Message: strings.Join(causes, "; ")}
}
