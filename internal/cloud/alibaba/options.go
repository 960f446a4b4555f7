// Package alibaba reaches Alibaba Cloud's Container Service: credentials, signed calls and error kinds.
package alibaba

// Options holds the options of every Alibaba module.
type Options struct {
	Region          string     `option:"alicloud_region" aliases:"region,region_id" env:"ALIBABA_CLOUD_REGION,ALIBABA_CLOUD_REGION_ID,ALICLOUD_REGION,ALICLOUD_REGION_ID,ALIBABACLOUD_REGION_ID" format:"lower"`
	AccessKey       string     `option:"alicloud_access_key" exclusive_group:"credential" aliases:"access_key_id,access_key" env:"ALIBABA_CLOUD_ACCESS_KEY_ID,ALICLOUD_ACCESS_KEY,ALICLOUD_ACCESS_KEY_ID,ALIBABACLOUD_ACCESS_KEY_ID" format:"trimmed" validate:"omitempty,printascii"`
	SecretKey       string     `option:"alicloud_secret_key" exclusive_group:"credential" aliases:"secret_access_key,secret_key" env:"ALIBABA_CLOUD_ACCESS_KEY_SECRET,ALICLOUD_SECRET_KEY,ALICLOUD_SECRET_ACCESS_KEY,ALICLOUD_ACCESS_KEY_SECRET,ALIBABACLOUD_ACCESS_KEY_SECRET" format:"trimmed" secret:"true"`
	SecurityToken   string     `option:"alicloud_security_token" exclusive_group:"credential" aliases:"security_token" env:"ALIBABA_CLOUD_SECURITY_TOKEN,ALICLOUD_SECURITY_TOKEN,ALIBABACLOUD_SECURITY_TOKEN" format:"trimmed" secret:"true" validate:"omitempty,printascii"`
	InstanceRole    string     `option:"ecs_role_name" exclusive_group:"credential" env:"ALIBABA_CLOUD_ECS_METADATA,ALICLOUD_ECS_ROLE_NAME" format:"trimmed"`
	Profile         string     `option:"profile" exclusive_group:"credential" env:"ALIBABA_CLOUD_PROFILE,ALICLOUD_PROFILE,ALIBABACLOUD_PROFILE" format:"trimmed"`
	ProfileFile     string     `option:"shared_credentials_file" env:"ALIBABA_CLOUD_CONFIG_FILE,ALICLOUD_SHARED_CREDENTIALS_FILE,ALIBABA_CLOUD_CREDENTIALS_FILE" format:"path"`
	RoleARN         string     `option:"alicloud_assume_role_arn" exclusive_group:"role" aliases:"assume_role_arn" env:"ALIBABA_CLOUD_ROLE_ARN,ALICLOUD_ASSUME_ROLE_ARN,ALIBABACLOUD_ROLE_ARN" format:"trimmed"`
	RoleSessionName string     `option:"alicloud_assume_role_session_name" aliases:"assume_role_session_name" env:"ALIBABA_CLOUD_ROLE_SESSION_NAME,ALICLOUD_ASSUME_ROLE_SESSION_NAME" format:"trimmed"`
	RoleSeconds     int        `option:"alicloud_assume_role_session_expiration" aliases:"assume_role_session_expiration" env:"ALICLOUD_ASSUME_ROLE_SESSION_EXPIRATION" unit:"seconds" validate:"omitempty,min=900"`
	Role            AssumeRole `option:"alicloud_assume_role" exclusive_group:"role" aliases:"assume_role"`
	OIDCProviderARN string     `option:"alicloud_oidc_provider_arn" exclusive_group:"credential" env:"ALIBABA_CLOUD_OIDC_PROVIDER_ARN,ALIBABACLOUD_OIDC_PROVIDER_ARN" format:"trimmed"`
	OIDCTokenFile   string     `option:"alicloud_oidc_token_file" exclusive_group:"credential" env:"ALIBABA_CLOUD_OIDC_TOKEN_FILE,ALIBABACLOUD_OIDC_TOKEN_FILE" format:"path"`
	Endpoint        string     `option:"alicloud_endpoint" env:"ALICLOUD_CS_ENDPOINT"`
	STSEndpoint     string     `option:"alicloud_sts_endpoint" env:"ALICLOUD_STS_ENDPOINT"`
}

// AssumeRole holds the parameters of STS's AssumeRole.
type AssumeRole struct {
	ARN         string `option:"role_arn" format:"trimmed"`
	SessionName string `option:"session_name" format:"trimmed"`
	Seconds     int    `option:"session_expiration" unit:"seconds" validate:"omitempty,min=900"`
	Policy      any    `option:"policy"`
	ExternalID  string `option:"external_id" format:"trimmed"`
}
