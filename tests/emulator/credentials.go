package emulator

import (
	"time"

	"cloudkube/clusters/tests/emulator/googleauth"
)

// ServiceAccountKey returns a new key file whose token_uri is the emulator.
func (s *Server) ServiceAccountKey(baseURL, email string) []byte {
	return s.UniverseKey(baseURL, email, googleauth.DefaultUniverse)
}

// UniverseKey is ServiceAccountKey for a universe. Outside googleapis.com, a key cannot be exchanged for a token.
func (s *Server) UniverseKey(baseURL, email, universe string) []byte {
	return locked(s, func(time.Time) []byte { return s.auth.ServiceAccountKey(trimSlash(baseURL), email, universe) })
}

// AuthorizedUserFile returns an authorized_user file whose token_uri is the emulator.
func (s *Server) AuthorizedUserFile(baseURL, email string) []byte {
	return locked(s, func(time.Time) []byte { return s.auth.AuthorizedUserFile(trimSlash(baseURL), email) })
}

// ExternalAccountFile returns an external_account file that reads any non-empty
// subject token from subjectTokenPath. Unless impersonateEmail is empty, the
// file impersonates that account and is allowed to.
func (s *Server) ExternalAccountFile(baseURL, subjectTokenPath, impersonateEmail string) []byte {
	return locked(s, func(time.Time) []byte {
		return s.auth.ExternalAccountFile(trimSlash(baseURL), subjectTokenPath, impersonateEmail)
	})
}

// AWSAccountFile is ExternalAccountFile for an EC2 instance whose metadata service is at metadataURL.
func (s *Server) AWSAccountFile(baseURL, metadataURL, impersonateEmail string) []byte {
	return locked(s, func(time.Time) []byte {
		return s.auth.AWSAccountFile(trimSlash(baseURL), trimSlash(metadataURL), impersonateEmail)
	})
}

// RevokeTokens makes the Google access tokens that have been issued invalid. AccessToken stays valid.
func (s *Server) RevokeTokens() { s.core.Do(func(time.Time) { s.auth.RevokeTokens() }) }

// TokenFor returns an access token that lasts for Options.TokenLifetime.
func (s *Server) TokenFor(email string) string {
	return locked(s, func(now time.Time) string { return s.auth.Issue(email, now) })
}

// AllowImpersonation lets caller get tokens for target.
func (s *Server) AllowImpersonation(caller, target string) {
	s.core.Do(func(time.Time) { s.auth.AllowImpersonation(caller, target) })
}

// Deny answers the principal's resource calls with 403. It can still get tokens,
// impersonate and assume roles. An Alibaba principal is a user's name or a role's ARN.
func (s *Server) Deny(principal string) {
	s.core.Do(func(time.Time) {
		s.auth.Deny(principal)
		s.ram.Deny(principal)
	})
}
