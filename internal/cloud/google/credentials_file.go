package google

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/asn1"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"cloud.google.com/go/auth"
	googlecreds "cloud.google.com/go/auth/credentials"
	"google.golang.org/api/googleapi"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/files"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

func (l loader) fromFile(option, path string) (credentials, error) {
	if strings.ContainsAny(path, "{\n") {
		return credentials{}, schema.OptionErrorf(option, "needs a path, but seems to hold a key; service_account_contents takes the key itself")
	}
	data, err := files.ReadText(path)
	if err != nil {
		if len(path) > 200 { // It may be an encoded key.
			path = "the file"
		}
		return credentials{}, schema.OptionErrorf(option, "cannot read %s: %v", path, err)
	}
	return l.fromJSON(data, func(reason string) error { return schema.OptionErrorf(option, "%s %s", path, reason) })
}

func (l loader) fromContents(option string, contents any) (credentials, error) {
	invalid := func(reason string) error { return schema.OptionErrorf(option, "%s", reason) }
	data, err := json.Marshal(contents)
	if text, isText := contents.(string); isText {
		data, err = files.ReadTextFrom(strings.NewReader(text))
	}
	if data = bytes.TrimSpace(data); err != nil || !bytes.HasPrefix(data, []byte("{")) {
		return credentials{}, invalid("needs the key as a mapping or as JSON text; for a path, use service_account_file")
	}
	return l.fromJSON(data, invalid)
}

// fromJSON loads a credentials file. It never passes on a parser's message, which can quote the key.
func (l loader) fromJSON(data []byte, invalid func(reason string) error) (credentials, error) {
	file := jsondoc.AsObject(jsondoc.ParseOrNil(data))
	if file == nil {
		return credentials{}, invalid("is not the JSON of a Google credentials file")
	}
	options := googlecreds.DetectOptions{
		Scopes: l.sourceScopes(), Client: cloud.NewClient(roundTripperFunc(l.sendForToken), l.env.RequestTimeout), Logger: noLog,
		EarlyTokenRefresh: earlyRefresh, DisableAsyncRefresh: true,
		// The IAM Credentials API accepts a JWT that the key signed, which saves a request.
		UseSelfSignedJWT: l.ImpersonateServiceAccount != "",
	}
	var reason string
	for source := file; source != nil; source = jsondoc.AsObject(source["source_credentials"]) {
		for _, secret := range []string{"private_key", "client_secret", "refresh_token"} {
			l.env.Conceal(jsondoc.Text(source[secret]))
		}
		reason = cmp.Or(reason, checkCredentialsFile(source))
		options.UniverseDomain = cmp.Or(options.UniverseDomain, jsondoc.Text(source["universe_domain"]))
		options.TokenURL = jsondoc.Text(source["token_uri"]) // The library does not read it from a user's credentials.
	}
	if reason != "" {
		return credentials{}, invalid(reason)
	}
	creds := credentials{
		project: jsondoc.Text(file["project_id"]), quotaProject: jsondoc.Text(file["quota_project_id"]), universe: options.UniverseDomain,
		identity: cmp.Or(jsondoc.Text(file["client_email"]), fmt.Sprintf("file %.8x", sha256.Sum256(data))),
		newProvider: func() (auth.TokenProvider, error) {
			return googlecreds.NewCredentialsFromJSON(googlecreds.CredType(jsondoc.Text(file["type"])), data, &options)
		},
		classify: classifyTokenError,
	}
	var err error
	if creds.provider, err = creds.newProvider(); err != nil {
		return credentials{}, invalid("lacks something that a credentials file of type " + jsondoc.Text(file["type"]) + " needs")
	}
	return creds, nil
}

// checkCredentialsFile returns the reason why a file cannot be used, or "".
func checkCredentialsFile(file jsondoc.Object) string {
	switch googlecreds.CredType(jsondoc.Text(file["type"])) {
	case googlecreds.ServiceAccount:
		// Parsing the key is slow and the library does it later, so only the encoding is checked.
		block, _ := pem.Decode([]byte(jsondoc.Text(file["private_key"])))
		if jsondoc.Text(file["client_email"]) == "" || block == nil || !isDER(block.Bytes) {
			return "lacks client_email or a private_key in PEM form"
		}
	case googlecreds.ExternalAccount:
		// For these the library uses a client of its own, which follows redirects and allows plain http.
		if jsondoc.Get(file, "credential_source.certificate") != nil {
			return "uses X.509 federation (credential_source.certificate), which is not supported; give access_token a token from gcloud"
		}
	case googlecreds.AuthorizedUser, googlecreds.ExternalAccountAuthorizedUser, googlecreds.ImpersonatedServiceAccount:
	default:
		return "has no type that is known: service_account, authorized_user, external_account or impersonated_service_account"
	}
	if strings.Trim(jsondoc.Text(file["universe_domain"]), "abcdefghijklmnopqrstuvwxyz0123456789.-") != "" {
		return "has a universe_domain that is not a domain name"
	}
	return ""
}

func isDER(data []byte) bool {
	_, err := asn1.Unmarshal(data, &asn1.RawValue{})
	return err == nil
}

// sendForToken is the library's transport. It fails on an error status, which the library would report only as text.
func (l loader) sendForToken(request *http.Request) (*http.Response, error) {
	// Token endpoints take POST. Any other request reads a federation file's credential_source,
	// which on AWS and Azure is the machine's metadata service.
	if request.Method != http.MethodPost && request.URL.Scheme == "http" {
		return checkStatus(sendDirect(request))
	}
	return checkStatus(l.base.RoundTrip(request))
}

func classifyTokenError(err error) error {
	out := &cloud.Error{Kind: cloud.Denied, Message: err.Error(), Advice: "Check that the credentials are still valid, and this machine's clock"}
	if reply, answered := errors.AsType[*googleapi.Error](err); answered {
		if kind := cloud.KindOfStatus(reply.Code); kind == cloud.Transient || kind == cloud.Throttled {
			return &cloud.Error{Kind: kind, Status: reply.Code, Message: http.StatusText(reply.Code), RetryAfter: cloud.RetryAfter(reply.Header)}
		}
		out.Message = fmt.Sprintf("HTTP %d %.1000s", reply.Code, reply.Body)
	} else if request, sent := errors.AsType[*url.Error](err); sent && request.Op != "parse" {
		return cloud.FromNetwork(err, "the URLs in the credentials file")
	}
	out.Message = strings.Join(strings.Fields(out.Message), " ")
	return out
}
