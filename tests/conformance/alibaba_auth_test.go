package conformance

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

const (
	adminRole    = "acs:ram::" + emulator.AlibabaAccount + ":role/ack-admin"
	oidcProvider = "acs:ram::" + emulator.AlibabaAccount + ":oidc-provider/ci"
)

func withoutAlibabaKey(w *world) *world {
	delete(w.env, "ALIBABA_CLOUD_ACCESS_KEY_ID")
	delete(w.env, "ALIBABA_CLOUD_ACCESS_KEY_SECRET")
	return w
}

func TestAlibabaCredentials(t *testing.T) {
	profiles := func(w *world) string {
		id, secret := w.AlibabaUser("dev")
		return fmt.Sprintf(`{"current": "dev", "profiles": [
			{"name": "dev", "mode": "AK", "access_key_id": %q, "access_key_secret": %q, "region_id": "cn-hangzhou"},
			{"name": "admin", "mode": "ChainableRamRoleArn", "source_profile": "dev", "ram_role_arn": %q}]}`, id, secret, adminRole)
	}
	for name, c := range map[string]struct {
		options   func(w *world) object
		principal string
	}{
		"a key under its aliases": {func(w *world) object {
			id, secret := w.AlibabaUser("dev")
			w.env["ALIBABA_CLOUD_SECURITY_TOKEN"] = "of-another-key"
			return object{"access_key_id": id, "secret_key": secret}
		}, "dev"},
		"an STS token in the older variables": {func(w *world) object {
			w.env["ALICLOUD_ACCESS_KEY"], w.env["ALICLOUD_SECRET_KEY"], w.env["ALICLOUD_SECURITY_TOKEN"] = w.AlibabaSTSToken("dev")
			return nil
		}, "dev"},
		"a user who may only assume a role": {func(w *world) object {
			id, secret := w.AlibabaUser("dev")
			w.Deny("dev")
			return object{"access_key": id, "secret_key": secret, "assume_role": object{"role_arn": adminRole, "policy": object{"Version": "1"}}}
		}, adminRole},
		"the current profile, saved on Windows, with its region": {func(w *world) object {
			w.file(".aliyun/config.json", []byte("\ufeff"+strings.ReplaceAll(profiles(w), "\n", "\r\n")+"\r\n\r\n"))
			delete(w.env, "ALIBABA_CLOUD_REGION")
			return nil
		}, "dev"},
		"a chained profile, which outranks the environment": {func(w *world) object {
			w.env["ALIBABA_CLOUD_ACCESS_KEY_ID"], w.env["ALIBABA_CLOUD_ACCESS_KEY_SECRET"] = emulator.AlibabaKeyID, emulator.AlibabaKeySecret
			return object{"profile": "admin", "shared_credentials_file": w.file("p.json", []byte(profiles(w)))}
		}, adminRole},
		"an INI profile": {func(w *world) object {
			id, secret := w.AlibabaUser("dev")
			w.file(".alibabacloud/credentials", fmt.Appendf(nil, "[default]\r\ntype = access_key # a comment\r\naccess_key_id = %s\r\naccess_key_secret = %s\r\n", id, secret))
			return nil
		}, "dev"},
		"OIDC": {func(w *world) object {
			w.AllowAssumeRole(oidcProvider, adminRole)
			w.env["ALIBABA_CLOUD_ROLE_ARN"], w.env["ALIBABA_CLOUD_OIDC_PROVIDER_ARN"] = adminRole, oidcProvider
			w.env["ALIBABA_CLOUD_OIDC_TOKEN_FILE"] = w.file("token", []byte("a.signed.token\n"))
			return nil
		}, adminRole},
	} {
		t.Run(name, func(t *testing.T) {
			w := withoutAlibabaKey(newWorld(t))
			w.AllowAssumeRole("dev", adminRole)
			exchanges := 0
			for _, request := range w.ok(ack.Cluster, with(ackCluster(), c.options(w))).requests {
				if strings.HasPrefix(request.Action, "AssumeRole") {
					exchanges++
				} else {
					require.Equal(t, c.principal, request.Principal)
				}
			}
			require.Equal(t, c.principal == adminRole, exchanges == 1)
		})
	}
}

func TestARolesKeyIsRenewedDuringALongWait(t *testing.T) {
	w := newWorldWith(t, emulator.Options{OperationTime: 80 * time.Minute})
	w.AllowAssumeRole(emulator.AlibabaOwner, adminRole)
	require.Equal(t, "running", w.ok(ack.Cluster, with(ackCluster(), object{"assume_role_arn": adminRole})).get("state"))
}

func TestBadAlibabaCredentialsAreExplainedAndNeverEchoed(t *testing.T) {
	w := withoutAlibabaKey(newWorld(t))
	w.AddACKCluster("shop")
	const marker = "MARKER-4f1c"
	file := func(content string) string { return w.file(fmt.Sprint(len(content)), []byte(content)) }
	for _, c := range []struct {
		options object
		message string
	}{
		{nil, "no credentials found"},
		{object{"access_key": "id"}, "alicloud_secret_key: is required"},
		{object{"access_key": "unknown", "secret_key": marker}, "HTTP 404 InvalidAccessKeyId.NotFound"},
		{object{"access_key": emulator.AlibabaKeyID, "secret_key": marker}, "Check alicloud_secret_key"},
		{object{"access_key": emulator.AlibabaKeyID, "secret_key": emulator.AlibabaKeySecret, "assume_role_arn": adminRole}, "get credentials"},
		{object{"shared_credentials_file": file("{\n\"access_key_secret\": \"" + marker + "\",,}")}, "not valid JSON at line 2"},
		{object{"shared_credentials_file": file("[a]\n" + marker)}, "neither the CLI's JSON nor an INI file"},
		{object{"profile": "prod", "shared_credentials_file": file(`{"profiles": [{"name": "dev", "access_key_secret": "` + marker + `"}]}`)}, `no profile "prod", only ["dev"]`},
		{object{"profile": "a", "shared_credentials_file": file(`{"profiles": [{"name": "a", "mode": "ChainableRamRoleArn", "source_profile": "a"}]}`)}, "its own source_profile"},
		{object{"profile": "prod"}, "profile: there is no ~/.aliyun/config.json"},
		{object{"ecs_role_name": "role"}, "ALIBABA_CLOUD_ECS_METADATA_DISABLED"},
		{object{"region": "evil.example/"}, "alicloud_region: must be a region's id"},
		{object{"alicloud_endpoint": "http://ack.invalid"}, "alicloud_endpoint: plain http"},
	} {
		out := w.refused(ack.Cluster, with(args(`{name: shop, state: absent}`), c.options), c.message)
		require.NotContains(t, jsondoc.Format(out.result), marker)
	}
}

func TestACKAbsenceIsDecidedByCode(t *testing.T) {
	stranger := httptest.NewServer(http.NotFoundHandler())
	defer stranger.Close()
	w := newWorld(t)
	gone := args(`{cluster_id: c0000, state: absent}`)
	w.same(ack.Cluster, gone)
	w.refused(ack.Cluster, with(gone, object{"alicloud_endpoint": stranger.URL}), "HTTP 404")
}

func TestACKThrottlingAndHangs(t *testing.T) {
	w, _ := withACK(t)
	w.requestTimeout = 2 * time.Second
	w.Inject(emulator.Fault{Kind: emulator.Fault429, Times: 20})
	w.Inject(emulator.Fault{Action: "DescribeTaskInfo", Kind: emulator.FaultHang})
	w.ok(ack.NodePool, ackPool())
}
