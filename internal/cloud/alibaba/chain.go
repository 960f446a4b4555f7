package alibaba

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/schema"
)

// resolver chooses a task's credentials provider. The library's default chain cannot: it knows
// nothing of the task's options, and moves on to another identity when a provider fails.
type resolver struct {
	Options
	env       cloud.Env
	transport http.RoundTripper
	hosts     hostSettings // of the profile that resolve chose, if any
}

// credentialOptions decide who acts.
var credentialOptions = []string{
	"alicloud_access_key", "alicloud_secret_key", "alicloud_security_token", "ecs_role_name", "profile", "shared_credentials_file",
	"alicloud_assume_role_arn", "alicloud_assume_role", "alicloud_assume_role.role_arn", "alicloud_assume_role.policy",
	"alicloud_oidc_provider_arn", "alicloud_oidc_token_file",
}

// actor puts an identity into words.
func actor(identity string) string {
	if role, isInstance := strings.CutPrefix(identity, "instance "); isInstance {
		return strings.TrimSpace("this instance's role " + role)
	}
	return identity
}

// getenv reads a variable under both prefixes that Alibaba's tools use.
func (r *resolver) getenv(suffix string) string {
	return strings.TrimSpace(cmp.Or(r.env.Getenv("ALIBABA_CLOUD_"+suffix), r.env.Getenv("ALIBABACLOUD_"+suffix)))
}

func (r *resolver) isTrue(suffix string) bool { return strings.EqualFold(r.getenv(suffix), "true") }

func (r *resolver) resolve() (provider, error) {
	role := r.Role
	role.ARN, role.SessionName, role.Seconds = cmp.Or(role.ARN, r.RoleARN), cmp.Or(role.SessionName, r.RoleSessionName), cmp.Or(role.Seconds, r.RoleSeconds)
	withRole := func(caller provider, err error, namedByTask bool) (provider, error) {
		if err == nil {
			role.ARN = r.roleToAssume(role.ARN, caller, namedByTask)
		}
		if err == nil && role.ARN == "" && (r.Role.Policy != nil || r.Role.SessionName+r.Role.ExternalID != "") {
			r.env.Warn("alicloud_assume_role has no role_arn, so no role is assumed and no policy applies; the task has all the rights of its credentials")
		}
		if err != nil || role.ARN == "" {
			return caller, err
		}
		return r.assumeRole(caller, role)
	}

	// The task's options take precedence over the environment.
	for _, fromEnv := range []bool{false, true} {
		given := func(option, value string) bool { return value != "" && r.env.FromEnv(option) == fromEnv }
		switch {
		case given("alicloud_access_key", r.AccessKey) || given("alicloud_secret_key", r.SecretKey):
			caller, err := r.fromAccessKeyOptions()
			return withRole(caller, err, !fromEnv)
		case given("alicloud_oidc_provider_arn", r.OIDCProviderARN) || given("alicloud_oidc_token_file", r.OIDCTokenFile):
			return r.oidc(role, r.OIDCProviderARN, r.OIDCTokenFile)
		case (given("profile", r.Profile) || given("shared_credentials_file", r.ProfileFile)) && (!fromEnv || !r.isTrue("IGNORE_PROFILE")):
			caller, err := r.fromProfileFiles()
			return withRole(caller, err, !fromEnv)
		case given("ecs_role_name", r.InstanceRole):
			caller, err := r.instanceRole(r.InstanceRole)
			return withRole(caller, err, false)
		}
	}
	caller, err := r.defaultChain()
	return withRole(caller, err, false)
}

// roleToAssume returns arn, unless it comes from ALIBABA_CLOUD_ROLE_ARN and that variable is meant for other credentials.
func (r *resolver) roleToAssume(arn string, caller provider, namedByTask bool) string {
	explicit := strings.TrimSpace(r.env.Getenv("ALICLOUD_ASSUME_ROLE_ARN"))
	var reason string
	switch {
	case r.Role.ARN != "" || !r.env.FromEnv("alicloud_assume_role_arn") || arn == explicit:
		return arn
	case namedByTask:
		reason = "the task names its own access key or profile"
	case r.env.FromEnv("alicloud_oidc_provider_arn") || r.env.FromEnv("alicloud_oidc_token_file"):
		reason = "it belongs to the environment's OIDC provider, which the task does not use"
	case strings.EqualFold(caller.Identity(), arn):
		reason = "the profile assumes that role already"
	default:
		return arn
	}
	r.env.Warn("ALIBABA_CLOUD_ROLE_ARN (" + arn + ") is ignored, because " + reason + ". To assume a role, give alicloud_assume_role_arn")
	return explicit
}

func (r *resolver) fromAccessKeyOptions() (provider, error) {
	switch {
	case r.AccessKey == "":
		return provider{}, schema.OptionErrorf("alicloud_access_key", "is required with alicloud_secret_key")
	case r.SecretKey == "":
		return provider{}, schema.OptionErrorf("alicloud_secret_key", "is required with alicloud_access_key")
	case r.env.FromEnv("alicloud_security_token") && !r.env.FromEnv("alicloud_access_key") && !isTemporary(r.AccessKey):
		return accessKey(r.AccessKey, r.SecretKey, ""), nil // the token belongs to the environment's access key
	}
	return accessKey(r.AccessKey, r.SecretKey, r.SecurityToken), nil
}

func isTemporary(accessKeyID string) bool { return strings.HasPrefix(accessKeyID, "STS.") }

// defaultChain finds credentials when none are named: in the default profile, the instance's role, or the credentials URI.
func (r *resolver) defaultChain() (provider, error) {
	if !r.isTrue("IGNORE_PROFILE") {
		if found, err := r.fromProfileFiles(); !errors.Is(err, errNoProfileFile) {
			return found, err
		}
	}
	fallback, fallbackErr := provider{}, schema.OmittedError("alicloud_access_key", "no credentials found; give alicloud_access_key and "+
		"alicloud_secret_key, a profile or ecs_role_name, or set ALIBABA_CLOUD_ACCESS_KEY_ID and ALIBABA_CLOUD_ACCESS_KEY_SECRET")
	if uri := r.getenv("CREDENTIALS_URI"); uri != "" {
		fallback, fallbackErr = r.credentialsURI("ALIBABA_CLOUD_CREDENTIALS_URI", uri)
	}
	instance, err := r.instanceRole("")
	if err != nil {
		return fallback, fallbackErr
	}
	if fallbackErr != nil {
		fallback = cloud.FailingProvider(fallbackErr)
	}
	return instance.WithFallback(fallback), nil
}
