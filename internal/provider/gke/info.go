package gke

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
)

// ClusterInfo is the module gcp_container_cluster_info.
var ClusterInfo = ansible.Info[clusterInfoOptions]{
	Name: "gcp_container_cluster_info", Body: clusterSchema,
	Bind: func(t *ansible.Task, o *clusterInfoOptions) (reconcile.Lister, error) {
		client, err := google.New(o.Google, t.Host())
		where := &site{Client: client, location: o.Location, warn: t.Warn}
		return lister{site: where, collection: []string{"clusters"}, only: o.Name}, errors.Join(client.NeedProject(), err)
	},
}.Module()

type clusterInfoOptions struct {
	Location string         `option:"location" profile:"location,zone,region" aliases:"region,zone" required:"true" format:"lower" validate:"gcp_location|eq=-"`
	Name     string         `option:"name" format:"trimmed" validate:"omitempty,resource_name"`
	Google   google.Options `option:",squash" profile:"*"`
}

// NodePoolInfo is the module gcp_container_node_pool_info.
var NodePoolInfo = ansible.Info[poolInfoOptions]{
	Name: "gcp_container_node_pool_info", Body: poolSchema,
	Bind: func(t *ansible.Task, o *poolInfoOptions) (reconcile.Lister, error) {
		where, cluster, err := o.Parent.bind(t)
		return lister{site: where, collection: []string{"clusters", cluster, "nodePools"}, only: o.Name}, err
	},
}.Module()

type poolInfoOptions struct {
	Name   string        `option:"name" format:"trimmed" validate:"omitempty,resource_name"`
	Parent parentOptions `option:",squash"`
}

// lister reads a collection, which GKE neither pages nor filters.
type lister struct {
	*site
	collection []string
	only       string
}

func (l lister) String() string { return l.name(l.collection...) }

func (l lister) List(ctx context.Context) ([]reconcile.Observation, error) {
	reply, err := l.Get(ctx, google.Container, l.path(l.collection...))
	if len(l.collection) > 1 && cloud.KindOf(err) == cloud.NotFound {
		l.warn(fmt.Sprintf("the cluster %s was not found %s", l.collection[1], l.where()))
		return nil, nil
	}
	if missing := reply["missingZones"]; !jsondoc.IsZero(missing) {
		l.warn("the list may be incomplete, because these zones did not answer: " + jsondoc.Format(missing))
	}
	found := observations(jsondoc.GetAs[[]any](reply, l.collection[len(l.collection)-1]))
	return slices.DeleteFunc(found, func(o reconcile.Observation) bool { return l.only != "" && o.Object["name"] != l.only }), err
}

// Survey lists the clusters of the client's project in every location.
func Survey(ctx context.Context, client *google.Client) (ansible.Survey, error) {
	everywhere := &site{Client: client, location: "-"}
	reply, err := client.Do(ctx, google.Request{
		API: google.Container, Method: http.MethodGet, Path: everywhere.path("clusters"),
		// A whole cluster is some 6 kB, of which an inventory needs a few words.
		Query: url.Values{"fields": {"clusters(name,location,currentMasterVersion,status,resourceLabels,endpoint),missingZones"}},
	})
	var survey ansible.Survey
	for _, zone := range jsondoc.GetAs[[]any](reply, "missingZones") {
		survey.Unreachable = append(survey.Unreachable, jsondoc.Text(zone))
	}
	for _, object := range jsondoc.Objects(reply["clusters"]) {
		get := func(key string) string { return jsondoc.GetAs[string](object, key) }
		survey.Clusters = append(survey.Clusters, ansible.Summary{
			Name: get("name"), ID: (&site{Client: client, location: get("location")}).name("clusters", get("name")),
			Project: client.Project, Location: get("location"), Version: get("currentMasterVersion"), Endpoint: get("endpoint"),
			Status: get("status"), Phase: phases[get("status")], Labels: jsondoc.GetAs[jsondoc.Object](object, "resourceLabels"),
		})
	}
	return survey, err
}
