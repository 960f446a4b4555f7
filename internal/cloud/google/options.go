package google

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/schema"
)

const (
	defaultUniverse    = "googleapis.com"
	cloudPlatformScope = "https://www.googleapis.com/auth/cloud-platform"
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

func (o Options) scopes() []string {
	if len(o.Scopes) > 0 {
		return o.Scopes
	}
	// Without the email scope, a cluster knows a service account only by its number, and RBAC bindings to its email do not apply.
	return []string{cloudPlatformScope, "https://www.googleapis.com/auth/userinfo.email"}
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

// version is the prefix of every path of the API.
func (a API) version() string {
	return cmp.Or(map[API]string{Compute: "compute/v1/", ResourceManager: "v3/"}[a], "v1/")
}

// baseURLs returns each API's URL without its version, which an override may or may not include.
func (e Endpoints) baseURLs(universe string) (map[API]string, error) {
	overrides := map[API]string{
		Container: e.Container, Compute: e.Compute, GKEOnPrem: e.GKEOnPrem,
		ResourceManager: e.CloudResourceManager, IAMCredentials: e.IAMCredentials, ConnectGateway: e.ConnectGateway,
	}
	urls := map[API]string{}
	var errs []error
	for _, api := range slices.Sorted(maps.Keys(overrides)) {
		parsed, err := cloud.ParseEndpoint(cmp.Or(overrides[api], "https://"+string(api)+"."+universe))
		if err != nil {
			errs = append(errs, schema.OptionErrorf(api.option(), "%s", err))
			continue
		}
		base := strings.TrimSuffix(strings.TrimRight(parsed.String(), "/")+"/", "/"+api.version())
		urls[api] = strings.TrimRight(base, "/") + "/"
	}
	return urls, errors.Join(errs...)
}

// GatewayURL is the address of a fleet member's Kubernetes API at Connect Gateway.
func (c *Client) GatewayURL(membership string) string {
	base, segments := c.baseURLs[ConnectGateway], strings.Split(membership, "/")
	if regional := len(segments) > 3 && segments[3] != "global"; regional && base == "https://connectgateway."+c.universe+"/" {
		base = "https://" + cloud.Path(segments[3]) + "-connectgateway." + c.universe + "/"
	}
	return base + ConnectGateway.version() + cloud.Path(segments...)
}
