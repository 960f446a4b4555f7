package google

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	rpccode "google.golang.org/genproto/googleapis/rpc/code"

	"cloudkube/clusters/internal/cloud"
)

// errorBody is the body of an error reply. Older APIs give reasons in Errors, and newer ones in Details.
type errorBody struct {
	Error struct {
		Message string
		Status  string
		Errors  []struct{ Reason string }
		Details []struct{ Reason, RequestID string }
	}
}

// kindMatchers recognises, by reason or by message, the kinds that an HTTP status does not identify.
var kindMatchers = []struct {
	kind    cloud.Kind
	reasons []string
	phrases []string
}{
	{
		cloud.Busy,
		[]string{"CLUSTER_ALREADY_HAS_OPERATION", "resourceNotReady", "operationInProgress"},
		[]string{
			"incompatible operation", "operation is in progress",
			"please wait and try again once", "is currently being created, deleted, updated or repaired",
		},
	},
	{
		cloud.Throttled,
		[]string{"CONCURRENT_OPERATIONS_QUOTA_EXCEEDED", "RATE_LIMIT_EXCEEDED", "rateLimitExceeded", "userRateLimitExceeded"},
		[]string{"per minute"},
	},
	{cloud.Exists, []string{"ALREADY_EXISTS", "alreadyExists"}, nil},
	{
		cloud.Stale,
		[]string{"ABORTED", "conditionNotMet"},
		[]string{"fingerprint mismatch", "resource version", "resourceversion", "resource_version"},
	},
}

// A 429 is either a rate, which passes, or a lack of machines or of quota for them, which does not. Its reason can be the same for both.
var (
	shortage = regexp.MustCompile(`(?i)enough resources|stock.?out|(resource_pool|ip_space)_exhausted|reservation|insufficient|quota.*exceeded|exceed.*quota`)
	rate     = regexp.MustCompile(`(?i)per (\d+ )?(second|minute)|per(second|minute)|\brate\b|concurrent|too many|quota (metric|group)`)
)

// classify is the API's cloud.Classifier.
func (a API) classify(out *cloud.Error, _ http.Header, data []byte) error {
	var body errorBody
	if json.Unmarshal(data, &body) != nil || body.Error.Message == "" {
		return cloud.FromNonAPIReply(out, a.option())
	}

	reasons := []string{body.Error.Status}
	for _, entry := range body.Error.Errors {
		reasons = append(reasons, entry.Reason)
	}
	for _, detail := range body.Error.Details {
		reasons = append(reasons, detail.Reason)
		out.RequestID = cmp.Or(out.RequestID, detail.RequestID)
	}
	out.Code, out.Message = cmp.Or(reasons...), body.Error.Message
	if out.Kind != cloud.Transient {
		out.Kind = cmp.Or(matchKind(out.Status, reasons, out.Message), out.Kind)
	}
	if out.Status == http.StatusTooManyRequests && out.Kind == cloud.Throttled && shortage.MatchString(out.Message) && !rate.MatchString(out.Message) {
		out.Kind, out.Advice = cloud.Invalid, "Ask for less, or for another zone or machine type, or raise the reservation or the quota"
	}
	addAdvice(out, reasons)
	return out
}

func matchKind(status int, reasons []string, message string) cloud.Kind {
	message = strings.ToLower(message)
	for _, matcher := range kindMatchers {
		if slices.ContainsFunc(matcher.reasons, func(r string) bool { return slices.Contains(reasons, r) }) ||
			status != http.StatusNotFound && slices.ContainsFunc(matcher.phrases, func(t string) bool { return strings.Contains(message, t) }) {
			return matcher.kind
		}
	}
	if status == http.StatusNotFound && (slices.Contains(reasons, "NOT_FOUND") || slices.Contains(reasons, "notFound")) {
		return cloud.NotFound
	}
	return ""
}

func addAdvice(e *cloud.Error, reasons []string) {
	switch {
	case e.Status == http.StatusUnauthorized:
		e.Advice = "The credentials are wrong or have expired; an access_token cannot be renewed, so long tasks need another auth_kind"
	case e.Kind == cloud.Invalid && strings.Contains(e.Message, "requires recreation"):
		e.Advice = "GKE recreates the nodes in the next maintenance window: run the task again after that, or upgrade the pools now"
	case e.Kind != cloud.Denied:
	case slices.Contains(reasons, "SERVICE_DISABLED") || slices.Contains(reasons, "accessNotConfigured"):
		e.Cause, e.Advice = cloud.ErrAPIDisabled, "Enable the API in that project, or set quota_project"
	case strings.Contains(strings.ToLower(e.Message), "quota"):
		e.Advice = "Raise the quota, or ask for less"
	default:
		e.Cause, e.Advice = cloud.ErrPermissionDenied, "Check the project, the location and the caller's IAM roles"
	}
}

// rpcError is the error of a finished operation, which gives its gRPC status code as a number.
func rpcError(code int64, message string) error {
	return &cloud.Error{Kind: cloud.Invalid, Code: cmp.Or(rpccode.Code_name[int32(code)], fmt.Sprint("code ", code)), Message: message}
}
