package alibaba

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/aliyun/credentials-go/credentials/providers"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/files"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// providerConfig describes one of credentials-go's providers. The library fills an empty
// setting from the environment, so the functions here check for each one that it requires.
type providerConfig struct {
	network
	identity func() string
	build    func() providerFunc
}

func newProviderConfig(identity string, build func() providerFunc) providerConfig {
	return providerConfig{identity: func() string { return identity }, build: build}
}

func (r resolver) accessKey(id, secret, token string) providerConfig {
	return newProviderConfig(id, func() providerFunc {
		if token == "" {
			return r.adapt(providers.NewStaticAKCredentialsProviderBuilder().WithAccessKeyId(id).WithAccessKeySecret(secret).Build())
		}
		return r.adapt(providers.NewStaticSTSCredentialsProviderBuilder().WithAccessKeyId(id).WithAccessKeySecret(secret).WithSecurityToken(token).Build())
	})
}

func (role AssumeRole) sessionName() string { return cmp.Or(role.SessionName, "cloudkube") }

func (role AssumeRole) policy() string {
	if _, isText := role.Policy.(string); isText || role.Policy == nil {
		return jsondoc.Text(role.Policy)
	}
	return jsondoc.Format(role.Policy)
}

func (r resolver) assumeRole(caller providerConfig, role AssumeRole) (providerConfig, error) {
	sts, err := r.stsEndpoint(caller.network)
	host := register(sts.forward)
	config := newProviderConfig(role.ARN, func() providerFunc {
		return r.adapt(providers.NewRAMRoleARNCredentialsProviderBuilder().WithCredentialsProvider(caller.build()).WithStsEndpoint(host).
			WithRoleArn(role.ARN).WithRoleSessionName(role.sessionName()).WithDurationSeconds(role.Seconds).WithPolicy(role.policy()).
			WithExternalId(cmp.Or(role.ExternalID, r.getenv("EXTERNAL_ID"))).Build())
	})
	config.network = caller.network
	return config, err
}

func (r resolver) oidc(role AssumeRole, providerARN, tokenFile string, n network) (providerConfig, error) {
	token, err := r.oidcToken(tokenFile)
	switch {
	case providerARN == "":
		return providerConfig{}, schema.OptionErrorf("alicloud_oidc_provider_arn", "is required with alicloud_oidc_token_file")
	case role.ARN == "":
		return providerConfig{}, schema.OptionErrorf("alicloud_assume_role_arn", "is required for OIDC")
	case err != nil:
		return providerConfig{}, schema.OptionErrorf("alicloud_oidc_token_file", "cannot read the token: %v", err)
	}
	sts, err := r.stsEndpoint(n)
	host := register(sts.forward)
	withToken := func(token string) providerFunc {
		r.env.Conceal(token)
		return r.adapt(providers.NewOIDCCredentialsProviderBuilder().WithOIDCProviderARN(providerARN).WithOIDCToken(token).WithSTSEndpoint(host).
			WithRoleArn(role.ARN).WithRoleSessionName(role.sessionName()).WithDurationSeconds(role.Seconds).WithPolicy(role.policy()).Build())
	}
	return newProviderConfig(role.ARN, func() providerFunc {
		provider := withToken(token)
		return func() (*providers.Credentials, error) {
			// Kubernetes rotates the token.
			if latest, err := r.oidcToken(tokenFile); err == nil && latest != token {
				token, provider = latest, withToken(latest)
			}
			return provider()
		}
	}), err
}

// oidcToken reads the token, because the library would send the file's final newline, and prefers the variable to the file.
func (r resolver) oidcToken(path string) (string, error) {
	token := r.getenv("OIDC_TOKEN")
	if path != "" || token == "" {
		data, err := files.ReadText(path)
		if err != nil {
			return "", err
		}
		if token = strings.TrimSpace(string(data)); token == "" {
			return "", errors.New("the file is empty")
		}
	}
	return token, nil
}

// metadataHost is fixed in the library, so all instance providers share one handler, and hold metadataMu to set it.
const metadataHost = "100.100.100.200"

var (
	metadataMu  sync.Mutex
	metadataURL = &url.URL{Scheme: "http", Host: metadataHost} // tests replace it
)

