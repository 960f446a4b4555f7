package emulator_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"cloud.google.com/go/auth"
	"cloud.google.com/go/auth/credentials"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	robot    = "robot@demo-project.iam.gserviceaccount.com"
	deployer = "deployer@demo-project.iam.gserviceaccount.com"
	scope    = "https://www.googleapis.com/auth/cloud-platform"
)

// tokenOfFile lets Google's own library turn a credentials file into a token.
func (c *cloud) tokenOfFile(file []byte) (*auth.Token, error) {
	c.t.Helper()
	kind := credentials.CredType(doc.String(parse(c.t, string(file)), "type"))
	loaded, err := credentials.NewCredentialsFromJSON(kind, file, &credentials.DetectOptions{Scopes: []string{scope}, TokenURL: c.url + "/token"})
	require.NoError(c.t, err)
	return loaded.Token(c.t.Context())
}

func (c *cloud) principalOfFile(file []byte) string {
	c.t.Helper()
	token, err := c.tokenOfFile(file)
	require.NoError(c.t, err)
	return c.principalOf(token.Value)
}

func (c *cloud) principalOf(token string) string {
	c.t.Helper()
	c.as(token).get(clusters)
	requests := c.Requests()
	return requests[len(requests)-1].Principal
}

func TestCredentialFiles(t *testing.T) {
	c := newCloud(t, 0)
	c.wait(48 * time.Hour) // A fake clock must not spoil assertions signed in real time.
	subject := filepath.Join(t.TempDir(), "subject")
	require.NoError(t, os.WriteFile(subject, []byte("any"), 0o600))

	key := c.ServiceAccountKey(c.url, robot)
	assert.Equal(t, robot, c.principalOfFile(key))
	assert.Equal(t, "me@example.com", c.principalOfFile(c.AuthorizedUserFile(c.url, "me@example.com")))
	assert.Equal(t, deployer, c.principalOfFile(c.ExternalAccountFile(c.url, subject, deployer)))
	assert.Contains(t, c.principalOfFile(c.ExternalAccountFile(c.url, subject, "")), "principalSet://")

	source, err := credentials.NewCredentialsFromJSON(credentials.ServiceAccount, key, &credentials.DetectOptions{Scopes: []string{scope}, UseSelfSignedJWT: true})
	require.NoError(t, err)
	selfSigned, err := source.Token(t.Context())
	require.NoError(t, err)
	assert.Equal(t, robot, c.principalOf(selfSigned.Value))
}

func TestFilesThatTheEmulatorDidNotIssue(t *testing.T) {
	c, other := newCloud(t, 0), newCloud(t, 0)
	subject := filepath.Join(t.TempDir(), "subject")
	require.NoError(t, os.WriteFile(subject, []byte("any"), 0o600))
	c.ServiceAccountKey(c.url, robot)
	wrongSecret := parse(t, string(c.AuthorizedUserFile(c.url, "me@example.com")))
	wrongSecret["client_secret"] = "wrong"

	for words, file := range map[string][]byte{
		"signature":      other.ServiceAccountKey(c.url, robot),
		"invalid_grant":  other.AuthorizedUserFile(c.url, "me@example.com"),
		"invalid_target": other.ExternalAccountFile(c.url, subject, ""),
		"invalid_client": []byte(doc.Text(wrongSecret)),
	} {
		_, err := c.tokenOfFile(file)
		require.ErrorContains(t, err, words)
	}
}

func TestAnAWSProviderTakesOnlySignedRequests(t *testing.T) {
	c := newCloud(t, 0)
	subject := filepath.Join(t.TempDir(), "subject")
	require.NoError(t, os.WriteFile(subject, []byte("any"), 0o600))
	file := parse(t, string(c.AWSAccountFile(c.url, c.url, "")))
	file["credential_source"] = doc.Object{"file": subject}
	_, err := c.tokenOfFile([]byte(doc.Text(file)))
	require.ErrorContains(t, err, "GetCallerIdentity")
}

func TestAKeyOfAnotherUniverseSignsItsOwnTokens(t *testing.T) {
	c := newCloud(t, 0)
	key := c.UniverseKey(c.url, robot, "universe.test")
	assert.Equal(t, robot, c.principalOfFile(key))

	exchanged := parse(t, string(key))
	delete(exchanged, "universe_domain")
	_, err := c.tokenOfFile([]byte(doc.Text(exchanged)))
	require.ErrorContains(t, err, "other universes")
}

func TestTokens(t *testing.T) {
	c := newCloud(t, 0)
	refused(t, c.as("").call("GET", clusters, ""), 401, "missing required authentication credential")
	refused(t, c.as("unknown").call("GET", clusters, ""), 401, "invalid authentication credentials")

	token := c.TokenFor(robot)
	c.wait(time.Hour - time.Second)
	assert.Equal(t, robot, c.principalOf(token))
	c.wait(time.Second)
	refused(t, c.as(token).call("GET", clusters, ""), 401, "invalid authentication credentials")
	assert.Equal(t, emulator.Principal, c.principalOf(emulator.AccessToken))
}

func TestImpersonation(t *testing.T) {
	c := newCloud(t, 0)
	caller := c.as(c.TokenFor(robot))
	generate := func(target, fields string) reply {
		return caller.call("POST", "/v1/projects/-/serviceAccounts/"+target+":generateAccessToken", "scope: ['"+scope+"'], "+fields)
	}
	c.Deny(robot)
	refused(t, caller.call("GET", clusters, ""), 403, "permission")
	refused(t, generate(deployer, ""), 403, "iam.serviceAccounts.getAccessToken")

	c.AllowImpersonation(robot, deployer)
	token := doc.String(generate(deployer, "lifetime: 60s").body, "accessToken")
	assert.Equal(t, deployer, c.principalOf(token))
	c.wait(time.Minute)
	assert.Equal(t, 401, c.as(token).call("GET", clusters, "").status)

	c.AllowImpersonation(deployer, "last@example.com")
	assert.Equal(t, 403, generate("last@example.com", "").status)
	accepted(t, generate("last@example.com", "delegates: [projects/-/serviceAccounts/"+deployer+"]"))
}

func TestMetadataServer(t *testing.T) {
	c := newCloud(t, 0)
	assert.Equal(t, c.url, "http://"+c.Env(c.url)["GCE_METADATA_HOST"])
	for account, want := range map[string]string{"default": emulator.MachineAccount, robot: robot} {
		path := "/computeMetadata/v1/instance/service-accounts/" + account + "/token"
		assert.Equal(t, http.StatusForbidden, c.call("GET", path, "").status)

		request := c.request("GET", path, "")
		request.Header.Set("Metadata-Flavor", "Google")
		r, err := send(request)
		require.NoError(t, err)
		assert.Equal(t, "Google", r.header.Get("Metadata-Flavor"))
		assert.Equal(t, want, c.principalOf(doc.String(r.body, "access_token")))
	}
}
