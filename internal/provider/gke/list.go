package gke

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
)

type clusterQuery struct {
	Location string      `option:"location" profile:"location,zone,region" aliases:"region,zone" required:"true" format:"lower" validate:"gcp_location|eq=-"`
	Name     string      `option:"name" format:"trimmed" validate:"omitempty,resource_name"`
	Cloud    gcp.Options `option:",squash"`
	scope    locationScope
}

func (q *clusterQuery) Validate(d options.Decoded) (err error) {
	q.scope.Scope, err = q.Cloud.NewScope(d, q.Location)
	return err
}

func (q *clusterQuery) String() string { return q.scope.name("clusters") }

func (q *clusterQuery) List(ctx context.Context) ([]reconcile.Observation, error) {
	return q.scope.list(ctx, q.Name, "clusters")
}

type poolQuery struct {
	Name   string        `option:"name" format:"trimmed" validate:"omitempty,resource_name"`
	Parent parentOptions `option:",squash"`
}

func (q *poolQuery) Validate(d options.Decoded) error { return q.Parent.validate(d) }

func (q *poolQuery) String() string {
	return q.Parent.scope.name("clusters", q.Parent.name, "nodePools")
}

func (q *poolQuery) List(ctx context.Context) ([]reconcile.Observation, error) {
	s := q.Parent.scope
	found, err := s.list(ctx, q.Name, "clusters", q.Parent.name, "nodePools")
	if cloud.KindOf(err) == cloud.NotFound {
		s.Warn(fmt.Sprintf("the cluster %s was not found %s", q.Parent.name, s.Where()))
		return nil, nil
	}
	return found, err
}

// list reads a collection, which GKE neither pages nor filters, and keeps the entry of that name, or all for "".
func (s *locationScope) list(ctx context.Context, name string, collection ...string) ([]reconcile.Observation, error) {
	reply, err := s.Get(ctx, google.Container, s.Path(collection...))
	if missing := reply["missingZones"]; !jsondoc.IsZero(missing) {
		s.Warn("the list may be incomplete, because these zones did not answer: " + jsondoc.Format(missing))
	}
	found := reconcile.Observations(jsondoc.Objects(reply[collection[len(collection)-1]]), observation)
	return slices.DeleteFunc(found, func(o reconcile.Observation) bool { return name != "" && o.Object["name"] != name }), err
}

func listClusters(ctx context.Context, everywhere gcp.Scope) (provider.ClusterList, error) {
	reply, err := everywhere.Do(ctx, google.Request{
		API: google.Container, Method: http.MethodGet, Path: everywhere.Path("clusters"),
		// A whole cluster is some 6 kB, of which an inventory needs a few words.
		Query: url.Values{"fields": {"clusters(name,location,currentMasterVersion,status,resourceLabels,endpoint),missingZones"}},
	})
	list := provider.ClusterList{Unreachable: jsondoc.Strings(reply["missingZones"])}
	for _, object := range jsondoc.Objects(reply["clusters"]) {
		get := func(key string) string { return jsondoc.GetAs[string](object, key) }
		list.Clusters = append(list.Clusters, provider.ClusterSummary{
			Name: get("name"), ID: strings.Join([]string{"projects", everywhere.Project, "locations", get("location"), "clusters", get("name")}, "/"),
			Project: everywhere.Project, Location: get("location"), Version: get("currentMasterVersion"), Endpoint: get("endpoint"),
			Status: get("status"), Phase: phases[get("status")], Labels: jsondoc.GetAs[jsondoc.Object](object, "resourceLabels"),
		})
	}
	return list, err
}
