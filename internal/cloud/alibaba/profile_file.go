package alibaba

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"gopkg.in/ini.v1"
)

// Profile files are parsed here, because the library keeps a profile's region to itself, fails on
// a byte order mark, and quotes the whole file in its errors, secrets included.

type profileFile struct {
	path     string
	Current  string
	Profiles []profile
}

type profile struct {
	network
	Name, Mode      string
	AccessKeyID     string `json:"access_key_id"`
	AccessKeySecret string `json:"access_key_secret"`
	SecurityToken   string `json:"sts_token"`
	RoleARN         string `json:"ram_role_arn"`
	SessionName     string `json:"ram_session_name"`
	Seconds         int    `json:"expired_seconds"`
	Policy          any    `json:"policy"`
	ExternalID      string `json:"external_id"`
	SourceProfile   string `json:"source_profile"`
	InstanceRole    string `json:"ram_role_name"`
	OIDCProviderARN string `json:"oidc_provider_arn"`
	OIDCTokenFile   string `json:"oidc_token_file"`
	CredentialsURI  string `json:"credentials_uri"`
	ProcessCommand  string `json:"process_command"`
}

// parseProfiles reads the CLI's JSON or the SDKs' INI. Its errors never quote the input.
func parseProfiles(data []byte) (profileFile, error) {
	var file profileFile
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		err := json.Unmarshal(data, &file)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return file, fmt.Errorf("it is not valid JSON at line %d", 1+bytes.Count(data[:min(int(syntax.Offset), len(data))], []byte("\n")))
		}
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return file, fmt.Errorf("its key %s has the wrong type", mismatch.Field)
		}
		return file, nil
	}
	sections, err := ini.LoadSources(ini.LoadOptions{SpaceBeforeInlineComment: true, InsensitiveKeys: true}, data)
	if err != nil {
		return file, errors.New("it is neither the CLI's JSON nor an INI file")
	}
	modes := map[string]string{"access_key": "AK", "sts": "StsToken", "ecs_ram_role": "EcsRamRole", "ram_role_arn": "RamRoleArn", "oidc_role_arn": "OIDC"}
	for _, section := range sections.Sections() {
		if values := section.KeysHash(); len(values) > 0 {
			file.Profiles = append(file.Profiles, profile{
				Name: section.Name(), Mode: modes[values["type"]], network: network{Region: values["region_id"]},
				AccessKeyID: values["access_key_id"], AccessKeySecret: values["access_key_secret"], SecurityToken: values["security_token"],
				RoleARN: values["role_arn"], SessionName: values["role_session_name"], Policy: values["policy"], InstanceRole: values["role_name"],
				OIDCProviderARN: values["oidc_provider_arn"], OIDCTokenFile: values["oidc_token_file_path"],
			})
		}
	}
	return file, nil
}

// mode returns the profile's mode. If it states none, its other settings decide, as in the CLI.
func (p profile) mode() string {
	switch hasAccessKey := p.AccessKeyID != ""; {
	case p.Mode != "":
		return p.Mode
	case hasAccessKey && p.SecurityToken != "":
		return "StsToken"
	case hasAccessKey && p.RoleARN != "":
		return "RamRoleArn"
	case hasAccessKey:
		return "AK"
	case p.InstanceRole != "":
		return "EcsRamRole"
	case p.ProcessCommand != "":
		return "External"
	case p.OIDCProviderARN != "":
		return "OIDC"
	}
	return "AK"
}
