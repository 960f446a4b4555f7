// Package aliapi words errors as Alibaba Cloud does: the gateway with
// capitalised keys, ACK itself with lower-case ones.
package aliapi

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

// Hex returns an even number of random hexadecimal digits.
func Hex(digits int) string {
	data := make([]byte, digits/2)
	_, _ = rand.Read(data) // It never fails.
	return hex.EncodeToString(data)
}

// RequestID returns a new request id.
func RequestID() string {
	return strings.ToUpper(strings.Join([]string{Hex(8), Hex(4), Hex(4), Hex(4), Hex(12)}, "-"))
}

// Gateway is an error from in front of the service: signing, throttling, RAM.
func Gateway(status int, code, format string, args ...any) *core.Response {
	return &core.Response{Status: status, Body: doc.Object{
		"Code": code, "Message": fmt.Sprintf(format, args...), "RequestId": RequestID(),
	}}
}

// Error is an error from ACK itself.
func Error(status int, code, format string, args ...any) *core.Response {
	return &core.Response{Status: status, Body: doc.Object{
		"code": code, "message": fmt.Sprintf(format, args...), "requestId": RequestID(), "status": status,
	}}
}

// Invalid refuses a parameter's value.
func Invalid(format string, args ...any) *core.Response {
	return Error(http.StatusBadRequest, "InvalidParameter", format, args...)
}

// The codes of a write that has to wait for other work.
const (
	StatusForbidden        = "InvalidStatus.Forbidden"
	StatusUnsupported      = "InvalidStatus.Unsupported"
	ClusterStatusForbidden = "InvalidClusterStatus.Forbidden"
)

const busyText = "cannot operate cluster where state is "

// Busy refuses a write that has to wait for other work.
func Busy(format string, args ...any) *core.Response {
	return Error(http.StatusBadRequest, StatusForbidden, format, args...)
}

// WrongState is Busy in ACK's own words, with one of its codes.
func WrongState(code, state string) *core.Response {
	return Error(http.StatusBadRequest, code, "%s", busyText+state)
}

// Denied refuses a caller whose RAM policy lacks the action.
func Denied(message string) *core.Response {
	return Gateway(http.StatusForbidden, "Forbidden.RAM", "%s", message)
}

// NoSuchAction refuses a call that the API does not have. It is a 404 that does not mean "absent".
func NoSuchAction(action string) *core.Response {
	return Gateway(http.StatusNotFound, "InvalidAction.NotFound", "There is no action %q with this method, path and version.", action)
}

// UnknownRoute answers an Alibaba call that no route matches.
func UnknownRoute(action string) core.Route {
	return core.Route{Action: action, Refuse: Refuse, Serve: func(*core.Call) (any, error) { return nil, NoSuchAction(action) }}
}

// Refuse words an injected fault.
func Refuse(f core.Fault) *core.Response {
	text := func(usual string) string { return cmp.Or(f.Message, usual) }
	switch f.Kind {
	case core.Fault429, core.FaultOperationQuota:
		return Gateway(http.StatusTooManyRequests, "Throttling.User", "%s", text("Request was denied due to user flow control."))
	case core.Fault403Rate: // Alibaba's way to throttle without a 429.
		return Gateway(http.StatusBadRequest, "Rejected.Throttling", "%s", text("QPS Limit Exceeded"))
	case core.Fault503:
		return Gateway(http.StatusServiceUnavailable, "ServiceUnavailable", "%s", text("The service is unavailable for now."))
	case core.Fault403:
		return Denied(text("The caller's RAM policy does not allow this action."))
	case core.FaultBusy:
		return Busy("%s", text(busyText+"updating"))
	default:
		return Error(http.StatusInternalServerError, "InternalError", "%s", text("Internal error."))
	}
}
