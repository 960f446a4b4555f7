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
	// credentialsPath replies as a credentials URI does.
	credentialsPath = "/latest/meta-data/ram/security-credentials/" + emulator.AlibabaInstanceRole
)

func withoutAlibabaKey(w *world) *world {
	delete(w.env, "ALIBABA_CLOUD_ACCESS_KEY_ID")
	delete(w.env, "ALIBABA_CLOUD_ACCESS_KEY_SECRET")
	return w
}

// currentProfile writes the CLI's file with one profile, which a task needs no options to use.
func currentProfile(w *world, profile object) object {
	w.file(".aliyun/config.json", []byte(jsondoc.Format(object{"current": "p", "profiles": []any{with(profile, object{"name": "p"})}})))
	return nil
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
		"a key in the CLI's variables": {func(w *world) object {
			w.env["ALIBABACLOUD_ACCESS_KEY_ID"], w.env["ALIBABACLOUD_ACCESS_KEY_SECRET"], w.env["ALIBABACLOUD_SECURITY_TOKEN"] = w.AlibabaSTSToken("dev")
			w.env["ALIBABACLOUD_REGION_ID"] = emulator.AlibabaRegion
			delete(w.env, "ALIBABA_CLOUD_REGION")
			return nil
		}, "dev"},
		"a secret in ALICLOUD_ACCESS_KEY_SECRET": {func(w *world) object {
			w.env["ALICLOUD_ACCESS_KEY_ID"], w.env["ALICLOUD_ACCESS_KEY_SECRET"] = w.AlibabaUser("dev")
			return nil
		}, "dev"},
		"OIDC in the CLI's variables": {func(w *world) object {
			w.AllowAssumeRole(oidcProvider, adminRole)
			w.env["ALIBABACLOUD_ROLE_ARN"], w.env["ALIBABACLOUD_OIDC_PROVIDER_ARN"] = adminRole, oidcProvider
			w.env["ALIBABACLOUD_OIDC_TOKEN_FILE"] = w.file("token", []byte("a.signed.token"))
			return nil
		}, adminRole},
		"a profile in ALIBABACLOUD_PROFILE": {func(w *world) object {
			w.file(".aliyun/config.json", []byte(profiles(w)))
			w.env["ALIBABACLOUD_PROFILE"] = "admin"
			return nil
		}, adminRole},
		"the credentials URI, with profiles ignored": {func(w *world) object {
			w.file(".aliyun/config.json", []byte(profiles(w)))
			w.env["ALIBABA_CLOUD_PROFILE"], w.env["ALIBABA_CLOUD_IGNORE_PROFILE"] = "admin", "TRUE"
			w.env["ALIBABA_CLOUD_CREDENTIALS_URI"] = w.url + credentialsPath
			return nil
		}, emulator.AlibabaInstanceRoleARN},
		"the task's profile, though others are ignored": {func(w *world) object {
			w.file(".aliyun/config.json", []byte(profiles(w)))
			w.env["ALIBABA_CLOUD_IGNORE_PROFILE"] = "TRUE"
			return object{"profile": "dev"}
		}, "dev"},
		"a profile with a credentials URI": {func(w *world) object {
			return currentProfile(w, object{"mode": "CredentialsURI", "credentials_uri": w.url + credentialsPath})
		}, emulator.AlibabaInstanceRoleARN},
		"a profile with a token and no mode": {func(w *world) object {
			id, secret, token := w.AlibabaSTSToken("dev")
			return currentProfile(w, object{"access_key_id": id, "access_key_secret": secret, "sts_token": token})
		}, "dev"},
		"a profile with a role and no mode": {func(w *world) object {
			id, secret := w.AlibabaUser("dev")
			return currentProfile(w, object{"access_key_id": id, "access_key_secret": secret, "ram_role_arn": adminRole})
		}, adminRole},
		"a profile that only the INI file has": {func(w *world) object {
			id, secret := w.AlibabaUser("prod")
			w.file(".aliyun/config.json", []byte(profiles(w)))
			w.file(".alibabacloud/credentials", fmt.Appendf(nil, "[prod]\ntype = access_key\naccess_key_id = %s\naccess_key_secret = %s\n", id, secret))
			return object{"profile": "prod"}
		}, "prod"},
	} {
		t.Run(name, func(t *testing.T) {
			w := withoutAlibabaKey(newWorld(t))
			w.AllowAssumeRole("dev", adminRole)
			exchanges := 0
			for _, request := range w.ok(ack.Cluster, with(ackCluster(), c.options(w))).requests {
				if strings.HasPrefix(request.Action, "AssumeRole") {
					exchanges++
				} else if request.Path != credentialsPath {
					require.Equal(t, c.principal, request.Principal)
				}
			}
			require.Equal(t, c.principal == adminRole, exchanges == 1)
		})
	}
}

