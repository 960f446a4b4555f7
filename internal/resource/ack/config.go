package ack

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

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
	schema, err := newConfigSchema(source)
	if err != nil {
		a.warn(fmt.Sprintf("the config of %s is not checked, because its schema cannot be used: %v", a.addonName, err))
		return nil
	}

	properties := field.GetAs[field.Object](schema.root, "properties")
	effective := field.Object{}
	for key, property := range properties {
		effective[key] = field.Get(property, "default")
	}
	maps.Copy(effective, live)
	maps.Copy(effective, config)
	problems := schema.problems(withoutBlanks(effective), config)
	for key := range config {
		if properties != nil && properties[key] == nil && problems == nil {
			a.warn(fmt.Sprintf("the schema of %s lacks the config key %s%s", a.addonName, key, suggestion(key, properties)))
		}
	}
	slices.SortFunc(problems, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return errors.Join(problems...)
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
