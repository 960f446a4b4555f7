package kube

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"k8s.io/client-go/tools/clientcmd/api"

	"cloudkube/clusters/internal/jsondoc"
)

// authProviderToken returns the ID token of a user with auth-provider: oidc. It does not refresh the token,
// because that can void the refresh token in the user's file.
func authProviderToken(provider *api.AuthProviderConfig) (string, error) {
	if provider.Name != "oidc" {
		return "", fmt.Errorf("its user has the auth-provider %q, which kubectl no longer has either; use an exec plugin", provider.Name)
	}
	token := provider.Config["id-token"]
	_, rest, _ := strings.Cut(token, ".")
	payload, _, _ := strings.Cut(rest, ".")
	claims, _ := base64.RawURLEncoding.DecodeString(payload) // the server judges a token that cannot be read
	expiry := jsondoc.Number(jsondoc.Get(jsondoc.ParseOrNil(claims), "exp"))
	if token == "" || expiry > 0 && time.Unix(int64(expiry), 0).Before(time.Now()) {
		return "", errors.New("its user has the auth-provider oidc, whose id-token is missing or has expired; run kubectl once to refresh it, or use an exec plugin")
	}
	return token, nil
}
