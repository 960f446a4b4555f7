package alibaba

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"cloudkube/clusters/internal/cloud"
)

// Error codes that say which resource was not found.
const (
	ClusterNotFound = "ErrorClusterNotFound"
	AddonNotFound   = "AddonNotFound"
)

// kinds classifies errors by code. The HTTP status is not enough: an unknown access key gives a 404 too.
var kinds = map[string]cloud.Kind{
	ClusterNotFound:           cloud.NotFound,
	AddonNotFound:             cloud.NotFound,
	"ErrorNodePoolNotFound":   cloud.NotFound,
	"ClusterNameAlreadyExist": cloud.Exists,
	"ErrorClusterState":       cloud.Busy,
	"SignatureNonceUsed":      cloud.Throttled,
	"ServiceUnavailable":      cloud.Transient,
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
	case kinds[code] != "":
		out.Kind = kinds[code]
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
