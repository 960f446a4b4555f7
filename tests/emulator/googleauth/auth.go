// Package googleauth emulates Google's token services and checks bearer tokens.
package googleauth

import (
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/gapi"
)

const (
	// Project is the project of key files and of the metadata server.
	Project = "demo-project"
	// AccessToken is always valid.
	AccessToken = "ya29.emulator-static-token"
	// Principal is who AccessToken belongs to.
	Principal = "emulator@" + Project + ".iam.gserviceaccount.com"
	// MachineAccount is the metadata server's default service account.
	MachineAccount = "machine@" + Project + ".iam.gserviceaccount.com"
)

type token struct {
	principal string
	expires   time.Time
}

type impersonation struct{ caller, target string }

// Service issues credentials and recognises them.
type Service struct {
	lifetime  time.Duration
	tokens    map[string]token
	keys      map[string]accountKey
	users     map[string]user
	audiences map[string]provider
	allowed   map[impersonation]bool
	denied    map[string]bool
}

// New returns a service whose tokens last for lifetime.
func New(lifetime time.Duration) *Service {
	return &Service{
		lifetime: lifetime, tokens: map[string]token{}, keys: map[string]accountKey{}, users: map[string]user{},
		audiences: map[string]provider{}, allowed: map[impersonation]bool{}, denied: map[string]bool{},
	}
}

// Routes implements core.API.
func (s *Service) Routes() []core.Route {
	routes := append(s.metadataRoutes(),
		core.Route{Method: http.MethodPost, Path: "/token", Serve: s.grant},
		core.Route{Method: http.MethodPost, Path: "/v1/token", Serve: s.exchange},
		core.Route{
			Method: http.MethodPost, Path: "/v1/projects/-/serviceAccounts/{account}:generateAccessToken",
			Authenticate: s.identify, Serve: s.impersonate,
		},
	)
	for i := range routes {
		routes[i].Refuse = gapi.Refuse
	}
	return routes
}

// Advance implements core.API. Expiry is checked when a token is used.
func (s *Service) Advance(time.Time) {}

// Reset lifts every denial. Credentials stay valid, since clients hold them in files.
func (s *Service) Reset() { clear(s.denied) }

// Issue returns a new access token.
func (s *Service) Issue(principal string, now time.Time) string {
	return s.issueUntil(principal, now.Add(s.lifetime))
}

func (s *Service) issueUntil(principal string, expires time.Time) string {
	value := "ya29.emulator-" + rand.Text()
	s.tokens[value] = token{principal, expires}
	return value
}

// RevokeTokens makes every access token that has been issued invalid.
func (s *Service) RevokeTokens() { clear(s.tokens) }

// AllowImpersonation lets caller get tokens for target.
func (s *Service) AllowImpersonation(caller, target string) {
	s.allowed[impersonation{caller, target}] = true
}

// Deny makes Authenticate refuse the principal.
func (s *Service) Deny(principal string) { s.denied[principal] = true }

// Authenticate guards a resource call.
func (s *Service) Authenticate(call *core.Call) error {
	if err := s.identify(call); err != nil {
		return err
	}
	if s.denied[call.Principal] {
		return gapi.Denied("The caller does not have permission: " + call.Principal + " is denied.")
	}
	return nil
}

// Holder returns whose access token this is, if it is valid and its holder is not denied.
func (s *Service) Holder(accessToken string, now time.Time) (string, bool) {
	call := &core.Call{Request: &http.Request{Header: http.Header{"Authorization": {"Bearer " + accessToken}}}, Now: now}
	err := s.Authenticate(call)
	return call.Principal, err == nil
}

func (s *Service) identify(call *core.Call) error {
	scheme, value, _ := strings.Cut(call.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") || value == "" {
		return unauthenticated("required", "CREDENTIALS_MISSING", "Request is missing required authentication credential.")
	}
	const invalid = "Request had invalid authentication credentials."
	issued, known := s.tokens[value]
	switch {
	case value == AccessToken:
		call.Principal = Principal
	case known && call.Now.Before(issued.expires):
		call.Principal = issued.principal
	case known:
		return unauthenticated("authError", "ACCESS_TOKEN_EXPIRED", invalid)
	default:
		// Google's APIs also take a JWT that a service account signed itself.
		signed, _, err := s.verify(value, call.Now)
		if err != nil || signed.Subject != signed.Issuer {
			return unauthenticated("authError", "ACCESS_TOKEN_TYPE_UNSUPPORTED", invalid)
		}
		call.Principal = signed.Issuer
	}
	return nil
}

func unauthenticated(reason, info, message string) error {
	return gapi.Error(http.StatusUnauthorized, "UNAUTHENTICATED", reason, message, gapi.Info(info, "googleapis.com"))
}
