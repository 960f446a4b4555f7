package alibaba

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"sync"
	"time"
	_ "unsafe" // for go:linkname

	"github.com/aliyun/credentials-go/credentials/providers"

	"cloudkube/clusters/internal/cloud"
)

// credentials-go accepts no HTTP client. Its own follows redirects, drops the status of an error, cannot reach
// an emulated STS over plain HTTP, and sends metadata requests to HTTP_PROXY. So its requests are diverted to our
// client through hookDo, an unexported variable that wraps each of them. The alternative, a TLS dialer on
// http.DefaultTransport, would override the TLS settings of every other library that clones that transport.

type doFunc = func(*http.Request) (*http.Response, error)

//go:linkname hookDo github.com/aliyun/credentials-go/credentials/internal/http.hookDo
var hookDo func(doFunc) doFunc

// handler sends one of the library's requests, and returns the response's body.
type handler = func(*http.Request) ([]byte, error)

// handlers maps a host that the library calls to its handler.
var handlers sync.Map

func init() {
	if hookDo == nil {
		panic("this version of credentials-go has no hookDo")
	}
	hookDo = func(next doFunc) doFunc {
		return func(request *http.Request) (*http.Response, error) {
			h, ok := handlers.Load(request.URL.Host)
			if !ok {
				return next(request) // CloudSSO and OAuth
			}
			request.Host = "" // the handler changes the URL
			body, err := h.(handler)(request)
			return okResponse(body), err
		}
	}
}

// register returns a unique host name. A provider that is given it sends its requests to h.
func register(h handler) string {
	host := rand.Text() + ".invalid"
	handlers.Store(host, h)
	return host
}

// forward returns a handler that sends each request to the endpoint's host in place of its own.
func (e endpoint) forward(ctx context.Context) handler {
	return func(request *http.Request) ([]byte, error) {
		request.URL.Scheme, request.URL.Host = e.url.Scheme, e.url.Host
		return cloud.Send(e.client, request.WithContext(ctx), e.hint)
	}
}

// refreshInterval is how long a temporary credential is used. The library does not tell the expiry, and STS's minimum is 15 minutes.
const refreshInterval = 10 * time.Minute

var errBadReply = &cloud.Error{Kind: cloud.Transient, Message: "the reply holds no credentials"}

// retrieve builds one of the library's providers and gets a credential from it.
// It replaces the library's errors, which can quote a whole reply or file, with errBadReply.
func retrieve[P providers.CredentialsProvider](ctx context.Context, build func() (P, error)) (_ *cloud.Credential, err error) {
	defer func() {
		if recover() != nil { // the library panics on a reply without Expiration or Code
			err = errBadReply
		}
	}()
	provider, err := build()
	if err != nil {
		return nil, &cloud.Error{Kind: cloud.Denied, Message: err.Error()}
	}
	got, err := provider.GetCredentials()
	switch {
	case cloud.KindOf(err) != "":
		return nil, err
	case err != nil || got.AccessKeyId == "" || got.AccessKeySecret == "":
		return nil, cmp.Or[error](ctx.Err(), errBadReply)
	}
	expiry := time.Now().Add(refreshInterval)
	return &cloud.Credential{KeyID: got.AccessKeyId, KeySecret: got.AccessKeySecret, Token: got.SecurityToken, Expiry: expiry}, nil
}
