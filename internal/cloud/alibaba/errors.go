package alibaba

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"cloudkube/clusters/internal/cloud"
)

// Error codes that callers act on.
const (
	ClusterNotFound = "ErrorClusterNotFound"
	AddonNotFound   = "AddonNotFound"
	NameTaken       = "ClusterNameAlreadyExist"
)

// kinds classifies errors by code. The HTTP status is not enough: an unknown access key gives a 404 too.
var kinds = map[string]cloud.Kind{
	ClusterNotFound:                cloud.NotFound,
	AddonNotFound:                  cloud.NotFound,
	"ErrorNodePoolNotFound":        cloud.NotFound,
	"DependencyViolation.Resource": cloud.Busy, // until a cluster's load balancers and interfaces have detached
	"SignatureNonceUsed":           cloud.Throttled,
	"ServiceUnavailable":           cloud.Transient,
}

// wrongStateText comes before the state in ACK's refusal of a write on a cluster that is not running.
const wrongStateText = "cannot operate cluster where state is"

var (
	wrongStateCodes = []string{"InvalidStatus.Forbidden", "InvalidStatus.Unsupported", "InvalidClusterStatus.Forbidden", "ErrorClusterState"}
	// lastingStates do not end by themselves, so a write that they block is not retried.
	lastingStates = []string{"failed", "create_timeout", "updating_failed", "delete_failed", "stopped", "inactive", "unavailable", "waiting", "disconnected"}
)

func kindOfWrongState(message string) cloud.Kind {
	_, rest, _ := strings.Cut(strings.ToLower(message), wrongStateText)
	words := strings.FieldsFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	if len(words) > 0 && slices.Contains(lastingStates, words[0]) {
		return cloud.Invalid
	}
	return cloud.Busy
}

// IsForbidden tells whether the caller's RAM policies lack the action.
func IsForbidden(err error) bool {
	apiErr, ok := errors.AsType[*cloud.Error](err)
	return ok && apiErr.Kind == cloud.Denied && apiErr.Status == http.StatusForbidden
}

// IsAddonAbsent tells whether the read of an add-on found none. ACK has several codes for that,
// so any 404 of its own counts, unless it is about the credentials, the call or the cluster.
func IsAddonAbsent(err error) bool {
	apiErr, ok := errors.AsType[*cloud.Error](err)
	if !ok || apiErr.Code == "" || apiErr.Status != http.StatusNotFound || apiErr.Kind != cloud.Invalid {
		return CodeOf(err) == AddonNotFound
	}
	about := func(word string) bool { return strings.Contains(apiErr.Code, word) }
	return about("Addon") || about("Component") ||
		!slices.ContainsFunc([]string{"Cluster", "Region", "Action", "Api", "Version", "Url", "Product", "Role", "User", "Account", "AccessKey", "Token"}, about)
}

// CodeOf returns Alibaba's code for an error, or "".
func CodeOf(err error) string {
	if apiErr, ok := errors.AsType[*cloud.Error](err); ok {
		return apiErr.Code
	}
	return ""
}

// classify is the endpoint's cloud.Classifier.
func (e endpoint) classify(out *cloud.Error, header http.Header, body []byte) error {
	if milliseconds, err := strconv.ParseInt(header.Get("X-Acs-Retry-After"), 10, 32); err == nil {
		out.RetryAfter = time.Duration(milliseconds) * time.Millisecond
	}
	// encoding/json ignores case, so this reads both ACK's "code" and the API gateway's "Code".
	var reply struct {
		Code, Message, RequestID string
		SnakeRequestID           string `json:"request_id"`
	}
	if json.Unmarshal(body, &reply) != nil || reply.Code == "" {
		return cloud.FromNonAPIReply(out, e.hint)
	}
	out.Code, out.Message, out.RequestID = reply.Code, reply.Message, cmp.Or(reply.RequestID, reply.SnakeRequestID)
	switch code := out.Code; {
	case strings.Contains(code, "Throttling") || strings.Contains(out.Message, "QPS Limit Exceeded"):
		out.Kind = cloud.Throttled
	case strings.HasPrefix(code, "QuotaExceed") || strings.HasSuffix(code, ".NoStock"):
		out.Kind = cloud.Invalid // whatever the status, neither a retry nor another policy helps
	case kinds[code] != "":
		out.Kind = kinds[code]
	case slices.Contains(wrongStateCodes, code) || strings.Contains(strings.ToLower(out.Message), wrongStateText):
		out.Kind = kindOfWrongState(out.Message)
	case strings.HasSuffix(code, NameTaken):
		out.Kind, out.Advice = cloud.Invalid, "A name is unique across an account's regions, so another region may have this one. Check alicloud_region, or choose another name"
	case code == "SignatureDoesNotMatch" || code == "IncompleteSignature":
		// The server's message quotes the string to sign, which includes the security token.
		out.Kind, out.Message, out.Advice = cloud.Denied, "the signature is wrong", "Check alicloud_secret_key"
	case strings.HasPrefix(code, "InvalidAccessKeyId") || strings.HasPrefix(code, "InvalidSecurityToken"):
		out.Kind, out.Advice = cloud.Denied, "Check that the credentials are right and still valid"
	case strings.HasPrefix(code, "InvalidTimeStamp"):
		out.Advice = "Check this machine's clock"
	case out.Kind == cloud.Denied:
		out.Advice = "Check the caller's RAM policies"
	}
	return out
}
