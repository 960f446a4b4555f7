// Package onprem holds the kinds of the GKE On-Prem API: bare metal clusters and their node pools.
package onprem

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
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
	"cloudkube/clusters/internal/schema"
)

// Provider is Google Distributed Cloud on bare metal.
var Provider = &provider.Provider{Name: "bare_metal", Cloud: gcp.Cloud, ParseRef: parseRef, NewClusterLister: gcp.ClusterLister(listClusters)}

// parseRef keeps the whole path as the name, which the modules take apart themselves.
func parseRef(given any) (provider.Ref, bool) {
	link, parts := gcp.ParseLink(given)
	return provider.Ref{Name: link, Location: parts["locations"]}, parts[clusters] != ""
}

const (
	clusters = "bareMetalClusters"
	pools    = "bareMetalNodePools"
)

// resourceRef addresses a cluster or a pool. The API holds only a record of it; the machines are the user's.
type resourceRef struct {
	gcp.Scope
	segments []string // below the location: a collection and an id, once for a cluster and twice for a pool
}

func (r resourceRef) id() string { return r.segments[len(r.segments)-1] }

func (r resourceRef) path() string       { return r.Path(r.segments...) }
func (r resourceRef) collection() string { return r.Path(r.segments[:len(r.segments)-1]...) }

func (r resourceRef) NameFacts() jsondoc.Object { return jsondoc.Object{"name": r.path()} }

var phases = map[string]reconcile.Phase{
	"PROVISIONING": reconcile.Creating, "RUNNING": reconcile.Ready, "RECONCILING": reconcile.Busy,
	"STOPPING": reconcile.Deleting, "DEGRADED": reconcile.Degraded, "ERROR": reconcile.Failed,
}

func observation(object jsondoc.Object, err error) (reconcile.Observation, error) {
	observed, err := reconcile.NewObservation(object, err, "state", phases,
		jsondoc.GetAs[string](object, "status.errorMessage"), google.FailedChecks(object["validationCheck"]))
	if object["reconciling"] == true && (observed.Phase == reconcile.Ready || observed.Phase == reconcile.Degraded) {
		observed.Phase = reconcile.Busy
	}
	// A cluster whose preflight checks failed stays in ERROR, and a patch is how it is repaired.
	observed.UpdatableWhenFailed = true
	return observed, err
}

// allowMissing makes reads also show a cluster that has a record but no machines, because a creation would collide with it.
func allowMissing() url.Values { return url.Values{"allowMissing": {"true"}} }

func (r resourceRef) read(ctx context.Context) (reconcile.Observation, error) {
	request := google.Request{API: google.GKEOnPrem, Method: http.MethodGet, Path: r.path()}
	if r.segments[len(r.segments)-2] == clusters {
		request.Query = allowMissing()
	}
	return observation(r.Do(ctx, request))
}

// step is a write that validate_only can dry-run. hint is added to the error when the server refuses it as invalid.
func (r resourceRef) step(id, name string, request google.Request, hint string) reconcile.Step {
	dryRun := request
	dryRun.Query = lo.Assign(request.Query, url.Values{"validateOnly": {"true"}})
	return reconcile.Step{ID: id, Name: name, Start: r.start(request, hint), ServerDryRun: r.start(dryRun, hint)}
}

func (r resourceRef) start(request google.Request, hint string) reconcile.StartFunc {
	request.API = google.GKEOnPrem
	return func(ctx context.Context, _ string) (*cloud.Operation, error) {
		// A deletion does not wait for the cluster to be idle, because it may be stuck.
		if request.Method != http.MethodDelete {
			if err := r.checkIdle(ctx); err != nil {
				return nil, err
			}
		}
		operation, err := r.Start(ctx, request, r.Path())
		if cloudErr, ok := errors.AsType[*cloud.Error](err); ok && cloudErr.Kind == cloud.Invalid {
			if cloudErr.Advice = hint; cloudErr.Code == "FAILED_PRECONDITION" {
				err = cmp.Or(r.checkIdle(ctx), err)
			}
		}
		if request.Method == http.MethodDelete && request.Query.Has("validateOnly") {
			return nil, err // gcloud does not poll this operation either
		}
		return operation, err
	}
}

