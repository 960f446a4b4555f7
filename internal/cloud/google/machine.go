package google

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"cloudkube/clusters/internal/cloud"
)

const (
	metadataVariable = "GCE_METADATA_HOST"
	metadataAddress  = "169.254.169.254"
)

// machine gets tokens from the metadata server of a Compute Engine VM or a GKE pod.
func (f finder) machine() credentials {
	account := cmp.Or(f.ServiceAccountEmail, "default")
	target := "http://" + cmp.Or(f.host.Getenv(metadataVariable), metadataAddress) +
		"/computeMetadata/v1/instance/service-accounts/" + Path(account) + "/token?" +
		url.Values{"scopes": {strings.Join(f.Scopes, ",")}}.Encode()
	// The server is local and speaks plain HTTP, so it gets a transport of its own, without a proxy.
	const connectTimeout = 2 * time.Second
	client := cloud.NewClient(&http.Transport{DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext}, f.http.Timeout)
	return credentials{
		identity: "machine " + account,
		fetch:    func(ctx context.Context) (*oauth2.Token, error) { return metadataToken(ctx, client, target) },
	}
}

// machineIfAny is the last resort of the default credentials: without a metadata server, it fails with missing.
func (f finder) machineIfAny(missing error) credentials {
	found := f.machine()
	fetch, answered := found.fetch, false
	found.fetch = func(ctx context.Context) (*oauth2.Token, error) {
		token, err := fetch(ctx)
		if kind := cloud.KindOf(err); !answered && (kind == cloud.Unreachable || kind == cloud.Denied) {
			return nil, &cloud.Error{Kind: cloud.Denied, Message: missing.Error()}
		}
		answered = true
		return token, err
	}
	return found
}

func metadataToken(ctx context.Context, client *http.Client, target string) (*oauth2.Token, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target, nil)
	if err != nil {
		return nil, &cloud.Error{Kind: cloud.Invalid, Message: metadataVariable + " needs a host and perhaps a port"}
	}
	request.Header.Set("Metadata-Flavor", "Google")
	reply, err := client.Do(request)
	if err != nil {
		return nil, cloud.FromNetwork(err, "auth_kind: machineaccount works only inside Google Cloud")
	}
	defer reply.Body.Close()
	var token oauth2.Token
	if reply.StatusCode == http.StatusOK && json.NewDecoder(io.LimitReader(reply.Body, cloud.MaxFile)).Decode(&token) == nil && token.AccessToken != "" {
		token.Expiry = time.Now().Add(time.Duration(token.ExpiresIn) * time.Second)
		return &token, nil
	}
	failure := &cloud.Error{Kind: cloud.KindOfStatus(reply.StatusCode), Status: reply.StatusCode, Message: "the metadata server gave no token"}
	if failure.Kind == cloud.Invalid {
		failure.Kind, failure.Advice = cloud.Denied, "Check service_account_email and the account that this machine runs as"
	}
	return nil, failure
}
