// Package cloud holds what all providers share: error kinds, the HTTP client and the credential cache.
package cloud

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Kind says what a caller can do about an error.
type Kind string

// The kinds. Only NotFound means that a resource is absent.
const (
	NotFound    Kind = "not found"
	Exists      Kind = "exists"      // another writer created the resource first
	Busy        Kind = "busy"        // another operation is running
	Stale       Kind = "stale"       // the request was built from an old read
	Throttled   Kind = "throttled"   // rate limited
	Transient   Kind = "transient"   // a write may or may not have happened
	Unreachable Kind = "unreachable" // nothing was sent
	Denied      Kind = "denied"
	Invalid     Kind = "invalid"
)

// Error is an API's error reply, or the failure to get a reply.
type Error struct {
	Kind       Kind
	Status     int    // HTTP
	Code       string // the provider's own
	Message    string
	RequestID  string
	Advice     string // what the user can do
	RetryAfter time.Duration
	// Prior is true if the call was never sent because an earlier request, such as for a token, had a transient failure.
	Prior bool
	// Cause is an error such as ErrAPIDisabled, where the reply tells more than its kind, for errors.Is.
	Cause error
}

// Causes of a Denied error that callers act on.
var (
	ErrAPIDisabled      = errors.New("the API is not enabled")
	ErrPermissionDenied = errors.New("the caller lacks a permission")
)

func (e *Error) Unwrap() error { return e.Cause }

func (e *Error) Error() string {
	label := e.Code
	if e.Status != 0 {
		label = strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.Status, e.Code))
	}
	out := strings.TrimRight(e.Message, ". \n")
	if label != "" {
		out = label + ": " + out
	}
	if e.RequestID != "" {
		out += " (request " + e.RequestID + ")"
	}
	if e.Advice != "" {
		out += ". " + e.Advice
	}
	return out
}

// KindOf returns the kind of the Error that err wraps, or "".
func KindOf(err error) Kind {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Kind
	}
	return ""
}

// KindOfStatus is the kind that an HTTP status has unless the provider's code says more.
// It never gives NotFound: a 404 can come from a wrong endpoint too.
func KindOfStatus(status int) Kind {
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return Denied
	case status == http.StatusTooManyRequests:
		return Throttled
	case status == http.StatusRequestTimeout || status >= 500 && status != http.StatusNotImplemented:
		return Transient
	}
	return Invalid
}

// retryAfter parses the Retry-After header, which holds seconds or a date.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	return 0
}

// FromNetwork classifies a transport error, and returns nil for nil. endpointOption is the option to check.
func FromNetwork(err error, endpointOption string) error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return &Error{Kind: Invalid, Message: fmt.Sprintf("the reply is larger than %d MiB", MaxReply>>20)}
	}
	host, cause := "the endpoint", err
	if request, ok := errors.AsType[*url.Error](err); ok {
		// The URL stays out of the message, as its query or user part may hold a secret.
		cause = request.Err
		if parsed, parseErr := url.Parse(request.URL); parseErr == nil {
			host = parsed.Host
		}
	}
	unreachable := &Error{
		Kind:    Unreachable,
		Message: fmt.Sprintf("cannot reach %s: %v", host, cause),
		Advice:  "Check the network, the proxy variables and " + endpointOption,
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || errors.Is(err, http.ErrSchemeMismatch) {
		unreachable.Kind = Invalid
		return unreachable
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		return unreachable
	}
	if errors.Is(cause, io.EOF) {
		cause = errors.New("the connection closed")
	}
	return &Error{Kind: Transient, Message: fmt.Sprintf("no usable reply from %s: %v", host, cause)}
}

// BeforeSend wraps the error of a prerequisite request, such as for a token, so that it is not mistaken for the call's own reply.
func BeforeSend(action string, err error) error {
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	out := *failure
	out.Message = action + ": " + out.Message
	switch out.Kind {
	case Transient:
		out.Kind, out.Prior = Unreachable, true
	case Unreachable, Throttled:
	default:
		out.Kind = Denied
	}
	return &out
}

// FromNonAPIReply completes the error for a page from a proxy or a wrong endpoint, which says nothing about a resource.
func FromNonAPIReply(e *Error, endpointOption string) error {
	e.Message = http.StatusText(e.Status) + ", in a reply that is not the API's"
	if e.Kind != Transient && e.Kind != Throttled {
		e.Advice = "Check the proxy variables and " + endpointOption
	}
	return e
}
