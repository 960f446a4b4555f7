package cloud

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

// Limits on what a server can make a task read.
const (
	MaxReply = 256 << 20 // bytes
	MaxPages = 2000
)

// ErrEndlessList ends a list that has more than MaxPages.
var ErrEndlessList = fmt.Errorf("the list does not end after %d pages", MaxPages)

// NewTransport returns the transport that all of a task's requests share, one connection a host.
func NewTransport() http.RoundTripper {
	const connectTimeout = 10 * time.Second
	return Guard(&http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: connectTimeout,
		ForceAttemptHTTP2:   true,
		// Without pings, every retry would reuse an HTTP/2 connection that has gone dead.
		HTTP2:               &http.HTTP2Config{SendPingTimeout: connectTimeout, PingTimeout: connectTimeout},
		MaxIdleConnsPerHost: 64,
	})
}

// Guard refuses plain HTTP to anything but loopback, and endless replies.
func Guard(next http.RoundTripper) http.RoundTripper { return guard{next} }

// NewClient returns a client that follows no redirect, so credentials go to the configured host only.
func NewClient(transport http.RoundTripper, timeout time.Duration) *http.Client {
	return &http.Client{
		Transport:     transport,
		Timeout:       timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// ParseEndpoint reads a base URL. Its errors never quote it, as it may hold a password.
func ParseEndpoint(raw string) (*url.URL, error) {
	endpoint, err := url.Parse(strings.TrimSpace(raw))
	switch {
	case err != nil || endpoint.Hostname() == "" || endpoint.Scheme != "https" && endpoint.Scheme != "http":
		return nil, errors.New("needs a URL that starts with https://")
	case endpoint.User != nil || endpoint.RawQuery != "" || endpoint.Fragment != "":
		return nil, errors.New("needs a URL without a user, a query or a fragment")
	}
	return endpoint, checkScheme(endpoint)
}

func checkScheme(target *url.URL) error {
	address, err := netip.ParseAddr(target.Hostname())
	if target.Scheme == "https" || target.Hostname() == "localhost" || err == nil && address.IsLoopback() {
		return nil
	}
	return fmt.Errorf("plain http to %s would expose credentials; use https", target.Host)
}

type guard struct{ next http.RoundTripper }

func (g guard) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := checkScheme(request.URL); err != nil {
		return nil, &Error{Kind: Invalid, Message: err.Error()}
	}
	reply, err := g.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	reply.Body = &boundedBody{ReadCloser: reply.Body}
	return reply, nil
}

type boundedBody struct {
	io.ReadCloser
	read int
}

func (b *boundedBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	if b.read += n; b.read > MaxReply {
		return n, &Error{Kind: Invalid, Message: fmt.Sprintf("the reply is larger than %d MiB", MaxReply>>20)}
	}
	return n, err
}

// Path joins segments and escapes each, so that no name can alter a URL.
func Path(segments ...string) string {
	escaped := make([]string, len(segments))
	for i, segment := range segments {
		escaped[i] = url.PathEscape(segment)
		if strings.Trim(segment, ".") == "" {
			escaped[i] = strings.ReplaceAll(segment, ".", "%2E")
		}
	}
	return strings.Join(escaped, "/")
}
