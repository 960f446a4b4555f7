package onprem

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// write is one request that changes a cluster or a pool.
type write struct {
	google.Request
	hint            string // added to the error when the server refuses the request as invalid
	removesMachines bool
}

// step is a write that validate_only can dry-run.
func (r resourceRef) step(id, name string, w write) reconcile.Step {
	dryRun := w
	dryRun.Query = lo.Assign(w.Query, url.Values{"validateOnly": {"true"}})
	return reconcile.Step{ID: id, Name: name, Start: r.start(w), ServerDryRun: r.start(dryRun)}
}

func (r resourceRef) start(w write) reconcile.StartFunc {
	w.API = google.GKEOnPrem
	return func(ctx context.Context, _ string) (*cloud.Operation, error) {
		// A deletion does not wait for the cluster to be idle, because it may be stuck.
		if w.Method != http.MethodDelete {
			passable := func(other jsondoc.Object) bool { return stalled(other) && (w.removesMachines || r.isSibling(other)) }
			if err := r.checkIdle(ctx, passable); err != nil {
				return nil, err
			}
		}
		operation, err := r.Start(ctx, w.Request, r.Path())
		if cloudErr, ok := errors.AsType[*cloud.Error](err); ok && cloudErr.Kind == cloud.Invalid {
			if cloudErr.Advice = w.hint; cloudErr.Code == "FAILED_PRECONDITION" {
				err = cmp.Or(r.checkIdle(ctx, func(jsondoc.Object) bool { return false }), err)
			}
		}
		if w.Method == http.MethodDelete && w.Query.Has("validateOnly") {
			return nil, err // gcloud does not poll this operation either
		}
		return operation, err
	}
}

// watch shows each error of a write, and each report of its operation, to see.
func watch(start reconcile.StartFunc, see func(news string)) reconcile.StartFunc {
	return func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		operation, err := start(ctx, requestID)
		if err != nil {
			see(err.Error())
		}
		if operation == nil {
			return nil, err
		}
		return &cloud.Operation{ID: operation.ID, Poll: func(ctx context.Context) (cloud.Progress, error) {
			progress, err := operation.Poll(ctx)
			if see(progress.Detail); progress.Failure != nil {
				see(progress.Failure.Error())
			}
			return progress, err
		}}, err
	}
}

func (r resourceRef) create(body jsondoc.Object, query url.Values) reconcile.Step {
	step := r.step("create", "create", write{Request: google.Request{Method: http.MethodPost, Path: r.collection(), Query: query, Body: body}})
	step.Preview = body
	return step
}

// enroll adopts what already runs. Its settings are compared once they can be read.
func (r resourceRef) enroll(body jsondoc.Object) reconcile.Step {
	w := write{Request: google.Request{Method: http.MethodPost, Path: r.collection() + ":enroll", Body: body}}
	return reconcile.Step{ID: "enroll", Name: "enroll", Adopts: true, NeedsFollowUp: true, Preview: r.NameFacts(), Start: r.start(w)}
}

// patch replaces the top-level fields that the call holds, unless the resource changed after it was read.
func (r resourceRef) patch(call schema.Call, live jsondoc.Object, hint string) reconcile.Step {
	query := url.Values{"updateMask": {strings.Join(slices.Sorted(maps.Keys(call.Body)), ",")}}
	// A block that is in the mask and not in the body is cleared.
	dropEmptyBlocks(call.Body)
	dropLiftedAnnotations(call.Body["annotations"])
	if etag := live["etag"]; etag != nil {
		call.Body["etag"] = etag
	}
	step := r.step(call.ID, call.Name, write{
		Request: google.Request{Method: http.MethodPatch, Path: r.path(), Query: query, Body: call.Body},
		hint:    hint, removesMachines: len(removedMachines(call.Body, live)) > 0,
	})
	step.Changes = call.Changes
	return step
}

// dropEmptyBlocks removes the blocks that the API refuses without their required member, if they say nothing else.
func dropEmptyBlocks(body jsondoc.Object) {
	for _, name := range []string{"maintenanceConfig", "proxy"} {
		if lo.EveryBy(lo.Values(jsondoc.AsObject(body[name])), jsondoc.IsZero) {
			delete(body, name)
		}
	}
}
