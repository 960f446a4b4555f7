package cloud

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// Credential is a bearer token, or an access key with an optional security token.
type Credential struct {
	KeyID, KeySecret, Token string
	Expiry                  time.Time // zero when unknown
}

// FetchFunc gets a new credential on every call. Caching is left to CredentialCache.
type FetchFunc func(context.Context) (*Credential, error)

// CredentialProvider is one source of credentials.
type CredentialProvider struct {
	// Identity names the source without revealing a secret. Kubeconfigs and Secrets store it, so its text must not change.
	Identity func() string
	Fetch    FetchFunc
}

// NewProvider returns a provider whose identity is fixed.
func NewProvider(identity string, fetch FetchFunc) CredentialProvider {
	return CredentialProvider{Identity: func() string { return identity }, Fetch: fetch}
}

// StaticProvider returns a provider of a credential that cannot be renewed.
func StaticProvider(identity string, credential Credential) CredentialProvider {
	return NewProvider(identity, func(context.Context) (*Credential, error) { return new(credential), nil })
}

// FailingProvider returns a provider that always fails with err's message.
func FailingProvider(err error) CredentialProvider {
	return NewProvider("", func(context.Context) (*Credential, error) { return nil, &Error{Kind: Denied, Message: err.Error()} })
}

// WithFallback uses fallback if p's server is absent or refuses. The first attempt decides, so a task never switches identity.
func (p CredentialProvider) WithFallback(fallback CredentialProvider) CredentialProvider {
	var chosen atomic.Pointer[CredentialProvider]
	current := func() *CredentialProvider { return cmp.Or(chosen.Load(), &p) }
	return CredentialProvider{
		Identity: func() string { return current().Identity() },
		Fetch: func(ctx context.Context) (*Credential, error) {
			credential, err := current().Fetch(ctx)
			if kind := KindOf(err); (kind == Unreachable || kind == Denied || kind == Invalid) && chosen.CompareAndSwap(nil, &fallback) {
				return fallback.Fetch(ctx)
			}
			chosen.CompareAndSwap(nil, &p)
			return credential, err
		},
	}
}

// CredentialCache shares one credential between goroutines, until it expires or an API rejects it.
type CredentialCache struct {
	provider CredentialProvider
	action   string // what an error says was being done
	env      Env
	lock     chan struct{} // a mutex that a caller can stop waiting for
	current  *Credential
}

// NewCredentialCache returns an empty cache.
func NewCredentialCache(provider CredentialProvider, action string, env Env) *CredentialCache {
	return &CredentialCache{provider: provider, action: action, env: env, lock: make(chan struct{}, 1)}
}

// Identity returns the provider's identity, or "" if invalid options left the cache without a provider.
func (c *CredentialCache) Identity() string {
	if c.provider.Identity == nil {
		return ""
	}
	return c.provider.Identity()
}

// Get returns a valid credential, and whether it came from the cache. It never returns rejected, which can be nil.
func (c *CredentialCache) Get(ctx context.Context, rejected *Credential) (credential *Credential, cached bool, err error) {
	const margin = 10 * time.Second
	select {
	case c.lock <- struct{}{}:
		defer func() { <-c.lock }()
	case <-ctx.Done():
		return nil, false, ctx.Err()
	}
	// Round drops the monotonic clock, which stops while a machine sleeps.
	if c.current != nil && c.current != rejected && (c.current.Expiry.IsZero() || time.Until(c.current.Expiry.Round(0)) > margin) {
		return c.current, true, nil
	}
	if c.current, err = c.provider.Fetch(ctx); err != nil {
		return nil, false, BeforeSend(c.action, err)
	}
	c.env.Conceal(c.current.KeySecret)
	c.env.Conceal(c.current.Token)
	return c.current, false, nil
}

// WithCredential calls send. If the API rejects a cached credential, which may have been revoked, it retries once with a new one.
func WithCredential[R any](ctx context.Context, c *CredentialCache, isRejection func(*Error) bool, send func(*Credential) (R, error)) (R, error) {
	var none R
	credential, cached, err := c.Get(ctx, nil)
	if err != nil {
		return none, err
	}
	reply, sendErr := send(credential)
	if apiErr, ok := errors.AsType[*Error](sendErr); !ok || !cached || !isRejection(apiErr) {
		return reply, sendErr
	}
	renewed, _, err := c.Get(ctx, credential)
	if err != nil || renewed.Token == credential.Token {
		return none, cmp.Or(err, sendErr)
	}
	return send(renewed)
}
