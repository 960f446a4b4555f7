// Package google reaches Google's APIs: credentials, endpoints, JSON calls and error kinds.
package google

import (
	"cmp"
	"errors"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/schema"
)

// Options holds the options of every Google module.
type Options struct {
	Project                   string    `option:"project" env:"GCP_PROJECT" format:"trimmed" validate:"omitempty,gcp_project"`
	AuthKind                  string    `option:"auth_kind" yields_to:"credential" env:"GCP_AUTH_KIND" enum:"application,machineaccount,serviceaccount,accesstoken"`
	ServiceAccountFile        string    `option:"service_account_file" exclusive_group:"credential" env:"GCP_SERVICE_ACCOUNT_FILE" format:"path"`
	ServiceAccountContents    any       `option:"service_account_contents" exclusive_group:"credential" env:"GCP_SERVICE_ACCOUNT_CONTENTS" secret:"true"`
	ServiceAccountEmail       string    `option:"service_account_email" exclusive_group:"credential" env:"GCP_SERVICE_ACCOUNT_EMAIL" format:"trimmed" validate:"omitempty,email|eq=default"`
	AccessToken               string    `option:"access_token" exclusive_group:"credential" env:"GCP_ACCESS_TOKEN" secret:"true" format:"trimmed"`
	Scopes                    []string  `option:"scopes" env:"GCP_SCOPES" format:"oauth_scope"`
	EnvType                   string    `option:"env_type" env:"GCP_ENV_TYPE" format:"trimmed" validate:"omitempty,printascii"`
	ImpersonateServiceAccount string    `option:"impersonate_service_account" env:"GCP_IMPERSONATE_SERVICE_ACCOUNT" format:"trimmed" validate:"omitempty,email"`
	QuotaProject              string    `option:"quota_project" env:"GCP_QUOTA_PROJECT,GOOGLE_CLOUD_QUOTA_PROJECT" format:"trimmed" validate:"omitempty,gcp_project"`
	APIEndpoints              Endpoints `option:"api_endpoints"`
}

// Endpoints holds the base URL of each API, in the form of gcloud's overrides.
type Endpoints struct {
	Container            string `option:"container" env:"CLOUDSDK_API_ENDPOINT_OVERRIDES_CONTAINER"`
	Compute              string `option:"compute" env:"CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE"`
	GKEOnPrem            string `option:"gkeonprem" env:"CLOUDSDK_API_ENDPOINT_OVERRIDES_GKEONPREM"`
	CloudResourceManager string `option:"cloudresourcemanager" env:"CLOUDSDK_API_ENDPOINT_OVERRIDES_CLOUDRESOURCEMANAGER"`
	IAMCredentials       string `option:"iamcredentials" env:"CLOUDSDK_API_ENDPOINT_OVERRIDES_IAMCREDENTIALS"`
	ConnectGateway       string `option:"connectgateway" env:"CLOUDSDK_API_ENDPOINT_OVERRIDES_CONNECTGATEWAY"`
}

// API is one of Google's services, by its key in api_endpoints.
type API string

// The APIs that modules call.
const (
	Container       API = "container"
	Compute         API = "compute"
	GKEOnPrem       API = "gkeonprem"
	ResourceManager API = "cloudresourcemanager"
	IAMCredentials  API = "iamcredentials"
	ConnectGateway  API = "connectgateway"
)

func (a API) option() string { return "api_endpoints." + string(a) }

// version is the part of every path that follows the host.
func (a API) version() string {
	switch a {
	case Compute:
		return "compute/v1/"
	case ResourceManager:
		return "v3/"
	default:
		return "v1/"
	}
}

// roots returns each API's URL up to its version, whether or not an override includes that.
func (e Endpoints) roots() (map[API]string, error) {
	roots := map[API]string{}
	var problems []error
	for _, endpoint := range []struct {
		api      API
		override string
	}{
		{Container, e.Container}, {Compute, e.Compute}, {GKEOnPrem, e.GKEOnPrem},
		{ResourceManager, e.CloudResourceManager}, {IAMCredentials, e.IAMCredentials}, {ConnectGateway, e.ConnectGateway},
	} {
		api := endpoint.api
		parsed, err := cloud.ParseEndpoint(cmp.Or(endpoint.override, "https://"+string(api)+".googleapis.com"))
		if err != nil {
			problems = append(problems, schema.OptionErrorf(api.option(), "%s", err))
			continue
		}
		root := strings.TrimRight(parsed.String(), "/") + "/"
		roots[api] = strings.TrimSuffix(root, "/"+api.version())
		roots[api] = strings.TrimRight(roots[api], "/") + "/"
	}
	return roots, errors.Join(problems...)
}
