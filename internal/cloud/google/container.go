package google

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// Versions is what GKE offers in one location.
type Versions struct {
	Masters, Nodes []string
	Default        string
	Channels       map[string]Channel
}

// Channel is what one release channel offers.
type Channel struct {
	Valid   []string
	Default string
}

// GKEVersions reads the server configuration of the location at that path.
func (c *Client) GKEVersions(ctx context.Context, location string) (Versions, error) {
	config, err := c.Get(ctx, Container, location+"/serverConfig")
	versions := Versions{
		Masters: texts(config["validMasterVersions"]), Nodes: texts(config["validNodeVersions"]),
		Default: text(config, "defaultClusterVersion"), Channels: map[string]Channel{},
	}
	for _, channel := range jsondoc.Objects(config["channels"]) {
		versions.Channels[text(channel, "channel")] = Channel{Valid: texts(channel["validVersions"]), Default: text(channel, "defaultVersion")}
	}
	return versions, err
}

// GKEOperation polls once.
func (c *Client) GKEOperation(ctx context.Context, path string) (cloud.Progress, error) {
	operation, err := c.Get(ctx, Container, path)
	if err != nil {
		return cloud.Progress{}, err
	}
	switch status := text(operation, "status"); status {
	case "PENDING", "RUNNING", "ABORTING":
		return cloud.Progress{Detail: gkeProgress(operation)}, nil
	case "DONE":
		return cloud.Progress{Done: true, Failure: gkeFailure(operation)}, nil
	default:
		return cloud.Progress{}, fmt.Errorf("its status %q is unknown", status)
	}
}

// gkeFailure looks in both places where a finished operation reports an error.
func gkeFailure(operation map[string]any) error {
	if code, message := integer(operation, "error", "code"), text(operation, "error", "message"); code != 0 || message != "" {
		return RPCError(code, message)
	}
	if message := text(operation, "statusMessage"); message != "" {
		return &cloud.Error{Kind: cloud.Invalid, Message: message}
	}
	return nil
}

// gkeProgress reads metrics that come in pairs: X or X_DONE, and X_TOTAL.
func gkeProgress(operation map[string]any) string {
	parts := []string{words(text(operation, "status"))}
	if detail := text(operation, "detail"); detail != "" {
		parts = append(parts, detail)
	}
	metrics, values := jsondoc.Objects(member(operation, "progress", "metrics")), map[string]int64{}
	for _, metric := range metrics {
		values[text(metric, "name")] = integer(metric, "intValue")
	}
	for _, metric := range metrics {
		if stage, isTotal := strings.CutSuffix(text(metric, "name"), "_TOTAL"); isTotal {
			parts = append(parts, fmt.Sprintf("%s %d/%d", words(stage), max(values[stage], values[stage+"_DONE"]), values[stage+"_TOTAL"]))
		}
	}
	return strings.Join(parts, ", ")
}

// DeleteCluster deletes a GKE cluster of the location at that path.
func (c *Client) DeleteCluster(ctx context.Context, location, cluster string) (*cloud.Operation, error) {
	return c.Start(ctx, Request{API: Container, Method: http.MethodDelete, Path: location + "/" + cloud.Path("clusters", cluster)}, location)
}

// DeleteNodePool deletes a pool of a GKE cluster.
func (c *Client) DeleteNodePool(ctx context.Context, location, cluster, pool string) (*cloud.Operation, error) {
	return c.Start(ctx, Request{API: Container, Method: http.MethodDelete, Path: location + "/" + cloud.Path("clusters", cluster, "nodePools", pool)}, location)
}

// SetNodePoolSize sets the number of nodes in each of a pool's zones.
func (c *Client) SetNodePoolSize(ctx context.Context, location, cluster, pool string, size int64) (*cloud.Operation, error) {
	path := location + "/" + cloud.Path("clusters", cluster, "nodePools", pool) + ":setSize"
	return c.Start(ctx, Request{API: Container, Method: http.MethodPost, Path: path, Body: jsondoc.Object{"nodeCount": size}}, location)
}
