package google

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"cloud.google.com/go/auth"
	"cloud.google.com/go/auth/credentials/impersonate"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/schema"
)

// credentials is one way to get access tokens.
type credentials struct {
	provider    auth.TokenProvider // nil until first needed
	newProvider func() (auth.TokenProvider, error)
	classify    func(error) error // gives a provider's error its kind

	identity, project, quotaProject, universe string
}

// loader finds the credentials that a task's options describe.
type loader struct {
	Options
	env  cloud.Env
	base http.RoundTripper
}

func (l loader) load() (credentials, error) {
	kind, err := l.authKind()
	switch {
	case err != nil:
		return credentials{}, err
	case kind == "accesstoken":
		return l.fromAccessToken()
	case kind == "serviceaccount":
		return l.fromServiceAccount()
	case kind == "machineaccount":
		return l.fromMetadataServer(nil), nil
	}
	return l.defaultChain()
}

// authKind infers auth_kind. The task's options take precedence over the environment's, and must not conflict.
func (l loader) authKind() (string, error) {
	type source struct {
		option, kind string
		set          bool
	}
	var sources, fromEnv []source
	for _, s := range []source{
		{"auth_kind", l.AuthKind, l.AuthKind != ""},
		{"access_token", "accesstoken", l.AccessToken != ""},
		{"service_account_file", "serviceaccount", l.ServiceAccountFile != ""},
		{"service_account_contents", "serviceaccount", l.hasContents()},
		{"service_account_email", "machineaccount", l.ServiceAccountEmail != ""},
	} {
		if s.set && l.env.FromEnv(s.option) {
			fromEnv = append(fromEnv, s)
		} else if s.set {
			sources = append(sources, s)
		}
	}
	if len(sources) == 0 {
		if sources = fromEnv; len(sources) == 0 || l.AuthKind != "" {
			return l.AuthKind, nil
		}
	}
	for _, other := range sources[1:] {
		switch first := sources[0]; {
		case other.kind == first.kind:
		case first.option == "auth_kind":
			return "", schema.OptionErrorf(other.option, "is only for auth_kind %s, not %s", other.kind, first.kind)
		default:
			return "", schema.OptionErrorf("auth_kind", "cannot be inferred, because both %s and %s are set; keep one", first.option, other.option)
		}
	}
	return sources[0].kind, nil
}

func (l loader) hasContents() bool {
	return l.ServiceAccountContents != nil && l.ServiceAccountContents != ""
}

// sourceScopes is what the task's own credentials ask for. With impersonation, the scopes option is for the target.
func (l loader) sourceScopes() []string {
	if l.ImpersonateServiceAccount != "" {
		return []string{cloudPlatformScope}
	}
	return l.scopes()
}

func (l loader) fromAccessToken() (credentials, error) {
	switch {
	case l.AccessToken == "":
		return credentials{}, schema.OptionErrorf("access_token", "is required with auth_kind accesstoken; give it or set GCP_ACCESS_TOKEN")
	case strings.ContainsFunc(l.AccessToken, func(c rune) bool { return c <= ' ' || c > '~' }):
		return credentials{}, schema.OptionErrorf("access_token", "holds a space or a character that no token has; give the token alone")
	}
	static := tokenProviderFunc(func(context.Context) (*auth.Token, error) { return &auth.Token{Value: l.AccessToken}, nil })
	return credentials{
		newProvider: func() (auth.TokenProvider, error) { return static, nil },
		identity:    fmt.Sprintf("token %.8x", sha256.Sum256([]byte(l.AccessToken))),
	}, nil
}

func (l loader) fromServiceAccount() (credentials, error) {
	const file, contents = "service_account_file", "service_account_contents"
	overridden := l.hasContents() && l.env.FromEnv(file) && !l.env.FromEnv(contents)
	switch {
	case l.ServiceAccountFile != "" && !overridden:
		return l.fromFile(file, l.ServiceAccountFile)
	case l.hasContents():
		return l.fromContents(contents, l.ServiceAccountContents)
	}
	return credentials{}, schema.OptionErrorf(file, "auth_kind serviceaccount needs this option or %s", contents)
}

// defaultChain follows the order of Application Default Credentials.
// The library's DetectDefault ignores CLOUDSDK_CONFIG and NO_GCE_CHECK, and probes the network at once.
func (l loader) defaultChain() (credentials, error) {
	const variable = "GOOGLE_APPLICATION_CREDENTIALS"
	if path := l.env.Getenv(variable); path != "" {
		return l.fromFile(variable, path)
	}
	if dir, home := l.env.Getenv("CLOUDSDK_CONFIG"), l.env.Getenv("HOME"); dir != "" || home != "" {
		path := filepath.Join(cmp.Or(dir, home+"/.config/gcloud"), "application_default_credentials.json")
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return l.fromFile("auth_kind", path)
		}
	}
	notFound := schema.OptionErrorf("auth_kind", "no credentials found; give service_account_file, service_account_contents or "+
		"access_token, set %s, or run: gcloud auth application-default login", variable)
	if strings.EqualFold(l.env.Getenv("NO_GCE_CHECK"), "true") {
		return credentials{}, notFound
	}
	return l.fromMetadataServer(notFound), nil
}

// impersonated returns the target's credentials. They have no quota project, as the target may not use the caller's.
func impersonated(caller *http.Client, baseURL, target string, scopes []string) credentials {
	endpoint, _ := url.Parse(baseURL + "v1/" + cloud.Path("projects", "-", "serviceAccounts", target) + ":generateAccessToken")
	// The library has no option for the endpoint, so the transport sets it.
	client := cloud.NewClient(roundTripperFunc(func(request *http.Request) (*http.Response, error) {
		request = request.Clone(request.Context())
		request.URL, request.Host = endpoint, ""
		reply, err := checkStatus(caller.Do(request))
		return reply, IAMCredentials.Classify(err)
	}), 0)
	options := &impersonate.CredentialsOptions{TargetPrincipal: url.PathEscape(target), Scopes: scopes, Client: client, Logger: noLog}
	return credentials{
		identity:    target,
		newProvider: func() (auth.TokenProvider, error) { return impersonate.NewCredentials(options) },
		classify: func(err error) error {
			if denied, ok := errors.AsType[*cloud.Error](err); ok && denied.Status == http.StatusForbidden {
				denied.Advice = "The caller needs roles/iam.serviceAccountTokenCreator on " + target
			}
			return IAMCredentials.Classify(err)
		},
	}
}
