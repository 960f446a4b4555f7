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

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

type clusterQuery struct {
	Name   string       `option:"name" format:"link_path"`
	Filter string       `option:"filter"`
	Scope  scopeOptions `option:",squash"`
	lister
}

func (q *clusterQuery) Validate(d options.Decoded) (err error) {
	var ref provider.Ref
	var nameErr error
	if q.Name != "" {
		ref, nameErr = parseName("name", q.Name, clusters)
	}
	if q.only, q.query = ref.Name, allowMissing(); q.Filter != "" {
		q.query.Set("filter", q.Filter)
	}
	q.resourceRef, err = q.Scope.locate(d, "name", ref, clusters)
	return errors.Join(nameErr, err)
}

type poolQuery struct {
	Cluster string       `option:"bare_metal_cluster" aliases:"cluster" required:"true" format:"link_path"`
	Name    string       `option:"name" format:"link_name"`
	Scope   scopeOptions `option:",squash"`
	lister
}

func (q *poolQuery) Validate(d options.Decoded) (err error) {
	ref, nameErr := parseName(parentOption, q.Cluster, clusters)
	q.only = q.Name
	q.resourceRef, err = q.Scope.locate(d, parentOption, ref, clusters, ref.Name, pools)
	return errors.Join(nameErr, checkID(parentOption, ref.Name, maxClusterIDLength), err)
}

// lister reads the collection that its segments end in.
type lister struct {
	resourceRef
	query url.Values
	only  string // the one id to keep, or ""
}

func (l lister) String() string { return l.path() }

func (l lister) read(ctx context.Context) (found []reconcile.Observation, unreachable []string, err error) {
	query := url.Values{"pageSize": {"1000"}}
	maps.Copy(query, l.query)
	err = l.Pages(ctx, google.Request{API: google.GKEOnPrem, Method: http.MethodGet, Path: l.path(), Query: query}, func(page jsondoc.Object) {
		unreachable = append(unreachable, jsondoc.Strings(page["unreachable"])...)
		for _, object := range jsondoc.Objects(page[l.id()]) {
			if observed, _ := observation(object, nil); l.only == "" || path.Base(jsondoc.Text(object["name"])) == l.only {
				found = append(found, observed)
			}
		}
	})
	return found, unreachable, err
}

func (l lister) List(ctx context.Context) ([]reconcile.Observation, error) {
	found, unreachable, err := l.read(ctx)
	if unreachable != nil {
		l.Warn("the list may be incomplete, because these locations did not answer: " + jsondoc.Format(unreachable))
	}
	if l.id() == pools && cloud.KindOf(err) == cloud.NotFound {
		l.Warn(fmt.Sprintf("the cluster %s was not found in %s", l.segments[1], l.Location))
		return nil, nil
	}
	return found, err
}

func listClusters(ctx context.Context, everywhere gcp.Scope) (provider.ClusterList, error) {
	found, unreachable, err := lister{resourceRef: resourceRef{everywhere, []string{clusters}}, query: allowMissing()}.read(ctx)
	list := provider.ClusterList{Unreachable: unreachable}
	for _, observed := range found {
		get := func(key string) string { return jsondoc.GetAs[string](observed.Object, key) }
		list.Clusters = append(list.Clusters, provider.ClusterSummary{
			Name: path.Base(get("name")), ID: get("name"), Project: everywhere.Project, Location: schema.LinkParts(get("name"))["locations"],
			Version: cmp.Or(get("status.version"), get("bareMetalVersion")), Endpoint: get("endpoint"), Status: get("state"), Phase: observed.Phase,
		})
	}
	return list, err
}
