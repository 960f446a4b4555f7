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

const (
	jwtTokenType = "urn:ietf:params:oauth:token-type:jwt"
	awsTokenType = "urn:ietf:params:aws:token-type:aws4_request"

	// DefaultUniverse is the domain of Google's public cloud.
	DefaultUniverse = "googleapis.com"
)

// provider is a workload identity pool's provider, which takes one type of subject token.
type provider struct{ principal, tokenType string }

type accountKey struct {
	email, tokenURI, universe string
	public                    *rsa.PublicKey
}

type user struct{ email, clientID, clientSecret string }

// ServiceAccountKey returns a new key file for the account.
func (s *Service) ServiceAccountKey(baseURL, email, universe string) []byte {
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	der, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		panic(err)
	}
	id, key := doc.Hash(der)[:40], accountKey{email, baseURL + "/token", universe, &private.PublicKey}
	s.keys[id] = key
	return []byte(doc.Text(doc.Object{
		"type": "service_account", "project_id": Project, "private_key_id": id,
		"private_key":  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})),
		"client_email": email, "client_id": strconv.Itoa(len(s.keys)), "token_uri": key.tokenURI, "universe_domain": universe,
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
	return s.federationFile(baseURL, jwtTokenType, doc.Object{"file": subjectTokenPath}, impersonateEmail)
}

// AWSAccountFile returns a federation file for an EC2 instance whose metadata service is at metadataURL.
func (s *Service) AWSAccountFile(baseURL, metadataURL, impersonateEmail string) []byte {
	return s.federationFile(baseURL, awsTokenType, doc.Object{
		"environment_id":                 "aws1",
		"imdsv2_session_token_url":       metadataURL + "/latest/api/token",
		"region_url":                     metadataURL + "/latest/meta-data/placement/availability-zone",
		"url":                            metadataURL + "/latest/meta-data/iam/security-credentials",
		"regional_cred_verification_url": "https://sts.{region}.amazonaws.com?Action=GetCallerIdentity&Version=2011-06-15",
	}, impersonateEmail)
}

func (s *Service) federationFile(baseURL, tokenType string, source doc.Object, impersonateEmail string) []byte {
	pool := fmt.Sprintf("//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/pool-%d", len(s.audiences)+1)
	audience, principal := pool+"/providers/emulator", "principalSet:"+pool+"/*"
	s.audiences[audience] = provider{principal, tokenType}
	file := doc.Object{
		"type": "external_account", "audience": audience, "subject_token_type": tokenType,
		"token_url": baseURL + "/v1/token", "credential_source": source,
	}
	if impersonateEmail != "" {
		s.AllowImpersonation(principal, impersonateEmail)
		file["service_account_impersonation_url"] = baseURL + "/v1/projects/-/serviceAccounts/" + impersonateEmail + ":generateAccessToken"
	}
	return []byte(doc.Text(file))
}
