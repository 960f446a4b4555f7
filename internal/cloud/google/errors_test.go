package google

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/cloud"
)

func TestClassify(t *testing.T) {
	for _, c := range []struct {
		http                    int
		status, reason, message string
		kind                    cloud.Kind
	}{
		{400, "FAILED_PRECONDITION", "failedPrecondition", "Cluster is running incompatible operation op-1.", cloud.Busy},
		{400, "FAILED_PRECONDITION", "", "Operation x is currently upgrading cluster c. Please wait and try again once it is done.", cloud.Busy},
		{400, "FAILED_PRECONDITION", "", "Cluster is currently being created, deleted, updated or repaired and cannot be updated.", cloud.Busy},
		{400, "FAILED_PRECONDITION", "", "Labels could not be set due to fingerprint mismatch.", cloud.Stale},
		{400, "FAILED_PRECONDITION", "failedPrecondition", "The key is disabled.", cloud.Invalid},
		{400, "", "resourceNotReady", "The network is not ready.", cloud.Busy},
		{403, "PERMISSION_DENIED", "", "Quota exceeded for quota metric 'Reads' and limit 'Reads per minute'.", cloud.Throttled},
		{403, "", "rateLimitExceeded", "Slow down.", cloud.Throttled},
		{403, "PERMISSION_DENIED", "forbidden", "Insufficient regional quota to satisfy request.", cloud.Denied},
		{403, "PERMISSION_DENIED", "notFound", "Not found, or not allowed.", cloud.Denied},
		{404, "NOT_FOUND", "", "Not found: clusters/resourceversion.", cloud.NotFound},
		{409, "ALREADY_EXISTS", "", "Already exists: clusters/c.", cloud.Exists},
		{409, "ABORTED", "", "The etag is stale.", cloud.Stale},
		{412, "", "conditionNotMet", "The fingerprint is stale.", cloud.Stale},
		{429, "RESOURCE_EXHAUSTED", "", "Too many operations.", cloud.Throttled},
		{429, "RESOURCE_EXHAUSTED", "", "Resource has been exhausted (e.g. check quota).", cloud.Throttled},
		{429, "RESOURCE_EXHAUSTED", "", "Quota exceeded for quota metric 'Reservation reads' and limit 'Reads per minute'.", cloud.Throttled},
		{429, "RESOURCE_EXHAUSTED", "rateLimitExceeded", "Reservation does not have enough resources for the request.", cloud.Invalid},
		{429, "RESOURCE_EXHAUSTED", "", "IP_SPACE_EXHAUSTED: the subnetwork has no addresses left.", cloud.Invalid},
		{429, "RESOURCE_EXHAUSTED", "", "The zone 'z' does not have enough resources available to fulfill the request.", cloud.Invalid},
		{429, "RESOURCE_EXHAUSTED", "quotaExceeded", "Quota 'CPUS' exceeded. Limit: 24.0 in region us-central1.", cloud.Invalid},
		{400, "FAILED_PRECONDITION", "", "Operation x is currently creating a node pool. Please wait and try again once it's done.", cloud.Busy},
		{501, "UNIMPLEMENTED", "", "No.", cloud.Invalid},
		{504, "DEADLINE_EXCEEDED", "", "Too slow.", cloud.Transient},
	} {
		body := fmt.Sprintf(`{"error": {"message": %q, "status": %q, "errors": [{"reason": %q}], "details": [{"requestId": "r1"}]}}`, c.message, c.status, c.reason)
		err := Container.classify(&cloud.Error{Kind: cloud.KindOfStatus(c.http), Status: c.http}, nil, []byte(body))
		require.Equal(t, c.kind, cloud.KindOf(err), c.message)
		require.ErrorContains(t, err, "(request r1)")
	}
}

func TestPathKeepsNamesInTheirSegment(t *testing.T) {
	require.Equal(t, "a/b%2Fc%3Fd%23/%2E%2E", cloud.Path("a", "b/c?d#", ".."))
}
