package ack

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// checkConfig validates a config against the add-on's own schema. ACK does not: given a bad one, it reports success and installs nothing.
func (a *addon) checkConfig(entry, config, live jsondoc.Object) error {
	if len(config) == 0 {
		return nil
	}
	source := schemaOf(entry)
	switch {
	case source != "":
	case len(live) == 0 && entry != nil && !supports(entry, "Modify"):
		return errors.New("config: this add-on has no settings")
	default:
		a.warn(fmt.Sprintf("the config of %s is not checked, because ACK has no schema for it", a.addonName))
		return nil
	}
	compiled, err := newConfigSchema(source)
	if err != nil {
		a.warn(fmt.Sprintf("the config of %s is not checked, because its schema cannot be used: %v", a.addonName, err))
		return nil
	}

	properties := jsondoc.GetAs[jsondoc.Object](compiled.root, "properties")
	defaults := lo.MapValues(properties, func(property any, _ string) any { return jsondoc.Get(property, "default") })
	errs := compiled.validate(withoutBlanks(lo.Assign(defaults, live, config)), config)
	for key := range config {
		if properties != nil && properties[key] == nil && errs == nil {
			a.warn(fmt.Sprintf("the schema of %s lacks the config key %s%s", a.addonName, key, suggestion(key, properties)))
		}
	}
	slices.SortFunc(errs, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return errors.Join(errs...)
}

func schemaOf(entry jsondoc.Object) string {
	return strings.TrimSpace(jsondoc.GetAs[string](entry, "config_schema"))
}

// withoutBlanks drops the values that clear their keys.
func withoutBlanks(document jsondoc.Object) jsondoc.Object {
	out := jsondoc.Object{}
	for key, value := range document {
		if nested, isObject := value.(jsondoc.Object); isObject {
			value = withoutBlanks(nested)
		}
		if !jsondoc.IsBlank(value) {
			out[key] = value
		}
	}
	return out
}

func suggestion(key string, properties jsondoc.Object) string {
	if meant := schema.Suggest(key, slices.Sorted(maps.Keys(properties))); meant != "" {
		return "; did you mean " + meant + "?"
	}
	return ""
}