func TestAlibabaRoleSessionsKeepTheirSettings(t *testing.T) {
	const policy = `{"Version":"1","Statement":[{"Effect":"Allow","Action":"cs:*","Resource":"*"}]}`
	role := object{"mode": "RamRoleArn", "access_key_id": emulator.AlibabaKeyID, "access_key_secret": emulator.AlibabaKeySecret, "ram_role_arn": adminRole}
	for name, c := range map[string]struct {
		options func(w *world) object
		sent    object
	}{
		"a JSON profile": {func(w *world) object {
			w.env["ALIBABA_CLOUD_EXTERNAL_ID"] = "from-env"
			return currentProfile(w, with(role, object{"policy": policy, "external_id": "abc", "ram_session_name": "me", "expired_seconds": 900}))
		}, object{"Policy": policy, "ExternalId": "abc", "RoleSessionName": "me", "DurationSeconds": "900"}},
		"an INI profile": {func(w *world) object {
			w.file(".alibabacloud/credentials", fmt.Appendf(nil, "[default]\ntype = ram_role_arn\naccess_key_id = %s\naccess_key_secret = %s\nrole_arn = %s\npolicy = %s\n",
				emulator.AlibabaKeyID, emulator.AlibabaKeySecret, adminRole, policy))
			return nil
		}, object{"Policy": policy, "RoleSessionName": "cloudkube", "DurationSeconds": "3600"}},
		"an OIDC profile": {func(w *world) object {
			return currentProfile(w, object{
				"mode": "OIDC", "oidc_provider_arn": oidcProvider, "oidc_token_file": w.file("token", []byte("a.signed.token")), "ram_role_arn": adminRole, "policy": policy,
			})
		}, object{"Policy": policy}},
		"the external id's variable": {func(w *world) object {
			w.env["ALIBABA_CLOUD_EXTERNAL_ID"] = "from-env"
			return currentProfile(w, role)
		}, object{"ExternalId": "from-env"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := withoutAlibabaKey(newWorld(t))
			w.AllowAssumeRole(emulator.AlibabaOwner, adminRole)
			w.AllowAssumeRole(oidcProvider, adminRole)
			require.Subset(t, w.check(ack.Cluster, with(ackCluster(), c.options(w))).requests[0].Body, c.sent)
		})
	}
}

