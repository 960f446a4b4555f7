// Package gapi words errors the way Google's JSON APIs do.
package gapi

import (
	"cmp"
	"fmt"
	"net/http"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

// Error returns Google's error envelope.
func Error(code int, status, reason, message string, details ...doc.Object) *core.Response {
	item := doc.Object{"message": message, "reason": reason}
	if reason != "invalid" { // The JSON front end's own errors have no domain.
		item["domain"] = "global"
	}
	body := doc.Object{"code": code, "message": message, "status": status, "errors": []any{item}}
	if len(details) > 0 {
		body["details"] = details
	}
	return &core.Response{Status: code, Body: doc.Object{"error": body}}
}

// Info returns a google.rpc.ErrorInfo detail.
func Info(reason, domain string) doc.Object {
	return doc.Object{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": reason, "domain": domain}
}

// Malformed refuses a body that does not fit the schema.
func Malformed(err error) error {
	return Error(http.StatusBadRequest, "INVALID_ARGUMENT", "invalid", err.Error())
}

// Invalid refuses a request that no state would make valid.
func Invalid(format string, args ...any) error {
	return Error(http.StatusBadRequest, "INVALID_ARGUMENT", "badRequest", fmt.Sprintf(format, args...))
}

// Precondition refuses a request that the resource's state forbids.
func Precondition(format string, args ...any) error {
	return Error(http.StatusBadRequest, "FAILED_PRECONDITION", "failedPrecondition", fmt.Sprintf(format, args...))
}

// NotFound reports a missing resource.
func NotFound(format string, args ...any) error {
	return Error(http.StatusNotFound, "NOT_FOUND", "notFound", fmt.Sprintf(format, args...))
}

// Exists refuses to create a resource twice.
func Exists(name string) error {
	return Error(http.StatusConflict, "ALREADY_EXISTS", "alreadyExists", "Already exists: "+name+".")
}

// Aborted refuses a write that was built on an old read.
func Aborted(message string) error {
	return Error(http.StatusConflict, "ABORTED", "aborted", message)
}

// Denied refuses a caller that lacks a permission.
func Denied(message string) *core.Response {
	return Error(http.StatusForbidden, "PERMISSION_DENIED", "forbidden", message)
}

// Busy refuses a write to a cluster that is running the named operation.
func Busy(operation string) *core.Response {
	return Error(http.StatusBadRequest, "FAILED_PRECONDITION", "failedPrecondition",
		"Cluster is running incompatible operation "+operation+".",
		Info("CLUSTER_ALREADY_HAS_OPERATION", "container.googleapis.com"))
}

// Refuse words an injected fault.
func Refuse(f core.Fault) *core.Response {
	text := func(usual string) string { return cmp.Or(f.Message, usual) }
	switch f.Kind {
	case core.Fault429:
		return Error(http.StatusTooManyRequests, "RESOURCE_EXHAUSTED", "rateLimitExceeded", text("Too many requests."))
	case core.FaultOperationQuota:
		return Error(http.StatusTooManyRequests, "RESOURCE_EXHAUSTED", "rateLimitExceeded",
			text("Too many operations: the cluster hits the concurrent operations quota 5."))
	case core.Fault503:
		return Error(http.StatusServiceUnavailable, "UNAVAILABLE", "backendError", text("The service is currently unavailable."))
	case core.Fault403:
		return Denied(text("The caller does not have permission"))
	case core.Fault404:
		return Error(http.StatusNotFound, "NOT_FOUND", "notFound", text("Requested entity was not found."))
	case core.Fault403Rate:
		return Error(http.StatusForbidden, "PERMISSION_DENIED", "rateLimitExceeded",
			text("Quota exceeded for quota metric 'Requests' and limit 'Requests per minute'."),
			Info("RATE_LIMIT_EXCEEDED", "googleapis.com"))
	case core.FaultBusy:
		if f.Message != "" { // The older wordings come without ErrorInfo.
			return Error(http.StatusBadRequest, "FAILED_PRECONDITION", "failedPrecondition", f.Message)
		}
		return Busy("operation-0-injected")
	default:
		return Error(http.StatusInternalServerError, "INTERNAL", "backendError", text("Internal error encountered."))
	}
}

// UnknownRoute answers as Google's front end does: in HTML, not in the error envelope.
func UnknownRoute() core.Route {
	return core.Route{Refuse: Refuse, Serve: func(*core.Call) (any, error) {
		return nil, &core.Response{
			Status: http.StatusNotFound,
			Body:   "<!DOCTYPE html>\n<html><title>Error 404 (Not Found)</title><p>The emulator has no such route.</p></html>\n",
		}
	}}
}
