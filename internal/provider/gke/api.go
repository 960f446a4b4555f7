package gke

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
)

// site is one project's zone or region.
type site struct {
	*google.Client
	location string
	warn     func(string)
	offered  *google.Versions
}

func (s *site) path(below ...string) string {
	return cloud.Path(append([]string{"projects", s.Project, "locations", s.location}, below...)...)
}

// name is path without escaping, as the API spells a resource's name.
func (s *site) name(below ...string) string {
	return strings.Join(append([]string{"projects", s.Project, "locations", s.location}, below...), "/")
}

func (s *site) where() string { return fmt.Sprintf("in %s of project %s", s.location, s.Project) }

func (s *site) versions(ctx context.Context) (google.Versions, error) {
	if s.offered == nil {
		offered, err := s.GKEVersions(ctx, s.path())
		if err != nil {
			return offered, fmt.Errorf("read the versions on offer: %w", err)
		}
		s.offered = &offered
	}
	return *s.offered, nil
}

func (s *site) observe(ctx context.Context, path string) (reconcile.Observation, error) {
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
	return reconcile.Observed(object, err, "status", phases, reasons...)
}

// observations reads a list's entries. An unknown status does not hide one.
func observations(entries []any) []reconcile.Observation {
	found := make([]reconcile.Observation, len(entries))
	for i, entry := range entries {
		found[i], _ = observation(jsondoc.GetAs[jsondoc.Object](entry, ""), nil)
	}
	return found
}

// write returns the Start of a step that sends one request.
func (s *site) write(method, path string, body jsondoc.Object) reconcile.Start {
	return func(ctx context.Context, _ string) (*cloud.Operation, error) {
		reply, err := s.Do(ctx, google.Request{API: google.Container, Method: method, Path: path, Body: body})
		if err != nil {
			return nil, err
		}
		id := jsondoc.GetAs[string](reply, "name")
		if id == "" {
			return nil, errors.New("the reply names no operation")
		}
		// It is polled at the configured endpoint, never at the link in a reply.
		poll := func(ctx context.Context) (cloud.Progress, error) {
			return s.GKEOperation(ctx, s.path("operations", id))
		}
		return &cloud.Operation{ID: id, Poll: poll}, nil
	}
}

// updateCluster is clusters.update, which takes one change a call.
func (s *site) updateCluster(cluster string, update jsondoc.Object) reconcile.Start {
	return s.write(http.MethodPut, s.path("clusters", cluster), jsondoc.Object{"update": update})
}
