package gce

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// query holds what both _info modules share.
type query struct {
	Name string `option:"name" format:"trimmed" validate:"omitempty,resource_name"`
	// Any type, because a filter may hold a comma and so must not be split like a list.
	Filters any         `option:"filters"`
	Cloud   gcp.Options `option:",squash"`

	collection
	parameters url.Values
}

type groupQuery struct {
	Zone         string `option:"zone" required:"true" format:"link_name" profile:"zone,location"`
	IncludeNodes bool   `option:"include_nodes" default:"false"`
	query        `option:",squash"`
}

func (q *groupQuery) Validate(d options.Decoded) error {
	return q.validate(d, "zone", q.Zone, "nodeGroups")
}

func (q *groupQuery) List(ctx context.Context) ([]reconcile.Observation, error) {
	found, err := q.query.List(ctx)
	if !q.IncludeNodes {
		return found, err
	}
	for _, group := range found {
		nodes, err := q.nodes(ctx, jsondoc.Text(group.Object["name"]))
		if err != nil && cloud.KindOf(err) != cloud.NotFound {
			return nil, err
		}
		group.Object["nodes"] = append([]jsondoc.Object{}, nodes...)
	}
	return found, err
}

type templateQuery struct {
	Region string `option:"region" required:"true" format:"link_name" profile:"region,location"`
	query  `option:",squash"`
}

func (q *templateQuery) Validate(d options.Decoded) error {
	return q.validate(d, "region", q.Region, "nodeTemplates")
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
