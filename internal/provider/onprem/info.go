package onprem

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// ClusterInfo is the module gcp_gkeonprem_bare_metal_cluster_info.
var ClusterInfo = ansible.Info[clusterInfoOptions]{
	Name: "gcp_gkeonprem_bare_metal_cluster_info", Body: clusterSchema,
	Bind: func(t *ansible.Task, o *clusterInfoOptions) (reconcile.Lister, error) {
		var who identity
		var badName error
		l := lister{query: includingBareRecords()}
		if o.Name != "" {
			who, badName = parseIdentity("name", o.Name, clusters)
			l.only, who.ids = who.ids[0], nil
		}
		if o.Filter != "" {
			l.query.Set("filter", o.Filter)
		}
		r, err := o.Place.bind(t, "name", who)
		l.record, l.segments = r, []string{clusters}
		return l, errors.Join(badName, err)
	},
}.Module()

type clusterInfoOptions struct {
	Name   string       `option:"name" format:"link_path"`
	Filter string       `option:"filter"`
	Place  placeOptions `option:",squash"`
}

// NodePoolInfo is the module gcp_gkeonprem_bare_metal_node_pool_info.
var NodePoolInfo = ansible.Info[poolInfoOptions]{
	Name: "gcp_gkeonprem_bare_metal_node_pool_info", Body: poolSchema,
	Bind: func(t *ansible.Task, o *poolInfoOptions) (reconcile.Lister, error) {
		who, badName := parseIdentity(parentOption, o.Cluster, clusters)
		r, err := o.Place.bind(t, parentOption, who)
		r.segments = []string{clusters, who.ids[0], pools}
		return lister{record: r, only: o.Name}, errors.Join(badName, checkID(parentOption, who.ids[0], longestClusterID), err)
	},
}.Module()

type poolInfoOptions struct {
	Cluster string       `option:"bare_metal_cluster" aliases:"cluster" required:"true" format:"link_path"`
	Name    string       `option:"name" format:"link_name"`
	Place   placeOptions `option:",squash"`
}

// lister reads the collection that its record's segments end in.
type lister struct {
	record
	query url.Values
	only  string
}

func (l lister) String() string { return l.path() }

func (l lister) read(ctx context.Context) (found []reconcile.Observation, unreachable []string, err error) {
	query := url.Values{"pageSize": {"1000"}}
	maps.Copy(query, l.query)
	err = l.Pages(ctx, google.Request{API: google.GKEOnPrem, Method: http.MethodGet, Path: l.path(), Query: query}, func(page jsondoc.Object) {
		for _, location := range jsondoc.GetAs[[]any](page, "unreachable") {
			unreachable = append(unreachable, jsondoc.Text(location))
		}
		for _, object := range jsondoc.Objects(page[l.id()]) {
			if seen, _ := observation(object, nil); l.only == "" || path.Base(jsondoc.Text(object["name"])) == l.only {
				found = append(found, seen)
			}
		}
	})
	return found, unreachable, err
}

func (l lister) List(ctx context.Context) ([]reconcile.Observation, error) {
	found, unreachable, err := l.read(ctx)
	if unreachable != nil {
		l.warn("the list may be incomplete, because these locations did not answer: " + jsondoc.Format(unreachable))
	}
	if l.id() == pools && cloud.KindOf(err) == cloud.NotFound {
		l.warn(fmt.Sprintf("the cluster %s was not found in %s", l.segments[1], l.location))
		return nil, nil
	}
	return found, err
}

// Survey lists the bare metal clusters of the client's project in every region.
func Survey(ctx context.Context, client *google.Client) (ansible.Survey, error) {
	var survey ansible.Survey
	l := lister{record: record{Client: client, location: "-", segments: []string{clusters}}, query: includingBareRecords()}
	found, unreachable, err := l.read(ctx)
	survey.Unreachable = unreachable
	for _, seen := range found {
		get := func(key string) string { return jsondoc.GetAs[string](seen.Object, key) }
		survey.Clusters = append(survey.Clusters, ansible.Summary{
			Name: path.Base(get("name")), ID: get("name"), Project: client.Project, Location: schema.LinkParts(get("name"))["locations"],
			Version: cmp.Or(get("status.version"), get("bareMetalVersion")), Endpoint: get("endpoint"), Status: get("state"), Phase: seen.Phase,
		})
	}
	return survey, err
}