func (r resolver) instanceRole(name string) (providerConfig, error) {
	if r.isTrue("ECS_METADATA_DISABLED") {
		return providerConfig{}, schema.OptionErrorf("ecs_role_name", "cannot be used while ALIBABA_CLOUD_ECS_METADATA_DISABLED is true")
	}
	// The service is local to the instance, so it needs no proxy and connects at once.
	direct := &http.Transport{DialContext: (&net.Dialer{Timeout: 2 * time.Second}).DialContext, DisableKeepAlives: true}
	metadata := endpoint{url: metadataURL, client: cloud.NewClient(direct, 30*time.Second), hint: "that the task runs on an ECS instance"}
	return newProviderConfig("instance "+name, func() providerFunc {
		provider := r.adapt(providers.NewECSRAMRoleCredentialsProviderBuilder().
			WithRoleName(cloud.Path(name)).WithDisableIMDSv1(r.isTrue("IMDSV1_DISABLED")).Build())
		return func() (*providers.Credentials, error) {
			metadataMu.Lock()
			defer metadataMu.Unlock()
			var requestErr error // this provider returns only the text of a request's error
			stopped := false
			handlers.Store(metadataHost, func(request *http.Request) (body []byte, _ error) {
				if !stopped {
					body, requestErr = metadata.forward(request)
					// The library goes on after any failure. That helps only when the service refuses the PUT for a session token.
					stopped = requestErr != nil && (request.Method != http.MethodPut || cloud.KindOf(requestErr) == cloud.Unreachable)
				}
				return body, requestErr
			})
			credentials, err := provider()
			return credentials, cmp.Or(statusOnly(requestErr, "the metadata service", "Check the instance's RAM role"), err)
		}
	}), nil
}

func (r resolver) credentialsURI(setting, uri string) (providerConfig, error) {
	r.env.Conceal(uri)
	target, err := url.Parse(uri)
	switch {
	case r.isTrue("DISABLE_EXTERNAL_PROCESS"):
		return providerConfig{}, fmt.Errorf("%s %w", setting, errExternalDisabled)
	case err != nil || target.Host == "":
		return providerConfig{}, fmt.Errorf("%s needs a URL that starts with https://", setting)
	}
	host := register(func(request *http.Request) ([]byte, error) {
		request.URL = target
		body, err := endpoint{client: r.client, hint: setting}.do(request)
		return body, statusOnly(err, "the credentials URI", "Check "+setting)
	})
	// The URI can hold a secret, so the identity has only its hash.
	return newProviderConfig(fmt.Sprintf("uri %.8x", sha256.Sum256([]byte(uri))), func() providerFunc {
		return r.adapt(providers.NewURLCredentialsProviderBuilder().WithUrl("https://" + host).Build())
	}), nil
}

// statusOnly rewords an HTTP error from a server whose replies are not in the form of Alibaba's APIs.
func statusOnly(err error, server, advice string) error {
	if apiErr, ok := errors.AsType[*cloud.Error](err); ok && apiErr.Status != 0 {
		return &cloud.Error{Kind: apiErr.Kind, Status: apiErr.Status, RetryAfter: apiErr.RetryAfter, Message: server + " gave no credentials", Advice: advice}
	}
	return err
}

var errExternalDisabled = errors.New("cannot be used while ALIBABA_CLOUD_DISABLE_EXTERNAL_PROCESS is true")

// delegated serves the profile modes that run a command or use the CLI's sign-in.
func delegated(p profile, build func() providerFunc) providerConfig {
	// The library would run a command that states no expiry for every request. A new STS token lasts at least 15 minutes.
	const reuseFor = 10 * time.Minute
	failed := failingProvider(fmt.Errorf("the profile %q, of mode %s, gave no credentials; check that the aliyun CLI works with it", p.Name, p.mode()))
	return newProviderConfig("profile "+p.Name, func() providerFunc {
		var fetched time.Time
		var credentials *providers.Credentials
		return func() (_ *providers.Credentials, err error) {
			if time.Since(fetched) > reuseFor {
				if credentials, err = build().GetCredentials(); err != nil {
					return failed()
				}
				fetched = time.Now()
			}
			return credentials, nil
		}
	})
}
