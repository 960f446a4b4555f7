package ack

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/field"
)

// checkConfig holds a config against the add-on's own schema. ACK does not: its task succeeds, and the add-on is missing.
func (a *addon) checkConfig(entry, config, live field.Object) error {
	if len(config) == 0 {
		return nil
	}
	source := strings.TrimSpace(field.GetAs[string](entry, "config_schema"))
	if source == "" {
		return errors.New("config: this add-on has no settings")
	}
	document := cloud.ParseReply([]byte(source))
	schema, err := compile(document)
	if err != nil {
		a.warn(fmt.Sprintf("the config of %s is not checked, because its schema cannot be used: %v", a.addonName, err))
		return nil
	}

	properties := field.GetAs[field.Object](document, "properties")
	effective := field.Object{}
	for key, property := range properties {
		effective[key] = field.Get(property, "default")
	}
	maps.Copy(effective, live)
	maps.Copy(effective, config)
	var problems []error
	if failure, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(withoutBlanks(effective))); ok {
		problems = explain(failure, config, properties)
	}
	for key := range config {
		if properties != nil && properties[key] == nil && problems == nil {
			a.warn(fmt.Sprintf("the schema of %s lacks the config key %s%s", a.addonName, key, suggestion(key, properties)))
		}
	}
	slices.SortFunc(problems, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return errors.Join(problems...)
}

func compile(document any) (*jsonschema.Schema, error) {
	const name = "urn:config"
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft7)
	// A schema from the network must not make us read a file or a URL.
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(name, document); err != nil {
		return nil, err
	}
	return compiler.Compile(name)
}

// withoutBlanks drops the values that clear their keys.
func withoutBlanks(document field.Object) field.Object {
	out := field.Object{}
	for key, value := range document {
		if nested, isObject := value.(field.Object); isObject {
			value = withoutBlanks(nested)
		}
		if !field.IsBlank(value) {
			out[key] = value
		}
	}
	return out
}

func suggestion(key string, properties field.Object) string {
	if meant := field.Nearest(key, slices.Sorted(maps.Keys(properties))); meant != "" {
		return "; did you mean " + meant + "?"
	}
	return ""
}

// explain words the faults in the keys that the task gives. It quotes no value, as a config can hold passwords.
func explain(failure *jsonschema.ValidationError, config, properties field.Object) []error {
	var problems []error
	for _, cause := range failure.Causes {
		problems = append(problems, explain(cause, config, properties)...)
	}
	at := failure.InstanceLocation
	if len(failure.Causes) > 0 || len(at) > 0 && config[at[0]] == nil {
		return problems
	}
	path := strings.Join(append([]string{"config"}, at...), ".")
	switch fault := failure.ErrorKind.(type) {
	case *kind.AdditionalProperties:
		for _, key := range fault.Properties {
			if len(at) > 0 || config[key] != nil {
				problems = append(problems, field.Problemf(path+"."+key, "is not a setting of this add-on%s", suggestion(key, properties)))
			}
		}
		return problems
	case *kind.Type:
		advice := map[bool]string{true: "; quote it"}[slices.Contains(fault.Want, "string") && fault.Got != "object" && fault.Got != "array"]
		return []error{field.Problemf(path, "needs the type %s, not %s%s", strings.Join(fault.Want, " or "), fault.Got, advice)}
	case *kind.Enum:
		return []error{field.Problemf(path, "needs one of %s", field.Show(fault.Want))}
	case *kind.Required:
		return []error{field.Problemf(path, "lacks %s", strings.Join(fault.Missing, ", "))}
	case *kind.Pattern:
		return []error{field.Problemf(path, "must match %s", fault.Want)}
	case *kind.Minimum:
		return []error{field.Problemf(path, "must be at least %s", fault.Want.RatString())}
	case *kind.Maximum:
		return []error{field.Problemf(path, "must be at most %s", fault.Want.RatString())}
	default:
		return []error{field.Problemf(path, "breaks the schema's rule %s; ali_cs_cluster_addons_info shows the schema", strings.Join(fault.KeywordPath(), "."))}
	}
}
