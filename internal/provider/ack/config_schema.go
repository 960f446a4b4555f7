package ack

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

const draft7 = "http://json-schema.org/draft-07/schema#"

// configSchema is an add-on's JSON Schema. The library's errors stop at the first fault and quote values, which can be
// passwords. So it only says whether a value fits, and is asked rule by rule to find what to tell the user.
type configSchema struct {
	root  jsondoc.Object
	whole *jsonschema.Resolved
}

func newConfigSchema(source string) (configSchema, error) {
	// The library refuses a document with both $defs and definitions, and compile adds to definitions.
	root, isObject := jsondoc.ParseOrNil([]byte(strings.ReplaceAll(source, `"#/$defs/`, `"#/definitions/`))).(jsondoc.Object)
	if !isObject {
		return configSchema{}, errors.New("it is not a JSON object")
	}
	root["definitions"] = jsondoc.Overlay(jsondoc.GetAs[jsondoc.Object](root, "$defs"), root["definitions"])
	for _, keyword := range []string{"$defs", "$id", "$schema"} {
		delete(root, keyword)
	}
	whole, err := configSchema{root: root}.compile(root)
	return configSchema{root, whole}, err
}

// compile prepares a part of the schema. Without a loader, a reference cannot make us read a file or a URL.
func (s configSchema) compile(part jsondoc.Object) (*jsonschema.Resolved, error) {
	const name = "cloudkube-part"
	document, definitions := jsondoc.Object{}, jsondoc.Object{name: part}
	if strings.Contains(jsondoc.Format(part), `"$ref"`) {
		maps.Copy(document, s.root)
		maps.Copy(definitions, jsondoc.GetAs[jsondoc.Object](s.root, "definitions"))
	}
	document["$schema"], document["definitions"], document["$ref"] = draft7, definitions, "#/definitions/"+name
	var subschema jsonschema.Schema
	if err := json.Unmarshal([]byte(jsondoc.Format(document)), &subschema); err != nil {
		return nil, err
	}
	return subschema.Resolve(nil)
}

func (s configSchema) refuses(part jsondoc.Object, value any) bool {
	resolved, err := s.compile(part)
	return err == nil && resolved.Validate(value) != nil
}

// validate returns the errors in a whole config, except those below keys that the task does not give.
func (s configSchema) validate(config, given jsondoc.Object) []error {
	if s.whole.Validate(config) == nil {
		return nil
	}
	return s.explain(s.root, configValue{path: "config", value: config, given: given})
}

// configValue is a value in a config, with its path.
type configValue struct {
	path  string
	value any
	given jsondoc.Object // the members to look into; nil for all
	refs  []string       // the references followed for this value, to detect a cycle
}

func (s configSchema) explain(subschema any, at configValue) []error {
	rules, _ := subschema.(jsondoc.Object)
	if subschema == false {
		return []error{schema.OptionErrorf(at.path, "is not allowed")}
	}
	ref := jsondoc.GetAs[string](rules, "$ref")
	if slices.Contains(at.refs, ref) {
		return nil
	}
	if target := s.target(ref); target != nil {
		at.refs = append(slices.Clip(at.refs), ref)
		return s.explain(target, at)
	}
	errs := append(s.explainMembers(rules, at), s.explainEntries(rules, at)...)
	for keyword, rule := range rules {
		part := jsondoc.Object{keyword: rule}
		switch keyword {
		case "properties", "patternProperties", "additionalProperties", "items", "definitions":
			continue
		case "allOf":
			for _, each := range jsondoc.GetAs[[]any](rules, keyword) {
				errs = append(errs, s.explain(each, at)...)
			}
			continue
		case "if":
			branch := lo.Ternary(s.refuses(jsondoc.Object{"allOf": []any{rule}}, at.value), "else", "then")
			errs = append(errs, s.explain(rules[branch], at)...)
			continue
		}
		if s.refuses(part, at.value) {
			errs = append(errs, schema.OptionErrorf(at.path, "%s", describeRule(keyword, rule, at.value)))
		}
	}
	return errs
}

// target follows a reference by pointer, and gives nil for any other.
func (s configSchema) target(ref string) any {
	steps := strings.Split(ref, "/")
	if steps[0] != "#" {
		return nil
	}
	var found any = s.root
	for _, step := range steps[1:] {
		members, _ := found.(jsondoc.Object)
		found = members[step]
	}
	return found
}

func (s configSchema) explainMembers(rules jsondoc.Object, at configValue) (errs []error) {
	members, _ := at.value.(jsondoc.Object)
	properties := jsondoc.GetAs[jsondoc.Object](rules, "properties")
	for key, value := range members {
		if at.given != nil && at.given[key] == nil {
			continue
		}
		member := configValue{path: at.path + "." + key, value: value}
		var schemas []any
		if properties[key] != nil {
			schemas = append(schemas, properties[key])
		}
		for pattern, subschema := range jsondoc.GetAs[jsondoc.Object](rules, "patternProperties") {
			if matched, _ := regexp.MatchString(pattern, key); matched {
				schemas = append(schemas, subschema)
			}
		}
		switch others := rules["additionalProperties"]; {
		case schemas != nil:
		case others == false:
			errs = append(errs, schema.OptionErrorf(member.path, "is not a setting of this add-on%s", suggestion(key, properties)))
		default:
			schemas = []any{others}
		}
		for _, subschema := range schemas {
			errs = append(errs, s.explain(subschema, member)...)
		}
	}
	return errs
}

func (s configSchema) explainEntries(rules jsondoc.Object, at configValue) (errs []error) {
	entries, _ := at.value.([]any)
	for i, entry := range entries {
		subschema := rules["items"]
		if byPosition, isList := subschema.([]any); isList {
			if subschema = rules["additionalItems"]; i < len(byPosition) {
				subschema = byPosition[i]
			}
		}
		errs = append(errs, s.explain(subschema, configValue{path: fmt.Sprintf("%s[%d]", at.path, i), value: entry})...)
	}
	return errs
}

// describeRule says which rule value breaks, without quoting the value.
func describeRule(keyword string, rule, value any) string {
	names := lo.Compact(append(jsondoc.Strings(rule), jsondoc.GetAs[string](rule, "")))
	switch keyword {
	case "type":
		got := typeOf(value)
		advice := lo.Ternary(slices.Contains(names, "string") && got != "object" && got != "array", "; quote it", "")
		return fmt.Sprintf("needs the type %s, not %s%s", strings.Join(names, " or "), got, advice)
	case "required":
		members, _ := value.(jsondoc.Object)
		return "lacks " + strings.Join(slices.DeleteFunc(names, func(name string) bool { return members[name] != nil }), ", ")
	case "enum":
		return "needs one of " + jsondoc.Format(rule)
	case "pattern":
		return "must match " + jsondoc.Text(rule)
	case "minimum":
		return "must be at least " + jsondoc.Format(rule)
	case "maximum":
		return "must be at most " + jsondoc.Format(rule)
	}
	return fmt.Sprintf("breaks the schema's rule %s; ali_cs_cluster_addons_info shows the schema", keyword)
}

func typeOf(value any) string {
	switch value.(type) {
	case jsondoc.Object:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case bool:
		return "boolean"
	case nil:
		return "null"
	}
	return "number"
}
