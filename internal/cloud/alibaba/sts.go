package alibaba

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/files"
	"cloudkube/clusters/internal/schema"
)

func (r AssumeRole) parameters() object {
	const anHour = 3600
	parameters := object{"RoleArn": r.ARN, "RoleSessionName": cmp.Or(r.SessionName, "cloudkube"), "DurationSeconds": strconv.Itoa(cmp.Or(r.Seconds, anHour))}
	if policy, isText := r.Policy.(string); isText && policy != "" {
		parameters["Policy"] = policy
	} else if !isText && r.Policy != nil {
		parameters["Policy"] = jsonText(r.Policy)
	}
	if r.ExternalID != "" {
		parameters["ExternalId"] = r.ExternalID
	}
	return parameters
}

func (f finder) askSTS(ctx context.Context, caller key, action string, parameters object) (key, error) {
	reply, err := f.sts.send(ctx, caller, request{action: action, method: http.MethodPost, path: "/", rpcVersion: "2015-04-01", body: parameters})
	if err != nil {
		return key{}, err
	}
	document, _ := reply.(object)
	return temporaryKey(document["Credentials"])
}

// temporaryKey reads the form that STS and the metadata service share.
func temporaryKey(value any) (key, error) {
	issued, _ := value.(object)
	expiry, err := time.Parse(time.RFC3339, text(issued["Expiration"]))
	k := key{id: text(issued["AccessKeyId"]), secret: text(issued["AccessKeySecret"]), token: text(issued["SecurityToken"]), expiry: expiry}
	if err != nil || k.id == "" || k.secret == "" {
		return key{}, &cloud.Error{Kind: cloud.Transient, Message: "the reply holds no credentials"}
	}
	return k, nil
}

func (f finder) assumed(base source, role AssumeRole) source {
	return source{identity: role.ARN, region: base.region, fetch: func(ctx context.Context) (key, error) {
		caller, err := base.fetch(ctx)
		if err != nil {
			return key{}, err
		}
		f.env.Conceal(caller.secret)
		f.env.Conceal(caller.token)
		return f.askSTS(ctx, caller, "AssumeRole", role.parameters())
	}}
}

func (f finder) oidc(role AssumeRole, provider, tokenFile string) (source, error) {
	// The file is read for each exchange, because Kubernetes rotates it.
	readToken := func() (string, error) {
		token := []byte(f.env.Getenv("ALIBABA_CLOUD_OIDC_TOKEN"))
		if tokenFile != "" || len(token) == 0 {
			var err error
			if token, err = files.ReadText(tokenFile); err != nil {
				return "", schema.OptionErrorf("alicloud_oidc_token_file", "cannot read the token: %v", err)
			}
		}
		f.env.Conceal(strings.TrimSpace(string(token)))
		return strings.TrimSpace(string(token)), nil
	}
	switch _, err := readToken(); {
	case provider == "":
		return source{}, schema.OptionErrorf("alicloud_oidc_provider_arn", "is required with alicloud_oidc_token_file")
	case role.ARN == "":
		return source{}, schema.OptionErrorf("alicloud_assume_role_arn", "is required for OIDC")
	case err != nil:
		return source{}, err
	}
	return source{identity: role.ARN, fetch: func(ctx context.Context) (key, error) {
		token, err := readToken()
		if err != nil {
			return key{}, err
		}
		parameters := role.parameters()
		parameters["OIDCProviderArn"], parameters["OIDCToken"] = provider, token
		return f.askSTS(ctx, key{}, "AssumeRoleWithOIDC", parameters)
	}}, nil
}
