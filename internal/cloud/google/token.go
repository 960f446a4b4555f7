package google

import (
	"context"
	"net/http"
	"sync"
	"time"

	"golang.org/x/oauth2"

	"cloudkube/clusters/internal/cloud"
)

// credentials is one way to get access tokens.
type credentials struct {
	fetch        func(ctx context.Context) (*oauth2.Token, error)
	fixed        bool   // fetch always gives the same token
	identity     string // tells these credentials from others, and is no secret
	project      string
	quotaProject string
}

// tokens fetches a token when the first request needs it, and again only when it has run out.
type tokens struct {
	credentials
	conceal func(string)
	mu      sync.Mutex
	current *oauth2.Token
}

// get returns a token other than rejected, if the credentials can give one.
func (t *tokens) get(ctx context.Context, rejected *oauth2.Token) (*oauth2.Token, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.current.Valid() && t.current != rejected {
		return t.current, nil
	}
	token, err := t.fetch(ctx)
	if err != nil {
		return nil, cloud.BeforeSend("get an access token", err)
	}
	t.conceal(token.AccessToken)
	t.current = token
	return token, nil
}

// Token returns the token that the client's calls carry, and its expiry, which is zero when unknown.
func (c *Client) Token(ctx context.Context) (string, time.Time, error) {
	token, err := c.tokens.get(ctx, nil)
	if err != nil {
		return "", time.Time{}, err
	}
	return token.AccessToken, token.Expiry, nil
}

// Identity differs between credentials, and holds no secret.
func (c *Client) Identity() string { return c.tokens.identity }

// authorizer adds the token and the other headers of every call.
type authorizer struct {
	next         http.RoundTripper
	tokens       *tokens
	userAgent    string
	quotaProject string
}

func (a *authorizer) RoundTrip(request *http.Request) (*http.Response, error) {
	known := a.tokens.peek()
	token, reply, err := a.attempt(request, nil)
	if err != nil || reply.StatusCode != http.StatusUnauthorized || a.tokens.fixed || token != known {
		return reply, err
	}
	// A token that worked earlier has expired or was revoked.
	_ = reply.Body.Close()
	again := request.Clone(request.Context())
	if request.GetBody != nil {
		if again.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	_, reply, err = a.attempt(again, token)
	return reply, err
}

func (t *tokens) peek() *oauth2.Token {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.current
}

func (a *authorizer) attempt(request *http.Request, rejected *oauth2.Token) (*oauth2.Token, *http.Response, error) {
	token, err := a.tokens.get(request.Context(), rejected)
	if err != nil {
		return nil, nil, err
	}
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+token.AccessToken)
	request.Header.Set("User-Agent", a.userAgent)
	if a.quotaProject != "" {
		request.Header.Set("X-Goog-User-Project", a.quotaProject)
	}
	reply, err := a.next.RoundTrip(request)
	return token, reply, err
}
