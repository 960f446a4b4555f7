package google

import (
	"context"
	"fmt"
	"strings"

	"google.golang.org/api/container/v1"
	"google.golang.org/api/option"

	"cloudkube/clusters/internal/cloud"
)

// GKE makes the calls of the container API whose shape is fixed. Names are full resource names.
type GKE struct{ client *Client }

// GKE returns those calls.
func (c *Client) GKE() GKE { return GKE{c} }

func callGKE[T any](ctx context.Context, g GKE, call func(*container.ProjectsLocationsService) (*T, error)) (*T, error) {
	service, err := container.NewService(ctx, option.WithHTTPClient(g.client.http), option.WithEndpoint(g.client.roots[Container]))
	if err != nil {
		return nil, fmt.Errorf("set up the GKE client: %w", err)
	}
	reply, err := call(service.Projects.Locations)
	if err == nil && reply == nil {
		return nil, &cloud.Error{Kind: cloud.Transient, Message: "the reply is empty"}
	}
	return reply, Container.Classify(err)
}

func startGKE(ctx context.Context, g GKE, call func(*container.ProjectsLocationsService) (*container.Operation, error)) (string, error) {
	operation, err := callGKE(ctx, g, call)
	if err != nil {
		return "", err
	}
	return operation.Name, nil
}

// DeleteCluster returns the operation's id.
func (g GKE) DeleteCluster(ctx context.Context, name string) (string, error) {
	return startGKE(ctx, g, func(s *container.ProjectsLocationsService) (*container.Operation, error) {
		return s.Clusters.Delete(name).Context(ctx).Do()
	})
}

// DeleteNodePool returns the operation's id.
func (g GKE) DeleteNodePool(ctx context.Context, name string) (string, error) {
	return startGKE(ctx, g, func(s *container.ProjectsLocationsService) (*container.Operation, error) {
		return s.Clusters.NodePools.Delete(name).Context(ctx).Do()
	})
}

// SetSize returns the operation's id.
func (g GKE) SetSize(ctx context.Context, pool string, perZone int64) (string, error) {
	return startGKE(ctx, g, func(s *container.ProjectsLocationsService) (*container.Operation, error) {
		size := &container.SetNodePoolSizeRequest{NodeCount: perZone, ForceSendFields: []string{"NodeCount"}}
		return s.Clusters.NodePools.SetSize(pool, size).Context(ctx).Do()
	})
}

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

// Versions reads a location's server configuration.
func (g GKE) Versions(ctx context.Context, location string) (Versions, error) {
	config, err := callGKE(ctx, g, func(s *container.ProjectsLocationsService) (*container.ServerConfig, error) {
		return s.GetServerConfig(location).Context(ctx).Do()
	})
	if err != nil {
		return Versions{}, err
	}
	versions := Versions{
		Masters: config.ValidMasterVersions, Nodes: config.ValidNodeVersions,
		Default: config.DefaultClusterVersion, Channels: map[string]Channel{},
	}
	for _, channel := range config.Channels {
		versions.Channels[channel.Channel] = Channel{Valid: channel.ValidVersions, Default: channel.DefaultVersion}
	}
	return versions, nil
}

// Operation polls once.
func (g GKE) Operation(ctx context.Context, name string) (cloud.Progress, error) {
	operation, err := callGKE(ctx, g, func(s *container.ProjectsLocationsService) (*container.Operation, error) {
		return s.Operations.Get(name).Context(ctx).Do()
	})
	if err != nil {
		return cloud.Progress{}, err
	}
	switch operation.Status {
	case "PENDING", "RUNNING", "ABORTING":
		return cloud.Progress{Detail: gkeProgress(operation)}, nil
	case "DONE":
		return cloud.Progress{Done: true, Failure: gkeFailure(operation)}, nil
	}
	return cloud.Progress{}, fmt.Errorf("its status %q is unknown", operation.Status)
}

// gkeFailure looks in both places where a finished operation reports an error.
func gkeFailure(operation *container.Operation) error {
	if failure := operation.Error; failure != nil && (failure.Code != 0 || failure.Message != "") {
		return RPCError(failure.Code, failure.Message)
	}
	if operation.StatusMessage != "" {
		return &cloud.Error{Kind: cloud.Invalid, Message: operation.StatusMessage}
	}
	return nil
}

// gkeProgress reads metrics that come in pairs: X or X_DONE, and X_TOTAL.
func gkeProgress(operation *container.Operation) string {
	parts := []string{strings.ToLower(operation.Status)}
	if operation.Detail != "" {
		parts = append(parts, operation.Detail)
	}
	if operation.Progress == nil {
		return strings.Join(parts, ", ")
	}
	values := map[string]int64{}
	for _, metric := range operation.Progress.Metrics {
		values[metric.Name] = metric.IntValue
	}
	for _, metric := range operation.Progress.Metrics {
		if stage, isTotal := strings.CutSuffix(metric.Name, "_TOTAL"); isTotal {
			label := strings.ToLower(strings.ReplaceAll(stage, "_", " "))
			parts = append(parts, fmt.Sprintf("%s %d/%d", label, max(values[stage], values[stage+"_DONE"]), metric.IntValue))
		}
	}
	return strings.Join(parts, ", ")
}
