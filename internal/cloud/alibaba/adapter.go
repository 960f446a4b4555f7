package alibaba

import (
	"crypto/rand"
	"net/http"
	"sync"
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

// forward sends a request to the endpoint's host in place of its own.
func (e endpoint) forward(request *http.Request) ([]byte, error) {
	request.URL.Scheme, request.URL.Host = e.url.Scheme, e.url.Host
	return e.do(request)
}

// providerFunc is a function that serves as a providers.CredentialsProvider. Its errors are all *cloud.Error.
type providerFunc func() (*providers.Credentials, error)

func (f providerFunc) GetCredentials() (*providers.Credentials, error) { return f() }
func (providerFunc) GetProviderName() string                           { return "cloudkube" }

func failingProvider(err error) providerFunc {
	return func() (*providers.Credentials, error) {
		return nil, &cloud.Error{Kind: cloud.Denied, Message: err.Error()}
	}
}

var errBadReply = &cloud.Error{Kind: cloud.Transient, Message: "the reply holds no credentials"}

// adapt wraps the result of a provider's Build. It conceals the secrets that the provider returns, and
// replaces the library's errors, which can quote a whole reply or file, with errBadReply.
func (r resolver) adapt(provider providers.CredentialsProvider, buildErr error) providerFunc {
	if buildErr != nil {
		return failingProvider(buildErr)
	}
	var concealed providers.Credentials
	return func() (credentials *providers.Credentials, err error) {
		defer func() {
			if recover() != nil { // the library panics on a reply without Expiration or Code
				credentials, err = nil, errBadReply
			}
		}()
		credentials, err = provider.GetCredentials()
		switch {
		case cloud.KindOf(err) != "":
			return nil, err
		case err != nil || credentials.AccessKeyId == "" || credentials.AccessKeySecret == "":
			return nil, errBadReply
		case *credentials != concealed:
			concealed = *credentials
			r.env.Conceal(credentials.AccessKeySecret)
			r.env.Conceal(credentials.SecurityToken)
		}
		return credentials, nil
	}
}
