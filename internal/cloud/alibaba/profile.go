package alibaba

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aliyun/credentials-go/credentials/providers"

	"cloudkube/clusters/internal/files"
	"cloudkube/clusters/internal/schema"
)

var errNoProfileFile = errors.New("there is no ~/.aliyun/config.json or ~/.alibabacloud/credentials")

func (r resolver) profilePaths() []string {
	home := r.env.Getenv("HOME")
	cli, sdk := filepath.Join(home, ".aliyun", "config.json"), filepath.Join(home, ".alibabacloud", "credentials")
	switch {
	case r.ProfileFile != "":
		return []string{r.ProfileFile}
	case home == "":
		return nil
	case r.isTrue("CLI_PROFILE_DISABLED"):
		return []string{sdk}
	}
	return []string{cli, sdk}
}

// fromProfileFiles uses the first file that has the profile. A missing profile is an error, never a reason to try other credentials.
func (r resolver) fromProfileFiles() (providerConfig, error) {
	name := r.Profile
	var errs []error
	for _, path := range r.profilePaths() {
		data, err := files.ReadText(path)
		if errors.Is(err, fs.ErrNotExist) && r.ProfileFile == "" {
			continue
		}
		file, parseErr := parseProfiles(data)
		if err = cmp.Or(err, parseErr); err != nil {
			return providerConfig{}, schema.OptionErrorf("shared_credentials_file", "cannot read %s: %v", path, err)
		}
		file.path, name = path, cmp.Or(name, file.Current, "default")
		config, err := r.fromProfile(file, name, nil)
		if err == nil {
			return config, nil
		}
		if errs = append(errs, fmt.Errorf("%s: %w", path, err)); file.index(name) >= 0 {
			break
		}
	}
	if len(errs) == 0 && r.Profile == "" {
		return providerConfig{}, errNoProfileFile
	}
	return providerConfig{}, schema.OptionErrorf("profile", "%v", cmp.Or(errors.Join(errs...), errNoProfileFile))
}

func (f profileFile) index(name string) int {
	return slices.IndexFunc(f.Profiles, func(p profile) bool { return p.Name == name })
}

// fromProfile follows source_profile, and lists in visited the profiles that led to this one.
func (r resolver) fromProfile(file profileFile, name string, visited []string) (config providerConfig, err error) {
	if file.index(name) < 0 {
		var names []string
		for _, p := range file.Profiles {
			names = append(names, p.Name)
		}
		return config, fmt.Errorf("there is no profile %q, only %q", name, names)
	}
	if slices.Contains(visited, name) {
		return config, fmt.Errorf("the profile %q is its own source_profile", name)
	}
	p := file.Profiles[file.index(name)]
	r.env.Conceal(p.AccessKeySecret)
	r.env.Conceal(p.SecurityToken)
	role := AssumeRole{ARN: p.RoleARN, SessionName: p.SessionName, Seconds: p.Seconds, Policy: p.Policy, ExternalID: p.ExternalID}

	mode := strings.ToLower(strings.TrimSpace(p.mode()))
	switch mode {
	case "ak", "ststoken", "ramrolearn":
		id, secret, token := strings.TrimSpace(p.AccessKeyID), strings.TrimSpace(p.AccessKeySecret), strings.TrimSpace(p.SecurityToken)
		if id == "" || secret == "" {
			return config, fmt.Errorf("the profile %q lacks access_key_id or access_key_secret", name)
		}
		if mode != "ststoken" && !isTemporary(id) {
			token = "" // left over from an earlier mode
		}
		config = r.accessKey(id, secret, token)
	case "chainableramrolearn":
		config, err = r.fromProfile(file, p.SourceProfile, append(visited, name))
	case "ecsramrole", "ramrolearnwithrolename":
		config, err = r.instanceRole(p.InstanceRole)
	case "oidc":
		config, err = r.oidc(role, p.OIDCProviderARN, p.OIDCTokenFile, p.network)
	case "credentialsuri":
		config, err = r.credentialsURI("credentials_uri", cmp.Or(p.CredentialsURI, r.getenv("CREDENTIALS_URI")))
	case "external":
		if r.isTrue("DISABLE_EXTERNAL_PROCESS") {
			return config, fmt.Errorf("the profile %q runs a command, so it %w", name, errExternalDisabled)
		}
		// The library's profile provider would write the command's output into the file.
		config = delegated(p, func() providerFunc {
			return r.adapt(providers.NewExternalCredentialsProviderBuilder().WithProcessCommand(p.ProcessCommand).Build())
		})
	case "cloudsso", "oauth":
		config = delegated(p, func() providerFunc {
			return r.adapt(providers.NewCLIProfileCredentialsProviderBuilder().WithProfileFile(file.path).WithProfileName(name).Build())
		})
	default:
		err = fmt.Errorf("the mode of the profile %q is unknown", name)
	}
	config.network = p.inherit(config.network)
	switch assumesRole := strings.Contains(mode, "ramrolearn"); {
	case err != nil || !assumesRole:
		return config, err
	case role.ARN == "":
		return config, fmt.Errorf("the profile %q lacks ram_role_arn", name)
	}
	return r.assumeRole(config, role)
}
