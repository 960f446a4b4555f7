package alibaba

import (
	"context"

	"github.com/aliyun/credentials-go/credentials/providers"

	"cloudkube/clusters/internal/cloud"
)

// sharedProvider lets goroutines share a provider, which caches and renews credentials but has no lock and takes no context.
type sharedProvider struct {
	config providerConfig
	lock   chan struct{} // a mutex that a caller can stop waiting for

	provider providerFunc
	token    string // the security token that provider last returned
}

func newSharedProvider(config providerConfig) *sharedProvider {
	return &sharedProvider{config: config, lock: make(chan struct{}, 1)}
}

// get returns current credentials. A caller whose credentials ACK found expired passes them, to force a renewal.
func (s *sharedProvider) get(ctx context.Context, expired *providers.Credentials) (*providers.Credentials, error) {
	select {
	case s.lock <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// Only a new provider has an empty cache. If the tokens differ, another caller has renewed already.
	if s.provider == nil || expired != nil && expired.SecurityToken == s.token {
		s.provider, s.token = s.config.build(), ""
	}
	var credentials *providers.Credentials
	done := make(chan error, 1)
	go func() {
		defer func() { <-s.lock }()
		var err error
		if credentials, err = s.provider(); err == nil {
			s.token = credentials.SecurityToken
		}
		done <- err
	}()
	select {
	case err := <-done:
		return credentials, cloud.BeforeSend("get credentials", err)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
