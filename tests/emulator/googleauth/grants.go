package googleauth

import (
	"bytes"
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// googleTokenURI is the audience that some clients sign whatever the key file says.
const googleTokenURI = "https://oauth2.googleapis.com/token"

type claims struct {
	Issuer   string `json:"iss"`
	Subject  string `json:"sub"`
	Audience string `json:"aud"`
	Scope    string `json:"scope"`
	Expires  int64  `json:"exp"`
}

func (s *Service) grant(call *core.Call) (any, error) {
	form := call.Form()
	switch form.Get("grant_type") {
	case "urn:ietf:params:oauth:grant-type:jwt-bearer":
		signed, key, err := s.verify(form.Get("assertion"), call.Now)
		switch {
		case err != nil:
			return nil, oauthError("invalid_grant", "Invalid JWT: "+err.Error())
		case key.universe != DefaultUniverse:
			return nil, oauthError("invalid_grant", "Keys of other universes sign their own tokens.")
		case signed.Audience != key.tokenURI && signed.Audience != googleTokenURI:
			return nil, oauthError("invalid_grant", "Invalid JWT: Failed audience check.")
		case signed.Scope == "":
			return nil, oauthError("invalid_scope", "The assertion names no scope.")
		}
		return s.tokenReply(call, key.email), nil
	case "refresh_token":
		u, known := s.users[form.Get("refresh_token")]
		if !known {
			return nil, oauthError("invalid_grant", "Token has been expired or revoked.")
		}
		id, secret, basic := call.BasicAuth()
		if !basic {
			id, secret = form.Get("client_id"), form.Get("client_secret")
		}
		if id != u.clientID || secret != u.clientSecret {
			refusal := oauthError("invalid_client", "Unauthorized")
			refusal.Status = http.StatusUnauthorized
			return nil, refusal
		}
		return s.tokenReply(call, u.email), nil
	default:
		return nil, oauthError("unsupported_grant_type", "Invalid grant_type")
	}
}

// exchange trusts any subject token: the emulator has no identity provider to ask.
func (s *Service) exchange(call *core.Call) (any, error) {
	form := call.Form()
	pool, known := s.audiences[form.Get("audience")]
	switch {
	case form.Get("grant_type") != "urn:ietf:params:oauth:grant-type:token-exchange":
		return nil, oauthError("unsupported_grant_type", "Invalid grant_type")
	case !known:
		return nil, oauthError("invalid_target", "The audience names no known provider.")
	case form.Get("subject_token") == "" || form.Get("subject_token_type") != pool.tokenType:
		return nil, oauthError("invalid_request", "The subject token is missing or of the wrong type.")
	case pool.tokenType == awsTokenType && !isSignedForAudience(form.Get("subject_token"), form.Get("audience")):
		return nil, oauthError("invalid_grant", "The subject token is not a GetCallerIdentity request signed for this provider.")
	}
	reply := s.tokenReply(call, pool.principal)
	reply["issued_token_type"] = "urn:ietf:params:oauth:token-type:access_token"
	return reply, nil
}

// isSignedForAudience checks the form of an AWS subject token. Only AWS could check its signature.
func isSignedForAudience(subjectToken, audience string) bool {
	var request struct {
		URL     string
		Headers []struct{ Key, Value string }
	}
	decoded, err := url.QueryUnescape(subjectToken)
	if err != nil || json.Unmarshal([]byte(decoded), &request) != nil {
		return false
	}
	header := http.Header{}
	for _, entry := range request.Headers {
		header.Set(entry.Key, entry.Value)
	}
	return strings.Contains(request.URL, "Action=GetCallerIdentity") &&
		strings.HasPrefix(header.Get("Authorization"), "AWS4-HMAC-SHA256 ") && header.Get("X-Goog-Cloud-Target-Resource") == audience
}

func (s *Service) impersonate(call *core.Call) (any, error) {
	var request struct {
		Delegates, Scope []string
		Lifetime         string
	}
	decoder := json.NewDecoder(bytes.NewReader(call.Raw))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		return nil, gapi.Invalid("Invalid JSON payload received. %v", err)
	}
	if len(request.Scope) == 0 {
		return nil, gapi.Invalid("Scope required.")
	}
	lifetime := s.lifetime
	if request.Lifetime != "" {
		asked, err := time.ParseDuration(request.Lifetime)
		if err != nil || asked <= 0 {
			return nil, gapi.Invalid("Invalid value at 'lifetime', %q", request.Lifetime)
		}
		lifetime = min(lifetime, asked)
	}
	caller := call.Principal
	for _, next := range append(request.Delegates, call.PathValue("account")) {
		next = strings.TrimPrefix(next, "projects/-/serviceAccounts/")
		if !s.allowed[impersonation{caller, next}] {
			return nil, gapi.Denied("Permission 'iam.serviceAccounts.getAccessToken' denied on resource (or it may not exist).")
		}
		caller = next
	}
	expires := call.Now.Add(lifetime)
	return doc.Object{"accessToken": s.issueUntil(caller, expires), "expireTime": expires.UTC().Format(time.RFC3339)}, nil
}

func (s *Service) tokenReply(call *core.Call, principal string) doc.Object {
	call.Principal = principal
	return doc.Object{
		"access_token": s.Issue(principal, call.Now), "token_type": "Bearer",
		"expires_in": max(1, int(s.lifetime.Seconds())), // Clients read 0 as "never".
	}
}

func (s *Service) verify(jwt string, now time.Time) (claims, accountKey, error) {
	var (
		header struct{ Alg string }
		signed claims
	)
	parts := strings.Split(jwt, ".")
	if len(parts) != 3 || !decodeSegment(parts[0], &header) || !decodeSegment(parts[1], &signed) || header.Alg != "RS256" {
		return signed, accountKey{}, errors.New("not an RS256 token")
	}
	// A client signs with the wall clock even when the emulator's is fake.
	if signed.Expires <= min(now.Unix(), time.Now().Unix()) {
		return signed, accountKey{}, errors.New("expired")
	}
	signature, _ := base64.RawURLEncoding.DecodeString(parts[2]) // Garbage fails the check below.
	digest := sha256.Sum256([]byte(parts[0] + "." + parts[1]))
	for _, key := range s.keys {
		if key.email == signed.Issuer && rsa.VerifyPKCS1v15(key.public, crypto.SHA256, digest[:], signature) == nil {
			return signed, key, nil
		}
	}
	return signed, accountKey{}, errors.New("no key of the account matches the signature")
}

func decodeSegment(segment string, into any) bool {
	data, err := base64.RawURLEncoding.DecodeString(segment)
	return err == nil && json.Unmarshal(data, into) == nil
}

func oauthError(code, description string) *core.Response {
	return &core.Response{Status: http.StatusBadRequest, Body: doc.Object{"error": code, "error_description": description}}
}
