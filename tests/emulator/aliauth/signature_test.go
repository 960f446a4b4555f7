package aliauth

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

// vector returns a call that Alibaba's Go and Node signers both sign this way, and a service that is age later.
func vector(t *testing.T, age time.Duration) (*Service, *core.Call) {
	t.Helper()
	r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/clusters/c1/components/install?q=a+b%2A~", nil)
	r.Host = "cs.cn-hangzhou.aliyuncs.com"
	for name, value := range map[string]string{
		"content-type": "application/json; charset=utf-8", "x-acs-action": "InstallClusterAddons", "x-acs-version": "2015-12-15",
		"x-acs-date": "2026-01-01T00:00:00Z", "x-acs-signature-nonce": "n1",
		"x-acs-content-sha256": "6175cce768c77a3ba93b7858237e9690ceb890d9af02a51a20b66895c081cacc",
		"authorization": "ACS3-HMAC-SHA256 Credential=dummy-id," +
			"SignedHeaders=content-type;host;x-acs-action;x-acs-content-sha256;x-acs-date;x-acs-signature-nonce;x-acs-version," +
			"Signature=52f912e8db959a0b59b5053d2fb8851855769d7eab3086aae37e9dbaeadb08c8",
	} {
		r.Header.Set(name, value)
	}
	s := New(time.Hour)
	s.keys["dummy-id"] = Key{Secret: "dummy-secret", principal: "dummy"}
	s.realNow = func() time.Time { return time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC).Add(age) }
	return s, &core.Call{Request: r, Raw: []byte(`[{"name":"coredns"}]`)}
}

func code(err error) string {
	if response, ok := errors.AsType[*core.Response](err); ok {
		return doc.String(response.Body.(doc.Object), "Code")
	}
	return ""
}

func TestVectorPassesOnce(t *testing.T) {
	for _, query := range []string{"q=a+b%2A~", "q=a%20b*~"} {
		s, call := vector(t, 14*time.Minute)
		call.URL.RawQuery = query
		require.NoError(t, s.Authenticate(call), query)
		assert.Equal(t, "dummy", call.Principal)
		assert.Equal(t, "SignatureNonceUsed", code(s.Authenticate(call)))
	}
}

func TestSkewIsRefusedBothWays(t *testing.T) {
	for _, age := range []time.Duration{16 * time.Minute, -16 * time.Minute} {
		s, call := vector(t, age)
		assert.Equal(t, "InvalidTimeStamp.Expired", code(s.Authenticate(call)), age)
	}
}

func TestChangedRequestsAreRefused(t *testing.T) {
	replace := func(from, to string) func(*core.Call) {
		return func(c *core.Call) {
			c.Header.Set("Authorization", strings.Replace(c.Header.Get("Authorization"), from, to, 1))
		}
	}
	for name, tc := range map[string]struct {
		change func(*core.Call)
		want   string
	}{
		"body":            {func(c *core.Call) { c.Raw = []byte("[]") }, "SignatureDoesNotMatch"},
		"path":            {func(c *core.Call) { c.URL.Path += "x" }, "SignatureDoesNotMatch"},
		"query":           {func(c *core.Call) { c.URL.RawQuery = "" }, "SignatureDoesNotMatch"},
		"host":            {func(c *core.Call) { c.Host += ":443" }, "SignatureDoesNotMatch"},
		"unsigned header": {func(c *core.Call) { c.Header.Set("x-acs-extra", "1") }, "IncompleteSignature"},
		"space":           {replace(",", ", "), "IncompleteSignature"},
		"key":             {replace("dummy-id", "other"), "InvalidAccessKeyId.NotFound"},
	} {
		s, call := vector(t, 0)
		tc.change(call)
		assert.Equal(t, tc.want, code(s.Authenticate(call)), name)
	}
}
