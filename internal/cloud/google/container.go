package google

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"google.golang.org/api/container/v1"
	"google.golang.org/api/option"

	"cloudkube/clusters/internal/cloud"
)

func (c *Client) newGKEService() (*container.Service, error) {
	client := cloud.NewClient(cloud.RoundTripperFunc(func(request *http.Request) (*http.Response, error) {
		reply, err := c.authTransport(Container.classify)(request)
		if err == nil && reply.StatusCode == http.StatusNoContent {
			reply.StatusCode = http.StatusOK // The library accepts a 204 as an empty object, but rejects an empty 200.
		}
		return reply, err
	}), c.timeout)
	return container.NewService(context.Background(), option.WithHTTPClient(client), option.WithEndpoint(c.baseURLs[Container]), option.WithLogger(noLog))
}

type gkeLocations = *container.ProjectsLocationsService

// callGKE makes a typed call about the resource at an escaped path, and classifies its error.
func callGKE[T any](ctx context.Context, c *Client, path string, call func(api gkeLocations, name string) (*T, error)) (*T, error) {
	// The library does the escaping, but leaves slashes and dots as they are.
	name, err := url.PathUnescape(path)
	if err != nil || !fs.ValidPath(name) || strings.Count(name, "/") != strings.Count(path, "/") {
		return nil, &cloud.Error{Kind: cloud.Invalid, Message: fmt.Sprintf("%.200q is not the name of a GKE resource", path)}
	}
	service, err := c.newGKEService()
	if err != nil {
		return nil, &cloud.Error{Kind: cloud.Invalid, Message: "set up the GKE client: " + err.Error()}
	}
	reply, err := cloud.Paced(ctx, c.pacer, func() (*T, error) { return call(service.Projects.Locations, name) })
	if err == nil && reply == nil {
		err = errNotJSON
	}
	return reply, cloud.FromNetwork(err, Container.option())
}

// Versions is what GKE offers in one location.
type Versions = container.ServerConfig

// GKEVersions reads the server config of a location, given as an escaped path. Callers may share the result.
func (c *Client) GKEVersions(ctx context.Context, location string) (*Versions, error) {
	return cloud.ReadOnce(ctx, c.readKey(Container, location+"/serverConfig"), func() (*Versions, error) {
		return callGKE(ctx, c, location, func(api gkeLocations, name string) (*Versions, error) {
			return api.GetServerConfig(name).Context(ctx).Do()
		})
	})
}

// DeleteCluster deletes a GKE cluster. As in Start, location is an escaped path.
func (c *Client) DeleteCluster(ctx context.Context, location, cluster string) (*cloud.Operation, error) {
	return c.startGKE(ctx, location, cloud.Path("clusters", cluster), func(api gkeLocations, name string) (*container.Operation, error) {
		return api.Clusters.Delete(name).Context(ctx).Do()
	})
}

// DeleteNodePool deletes a pool of a GKE cluster.
func (c *Client) DeleteNodePool(ctx context.Context, location, cluster, pool string) (*cloud.Operation, error) {
	return c.startGKE(ctx, location, cloud.Path("clusters", cluster, "nodePools", pool), func(api gkeLocations, name string) (*container.Operation, error) {
		return api.Clusters.NodePools.Delete(name).Context(ctx).Do()
	})
}

// SetNodePoolSize sets the number of nodes in each of a pool's zones.
func (c *Client) SetNodePoolSize(ctx context.Context, location, cluster, pool string, size int64) (*cloud.Operation, error) {
	request := &container.SetNodePoolSizeRequest{NodeCount: size, ForceSendFields: []string{"NodeCount"}}
	return c.startGKE(ctx, location, cloud.Path("clusters", cluster, "nodePools", pool), func(api gkeLocations, name string) (*container.Operation, error) {
		return api.Clusters.NodePools.SetSize(name, request).Context(ctx).Do()
	})
}

func (c *Client) startGKE(ctx context.Context, location, resource string, call func(gkeLocations, string) (*container.Operation, error)) (*cloud.Operation, error) {
	operation, err := callGKE(ctx, c, location+"/"+resource, call)
	if err != nil {
		return nil, err
	}
	return c.operation(Container, location, operation.Name)
}
