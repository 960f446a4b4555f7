package options

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/internal/files"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

const (
	// ProfileOption names the profile that a task takes values from.
	ProfileOption   = "provider_config_ref"
	profileVariable = "CLOUDKUBE_PROVIDER_CONFIG"
	profileFormat   = 1
)

// ProfileRef is the option provider_config_ref.
type ProfileRef struct {
	Name string `option:"name" required:"true" format:"trimmed"`
	Kind string `option:"kind" enum:"ProviderConfig,ClusterProviderConfig"`
}

// ProfileKeys returns the keys under which a profile can supply an option, in order of precedence.
func ProfileKeys(f *schema.Field) []string { return tagList(f, "profile") }

// allowInProfile lets a profile supply each of the options, under its name or an alias.
func allowInProfile(options []*schema.Field) {
	for _, f := range options {
		f.Tag += reflect.StructTag(fmt.Sprintf(` profile:"%s"`, strings.Join(append([]string{f.Option}, f.Aliases...), ",")))
	}
}

// IsCredential tells whether an option says who acts.
func IsCredential(f *schema.Field) bool { return f.Tag.Get("exclusive_group") == "credential" }

// overrides tells whether an option in the task stops the profile from supplying another, such as a second kind of credential.
func overrides(given, other *schema.Field) bool {
	group := given.Tag.Get("exclusive_group")
	return group != "" && (group == other.Tag.Get("exclusive_group") || group == other.Tag.Get("yields_to"))
}

// locationKeys are valid in every profile, though each module reads only those that it has an option for.
var locationKeys = []string{"location", "region", "zone"}

// withProfile fills in the options that the task leaves to its profile, and returns their names.
func withProfile(root *schema.Field, args jsondoc.Object, getenv func(string) string) (jsondoc.Object, map[string]bool, error) {
	given := map[*schema.Field]any{}
	for key, value := range args {
		if f := root.Member(key); f != nil && value != nil {
			given[f] = value
		}
	}
	refField := root.Member(ProfileOption)
	if given[refField] == nil {
		return args, nil, nil
	}
	ref := refField.DecodeAt(ProfileOption, given[refField]).Value
	if ref["name"] == nil {
		return args, nil, nil // decoding the task reports an invalid reference
	}
	path := profilePath(getenv)
	profile, err := readProfile(path, jsondoc.Text(ref["name"]), jsondoc.Text(ref["kind"]))
	if err != nil {
		return args, nil, schema.OptionErrorf(ProfileOption, "%s: %v", path, err)
	}

	merged, supplied := maps.Clone(args), map[string]bool{}
	values, errs := profileValues(root, profile)
	for f, value := range values {
		overridden := slices.ContainsFunc(root.Fields, func(other *schema.Field) bool { return given[other] != nil && overrides(other, f) })
		if text, isText := value.(string); isText && f.Format == "path" && text != "" && !strings.ContainsAny(text[:1], "/~$") {
			value = filepath.Join(filepath.Dir(path), text)
		}
		own, isBlock := given[f].(jsondoc.Object)
		switch {
		case overridden, given[f] != nil && (!isBlock || f.Kind != schema.Block):
			continue
		case isBlock:
			maps.DeleteFunc(own, func(_ string, member any) bool { return member == nil })
			value = jsondoc.Overlay(own, value)
		}
		maps.DeleteFunc(merged, func(key string, _ any) bool { return root.Member(key) == f })
		merged[f.Option], supplied[f.Option] = value, true
	}
	if len(errs) > 0 {
		return merged, supplied, schema.OptionErrorf(ProfileOption, "%s: %s", path, strings.Join(errs, "; "))
	}
	return merged, supplied, nil
}

// profileValues matches a profile's keys with the module's options.
func profileValues(root *schema.Field, profile jsondoc.Object) (map[*schema.Field]any, []string) {
	values := map[*schema.Field]any{}
	known := slices.Clone(locationKeys)
	for _, f := range root.Fields {
		keys := ProfileKeys(f)
		known = append(known, keys...)
		if i := slices.IndexFunc(keys, func(key string) bool { return profile[key] != nil }); i >= 0 {
			values[f] = profile[keys[i]]
		}
	}
	var errs []string
	for _, key := range slices.Sorted(maps.Keys(profile)) {
		if slices.Contains(known, key) {
			if profile[key] == nil || profile[key] == "" {
				// Falling back to the environment could aim the task at another project.
				errs = append(errs, fmt.Sprintf("the profile's key %s has no value", key))
			}
			continue
		}
		message := fmt.Sprintf("the profile's key %.40q is not one that this module's cloud takes", key)
		if suggestion := schema.Suggest(key, known); suggestion != "" {
			message += " (did you mean " + suggestion + "?)"
		}
		errs = append(errs, message)
	}
	return values, errs
}

func profilePath(getenv func(string) string) string {
	fallback := filepath.Join(cmp.Or(getenv("XDG_CONFIG_HOME"), "~/.config"), "cloudkube", "providers.yml")
	return files.ExpandPath(cmp.Or(getenv(profileVariable), fallback), getenv)
}

func readProfile(path, name, kind string) (jsondoc.Object, error) {
	data, err := files.ReadText(path)
	if err != nil {
		return nil, fmt.Errorf("%w; write it, or set %s", err, profileVariable)
	}
	profiles, err := parseProfiles(data)
	if err != nil {
		return nil, err
	}
	profile, found := profiles[name].(jsondoc.Object)
	if !found {
		return nil, fmt.Errorf("there is no profile %q, only %q", name, slices.Sorted(maps.Keys(profiles)))
	}
	if own := jsondoc.Text(profile["kind"]); own != "" && kind != "" && !strings.EqualFold(own, kind) {
		return nil, fmt.Errorf("the profile %q is a %s, not a %s", name, own, kind)
	}
	delete(profile, "kind")
	return profile, nil
}

// parseProfiles reports only the line number of a YAML error, because the parser's message can quote a credential.
func parseProfiles(data []byte) (jsondoc.Object, error) {
	var file struct {
		Version  string                    `yaml:"version"`
		Profiles map[string]map[string]any `yaml:"profiles"`
	}
	if err := yaml.Unmarshal(data, &file); err != nil {
		line := cmp.Or(regexp.MustCompile(`line \d+`).FindString(err.Error()), "it")
		return nil, fmt.Errorf("%s is not valid YAML, repeats a key, or does not fit profiles: {NAME: {OPTION: VALUE}}", line)
	}
	if jsondoc.Number(file.Version) > profileFormat {
		return nil, fmt.Errorf("its version %v needs a newer release of the collection", jsondoc.Number(file.Version))
	}
	parsed, err := jsondoc.Parse([]byte(jsondoc.Format(file.Profiles)))
	profiles, _ := parsed.(jsondoc.Object)
	if err != nil || len(profiles) == 0 {
		return nil, errors.New("it has no profiles: {NAME: {OPTION: VALUE}}")
	}
	return profiles, nil
}
