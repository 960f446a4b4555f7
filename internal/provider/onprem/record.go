// Package onprem describes the bare metal clusters and node pools of the GKE On-Prem API.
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
	"sync"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

var (
	clusterSchema = sync.OnceValue(specOfBareMetalCluster.Build)
	poolSchema    = sync.OnceValue(specOfBareMetalNodePool.Build)
)

const (
	clusters = "bareMetalClusters"
	pools    = "bareMetalNodePools"
)

// record is the cloud's entry for a cluster or a pool that runs on the user's premises.
type record struct {
	*google.Client
	location string
	segments []string // below the location: a collection and an id, once or twice
	warn     func(string)
}

func (r record) id() string { return r.segments[len(r.segments)-1] }

func (r record) pathOf(segments ...string) string {
	return cloud.Path(append([]string{"projects", r.Project, "locations", r.location}, segments...)...)
}

func (r record) path() string       { return r.pathOf(r.segments...) }
func (r record) collection() string { return r.pathOf(r.segments[:len(r.segments)-1]...) }

var phases = map[string]reconcile.Phase{
	"PROVISIONING": reconcile.Creating, "RUNNING": reconcile.Ready, "RECONCILING": reconcile.Busy,
	"STOPPING": reconcile.Deleting, "DEGRADED": reconcile.Degraded, "ERROR": reconcile.Failed,
}

func observation(object jsondoc.Object, err error) (reconcile.Observation, error) {
	seen, err := reconcile.Observed(object, err, "state", phases,
		jsondoc.GetAs[string](object, "status.errorMessage"), google.FailedChecks(object["validationCheck"]))
	if object["reconciling"] == true && (seen.Phase == reconcile.Ready || seen.Phase == reconcile.Degraded) {
		seen.Phase = reconcile.Busy
	}
	// A patch is the remedy for a record that was kept after its preflight checks failed.
	seen.UpdatableWhenFailed = true
	return seen, err
}

// includingBareRecords makes reads show a cluster that exists only as a record, which a creation would collide with.
func includingBareRecords() url.Values { return url.Values{"allowMissing": {"true"}} }

func (r record) read(ctx context.Context) (reconcile.Observation, error) {
	request := google.Request{API: google.GKEOnPrem, Method: http.MethodGet, Path: r.path()}
	if r.segments[len(r.segments)-2] == clusters {
		request.Query = includingBareRecords()
	}
	return observation(r.Do(ctx, request))
}

// step is a write, which validate_only can rehearse. hint is added when the server refuses it as invalid.
func (r record) step(name string, request google.Request, hint string) reconcile.Step {
	rehearsal := request
	rehearsal.Query = url.Values{"validateOnly": {"true"}}
	maps.Copy(rehearsal.Query, request.Query)
	return reconcile.Step{Name: name, Start: r.start(request, hint), ServerDryRun: r.start(rehearsal, hint)}
}

func (r record) start(request google.Request, hint string) reconcile.Start {
	request.API = google.GKEOnPrem
	return func(ctx context.Context, _ string) (*cloud.Operation, error) {
		// A deletion is tried regardless, as what is stuck may never come to rest.
		if request.Method != http.MethodDelete {
			if err := r.atRest(ctx); err != nil {
				return nil, err
			}
		}
		reply, err := r.Do(ctx, request)
		if refusal, ok := errors.AsType[*cloud.Error](err); ok && refusal.Kind == cloud.Invalid {
			if refusal.Advice = hint; refusal.Code == "FAILED_PRECONDITION" {
				err = cmp.Or(r.atRest(ctx), err)
			}
		}
		name := jsondoc.GetAs[string](reply, "name")
		if first := google.OnPremProgress(reply); err != nil || first.Done || name == "" {
			return nil, cmp.Or(err, first.Failure)
		}
		if request.Method == http.MethodDelete && request.Query.Has("validateOnly") {
			return nil, nil // gcloud does not follow this one either
		}
		id := name[strings.LastIndex(name, "/")+1:]
		return &cloud.Operation{ID: id, Poll: func(ctx context.Context) (cloud.Progress, error) {
			operation, err := r.Get(ctx, google.GKEOnPrem, r.pathOf("operations", id))
			return google.OnPremProgress(operation), err
		}}, nil
	}
}

