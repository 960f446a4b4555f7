package emulator_test

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/acksdktest"
	"cloudkube/clusters/tests/emulator/doc"
)

const adminRole = "acs:ram::" + emulator.AlibabaAccount + ":role/ack-admin"

// stsScript gets role credentials through Alibaba's own providers, once for each job.
const stsScript = `
const https = require('node:https');
const c = require('@alicloud/credentials');
const { ca, host, role, jobs } = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
const request = https.request;
https.request = (options) => {
  if (options.host !== '127.0.0.1') throw new Error('not loopback: ' + options.host);
  return request({ ...options, ca });
};
const provider = (job) => (job.oidc
  ? c.OIDCRoleArnCredentialsProvider.builder().withOIDCProviderArn(job.oidc).withOIDCTokenFilePath(require.resolve('@alicloud/credentials/package.json'))
  : c.RAMRoleARNCredentialsProvider.builder().withPolicy('{"a b": "*~"}').withCredentialsProvider(
    c.StaticAKCredentialsProvider.builder().withAccessKeyId(job.id).withAccessKeySecret(job.secret).build())
).withRoleArn(role).withRoleSessionName('test').withStsEndpoint(host).build();
Promise.all(jobs.map((job) => provider(job).getCredentials().catch((error) => ({ error: error.message }))))
  .then((results) => process.stdout.write(JSON.stringify(results), () => process.exit()));
`

func TestSDKAssumesRoles(t *testing.T) {
	t.Parallel()
	a := withShop(t, 0)
	sts := httptest.NewTLSServer(a.Server)
	defer sts.Close()
	const provider = "acs:ram::" + emulator.AlibabaAccount + ":oidc-provider/ci"
	ci, stranger := a.asUser("ci"), a.asUser("stranger")
	a.Deny("ci")
	a.AllowAssumeRole("ci", adminRole)
	a.AllowAssumeRole(provider, adminRole)
	ci.refuses("Forbidden.RAM", "DescribeClusterDetail", "")

	var results []struct{ AccessKeyID, AccessKeySecret, SecurityToken, Error string }
	acksdktest.Script(t, stsScript, doc.Object{
		"ca":   string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: sts.Certificate().Raw})),
		"host": sts.Listener.Addr().String(), "role": adminRole,
		"jobs": []doc.Object{
			{"id": ci.keyID, "secret": ci.secret}, {"oidc": provider},
			{"id": ci.keyID, "secret": "wrong"}, {"id": stranger.keyID, "secret": stranger.secret},
		},
	}, &results)
	require.Len(t, results, 4)
	for _, key := range results[:2] {
		require.Empty(t, key.Error)
		a.ClearRequests()
		a.withKey(key.AccessKeyID, key.AccessKeySecret, key.SecurityToken).do("DescribeClusterDetail", "")
		assert.Equal(t, adminRole, a.Requests()[0].Principal)
	}
	assert.Contains(t, results[2].Error, "SignatureDoesNotMatch")
	assert.Contains(t, results[3].Error, "NoPermission")
}

func TestSecurityTokens(t *testing.T) {
	a := withShop(t, 0)
	keyID, secret, token := a.AlibabaSTSToken("ci")
	a.withKey(keyID, secret, token).do("DescribeClusterDetail", "")
	a.withKey(keyID, secret, "").refuses("MissingSecurityToken", "DescribeClusterDetail", "")
	a.withKey(keyID, secret, "x").refuses("InvalidSecurityToken.MismatchWithAccessKey", "DescribeClusterDetail", "")
	a.wait(time.Hour)
	a.withKey(keyID, secret, token).refuses("InvalidSecurityToken.Expired", "DescribeClusterDetail", "")
	a.do("DescribeClusterDetail", "") // The emulator's clock does not count as skew.
}

func TestInstanceRole(t *testing.T) {
	a := withShop(t, 0)
	const roles = "/latest/meta-data/ram/security-credentials/"
	ask := func(method, path, header, value string) reply {
		request := a.request(method, path, "")
		request.Header.Set("X-aliyun-ecs-metadata-"+header, value)
		r, err := send(request)
		require.NoError(t, err)
		return r
	}
	token := ask("PUT", "/latest/api/token", "token-ttl-seconds", "60").text
	assert.Equal(t, emulator.AlibabaInstanceRole, ask("GET", roles, "token", token).text)
	assert.Equal(t, http.StatusUnauthorized, ask("GET", roles, "token", "other").status)
	assert.Equal(t, http.StatusNotFound, ask("GET", roles+"other", "token", token).status)

	key := ask("GET", roles+emulator.AlibabaInstanceRole, "token", token).body
	holds(t, key, "Code: Success")
	a.ClearRequests()
	a.withKey(doc.String(key, "AccessKeyId"), doc.String(key, "AccessKeySecret"), doc.String(key, "SecurityToken")).do("DescribeClusterDetail", "")
	assert.Equal(t, emulator.AlibabaInstanceRoleARN, a.Requests()[0].Principal)
}
