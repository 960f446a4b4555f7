package google

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"cloud.google.com/go/auth"

	"cloudkube/clusters/internal/cloud"
)

// earlyRefresh replaces the library's 225 seconds, with which a short-lived token would be fetched for every request.
const earlyRefresh = 10 * time.Second

// noLog keeps GOOGLE_SDK_GO_LOGGING_LEVEL from making the libraries print tokens.
var noLog = slog.New(slog.DiscardHandler)

type tokenProviderFunc func(context.Context) (*auth.Token, error)

func (f tokenProviderFunc) Token(ctx context.Context) (*auth.Token, error) { return f(ctx) }

type roundTripperFunc func(*http.Request) (*http.Response, error)

func (f roundTripperFunc) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// tokenSource adds to the library's token cache a way to drop a token that an API has rejected.
type tokenSource struct {
	credentials
	conceal func(string)
	mu      sync.Mutex
	last    string
}

// token also reports whether an earlier call returned the same token.
func (s *tokenSource) token(ctx context.Context, rejected string) (token *auth.Token, reused bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.provider == nil || rejected != "" && rejected == s.last {
		// The library's cache cannot be cleared, so the provider is replaced.
		s.provider, err = s.newProvider()
	}
	if err == nil {
		token, err = s.provider.Token(ctx)
	}
	if err == nil && token.Value == "" {
		err = errors.New("the reply holds no token")
	}
	if err != nil {
		return nil, false, cloud.BeforeSend("get an access token", s.classify(err))
	}
	if reused = token.Value == s.last; !reused {
		s.conceal(token.Value)
		s.last = token.Value
	}
	return token, reused, nil
}

// Token returns the token that the client's calls carry, and its expiry, which is zero when unknown.
func (c *Client) Token(ctx context.Context) (string, time.Time, error) {
	token, _, err := c.tokens.token(ctx, "")
	if err != nil {
		return "", time.Time{}, err
	}
	return token.Value, token.Expiry, nil
}

// Identity tells credentials apart and holds no secret. Kubeconfigs and Secrets store it, so its text must not change.
func (c *Client) Identity() string { return c.tokens.identity }

// authTransport adds the token and the common headers to each request.
type authTransport struct {
	base                    http.RoundTripper
	tokens                  *tokenSource
	userAgent, quotaProject string
}

func (t *authTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	token, reused, err := t.tokens.token(request.Context(), "")
	if err != nil {
		return nil, err
	}
	reply, err := t.base.RoundTrip(t.withHeaders(request, token))
	if err != nil || reply.StatusCode != http.StatusUnauthorized || !reused {
		return reply, err
	}
	// The token may have been revoked or have expired early, so try once with a new one.
	renewed, _, err := t.tokens.token(request.Context(), token.Value)
	if err == nil && renewed.Value == token.Value {
		return reply, nil
	}
	_ = reply.Body.Close()
	if err != nil {
		return nil, err
	}
	retry := t.withHeaders(request, renewed)
	if request.GetBody != nil {
		retry.Body, _ = request.GetBody() // Bodies are in memory, so this cannot fail.
	}
	return t.base.RoundTrip(retry)
}

func (t *authTransport) withHeaders(request *http.Request, token *auth.Token) *http.Request {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+token.Value)
	request.Header.Set("User-Agent", t.userAgent)
	if t.quotaProject != "" {
		request.Header.Set("X-Goog-User-Project", t.quotaProject)
	}
	return request
}
