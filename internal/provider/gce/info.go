package gce

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

type listOptions struct {
	Name string `option:"name" format:"trimmed" validate:"omitempty,resource_name"`
	// Any type, because a filter may hold a comma and so must not be split like a list.
	Filters any            `option:"filters"`
	Google  google.Options `option:",squash" profile:"*"`
}

// NodeGroupInfo is the module gcp_compute_node_group_info.
var NodeGroupInfo = ansible.Info[groupInfoOptions]{
	Name: "gcp_compute_node_group_info", Body: groupSchema,
	Bind: func(t *ansible.Task, o *groupInfoOptions) (reconcile.Lister, error) {
		groups, err := newCollection(t, o.List.Google, "zones", o.Zone, "nodeGroups")
		return o.List.lister(groups, o.IncludeNodes, err)
	},
}.Module()

type groupInfoOptions struct {
	Zone         string      `option:"zone" required:"true" format:"link_name" profile:"zone,location"`
	IncludeNodes bool        `option:"include_nodes" default:"false"`
	List         listOptions `option:",squash"`
}

// NodeTemplateInfo is the module gcp_compute_node_template_info.
var NodeTemplateInfo = ansible.Info[templateInfoOptions]{
	Name: "gcp_compute_node_template_info", Body: templateSchema,
	Bind: func(t *ansible.Task, o *templateInfoOptions) (reconcile.Lister, error) {
		templates, err := newCollection(t, o.List.Google, "regions", o.Region, "nodeTemplates")
		return o.List.lister(templates, false, err)
	},
}.Module()

type templateInfoOptions struct {
	Region string      `option:"region" required:"true" format:"link_name" profile:"region,location"`
	List   listOptions `option:",squash"`
}

type lister struct {
	collection
	query     url.Values
	only      string
	withNodes bool
}

func (o listOptions) lister(c collection, withNodes bool, err error) (reconcile.Lister, error) {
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
	l := lister{collection: c, query: url.Values{}, only: o.Name, withNodes: withNodes}
	if len(terms) > 0 {
		l.query.Set("filter", strings.Join(terms, " "))
	}
	return l, err
}

func (l lister) List(ctx context.Context) ([]reconcile.Observation, error) {
	objects, err := l.Client.List(ctx, google.Request{API: google.Compute, Method: http.MethodGet, Path: l.path(), Query: l.query}, "items")
	if err != nil {
		return nil, err
	}
	objects = slices.DeleteFunc(objects, func(o jsondoc.Object) bool { return l.only != "" && o["name"] != l.only })
	found := make([]reconcile.Observation, len(objects))
	for i, object := range objects {
		if l.withNodes {
			nodes, err := l.nodes(ctx, jsondoc.Text(object["name"]))
			if err != nil && cloud.KindOf(err) != cloud.NotFound {
				return nil, err
			}
			object["nodes"] = append([]jsondoc.Object{}, nodes...)
		}
		found[i], _ = observation(object, nil)
	}
	return found, nil
}
