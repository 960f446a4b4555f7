// Package gce holds Compute Engine's sole-tenant kinds: node groups and node templates.
package gce

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Provider is Compute Engine's sole tenancy. It has no clusters.
var Provider = &provider.Provider{Name: "sole_tenant", Cloud: gcp.Cloud, ParseRef: parseRef}

// parallelWrites bounds a stack's writes to groups or templates. Compute's own quota is far higher.
const parallelWrites = 5

func parseRef(given any) (provider.Ref, bool) {
	_, parts := gcp.ParseLink(given)
	if ref, ok := gcp.RefOf(parts, "nodeGroups"); ok {
		ref.Role = provider.RoleNodeGroup
		return ref, true
	}
	ref, ok := gcp.RefOf(parts, "nodeTemplates")
	ref.Role = provider.RoleNodeTemplate
	return ref, ok
}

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

func (c collection) read(ctx context.Context, name string) (reconcile.Observation, error) {
	return observation(c.Get(ctx, google.Compute, c.path(name)))
}

// everywhere lists the resources of this kind in the whole project, and the locations that did not answer.
func (c collection) everywhere(ctx context.Context, parameters url.Values) (found []jsondoc.Object, unreachable []string, err error) {
	request := google.Request{
		API: google.Compute, Method: http.MethodGet, Path: cloud.Path("projects", c.Project, "aggregated", c.resource),
		Query: lo.Assign(parameters, url.Values{"returnPartialSuccess": {"true"}}),
	}
	pages, err := c.Pages(ctx, request)
	if cloud.KindOf(err) == cloud.Invalid {
		request.Query = parameters // the discovery document does not list the parameter, so a server may refuse it
		pages, err = c.Pages(ctx, request)
	}
	for _, page := range pages {
		scopes := jsondoc.AsObject(page["items"])
		for _, scope := range slices.Sorted(maps.Keys(scopes)) {
			found = append(found, jsondoc.Objects(jsondoc.Get(scopes[scope], c.resource))...)
			if jsondoc.Get(scopes[scope], "warning.code") == "UNREACHABLE" {
				unreachable = append(unreachable, scope)
			}
		}
		unreachable = append(unreachable, jsondoc.Strings(page["unreachables"])...)
	}
	return found, lo.Uniq(lo.Map(unreachable, func(scope string, _ int) string { return path.Base(scope) })), err
}

func locationOf(resource jsondoc.Object) string {
	parts := schema.LinkParts(jsondoc.Text(resource["selfLink"]))
	return cmp.Or(parts["zones"], parts["regions"])
}

var phases = map[string]reconcile.Phase{
	"CREATING": reconcile.Creating, "READY": reconcile.Ready, "DELETING": reconcile.Deleting, "INVALID": reconcile.Failed,
}

func observation(object jsondoc.Object, err error) (reconcile.Observation, error) {
	observed, err := reconcile.NewObservation(object, err, "status", phases, jsondoc.GetAs[string](object, "statusMessage"))
	observed.UID = jsondoc.Text(object["id"])
	return observed, err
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
	return errors.Join(o.readFilters(), err)
}

func (o *query) readFilters() (err error) {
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
	return o.named(objects), err
}

func (o *query) named(objects []jsondoc.Object) []reconcile.Observation {
	objects = slices.DeleteFunc(objects, func(object jsondoc.Object) bool { return o.Name != "" && object["name"] != o.Name })
	return reconcile.Observations(objects, observation)
}
