// Package gke holds the kinds of Google Kubernetes Engine: clusters and node pools.
package gke

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
)

// Provider is GKE.
var Provider = &provider.Provider{Name: "gke", Cloud: gcp.Cloud, RunsOn: "sole_tenant", ParseRef: parseRef, NewClusterLister: gcp.ClusterLister(listClusters)}

func parseRef(given any) (provider.Ref, bool) {
	_, parts := gcp.ParseLink(given)
	ref, ok := gcp.RefOf(parts, "clusters")
	ref.Role = provider.RoleCluster
	if pool := parts["nodePools"]; pool != "" {
		ref.Role, ref.Name, ref.ClusterName = provider.RoleNodePool, pool, ref.Name
	}
	return ref, ok
}

// locationScope adds GKE's calls to a zone or region.
type locationScope struct {
	gcp.Scope
	offered *google.Versions // cached
	// computeErr is Compute Engine's refusal to show instance groups, which is not asked for twice.
	computeErr error
}

// name is Path without escaping, as the API spells a resource's name.
func (s *locationScope) name(below ...string) string {
	return strings.Join(append([]string{"projects", s.Project, "locations", s.Location}, below...), "/")
}

func (s *locationScope) isZonal() bool { return s.Location != google.RegionOf(s.Location) }

func (s *locationScope) selfLink(below ...string) string {
	return "https://container.googleapis.com/v1/" + s.name(below...)
}

func (s *locationScope) versions(ctx context.Context) (_ *google.Versions, err error) {
	if s.offered == nil {
		if s.offered, err = s.GKEVersions(ctx, s.Path()); err != nil {
			return nil, fmt.Errorf("read the versions on offer: %w", err)
		}
	}
	return s.offered, nil
}

func (s *locationScope) observe(ctx context.Context, path string) (reconcile.Observation, error) {
	return observation(s.Get(ctx, google.Container, path))
}

var phases = map[string]reconcile.Phase{
	"PROVISIONING":       reconcile.Creating,
	"RUNNING":            reconcile.Ready,
	"RECONCILING":        reconcile.Busy,
	"STOPPING":           reconcile.Deleting,
	"DEGRADED":           reconcile.Degraded,
	"RUNNING_WITH_ERROR": reconcile.Degraded,
	"ERROR":              reconcile.Failed,
}

func observation(object jsondoc.Object, err error) (reconcile.Observation, error) {
	reasons := append([]string{jsondoc.Text(object["statusMessage"])}, jsondoc.Pluck(jsondoc.Objects(object["conditions"]), "message")...)
	observed, err := reconcile.NewObservation(object, err, "status", phases, reasons...)
	observed.UID = jsondoc.Text(object["id"])
	return observed, err
}

// write returns the StartFunc of a step that sends a document.
func (s *locationScope) write(method, path string, body jsondoc.Object) reconcile.StartFunc {
	return func(ctx context.Context, _ string) (*cloud.Operation, error) {
		return s.Start(ctx, google.Request{API: google.Container, Method: method, Path: path, Body: body}, s.Path())
	}
}

func (s *locationScope) deleteNodePool(cluster, pool string) reconcile.StartFunc {
	return func(ctx context.Context, _ string) (*cloud.Operation, error) {
		return s.DeleteNodePool(ctx, s.Path(), cluster, pool)
	}
}

// updateCluster is clusters.update, which takes one change a call.
func (s *locationScope) updateCluster(cluster string, update, live jsondoc.Object) reconcile.StartFunc {
	return s.write(http.MethodPut, s.Path("clusters", cluster), jsondoc.Object{"update": withEtag(update, live)})
}

func (s *locationScope) updateNodePool(cluster, pool string, update, live jsondoc.Object) reconcile.StartFunc {
	return s.write(http.MethodPut, s.Path("clusters", cluster, "nodePools", pool), withEtag(update, live))
}

// withEtag makes an update fail as stale if someone has changed the resource since live was read.
func withEtag(update, live jsondoc.Object) jsondoc.Object {
	if !jsondoc.IsZero(live["etag"]) {
		update["etag"] = live["etag"]
	}
	return update
}

// list reads a collection, which GKE neither pages nor filters, and keeps the entry of that name, or all for "".
func (s *locationScope) list(ctx context.Context, name string, collection ...string) ([]reconcile.Observation, error) {
	reply, err := s.Get(ctx, google.Container, s.Path(collection...))
	if missing := reply["missingZones"]; !jsondoc.IsZero(missing) {
		s.Warn("the list may be incomplete, because these zones did not answer: " + jsondoc.Format(missing))
	}
	return named(reconcile.Observations(jsondoc.Objects(reply[collection[len(collection)-1]]), observation), name), err
}

func named(found []reconcile.Observation, name string) []reconcile.Observation {
	return slices.DeleteFunc(found, func(o reconcile.Observation) bool { return name != "" && o.Object["name"] != name })
}

func listClusters(ctx context.Context, everywhere gcp.Scope) (provider.ClusterList, error) {
	reply, err := everywhere.Do(ctx, google.Request{
		API: google.Container, Method: http.MethodGet, Path: everywhere.Path("clusters"),
		// A whole cluster is some 6 kB, of which an inventory needs a few words.
		Query: url.Values{"fields": {"clusters(name,location,currentMasterVersion,status,resourceLabels,endpoint,releaseChannel,nodePools(name,version,status)),missingZones"}},
	})
	list := provider.ClusterList{Unreachable: jsondoc.Strings(reply["missingZones"])}
	for _, object := range jsondoc.Objects(reply["clusters"]) {
		get := func(key string) string { return jsondoc.GetAs[string](object, key) }
		list.Clusters = append(list.Clusters, provider.ClusterSummary{
			Name: get("name"), ID: strings.Join([]string{"projects", everywhere.Project, "locations", get("location"), "clusters", get("name")}, "/"),
			Project: everywhere.Project, Location: get("location"), Version: get("currentMasterVersion"), Endpoint: get("endpoint"),
			Status: get("status"), Phase: phases[get("status")], Labels: jsondoc.GetAs[jsondoc.Object](object, "resourceLabels"),
			Channel: lo.Ternary(inChannel(object), get(channelPath), ""), NodePools: describePools(object),
		})
	}
	return list, err
}

// warnIfElsewhere is for a deletion that found nothing, which a wrong zone or region would also give. It never fails the task.
func (s *locationScope) warnIfElsewhere(ctx context.Context, cluster string) {
	list, err := listClusters(ctx, s.Everywhere())
	locations := lo.FilterMap(list.Clusters, func(c provider.ClusterSummary, _ int) (string, bool) { return c.Location, c.Name == cluster })
	switch {
	case err != nil:
		s.Warn(fmt.Sprintf("nothing to delete was found %s, and other locations could not be checked for the cluster %s: %v", s.Where(), cluster, err))
	case len(locations) > 0 && !slices.Contains(locations, s.Location):
		s.Warn(fmt.Sprintf("nothing was deleted: there is no cluster %s %s, but there is one in %s. If that is the one, give its location",
			cluster, s.Where(), strings.Join(locations, " and ")))
	}
}
