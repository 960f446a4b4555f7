package google

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"cloud.google.com/go/auth"
	"cloud.google.com/go/compute/metadata"
	"google.golang.org/api/googleapi"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// fromMetadataServer gets the tokens of a VM or a GKE pod. If notFound is set, it is the error until a server has answered.
// The auth library offers this source only through DetectDefault, and only for the default account.
func (l loader) fromMetadataServer(notFound error) credentials {
	account := cmp.Or(l.ServiceAccountEmail, "default")
	path := cloud.Path("instance", "service-accounts", account, "token") + "?scopes=" + url.QueryEscape(strings.Join(l.sourceScopes(), ","))
	client := metadata.NewWithOptions(&metadata.Options{Client: cloud.NewClient(roundTripperFunc(l.sendToMetadataServer), 0)})
	fetch := tokenProviderFunc(func(ctx context.Context) (*auth.Token, error) {
		ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
		defer cancel()
		body, err := client.GetWithContext(ctx, path)
		reply := jsondoc.AsObject(jsondoc.ParseOrNil([]byte(body)))
		if err == nil && jsondoc.Text(reply["access_token"]) == "" {
			err = &cloud.Error{Kind: cloud.Denied, Message: "the metadata service gave no token"}
		}
		if kind := cloud.KindOf(err); notFound != nil && (kind == cloud.Unreachable || kind == cloud.Denied) {
			return nil, &cloud.Error{Kind: cloud.Denied, Message: notFound.Error()}
		}
		notFound = nil
		lifetime := time.Duration(jsondoc.Number(reply["expires_in"])) * time.Second
		return &auth.Token{Value: jsondoc.Text(reply["access_token"]), Expiry: time.Now().Add(lifetime)}, err
	})
	options := &auth.CachedTokenProviderOptions{ExpireEarly: earlyRefresh, DisableAsyncRefresh: true}
	return credentials{
		identity:    "machine " + account,
		newProvider: func() (auth.TokenProvider, error) { return auth.NewCachedTokenProvider(fetch, options), nil },
		classify:    func(err error) error { return cloud.FromNetwork(err, "GCE_METADATA_HOST") },
	}
}

// sendToMetadataServer returns classified errors, which the library does not retry: off Google Cloud, that would take many seconds.
func (l loader) sendToMetadataServer(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	// The library reads the process's environment, and the task's takes precedence.
	request.URL.Host, request.Host = cmp.Or(l.env.Getenv("GCE_METADATA_HOST"), request.URL.Host), ""
	reply, err := checkStatus(sendDirect(request))
	if status, answered := errors.AsType[*googleapi.Error](err); answered {
		out := &cloud.Error{Kind: cloud.KindOfStatus(status.Code), Status: status.Code, Message: "the metadata service gave no credentials"}
		if out.Kind == cloud.Invalid {
			out.Kind, out.Advice = cloud.Denied, "Check which account or role this machine runs as"
		}
		return nil, out
	}
	if err != nil {
		return nil, cloud.FromNetwork(&url.Error{URL: request.URL.String(), Err: err}, "that the task runs inside that cloud")
	}
	return reply, nil
}

// sendDirect reaches a machine's metadata service, which speaks plain http and is never behind a proxy.
func sendDirect(request *http.Request) (*http.Response, error) {
	transport := &http.Transport{DialContext: (&net.Dialer{Timeout: 2 * time.Second}).DialContext, DisableKeepAlives: true}
	reply, err := transport.RoundTrip(request)
	if err == nil {
		reply.Body = http.MaxBytesReader(nil, reply.Body, cloud.MaxReply)
	}
	return reply, err
}
