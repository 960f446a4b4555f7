package alibaba

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/schema"
)

// key is what signs a request.
type key struct {
	id, secret, token string
	expiry            time.Time // zero when it cannot be renewed
}

// source is one way to get keys.
type source struct {
	fetch    func(ctx context.Context) (key, error)
	identity string
	region   string
}

func fixed(k key) source {
	return source{identity: k.id, fetch: func(context.Context) (key, error) { return k, nil }}
}

// keyCache fetches a key when the first request needs it, and again only when it has run out.
type keyCache struct {
	source
	conceal func(string)
	mu      sync.Mutex
	current key
}

func (c *keyCache) get(ctx context.Context, renew bool) (key, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current.id != "" && !renew && (c.current.expiry.IsZero() || time.Until(c.current.expiry) > time.Minute) {
		return c.current, nil
	}
	k, err := c.fetch(ctx)
	if err != nil {
		return key{}, cloud.BeforeSend("get credentials", err)
	}
	c.conceal(k.secret)
	c.conceal(k.token)
	c.current = k
	return k, nil
}

// finder picks the credentials that a task's options describe.
type finder struct {
	Options
	env cloud.Env
	sts service
}

func (f finder) find() (source, error) {
	role := f.Role
	role.ARN, role.SessionName, role.Seconds = cmp.Or(role.ARN, f.RoleARN), cmp.Or(role.SessionName, f.RoleSessionName), cmp.Or(role.Seconds, f.RoleSeconds)

	// What the task names outranks what the environment does.
	for _, fromEnv := range []bool{false, true} {
		given := func(option, value string) bool { return value != "" && f.env.FromEnv(option) == fromEnv }
		switch {
		case given("alicloud_access_key", f.AccessKey) || given("alicloud_secret_key", f.SecretKey):
			return f.asRole(role)(f.keyPair())
		case given("alicloud_oidc_provider_arn", f.OIDCProviderARN) || given("alicloud_oidc_token_file", f.OIDCTokenFile):
			return f.oidc(role, f.OIDCProviderARN, f.OIDCTokenFile)
		case given("profile", f.Profile) || given("shared_credentials_file", f.ProfileFile):
			return f.asRole(role)(f.fromProfile())
		case given("ecs_role_name", f.InstanceRole):
			return f.asRole(role)(f.instanceRole(f.InstanceRole))
		}
	}
	return f.asRole(role)(f.ambient())
}

// asRole returns what wraps credentials in a role's session, if the task names a role.
func (f finder) asRole(role AssumeRole) func(source, error) (source, error) {
	return func(base source, err error) (source, error) {
		if err != nil || role.ARN == "" {
			return base, err
		}
		return f.assumed(base, role), nil
	}
}

func (f finder) keyPair() (source, error) {
	switch {
	case f.AccessKey == "":
		return source{}, schema.OptionErrorf("alicloud_access_key", "is required with alicloud_secret_key")
	case f.SecretKey == "":
		return source{}, schema.OptionErrorf("alicloud_secret_key", "is required with alicloud_access_key")
	}
	k := key{id: f.AccessKey, secret: f.SecretKey, token: f.SecurityToken}
	if f.env.FromEnv("alicloud_security_token") && !f.env.FromEnv("alicloud_access_key") && !strings.HasPrefix(k.id, "STS.") {
		k.token = "" // it belongs to the environment's key
	}
	return fixed(k), nil
}

func (f finder) switchedOn(variable string) bool {
	return strings.EqualFold(f.env.Getenv(variable), "true")
}

// ambient looks where nothing points: in the default profile, and then at the instance's role.
func (f finder) ambient() (source, error) {
	found, err := f.fromProfile()
	if !errors.Is(err, errNoProfileFile) {
		return found, err
	}
	missing := schema.OptionErrorf("alicloud_access_key", "no credentials found; give alicloud_access_key and alicloud_secret_key, "+
		"a profile or ecs_role_name, or set ALIBABA_CLOUD_ACCESS_KEY_ID and ALIBABA_CLOUD_ACCESS_KEY_SECRET")
	if found, err = f.instanceRole(""); err != nil {
		return source{}, missing
	}
	found.fetch = cloud.IfAnswered(found.fetch, missing)
	return found, nil
}
