package compute

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// failure is Compute's error envelope, which has a reason and no status.
func failure(code int, reason, message string, details ...object) *core.Response {
	body := object{"code": code, "message": message, "errors": []any{object{"domain": "global", "reason": reason, "message": message}}}
	if len(details) > 0 {
		body["details"] = details
	}
	return &core.Response{Status: code, Body: object{"error": body}}
}

func invalid(field string, value any, format string, args ...any) error {
	return failure(http.StatusBadRequest, "invalid", fmt.Sprintf("Invalid value for field '%s': '%v'. ", field, value)+fmt.Sprintf(format, args...))
}

// asInvalid puts a complaint from the shared request checks in Compute's envelope.
func asInvalid(err error) error {
	message := err.Error()
	if response, ok := errors.AsType[*core.Response](err); ok {
		body, _ := response.Body.(object)
		message = doc.String(body, "error.message")
	}
	return failure(http.StatusBadRequest, "invalid", message)
}

func missing(field string) error {
	return failure(http.StatusBadRequest, "required", "Required field '"+field+"' not specified")
}

func notFound(path string) error {
	return failure(http.StatusNotFound, "notFound", "The resource '"+path+"' was not found")
}

func notReady(message string) *core.Response {
	return failure(http.StatusBadRequest, "resourceNotReady", message)
}

func inUse(kind, path, user string) error {
	return failure(http.StatusBadRequest, "resourceInUseByAnotherResource",
		fmt.Sprintf("The %s resource '%s' is already being used by '%s'", kind, path, user))
}

func stale(what string) error {
	return failure(http.StatusPreconditionFailed, "conditionNotMet", "Supplied "+what+" does not match current "+what+".")
}

// refuse words an injected fault.
func refuse(f core.Fault) *core.Response {
	switch f.Kind {
	case core.FaultBusy:
		return notReady(cmp.Or(f.Message, "The resource is not ready"))
	case core.FaultOperationQuota:
		return failure(http.StatusForbidden, "rateLimitExceeded", cmp.Or(f.Message, "Rate Limit Exceeded"),
			gapi.Info("CONCURRENT_OPERATIONS_QUOTA_EXCEEDED", "compute.googleapis.com"))
	default:
		response := gapi.Refuse(f)
		body, _ := response.Body.(object)
		doc.Delete(body, "error.status")
		return response
	}
}
