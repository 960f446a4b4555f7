package google

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/oauth2"
	oauthgoogle "golang.org/x/oauth2/google"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/files"
	"cloudkube/clusters/internal/schema"
)

// keyFile holds the members of a credentials file that are read here; the library reads the rest.
type keyFile struct {
	Type         oauthgoogle.CredentialsType `json:"type"`
	ProjectID    string                      `json:"project_id"`
	QuotaProject string                      `json:"quota_project_id"`
	ClientEmail  string                      `json:"client_email"`
	PrivateKey   string                      `json:"private_key"`
	ClientSecret string                      `json:"client_secret"`
	RefreshToken string                      `json:"refresh_token"`
	Source       *keyFile                    `json:"source_credentials"`
}

func (f finder) fromFile(option, path string) (credentials, error) {
	if strings.ContainsAny(path, "{\n") {
		return credentials{}, schema.OptionErrorf(option, "needs a path, but seems to hold a key; service_account_contents takes the key itself")
	}
	data, err := files.ReadText(path)
	if err != nil {
		// A long value may be an encoded key.
		const longestShown = 200
		if len(path) > longestShown {
			path = "the file"
		}
		return credentials{}, schema.OptionErrorf(option, "cannot read %s: %v", path, err)
	}
	found, err := f.fromJSON(data)
	if err != nil {
		return credentials{}, schema.OptionErrorf(option, "%s %v", path, err)
	}
	return found, nil
}

func (f finder) fromContents(option string, contents any) (credentials, error) {
	data, err := json.Marshal(contents)
	if text, isText := contents.(string); isText {
		text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
		if !strings.HasPrefix(text, "{") {
			return credentials{}, schema.OptionErrorf(option, "needs the key as a mapping or as JSON text; for a path, use service_account_file")
		}
		data = []byte(text)
	}
	var found credentials
	if err == nil {
		found, err = f.fromJSON(data)
	}
	if err != nil {
		return credentials{}, schema.OptionErrorf(option, "%v", err)
	}
	return found, nil
}

// fromJSON never passes on a parser's message, which can quote the key.
func (f finder) fromJSON(data []byte) (credentials, error) {
	var key keyFile
	if json.Unmarshal(data, &key) != nil {
		return credentials{}, errors.New("is not the JSON of a Google credentials file")
	}
	for k := &key; k != nil; k = k.Source {
		for _, secret := range []string{k.PrivateKey, k.ClientSecret, k.RefreshToken} {
			f.env.Conceal(secret)
		}
	}
	if err := key.check(); err != nil {
		return credentials{}, err
	}
	load := func(ctx context.Context, transport http.RoundTripper) (*oauthgoogle.Credentials, error) {
		ctx = context.WithValue(ctx, oauth2.HTTPClient, cloud.NewClient(transport, f.http.Timeout))
		return oauthgoogle.CredentialsFromJSONWithType(ctx, data, key.Type, f.Scopes...)
	}
	if _, err := load(context.Background(), f.http.Transport); err != nil {
		return credentials{}, fmt.Errorf("lacks something that a credentials file of type %s needs", key.Type)
	}
	fetch := func(ctx context.Context) (*oauth2.Token, error) {
		watch := &exchange{next: f.http.Transport, ctx: ctx}
		loaded, err := load(ctx, watch)
		var token *oauth2.Token
		if err == nil {
			token, err = loaded.TokenSource.Token()
		}
		return token, watch.explain(err)
	}
	if key.Type == oauthgoogle.ServiceAccount && f.ImpersonateServiceAccount != "" {
		fetch = selfSigned(data, f.Scopes)
	}
	return credentials{
		fetch: fetch, project: key.ProjectID, quotaProject: key.QuotaProject,
		identity: cmp.Or(key.ClientEmail, fmt.Sprintf("file %.8x", sha256.Sum256(data))),
	}, nil
}

// selfSigned spares the exchange of the key for a token: the IAM Credentials API takes a JWT that the key signed.
func selfSigned(key []byte, scopes []string) func(context.Context) (*oauth2.Token, error) {
	return func(context.Context) (*oauth2.Token, error) {
		source, err := oauthgoogle.JWTAccessTokenSourceWithScope(key, scopes...)
		if err != nil {
			return nil, &cloud.Error{Kind: cloud.Denied, Message: "the private_key is not an RSA key that can sign"}
		}
		return source.Token()
	}
}

func (k keyFile) check() error {
	switch k.Type {
	case oauthgoogle.ServiceAccount:
		if k.ClientEmail == "" || !isPrivateKey(k.PrivateKey) {
			return errors.New("lacks client_email or a private_key in PEM form")
		}
	case oauthgoogle.AuthorizedUser, oauthgoogle.ExternalAccount, oauthgoogle.ExternalAccountAuthorizedUser, oauthgoogle.ImpersonatedServiceAccount:
	default:
		return errors.New("has no type that is known: service_account, authorized_user, external_account or impersonated_service_account")
	}
	return nil
}

func isPrivateKey(text string) bool {
	block, _ := pem.Decode([]byte(text))
	if block == nil {
		return false
	}
	if _, err := x509.ParsePKCS8PrivateKey(block.Bytes); err == nil {
		return true
	}
	_, err := x509.ParsePKCS1PrivateKey(block.Bytes)
	return err == nil
}

// exchange watches the library's requests, whose errors reach us as bare text, and gives them a context.
type exchange struct {
	next    http.RoundTripper
	ctx     context.Context
	failure error
	status  int
	header  http.Header
}

func (e *exchange) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := e.next.RoundTrip(request.WithContext(e.ctx))
	e.failure, e.status = nil, 0
	if err != nil {
		e.failure = cloud.FromNetwork(&url.Error{URL: request.URL.String(), Err: err}, "the URLs in the credentials file")
		return nil, err
	}
	e.status, e.header = reply.StatusCode, reply.Header
	return reply, nil
}

func (e *exchange) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case e.failure != nil:
		return e.failure
	}
	out := &cloud.Error{Kind: cloud.Denied, Message: strings.Join(strings.Fields(err.Error()), " ")}
	if e.status >= http.StatusBadRequest {
		out.Kind, out.RetryAfter = cloud.KindOfStatus(e.status), cloud.RetryAfter(e.header)
	}
	if out.Kind == cloud.Transient || out.Kind == cloud.Throttled {
		out.Status, out.Message = e.status, http.StatusText(e.status)
	} else {
		out.Advice = "Check that the credentials are still valid, and this machine's clock"
	}
	return out
}
