// Package aliauth emulates RAM keys, STS and the ECS metadata credentials, and checks signatures.
package aliauth

import (
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"net/http"
	"time"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/core"
)

const (
	// Account is the account's id.
	Account = "1000000000000001"
	// Owner is the principal of KeyID.
	Owner = "owner"
	// KeyID is always valid.
	KeyID = "emulator-key-id"
	// KeySecret is the secret of KeyID.
	KeySecret = "emulator-key-secret"
	// InstanceRole is the role that the metadata routes offer.
	InstanceRole = "emulator-instance-role"
	// InstanceRoleARN is the principal of InstanceRole.
	InstanceRoleARN = "acs:ram::" + Account + ":role/" + InstanceRole

	timeLayout = "2006-01-02T15:04:05Z"
	maxSkew    = 15 * time.Minute
)

// Key is an access key. Only a temporary one has a Token.
type Key struct {
	ID, Secret, Token string

	principal string
	expires   time.Time
}

type trust struct{ caller, role string }

// Service issues credentials and recognises them. It implements core.API.
type Service struct {
	lifetime time.Duration
	// realNow judges signing dates, because clients sign with real time whatever the emulator's clock says.
	realNow        func() time.Time
	keys           map[string]Key
	uids           map[string]string
	nonces         map[string]bool
	trusted        map[trust]bool
	denied         map[string]bool
	metadataTokens map[string]bool
}

// New returns a service whose temporary keys last for lifetime, unless their caller chooses.
func New(lifetime time.Duration) *Service {
	return &Service{
		lifetime: lifetime, realNow: time.Now,
		keys: map[string]Key{KeyID: {ID: KeyID, Secret: KeySecret, principal: Owner}},
		uids: map[string]string{}, nonces: map[string]bool{}, trusted: map[trust]bool{},
		denied: map[string]bool{}, metadataTokens: map[string]bool{},
	}
}

// Routes implements core.API.
func (s *Service) Routes() []core.Route {
	routes := append(s.stsRoutes(), s.metadataRoutes()...)
	for i := range routes {
		routes[i].Refuse = aliapi.Refuse
	}
	return routes
}

// Advance implements core.API. Expiry is checked when a key is used.
func (s *Service) Advance(time.Time) {}

// Reset lifts every denial. Credentials stay valid, since clients hold them in files.
func (s *Service) Reset() { clear(s.denied) }

// Deny makes Authenticate refuse the principal.
func (s *Service) Deny(principal string) { s.denied[principal] = true }

// AllowAssumeRole makes a role trust a principal or an OIDC provider.
func (s *Service) AllowAssumeRole(caller, roleARN string) { s.trusted[trust{caller, roleARN}] = true }

// UID returns the principal's numeric id. It is random, so that emulators
// that share one Kubernetes do not inherit each other's role bindings.
func (s *Service) UID(principal string) string {
	if s.uids[principal] == "" {
		s.uids[principal] = fmt.Sprintf("2%017d", mathrand.Int64N(1e17))
	}
	return s.uids[principal]
}

// Principal returns whose numeric id it is, or "" if UID never gave it out.
func (s *Service) Principal(uid string) string {
	for principal, id := range s.uids {
		if id == uid {
			return principal
		}
	}
	return ""
}

// UserKey returns a new permanent key.
func (s *Service) UserKey(name string) Key {
	key := Key{ID: "emulator-" + rand.Text(), Secret: rand.Text(), principal: name}
	s.keys[key.ID] = key
	return key
}

// TemporaryKey returns a new key that needs its token.
func (s *Service) TemporaryKey(principal string, now time.Time) Key {
	return s.keyUntil(principal, now.Add(s.lifetime))
}

func (s *Service) keyUntil(principal string, expires time.Time) Key {
	key := Key{ID: "STS." + rand.Text(), Secret: rand.Text(), Token: rand.Text() + "+/=", principal: principal, expires: expires}
	s.keys[key.ID] = key
	return key
}

// claim is what a signed request says about itself, in either signature version.
type claim struct {
	keyID, token, date, nonce, signature string
	sign                                 func(secret string) string
}

// verify sets the call's principal if the claim holds.
func (s *Service) verify(call *core.Call, c claim) error {
	key, known := s.keys[c.keyID]
	if !known {
		return aliapi.Gateway(http.StatusNotFound, "InvalidAccessKeyId.NotFound", "Specified access key is not found.")
	}
	date, err := time.Parse(timeLayout, c.date)
	switch {
	case err != nil:
		return badRequest("InvalidTimeStamp.Format", "The date is not like "+timeLayout+".")
	case s.realNow().Sub(date).Abs() > maxSkew:
		return badRequest("InvalidTimeStamp.Expired", "The date is more than 15 minutes from the server's.")
	case c.sign(key.Secret) != c.signature:
		return badRequest("SignatureDoesNotMatch", "The signature is not the one that the server computed.")
	case c.nonce == "":
		return badRequest("MissingSignatureNonce", "The signature nonce is required.")
	case s.nonces[c.nonce]:
		return badRequest("SignatureNonceUsed", "The signature nonce was used already.")
	case key.Token != "" && c.token == "":
		return badRequest("MissingSecurityToken", "A temporary key needs its security token.")
	case c.token != key.Token:
		return badRequest("InvalidSecurityToken.MismatchWithAccessKey", "The security token does not belong to this key.")
	case key.Token != "" && !call.Now.Before(key.expires):
		return badRequest("InvalidSecurityToken.Expired", "The security token has expired.")
	}
	s.nonces[c.nonce] = true
	call.Principal = key.principal
	return nil
}

func badRequest(code, message string) error {
	return aliapi.Gateway(http.StatusBadRequest, code, "%s", message)
}