func TestAlibabaRoleVariableAppliesOnlyToItsOwnCredentials(t *testing.T) {
	const otherRole = "acs:ram::" + emulator.AlibabaAccount + ":role/other"
	key := object{"access_key_id": emulator.AlibabaKeyID, "access_key_secret": emulator.AlibabaKeySecret}
	taskKey := object{"access_key": emulator.AlibabaKeyID, "secret_key": emulator.AlibabaKeySecret}
	for name, c := range map[string]struct {
		options            func(w *world) object
		principal, warning string
	}{
		"the environment's key": {func(*world) object { return nil }, adminRole, ""},
		"the default profile":   {func(w *world) object { return currentProfile(withoutAlibabaKey(w), key) }, adminRole, ""},
		"the task's key":        {func(*world) object { return taskKey }, emulator.AlibabaOwner, "the task names its own"},
		"the task's role":       {func(*world) object { return with(taskKey, object{"assume_role": object{"role_arn": otherRole}}) }, otherRole, ""},
		"the task's profile": {func(w *world) object {
			currentProfile(w, key)
			return object{"profile": "p"}
		}, emulator.AlibabaOwner, "the task names its own"},
		"the environment's key in a pod with OIDC": {func(w *world) object {
			w.env["ALIBABA_CLOUD_OIDC_PROVIDER_ARN"], w.env["ALIBABA_CLOUD_OIDC_TOKEN_FILE"] = oidcProvider, w.file("token", []byte("a.signed.token"))
			return nil
		}, emulator.AlibabaOwner, "OIDC"},
		"a profile that is that role": {func(w *world) object {
			return currentProfile(withoutAlibabaKey(w), with(key, object{"mode": "RamRoleArn", "ram_role_arn": adminRole}))
		}, adminRole, "that role already"},
		"the task's key with ALICLOUD_ASSUME_ROLE_ARN alone": {func(w *world) object {
			w.env["ALIBABA_CLOUD_ROLE_ARN"], w.env["ALICLOUD_ASSUME_ROLE_ARN"] = "", otherRole
			return taskKey
		}, otherRole, ""},
		"the task's key with both variables": {func(w *world) object {
			w.env["ALICLOUD_ASSUME_ROLE_ARN"] = otherRole
			return taskKey
		}, otherRole, "the task names its own"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.AllowAssumeRole(emulator.AlibabaOwner, adminRole)
			w.AllowAssumeRole(emulator.AlibabaOwner, otherRole)
			w.env["ALIBABA_CLOUD_ROLE_ARN"] = adminRole
			out := w.check(ack.Cluster, with(ackCluster(), c.options(w)))
			require.Equal(t, c.principal, out.requests[len(out.requests)-1].Principal)
			require.Equal(t, c.warning != "", strings.Contains(out.warnings(), "ALIBABA_CLOUD_ROLE_ARN"))
			require.Contains(t, out.warnings(), c.warning)
		})
	}
}

func TestAlibabaExternalCredentialsCanBeDisabled(t *testing.T) {
	w := withoutAlibabaKey(newWorld(t))
	const variable = "ALIBABA_CLOUD_DISABLE_EXTERNAL_PROCESS"
	w.env[variable], w.env["ALIBABA_CLOUD_CREDENTIALS_URI"] = "true", w.url+credentialsPath
	require.Empty(t, w.refused(ack.Cluster, ackCluster(), variable).requests)

	ran := w.env["HOME"] + "/ran"
	currentProfile(w, object{"mode": "External", "process_command": "touch " + ran})
	w.refused(ack.Cluster, ackCluster(), variable)
	require.NoFileExists(t, ran)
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
		{object{"shared_credentials_file": file(`{"profiles": [{"name": "default", "mode": "RamRoleArn", "access_key_id": "a", "access_key_secret": "` + marker + `"}]}`)}, "lacks ram_role_arn"},
		{object{"profile": "prod"}, "profile: there is no ~/.aliyun/config.json"},
		{object{"ecs_role_name": "role"}, "ALIBABA_CLOUD_ECS_METADATA_DISABLED"},
		{object{"region": "evil.example/"}, "alicloud_region: must be a region's id"},
		{object{"alicloud_endpoint": "http://ack.invalid"}, "alicloud_endpoint: plain http"},
	} {
		out := w.refused(ack.Cluster, with(args(`{name: shop, state: absent}`), c.options), c.message)
		require.NotContains(t, jsondoc.Format(out.result), marker)
	}
	for uri, message := range map[string]string{
		w.url + "/missing?key=" + marker:    "HTTP 404: get credentials: the credentials URI gave no credentials",
		"http://uri.invalid/?key=" + marker: "plain http",
		"%" + marker:                        "ALIBABA_CLOUD_CREDENTIALS_URI needs a URL",
	} {
		w.env["ALIBABA_CLOUD_CREDENTIALS_URI"] = uri
		require.NotContains(t, jsondoc.Format(w.refused(ack.Cluster, ackCluster(), message).result), marker)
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
