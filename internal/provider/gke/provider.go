// Package gke holds the kinds of Google Kubernetes Engine: clusters and node pools.
package gke

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
)

// Provider is GKE.
var Provider = &provider.Provider{Name: "gke", Cloud: gcp.Cloud, ParseRef: parseRef, NewClusterLister: gcp.ClusterLister(listClusters)}

func parseRef(given any) (provider.Ref, bool) {
	_, parts := gcp.ParseLink(given)
	ref, ok := gcp.RefOf(parts, "clusters")
	if pool := parts["nodePools"]; pool != "" {
		ref.Name, ref.ClusterName = pool, ref.Name
	}
	return ref, ok
}

// locationScope adds GKE's calls to a zone or region.
type locationScope struct {
	gcp.Scope
	offered *google.Versions // cached
}

// name is Path without escaping, as the API spells a resource's name.
func (s *locationScope) name(below ...string) string {
	return strings.Join(append([]string{"projects", s.Project, "locations", s.Location}, below...), "/")
}

func (s *locationScope) versions(ctx context.Context) (google.Versions, error) {
	if s.offered == nil {
		offered, err := s.GKEVersions(ctx, s.Path())
		if err != nil {
			return offered, fmt.Errorf("read the versions on offer: %w", err)
		}
		s.offered = &offered
	}
	return *s.offered, nil
}

func (s *locationScope) observe(ctx context.Context, path string) (reconcile.Observation, error) {
	return observation(s.Get(ctx, google.Container, path))
}

var phases = map[string]reconcile.Phase{
	"PROVISIONING":       reconcile.Creating,
	"RUNNING":            reconcile.Ready,
	"RECONCILING":        reconcile.Busy,
	"STOPPING":           reconcile.Deleting,
	"DEGRADED":           reconcile.Degraded,
	"RUNNING_WITH_ERROR": reconcile.Degraded,
	"ERROR":              reconcile.Failed,
}

func observation(object jsondoc.Object, err error) (reconcile.Observation, error) {
	reasons := []string{jsondoc.GetAs[string](object, "statusMessage")}
	for _, condition := range jsondoc.GetAs[[]any](object, "conditions") {
		reasons = append(reasons, jsondoc.GetAs[string](condition, "message"))
	}
	return reconcile.NewObservation(object, err, "status", phases, reasons...)
}

// write returns the StartFunc of a step that sends a document.
func (s *locationScope) write(method, path string, body jsondoc.Object) reconcile.StartFunc {
	return func(ctx context.Context, _ string) (*cloud.Operation, error) {
		return s.Start(ctx, google.Request{API: google.Container, Method: method, Path: path, Body: body}, s.Path())
	}
}

func (s *locationScope) deleteNodePool(cluster, pool string) reconcile.StartFunc {
	return func(ctx context.Context, _ string) (*cloud.Operation, error) {
		return s.DeleteNodePool(ctx, s.Path(), cluster, pool)
	}
}

// updateCluster is clusters.update, which takes one change a call.
func (s *locationScope) updateCluster(cluster string, update jsondoc.Object) reconcile.StartFunc {
	return s.write(http.MethodPut, s.Path("clusters", cluster), jsondoc.Object{"update": update})
}
