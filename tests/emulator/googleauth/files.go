package googleauth

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"strconv"

	"cloudkube/clusters/tests/emulator/doc"
)

const jwtTokenType = "urn:ietf:params:oauth:token-type:jwt"

type accountKey struct {
	email, tokenURI string
	public          *rsa.PublicKey
}

type user struct{ email, clientID, clientSecret string }

// ServiceAccountKey returns a new key file for the account.
func (s *Service) ServiceAccountKey(baseURL, email string) []byte {
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	der, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		panic(err)
	}
	id, key := doc.Hash(der)[:40], accountKey{email, baseURL + "/token", &private.PublicKey}
	s.keys[id] = key
	return []byte(doc.Text(doc.Object{
		"type": "service_account", "project_id": Project, "private_key_id": id,
		"private_key":  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})),
		"client_email": email, "client_id": strconv.Itoa(len(s.keys)), "token_uri": key.tokenURI,
	}))
}

// AuthorizedUserFile returns a file like the one that gcloud's login writes.
func (s *Service) AuthorizedUserFile(baseURL, email string) []byte {
	refreshToken, u := "1//"+rand.Text(), user{email, "emulator-client", rand.Text()}
	s.users[refreshToken] = u
	return []byte(doc.Text(doc.Object{
		"type": "authorized_user", "client_id": u.clientID, "client_secret": u.clientSecret,
		"refresh_token": refreshToken, "token_uri": baseURL + "/token",
	}))
}

// ExternalAccountFile returns a workload identity federation file with a pool
// of its own, which may impersonate impersonateEmail unless that is empty.
func (s *Service) ExternalAccountFile(baseURL, subjectTokenPath, impersonateEmail string) []byte {
	pool := fmt.Sprintf("//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/pool-%d", len(s.audiences)+1)
	audience, principal := pool+"/providers/emulator", "principalSet:"+pool+"/*"
	s.audiences[audience] = principal
	file := doc.Object{
		"type": "external_account", "audience": audience, "subject_token_type": jwtTokenType,
		"token_url": baseURL + "/v1/token", "credential_source": doc.Object{"file": subjectTokenPath},
	}
	if impersonateEmail != "" {
		s.AllowImpersonation(principal, impersonateEmail)
		file["service_account_impersonation_url"] = baseURL + "/v1/projects/-/serviceAccounts/" + impersonateEmail + ":generateAccessToken"
	}
	return []byte(doc.Text(file))
}
