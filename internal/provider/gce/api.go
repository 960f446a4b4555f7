// Package gce describes Compute Engine's sole-tenant node groups and node templates.
package gce

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"strings"
	"sync"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

var (
	groupSchema    = sync.OnceValue(specOfNodeGroup.Build)
	templateSchema = sync.OnceValue(specOfNodeTemplate.Build)
)

// collection is the node groups of one zone, or the templates of one region.
type collection struct {
	*google.Client
	scope, place, kind string // zones, us-central1-a, nodeGroups
	warn               func(string)
}

func newCollection(t *ansible.Task, options google.Options, scope, place, kind string) (collection, error) {
	client, err := google.New(options, t.Host())
	option := strings.TrimSuffix(scope, "s")
	problems := []error{ansible.CheckName(option, "gcp_location", place), client.NeedProject(), err}
	if isRegion := place == google.RegionOf(place); isRegion != (scope == "regions") {
		problems = append(problems, schema.OptionErrorf(option, "%q is not a %s", place, option))
	}
	return collection{Client: client, scope: scope, place: place, kind: kind, warn: t.Warn}, errors.Join(problems...)
}

func (c collection) path(below ...string) string {
	return cloud.Path(append([]string{"projects", c.Project, c.scope, c.place, c.kind}, below...)...)
}

func (c collection) String() string { return c.path() }

var phases = map[string]reconcile.Phase{
	"CREATING": reconcile.Creating, "READY": reconcile.Ready, "DELETING": reconcile.Deleting, "INVALID": reconcile.Failed,
}

func observation(object jsondoc.Object, err error) (reconcile.Observation, error) {
	return reconcile.Observed(object, err, "status", phases, jsondoc.GetAs[string](object, "statusMessage"))
}

// member is one resource of a collection.
type member struct {
	collection
	name string
}

func (m member) read(ctx context.Context) (reconcile.Observation, error) {
	return observation(m.Get(ctx, google.Compute, m.path(m.name)))
}

// write returns the Start of one request. Its requestId makes Compute ignore a repeat.
func (m member) write(method, path string, query url.Values, body jsondoc.Object) reconcile.Start {
	return func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		parameters := url.Values{"requestId": {requestID}}
		maps.Copy(parameters, query)
		reply, err := m.Do(ctx, google.Request{API: google.Compute, Method: method, Path: path, Query: parameters, Body: body})
		if err != nil {
			return nil, err
		}
		id := jsondoc.GetAs[string](reply, "name")
		if id == "" {
			return nil, errors.New("the reply names no operation")
		}
		return &cloud.Operation{ID: id, Poll: func(ctx context.Context) (cloud.Progress, error) {
			return m.ComputeOperation(ctx, cloud.Path("projects", m.Project, m.scope, m.place, "operations", id))
		}}, nil
	}
}

// preview is what check mode returns for a new resource, so that a later task can refer to it.
func (m member) preview(body jsondoc.Object) jsondoc.Object {
	preview := jsondoc.Clone(body)
	preview["selfLink"] = "https://www.googleapis.com/compute/v1/" + m.path(m.name)
	return preview
}

func (m member) describe(noun string) string {
	return fmt.Sprintf("%s %s in %s of project %s", noun, m.name, m.place, m.Project)
}

func (m member) ConnectionDetails(have reconcile.Observation) kube.ConnectionDetails {
	return kube.ConnectionDetails{Names: []string{"compute:" + m.path(m.name)}, Data: map[string]string{
		"id": m.path(m.name), "name": m.name, "location": m.place, "project": m.Project, "selfLink": jsondoc.GetAs[string](have.Object, "selfLink"),
	}}
}
