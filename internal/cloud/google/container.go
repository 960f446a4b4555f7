package google

import (
	"context"
	"fmt"
	"strings"

	"cloudkube/clusters/internal/cloud"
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
	for _, channel := range cloud.Objects(config["channels"]) {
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
	metrics, values := cloud.Objects(member(operation, "progress", "metrics")), map[string]int64{}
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
