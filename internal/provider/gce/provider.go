// Package gce holds Compute Engine's sole-tenant kinds: node groups and node templates.
package gce

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Provider is Compute Engine's sole tenancy. It has no clusters.
var Provider = &provider.Provider{Name: "sole_tenant", Cloud: gcp.Cloud, ParseRef: func(given any) (provider.Ref, bool) {
	_, parts := gcp.ParseLink(given)
	if ref, ok := gcp.RefOf(parts, "nodeGroups"); ok {
		return ref, true
	}
	return gcp.RefOf(parts, "nodeTemplates")
}}

// collection is the node groups of one zone, or the templates of one region.
type collection struct {
	gcp.Scope
	resource string // nodeGroups or nodeTemplates
}

// newCollection checks location, which is the value of option: zone or region.
func newCollection(d options.Decoded, o gcp.Options, option, location, resource string) (collection, error) {
	scope, err := o.NewScope(d, location)
	scope.Collection = option + "s"
	errs := []error{options.CheckName(option, "gcp_location", location), err}
	if isRegion := location == google.RegionOf(location); isRegion != (option == "region") {
		errs = append(errs, schema.OptionErrorf(option, "%q is not a %s", location, option))
	}
	return collection{scope, resource}, errors.Join(errs...)
}

func (c collection) path(below ...string) string {
	return c.Path(append([]string{c.resource}, below...)...)
}

func (c collection) String() string { return c.path() }

var phases = map[string]reconcile.Phase{
	"CREATING": reconcile.Creating, "READY": reconcile.Ready, "DELETING": reconcile.Deleting, "INVALID": reconcile.Failed,
}

func observation(object jsondoc.Object, err error) (reconcile.Observation, error) {
	return reconcile.NewObservation(object, err, "status", phases, jsondoc.GetAs[string](object, "statusMessage"))
}

// member is one resource of a collection.
type member struct {
	collection
	name string
}

func (m member) read(ctx context.Context) (reconcile.Observation, error) {
	return observation(m.Get(ctx, google.Compute, m.path(m.name)))
}

// write returns the StartFunc of one request. Its requestId makes Compute ignore a repeat.
func (m member) write(method, path string, query url.Values, body jsondoc.Object) reconcile.StartFunc {
	return func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		parameters := lo.Assign(query, url.Values{"requestId": {requestID}})
		return m.Start(ctx, google.Request{API: google.Compute, Method: method, Path: path, Query: parameters, Body: body}, m.Path())
	}
}

func (m member) NameFacts() jsondoc.Object {
	return jsondoc.Object{"name": m.name, "selfLink": "https://www.googleapis.com/compute/v1/" + m.path(m.name)}
}

func (m member) ConnectionDetails(observed reconcile.Observation) kube.ConnectionDetails {
	return kube.ConnectionDetails{Names: []string{"compute:" + m.path(m.name)}, Data: map[string]string{
		"id": m.path(m.name), "name": m.name, "location": m.Location, "project": m.Project, "selfLink": jsondoc.GetAs[string](observed.Object, "selfLink"),
	}}
}

// query holds what both _info modules share.
type query struct {
	Name string `option:"name" format:"trimmed" validate:"omitempty,resource_name"`
	// Any type, because a filter may hold a comma and so must not be split like a list.
	Filters any         `option:"filters"`
	Cloud   gcp.Options `option:",squash"`

	collection
	parameters url.Values
}

func (o *query) validate(d options.Decoded, option, location, resource string) (err error) {
	o.collection, err = newCollection(d, o.Cloud, option, location, resource)
	given, isList := o.Filters.([]any)
	if !isList && !jsondoc.IsZero(o.Filters) {
		given = []any{o.Filters}
	}
	terms := make([]string, len(given))
	for i, filter := range given {
		text, isText := filter.(string)
		if !isText {
			err = errors.Join(schema.OptionErrorf("filters", "needs a list of texts, such as name = web"), err)
		}
		if terms[i] = text; len(given) > 1 {
			terms[i] = "(" + text + ")"
		}
	}
	if len(terms) > 0 {
		o.parameters = url.Values{"filter": {strings.Join(terms, " ")}}
	}
	return err
}

func (o *query) List(ctx context.Context) ([]reconcile.Observation, error) {
	objects, err := o.Client.List(ctx, google.Request{API: google.Compute, Method: http.MethodGet, Path: o.path(), Query: o.parameters}, "items")
	objects = slices.DeleteFunc(objects, func(object jsondoc.Object) bool { return o.Name != "" && object["name"] != o.Name })
	return reconcile.Observations(objects, observation), err
}