func (r resourceRef) cluster() resourceRef {
	r.segments = r.segments[:2]
	return r
}

func (r resourceRef) pools(ctx context.Context) ([]jsondoc.Object, error) {
	return r.List(ctx, google.Request{API: google.GKEOnPrem, Method: http.MethodGet, Path: r.cluster().path() + "/" + pools}, pools)
}

// checkIdle returns a Busy error while the cluster or one of its pools is changing. It goes by their
// states, because the server's answer to a write at such a time is not documented.
func (r resourceRef) checkIdle(ctx context.Context) error {
	parent, err := r.cluster().read(ctx)
	var nodePools []jsondoc.Object
	if parent.Object != nil {
		nodePools, err = r.pools(ctx)
	}
	// Any other failure, such as a caller's lack of the right to list pools, is left for the write itself to find.
	if kind := cloud.KindOf(err); kind == cloud.Throttled || kind == cloud.Transient {
		return cloud.BeforeSend("see whether the cluster is at rest", err)
	}
	if parent.Object == nil {
		return nil
	}
	for _, object := range append(nodePools, parent.Object) {
		if observed, _ := observation(object, nil); observed.Phase.Changing() {
			return &cloud.Error{Kind: cloud.Busy, Message: fmt.Sprintf("%s is %s", object["name"], observed.Phase)}
		}
	}
	return nil
}

func (r resourceRef) create(body jsondoc.Object, query url.Values) reconcile.Step {
	step := r.step("create", "create", google.Request{Method: http.MethodPost, Path: r.collection(), Query: query, Body: body}, "")
	step.Preview = body
	return step
}

// enroll adopts what already runs. Its settings are compared once they can be read.
func (r resourceRef) enroll(body jsondoc.Object) reconcile.Step {
	request := google.Request{Method: http.MethodPost, Path: r.collection() + ":enroll", Body: body}
	return reconcile.Step{ID: "enroll", Name: "enroll", Adopts: true, NeedsFollowUp: true, Preview: r.NameFacts(), Start: r.start(request, "")}
}

// patch replaces the top-level fields that the call holds, unless the resource changed after it was read.
func (r resourceRef) patch(call schema.Call, live jsondoc.Object) reconcile.Step {
	query := url.Values{"updateMask": {strings.Join(slices.Sorted(maps.Keys(call.Body)), ",")}}
	// The API refuses this block with an empty list. Naming it in the mask and leaving it out of the body clears it.
	if jsondoc.IsZero(jsondoc.Get(call.Body, "maintenanceConfig.maintenanceAddressCidrBlocks")) {
		delete(call.Body, "maintenanceConfig")
	}
	if etag := live["etag"]; etag != nil {
		call.Body["etag"] = etag
	}
	hint := ""
	if fixed := lo.Filter(call.Changes, func(c schema.Change, _ int) bool { return c.Field.OftenFixed }); len(fixed) > 0 {
		hint = fmt.Sprintf("Most releases fix %s at creation", strings.Join(schema.Paths(fixed), ", "))
	}
	step := r.step(call.ID, call.Name, google.Request{Method: http.MethodPatch, Path: r.path(), Query: query, Body: call.Body}, hint)
	step.Changes = call.Changes
	return step
}

// remove deletes the resource, or with unenroll only the cloud's record of it.
func (r resourceRef) remove(o commonSpec, live jsondoc.Object, query url.Values) []reconcile.Step {
	if etag := jsondoc.GetAs[string](live, "etag"); etag != "" {
		query.Set("etag", etag)
	}
	name, path := "delete", r.path()
	if o.unenrolls() {
		name, path = "unenroll", path+":unenroll"
		r.Warn(fmt.Sprintf("deletion_policy is unenroll: %s keeps running on its machines, and only the cloud's record of it goes", r.id()))
	}
	return []reconcile.Step{r.step(name, name, google.Request{Method: http.MethodDelete, Path: path, Query: query}, "")}
}
