package alibaba

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aliyun/credentials-go/credentials/providers"
	"gopkg.in/ini.v1"

	"cloudkube/clusters/internal/files"
	"cloudkube/clusters/internal/schema"
)

// Profile files are read here, because the library's errors quote the whole file, secrets included.

var errNoProfileFile = errors.New("there is no ~/.aliyun/config.json or ~/.alibabacloud/credentials")

type profileFile struct {
	path     string
	Current  string
	Profiles []profile
}

type profile struct {
	Name, Mode    string
	Region        string `json:"region_id"`
	KeyID         string `json:"access_key_id"`
	KeySecret     string `json:"access_key_secret"`
	Token         string `json:"sts_token"`
	RoleARN       string `json:"ram_role_arn"`
	SessionName   string `json:"ram_session_name"`
	Seconds       int    `json:"expired_seconds"`
	ExternalID    string `json:"external_id"`
	SourceProfile string `json:"source_profile"`
	InstanceRole  string `json:"ram_role_name"`
	OIDCProvider  string `json:"oidc_provider_arn"`
	OIDCTokenFile string `json:"oidc_token_file"`
}

// fromProfile never falls through to other credentials when a named profile is missing.
func (f finder) fromProfile() (source, error) {
	file, err := f.profileFile()
	switch {
	case errors.Is(err, errNoProfileFile) && f.Profile != "":
		return source{}, schema.OptionErrorf("profile", "%v", err)
	case err != nil:
		return source{}, err
	}
	found, err := f.resolve(file, cmp.Or(f.Profile, file.Current, "default"), nil)
	if err != nil {
		return source{}, schema.OptionErrorf("profile", "%s: %v", file.path, err)
	}
	return found, nil
}

func (f finder) profileFile() (profileFile, error) {
	paths := []string{f.ProfileFile}
	if home := f.env.Getenv("HOME"); f.ProfileFile == "" {
		paths = []string{filepath.Join(home, ".aliyun", "config.json"), filepath.Join(home, ".alibabacloud", "credentials")}
		if f.switchedOn("ALIBABA_CLOUD_CLI_PROFILE_DISABLED") {
			paths = paths[1:]
		}
		if home == "" {
			paths = nil
		}
	}
	for _, path := range paths {
		data, err := files.ReadText(path)
		if errors.Is(err, fs.ErrNotExist) && f.ProfileFile == "" {
			continue
		}
		var file profileFile
		if err == nil {
			file, err = parseProfiles(data)
		}
		if err != nil {
			return file, schema.OptionErrorf("shared_credentials_file", "cannot read %s: %v", path, err)
		}
		file.path = path
		return file, nil
	}
	return profileFile{}, errNoProfileFile
}

// parseProfiles reads the CLI's JSON or the SDKs' INI.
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
		if get := section.KeysHash(); len(get) > 0 {
			file.Profiles = append(file.Profiles, profile{
				Name: section.Name(), Mode: modes[get["type"]], Region: get["region_id"],
				KeyID: get["access_key_id"], KeySecret: get["access_key_secret"], Token: get["security_token"],
				RoleARN: get["role_arn"], SessionName: get["role_session_name"], InstanceRole: get["role_name"],
				OIDCProvider: get["oidc_provider_arn"], OIDCTokenFile: get["oidc_token_file_path"],
			})
		}
	}
	return file, nil
}

func (f finder) resolve(file profileFile, name string, chain []string) (found source, err error) {
	i := slices.IndexFunc(file.Profiles, func(p profile) bool { return p.Name == name })
	if i < 0 {
		names := make([]string, len(file.Profiles))
		for j, p := range file.Profiles {
			names[j] = p.Name
		}
		return source{}, fmt.Errorf("there is no profile %q, only %q", name, names)
	}
	if slices.Contains(chain, name) {
		return source{}, fmt.Errorf("the profile %q is its own source_profile", name)
	}
	p := file.Profiles[i]
	f.env.Conceal(p.KeySecret)
	f.env.Conceal(p.Token)
	role := AssumeRole{ARN: p.RoleARN, SessionName: p.SessionName, Seconds: p.Seconds, ExternalID: p.ExternalID}
	switch mode := strings.ToLower(strings.TrimSpace(p.Mode)); mode {
	case "", "ak", "ststoken", "ramrolearn":
		k := key{id: strings.TrimSpace(p.KeyID), secret: strings.TrimSpace(p.KeySecret)}
		if k.id == "" || k.secret == "" {
			return source{}, fmt.Errorf("the profile %q lacks access_key_id or access_key_secret", name)
		}
		if mode == "ststoken" {
			k.token = strings.TrimSpace(p.Token)
		}
		if found = fixed(k); mode == "ramrolearn" {
			found = f.assumed(found, role)
		}
	case "chainableramrolearn":
		found, err = f.resolve(file, p.SourceProfile, append(chain, name))
		found = f.assumed(found, role)
	case "ecsramrole":
		found, err = f.instanceRole(p.InstanceRole)
	case "oidc":
		found, err = f.oidc(role, p.OIDCProvider, p.OIDCTokenFile)
	case "cloudsso", "oauth", "external":
		found = viaLibrary(file.path, p)
	default:
		err = fmt.Errorf("the mode of the profile %q is unknown", name)
	}
	found.region = cmp.Or(p.Region, found.region)
	return found, err
}

// viaLibrary serves the modes that sign in elsewhere or run a command.
func viaLibrary(path string, p profile) source {
	return source{identity: "profile " + p.Name, fetch: func(context.Context) (key, error) {
		var issued *providers.Credentials
		provider, err := providers.NewCLIProfileCredentialsProviderBuilder().WithProfileFile(path).WithProfileName(p.Name).Build()
		if err == nil {
			issued, err = provider.GetCredentials()
		}
		if err != nil {
			return key{}, fmt.Errorf("the profile %q, of mode %s, gave no credentials; check that the aliyun CLI works with it", p.Name, p.Mode)
		}
		// The library does not tell the expiry, so it is asked again before the shortest one.
		const shortestLifetime = 15 * time.Minute
		return key{id: issued.AccessKeyId, secret: issued.AccessKeySecret, token: issued.SecurityToken, expiry: time.Now().Add(shortestLifetime)}, nil
	}}
}
