package google

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"

	"golang.org/x/oauth2"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/files"
	"cloudkube/clusters/internal/schema"
)

const (
	kindApplication    = "application"
	kindMachine        = "machineaccount"
	kindServiceAccount = "serviceaccount"
	kindAccessToken    = "accesstoken"

	cloudPlatformScope = "https://www.googleapis.com/auth/cloud-platform"
)

// finder picks the credentials that a task's options describe.
type finder struct {
	Options
	env  cloud.Env
	http *http.Client
}

func findCredentials(o Options, env cloud.Env, client *http.Client) (credentials, error) {
	f := finder{Options: o, env: env, http: client}
	if len(f.Scopes) == 0 || f.ImpersonateServiceAccount != "" {
		// With impersonation, the task's scopes are for the target's token.
		f.Scopes = []string{cloudPlatformScope}
	}
	kind, err := f.kind()
	if err != nil {
		return credentials{}, err
	}
	switch kind {
	case kindAccessToken:
		return f.accessToken()
	case kindServiceAccount:
		return f.serviceAccount()
	case kindMachine:
		return f.machine(), nil
	}
	return f.application()
}

// kind infers auth_kind. What the task says outranks the environment, and must agree with itself.
func (f finder) kind() (string, error) {
	type clue struct{ option, kind string }
	var fromTask, fromEnv []clue
	for _, c := range []struct {
		clue
		given bool
	}{
		{clue{"auth_kind", f.AuthKind}, f.AuthKind != ""},
		{clue{"access_token", kindAccessToken}, f.AccessToken != ""},
		{clue{"service_account_file", kindServiceAccount}, f.ServiceAccountFile != ""},
		{clue{"service_account_contents", kindServiceAccount}, f.hasContents()},
		{clue{"service_account_email", kindMachine}, f.ServiceAccountEmail != ""},
	} {
		switch {
		case c.given && f.env.FromEnv(c.option):
			fromEnv = append(fromEnv, c.clue)
		case c.given:
			fromTask = append(fromTask, c.clue)
		}
	}
	clues := fromTask
	if len(clues) == 0 {
		if clues = fromEnv; len(clues) == 0 || f.AuthKind != "" {
			return cmp.Or(f.AuthKind, kindApplication), nil
		}
	}
	for _, other := range clues[1:] {
		switch first := clues[0]; {
		case other.kind == first.kind:
		case first.option == "auth_kind":
			return "", schema.OptionErrorf(other.option, "is only for auth_kind %s, not %s", other.kind, first.kind)
		default:
			return "", schema.OptionErrorf("auth_kind", "cannot be inferred, because both %s and %s are set; keep one", first.option, other.option)
		}
	}
	return clues[0].kind, nil
}

func (f finder) hasContents() bool {
	return f.ServiceAccountContents != nil && f.ServiceAccountContents != ""
}

func (f finder) accessToken() (credentials, error) {
	switch {
	case f.AccessToken == "":
		return credentials{}, schema.OptionErrorf("access_token", "is required with auth_kind accesstoken; give it or set GCP_ACCESS_TOKEN")
	case strings.ContainsFunc(f.AccessToken, func(c rune) bool { return c <= ' ' || c > '~' }):
		return credentials{}, schema.OptionErrorf("access_token", "holds a space or a character that no token has; give the token alone")
	}
	return credentials{
		fixed:    true,
		identity: fmt.Sprintf("token %.8x", sha256.Sum256([]byte(f.AccessToken))),
		fetch:    func(context.Context) (*oauth2.Token, error) { return &oauth2.Token{AccessToken: f.AccessToken}, nil },
	}, nil
}

func (f finder) serviceAccount() (credentials, error) {
	const file, contents = "service_account_file", "service_account_contents"
	outranked := f.hasContents() && f.env.FromEnv(file) && !f.env.FromEnv(contents)
	switch {
	case f.ServiceAccountFile != "" && !outranked:
		return f.fromFile(file, f.ServiceAccountFile)
	case f.hasContents():
		return f.fromContents(contents, f.ServiceAccountContents)
	}
	return credentials{}, schema.OptionErrorf(file, "auth_kind serviceaccount needs this option or %s", contents)
}

// application follows the order of Application Default Credentials.
func (f finder) application() (credentials, error) {
	const variable = "GOOGLE_APPLICATION_CREDENTIALS"
	if path := f.env.Getenv(variable); path != "" {
		return f.fromFile(variable, path)
	}
	folder := f.env.Getenv("CLOUDSDK_CONFIG")
	if home := f.env.Getenv("HOME"); folder == "" && home != "" {
		folder = filepath.Join(home, ".config", "gcloud")
	}
	if folder != "" {
		path := filepath.Join(folder, "application_default_credentials.json")
		if _, err := files.ReadText(path); !errors.Is(err, fs.ErrNotExist) {
			return f.fromFile("auth_kind", path)
		}
	}
	missing := schema.OptionErrorf("auth_kind", "no credentials found; give service_account_file, service_account_contents or "+
		"access_token, set %s, or run: gcloud auth application-default login", variable)
	if strings.EqualFold(f.env.Getenv("NO_GCE_CHECK"), "true") {
		return credentials{}, missing
	}
	found := f.machine()
	found.fetch = cloud.IfAnswered(found.fetch, missing)
	return found, nil
}

// impersonation trades the caller's token for one of the target service account.
func impersonation(caller *Client, o Options) credentials {
	scopes := o.Scopes
	if len(scopes) == 0 {
		scopes = []string{cloudPlatformScope}
	}
	fetch := func(ctx context.Context) (*oauth2.Token, error) {
		reply, err := caller.Do(ctx, Request{
			API: IAMCredentials, Method: http.MethodPost, Body: map[string]any{"scope": scopes},
			Path: cloud.Path("projects", "-", "serviceAccounts", o.ImpersonateServiceAccount) + ":generateAccessToken",
		})
		if refused, ok := errors.AsType[*cloud.Error](err); ok && refused.Status == http.StatusForbidden {
			refused.Advice = "The caller needs roles/iam.serviceAccountTokenCreator on " + o.ImpersonateServiceAccount
		}
		if err != nil {
			return nil, err
		}
		token := &oauth2.Token{}
		token.AccessToken, _ = reply["accessToken"].(string)
		expiry, _ := reply["expireTime"].(string)
		if token.AccessToken == "" || token.Expiry.UnmarshalText([]byte(expiry)) != nil {
			return nil, &cloud.Error{Kind: cloud.Transient, Message: "the reply to generateAccessToken holds no token"}
		}
		return token, nil
	}
	return credentials{fetch: fetch, identity: o.ImpersonateServiceAccount}
}
