package onprem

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
	"cloudkube/clusters/internal/reconcile"
)

// remove deletes the resource, or with unenroll only the cloud's record of it.
func (r resourceRef) remove(o commonSpec, live jsondoc.Object, query url.Values) []reconcile.Step {
	if etag := jsondoc.GetAs[string](live, "etag"); etag != "" {
		query.Set("etag", etag)
	}
	w, verb := write{Request: google.Request{Method: http.MethodDelete, Path: r.path(), Query: query}}, "delete"
	var warnings []string
	if o.unenrolls() {
		w.Path, verb = w.Path+":unenroll", "unenroll"
		fate := lo.Ternary(neverBuilt(live), "was never built, its machines are not cleaned up", "keeps running on its machines")
		warnings = append(warnings, fmt.Sprintf("deletion_policy is unenroll: %s %s, and only the cloud's record of it goes", r.id(), fate))
	}
	// The API has ignoreErrors for every deletion, but among unenrolments only for an admin cluster's.
	canIgnore := !o.unenrolls() || r.isAdmin()
	switch {
	case o.IgnoreErrors && canIgnore:
		query.Set("ignoreErrors", "true")
		warnings = append(warnings, fmt.Sprintf("ignore_errors is true: the record of %s goes even if its machines cannot be cleaned up, so they may be left as they are", r.id()))
		step := r.step(verb, verb+", ignoring errors", w)
		step.Warnings = warnings
		return []reconcile.Step{step}
	case o.IgnoreErrors:
		warnings = append(warnings, fmt.Sprintf("ignore_errors has no effect on %s, because the API cannot ignore errors when it unenrolls a user cluster or a pool", r.id()))
	}
	wayOut := "give this module's option ignore_errors: true" + lo.Ternary(canIgnore, "", " and deletion_policy: delete") +
		", which removes the cloud's record and can leave the machines running"
	step := r.step(verb, verb, w)
	step.Warnings = warnings
	step.Start = adviseOnFailure(watch(step.Start, func(news string) {
		if meansLostAdmin(news) {
			r.Warn(fmt.Sprintf("the admin cluster%s is gone or out of reach. If it stays so, %s", lo.Ternary(r.isAdmin(), " ", " of ")+r.id(), wayOut))
		}
	}), "If the hardware is gone for good, "+wayOut)
	return []reconcile.Step{step}
}

// meansLostAdmin recognises a removal that the admin cluster cannot carry out. The server's wording is not documented.
func meansLostAdmin(news string) bool {
	says := func(phrase string) bool { return strings.Contains(strings.ToLower(news), phrase) }
	return says(google.Disconnected) || says("admin cluster") && slices.ContainsFunc([]string{"connect", "reach", "unavailable", "deleted", "not found"}, says)
}

// adviseOnFailure adds advice to any failure of a removal's operation, and to a refusal that blames the admin cluster.
func adviseOnFailure(start reconcile.StartFunc, advice string) reconcile.StartFunc {
	return func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		operation, err := start(ctx, requestID)
		if err != nil && meansLostAdmin(err.Error()) {
			err = fmt.Errorf("%w\n%s", err, advice)
		}
		if operation == nil {
			return nil, err
		}
		return &cloud.Operation{ID: operation.ID, Poll: func(ctx context.Context) (cloud.Progress, error) {
			progress, err := operation.Poll(ctx)
			if progress.Failure != nil {
				progress.Failure = fmt.Errorf("%w\n%s", progress.Failure, advice)
			}
			return progress, err
		}}, err
	}
}
