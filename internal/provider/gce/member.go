package gce

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
)

// member is one resource of a collection.
type member struct {
	collection
	name string
	seen bool // it has existed during this task
}

func (m *member) observe(ctx context.Context) (reconcile.Observation, error) {
	observed, err := m.read(ctx, m.name)
	m.seen = m.seen || observed.Object != nil
	return observed, err
}

// warnOfNamesakes tells a task that found nothing to delete where the name does exist. It is a courtesy, so it never fails.
func (m *member) warnOfNamesakes(ctx context.Context) {
	if m.seen {
		return
	}
	all, _, _ := m.everywhere(ctx, nil)
	for _, other := range all {
		if location := locationOf(other); other["name"] == m.name && location != m.Location {
			m.Warn(fmt.Sprintf("%s was not found %s, so nothing was deleted; there is one of that name in %s", m.name, m.Where(), location))
		}
	}
}

// managed is a group or a template.
type managed interface {
	provider.Managed
	warnOfNamesakes(ctx context.Context)
}

func bind(r *provider.Request, resource managed) provider.Binding {
	b := r.Single(resource)
	if r.Absent() {
		b.Checks = append(b.Checks, func(ctx context.Context) error { resource.warnOfNamesakes(ctx); return nil })
	}
	return b
}

// write returns the StartFunc of one request. Its requestId makes Compute ignore a repeat.
func (m *member) write(method, path string, query url.Values, body jsondoc.Object) reconcile.StartFunc {
	return func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		parameters := lo.Assign(query, url.Values{"requestId": {requestID}})
		return m.Start(ctx, google.Request{API: google.Compute, Method: method, Path: path, Query: parameters, Body: body}, m.Path())
	}
}

func (m *member) NameFacts() jsondoc.Object {
	const root = "https://www.googleapis.com/compute/v1/"
	return jsondoc.Object{"name": m.name, "selfLink": root + m.path(m.name), strings.TrimSuffix(m.Collection, "s"): root + m.Path()}
}

func (m *member) ConnectionDetails(observed reconcile.Observation) kube.ConnectionDetails {
	return kube.ConnectionDetails{Names: []string{"compute:" + m.path(m.name)}, Data: map[string]string{
		"id": m.path(m.name), "name": m.name, "location": m.Location, "project": m.Project, "selfLink": jsondoc.GetAs[string](observed.Object, "selfLink"),
	}}
}