func (r record) cluster() record {
	r.segments = r.segments[:2]
	return r
}

func (r record) pools(ctx context.Context) ([]jsondoc.Object, error) {
	return r.List(ctx, google.Request{API: google.GKEOnPrem, Method: http.MethodGet, Path: r.cluster().path() + "/" + pools}, pools)
}

// atRest returns a Busy error while the cluster or one of its pools is changing. It goes by their
// states, because the server's answer to a write at such a time is not documented.
func (r record) atRest(ctx context.Context) error {
	parent, err := r.cluster().read(ctx)
	var held []jsondoc.Object
	if parent.Object != nil {
		held, err = r.pools(ctx)
	}
	// Any other failure, such as a caller's lack of the right to list pools, is left for the write itself to find.
	if kind := cloud.KindOf(err); kind == cloud.Throttled || kind == cloud.Transient {
		return cloud.BeforeSend("see whether the cluster is at rest", err)
	}
	if parent.Object == nil {
		return nil
	}
	for _, object := range append(held, parent.Object) {
		if seen, _ := observation(object, nil); seen.Phase.Changing() {
			return &cloud.Error{Kind: cloud.Busy, Message: fmt.Sprintf("%s is %s", object["name"], seen.Phase)}
		}
	}
	return nil
}

func (r record) create(body jsondoc.Object, query url.Values) reconcile.Step {
	step := r.step("create", google.Request{Method: http.MethodPost, Path: r.collection(), Query: query, Body: body}, "")
	step.Preview = r.preview(body)
	return step
}

func (r record) preview(body jsondoc.Object) jsondoc.Object {
	preview := jsondoc.Clone(body)
	preview["name"] = r.path()
	return preview
}

// enroll adopts what already runs. Its settings are compared once they can be read.
func (r record) enroll(body jsondoc.Object) reconcile.Step {
	request := google.Request{Method: http.MethodPost, Path: r.collection() + ":enroll", Body: body}
	return reconcile.Step{Name: "enroll", Adopts: true, Unfinished: true, Preview: r.preview(nil), Start: r.start(request, "")}
}

// patch replaces the top-level fields that the call holds, unless the resource changed after it was read.
func (r record) patch(call schema.Call, live jsondoc.Object) reconcile.Step {
	query := url.Values{"updateMask": {strings.Join(slices.Sorted(maps.Keys(call.Body)), ",")}}
	// The list is required inside its block, so the mask alone clears it.
	if jsondoc.IsZero(jsondoc.Get(call.Body, "maintenanceConfig.maintenanceAddressCidrBlocks")) {
		delete(call.Body, "maintenanceConfig")
	}
	if etag := live["etag"]; etag != nil {
		call.Body["etag"] = etag
	}
	hint := ""
	if fixed := slices.DeleteFunc(slices.Clone(call.Changes), func(c schema.Change) bool { return !c.Field.OftenFixed }); len(fixed) > 0 {
		hint = fmt.Sprintf("Most releases fix %s at creation", strings.Join(schema.Paths(fixed), ", "))
	}
	step := r.step(call.Name, google.Request{Method: http.MethodPatch, Path: r.path(), Query: query, Body: call.Body}, hint)
	step.Changes = call.Changes
	return step
}

// remove deletes the resource, or with unenroll only the cloud's record of it.
func (r record) remove(o recordOptions, live jsondoc.Object, query url.Values) []reconcile.Step {
	if etag := jsondoc.GetAs[string](live, "etag"); etag != "" {
		query.Set("etag", etag)
	}
	name, path := "delete", r.path()
	if o.unenrolls() {
		name, path = "unenroll", path+":unenroll"
		r.warn(fmt.Sprintf("deletion_policy is unenroll: %s keeps running on its machines, and only the cloud's record of it goes", r.id()))
	}
	return []reconcile.Step{r.step(name, google.Request{Method: http.MethodDelete, Path: path, Query: query}, "")}
}
