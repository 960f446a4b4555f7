package gke

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/field"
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

// name is path for the typed client, which does its own escaping.
func (s *site) name(below ...string) string {
	return strings.Join(append([]string{"projects", s.Project, "locations", s.location}, below...), "/")
}

func (s *site) where() string { return fmt.Sprintf("in %s of project %s", s.location, s.Project) }

func (s *site) versions(ctx context.Context) (google.Versions, error) {
	if s.offered == nil {
		offered, err := s.GKE().Versions(ctx, s.name())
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

func observation(object field.Object, err error) (reconcile.Observation, error) {
	reasons := []string{field.GetAs[string](object, "statusMessage")}
	for _, condition := range field.GetAs[[]any](object, "conditions") {
		reasons = append(reasons, field.GetAs[string](condition, "message"))
	}
	return reconcile.Observed(object, err, "status", phases, reasons...)
}

// observations reads a list's entries. An unknown status does not hide one.
func observations(entries []any) []reconcile.Observation {
	found := make([]reconcile.Observation, len(entries))
	for i, entry := range entries {
		found[i], _ = observation(field.GetAs[field.Object](entry, ""), nil)
	}
	return found
}

// write returns the Start of a step that sends one JSON request.
func (s *site) write(method, path string, body field.Object) reconcile.Start {
	return s.started(func(ctx context.Context) (string, error) {
		reply, err := s.Do(ctx, google.Request{API: google.Container, Method: method, Path: path, Body: body})
		return field.GetAs[string](reply, "name"), err
	})
}

// updateCluster is clusters.update, which takes one change a call.
func (s *site) updateCluster(cluster string, update field.Object) reconcile.Start {
	return s.write(http.MethodPut, s.path("clusters", cluster), field.Object{"update": update})
}

func (s *site) started(send func(ctx context.Context) (operationID string, err error)) reconcile.Start {
	return func(ctx context.Context, _ string) (*reconcile.Operation, error) {
		id, err := send(ctx)
		if err != nil {
			return nil, err
		}
		if id == "" || cloud.Path(id) != id {
			return nil, errors.New("the reply names no usable operation")
		}
		// It is polled at the configured endpoint, never at the link in a reply.
		poll := func(ctx context.Context) (cloud.Progress, error) {
			return s.GKE().Operation(ctx, s.name("operations", id))
		}
		return &reconcile.Operation{ID: id, Poll: poll}, nil
	}
}
