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

// Codes that tell which thing is missing.
const (
	ClusterNotFound = "ErrorClusterNotFound"
	AddonNotFound   = "AddonNotFound"
)

// kinds holds the codes that say more than their HTTP status. A 404 alone can mean a bad key.
var kinds = map[string]cloud.Kind{
	ClusterNotFound:           cloud.NotFound,
	AddonNotFound:             cloud.NotFound,
	"ErrorNodePoolNotFound":   cloud.NotFound,
	"ClusterNameAlreadyExist": cloud.Exists,
	"ErrorClusterState":       cloud.Busy,
	"SignatureNonceUsed":      cloud.Throttled,
	"ServiceUnavailable":      cloud.Transient,
}

// CodeOf returns the provider's code of an error, or "".
func CodeOf(err error) string {
	if known, ok := errors.AsType[*cloud.Error](err); ok {
		return known.Code
	}
	return ""
}

func classify(status int, header http.Header, body []byte, endpointOption string) error {
	out := &cloud.Error{Kind: cloud.KindOfStatus(status), Status: status, RetryAfter: cloud.RetryAfter(header)}
	if milliseconds, err := strconv.ParseInt(header.Get("X-Acs-Retry-After"), 10, 32); err == nil {
		out.RetryAfter = time.Duration(milliseconds) * time.Millisecond
	}
	// Names match in any letter case, which covers both ACK's spelling and its gateway's.
	var refusal struct {
		Code, Message, RequestID string
		SnakeRequestID           string `json:"request_id"`
	}
	if json.Unmarshal(body, &refusal) != nil || refusal.Code == "" {
		return cloud.FromNonAPIReply(out, endpointOption)
	}
	out.Code, out.Message, out.RequestID = refusal.Code, refusal.Message, cmp.Or(refusal.RequestID, refusal.SnakeRequestID)
	switch code := out.Code; {
	case strings.Contains(code, "Throttling") || strings.Contains(out.Message, "QPS Limit Exceeded"):
		out.Kind = cloud.Throttled
	case kinds[code] != "":
		out.Kind = kinds[code]
	case code == "SignatureDoesNotMatch":
		// The server's words repeat the signed text, which holds the security token.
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
