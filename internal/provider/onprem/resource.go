// Package onprem holds the kinds of the GKE On-Prem API: bare metal admin clusters, user clusters and node pools.
package onprem

import (
	"context"
	"net/http"
	"net/url"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
)

// Provider is Google Distributed Cloud on bare metal.
var Provider = &provider.Provider{Name: "bare_metal", Cloud: gcp.Cloud, ParseRef: parseRef, NewClusterLister: gcp.ClusterLister(listClusters)}

// parseRef keeps the whole path as the name, which the modules take apart themselves.
func parseRef(given any) (provider.Ref, bool) {
	link, parts := gcp.ParseLink(given)
	role := lo.Ternary(parts[pools] != "", provider.RoleNodePool, provider.RoleCluster)
	if parts[adminClusters] != "" {
		role = provider.RoleAdminCluster
	}
	return provider.Ref{Role: role, Name: link, Location: parts["locations"]}, parts[clusters]+parts[adminClusters] != ""
}

const (
	adminClusters = "bareMetalAdminClusters"
	clusters      = "bareMetalClusters"
	pools         = "bareMetalNodePools"
)

// resourceRef addresses a cluster of either kind, or a pool. The API holds only a record of it; the machines are the user's.
type resourceRef struct {
	gcp.Scope
	segments []string // below the location: a collection and an id, once for a cluster and twice for a pool
}

func (r resourceRef) id() string { return r.segments[len(r.segments)-1] }

func (r resourceRef) isPool() bool { return r.segments[len(r.segments)-2] == pools }

func (r resourceRef) isAdmin() bool { return r.segments[0] == adminClusters }

func (r resourceRef) path() string       { return r.Path(r.segments...) }
func (r resourceRef) collection() string { return r.Path(r.segments[:len(r.segments)-1]...) }

func (r resourceRef) NameFacts() jsondoc.Object { return jsondoc.Object{"name": r.path()} }

var phases = map[string]reconcile.Phase{
	"PROVISIONING": reconcile.Creating, "RUNNING": reconcile.Ready, "RECONCILING": reconcile.Busy,
	"STOPPING": reconcile.Deleting, "DEGRADED": reconcile.Degraded, "ERROR": reconcile.Failed,
}

func observation(object jsondoc.Object, err error) (reconcile.Observation, error) {
	observed, err := reconcile.NewObservation(object, err, "state", phases,
		jsondoc.GetAs[string](object, "status.errorMessage"), google.DescribeChecks(object["validationCheck"]))
	if object["reconciling"] == true && (observed.Phase == reconcile.Ready || observed.Phase == reconcile.Degraded) {
		observed.Phase = reconcile.Busy
	}
	// A cluster whose preflight checks failed stays in ERROR, and a patch is how it is repaired.
	observed.UpdatableWhenFailed, observed.UID = true, jsondoc.Text(object["uid"])
	return observed, err
}

// allowMissing makes reads also show a cluster that has a record but no machines, because a creation would collide with it.
func allowMissing() url.Values { return url.Values{"allowMissing": {"true"}} }

func (r resourceRef) read(ctx context.Context) (reconcile.Observation, error) {
	request := google.Request{API: google.GKEOnPrem, Path: r.path()}
	listing := google.Listing{Path: r.collection(), Key: r.segments[len(r.segments)-2], ID: google.EntryID{Name: r.path()}}
	if !r.isPool() {
		request.Query, listing.Path = allowMissing(), r.Everywhere().Path(listing.Key)
	}
	return observation(r.GetListed(ctx, request, listing))
}

func (r resourceRef) cluster() resourceRef {
	r.segments = r.segments[:2]
	return r
}

func (r resourceRef) pools(ctx context.Context) ([]jsondoc.Object, error) {
	if r.isAdmin() {
		return nil, nil
	}
	return r.List(ctx, google.Request{API: google.GKEOnPrem, Method: http.MethodGet, Path: r.cluster().path() + "/" + pools}, pools)
}
