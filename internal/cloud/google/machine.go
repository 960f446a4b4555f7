package google

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"cloudkube/clusters/internal/cloud"
)

const metadataAddress = "169.254.169.254"

// machine gets tokens from the metadata server of a Compute Engine VM or a GKE pod.
func (f finder) machine() credentials {
	account := cmp.Or(f.ServiceAccountEmail, "default")
	target := "http://" + cmp.Or(f.env.Getenv("GCE_METADATA_HOST"), metadataAddress) +
		"/computeMetadata/v1/instance/service-accounts/" + cloud.Path(account) + "/token?" +
		url.Values{"scopes": {strings.Join(f.Scopes, ",")}}.Encode()
	return credentials{identity: "machine " + account, fetch: func(ctx context.Context) (*oauth2.Token, error) {
		data, err := cloud.AskMetadata(ctx, http.MethodGet, target, "Metadata-Flavor", "Google")
		if err != nil {
			return nil, err
		}
		var token oauth2.Token
		if json.Unmarshal(data, &token) != nil || token.AccessToken == "" {
			return nil, &cloud.Error{Kind: cloud.Denied, Message: "the metadata service gave no token"}
		}
		token.Expiry = time.Now().Add(time.Duration(token.ExpiresIn) * time.Second)
		return &token, nil
	}}
}
