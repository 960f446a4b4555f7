package options

import (
	"errors"
	"reflect"
	"regexp"
	"strings"
	"sync"

	"github.com/go-playground/validator/v10"
	"github.com/mitchellh/mapstructure"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// nameRule is the rule behind a validate tag for names. Names end up in URLs, so each rule is an allowlist.
type nameRule struct {
	pattern func() *regexp.Regexp
	message string
}

// newRule compiles the pattern on first use, as most tasks check only a few names.
func newRule(pattern, message string) nameRule {
	return nameRule{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) }), message}
}

var nameRules = map[string]nameRule{
	"resource_name": newRule(
		`^[a-z]([-a-z0-9]*[a-z0-9])?$`, "must hold only lower-case letters, digits and hyphens, start with a letter and not end with a hyphen",
	),
	"dotted_name":  newRule(`^[a-z0-9]([-._a-z0-9]*[a-z0-9])?$`, "must hold only lower-case letters, digits, hyphens and dots"),
	"gcp_project":  newRule(`^[a-z0-9]([-.:a-z0-9]*[a-z0-9])?$`, "must be a project's id or number, such as my-project"),
	"gcp_location": newRule(`^[a-z]([-a-z0-9]*[a-z0-9])?$`, "must be a zone or a region, such as us-central1-a or us-central1"),
}

// allows is false for an unknown tag's rule.
func (r nameRule) allows(name string) bool {
	return r.pattern != nil && r.pattern().MatchString(name)
}

// CheckName applies a validate tag's rule to a name that a module took out of another option.
func CheckName(option, tag, name string) error {
	if rule := nameRules[tag]; !rule.allows(name) {
		return schema.OptionErrorf(option, "%s, not %.80q", rule.message, name)
	}
	return nil
}

// populate stores decoded values in the structs, and applies their validate tags.
func populate(values jsondoc.Object, structs []any) []error {
	var errs []error
	for _, target := range structs {
		decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{Result: target, TagName: "option", IgnoreUntaggedFields: true})
		if err != nil || decoder.Decode(values) != nil {
			// mapstructure's own message quotes values, which may be secrets.
			return []error{errors.New("the options do not fit their declaration; this is a bug in the collection")}
		}
		failures, _ := errors.AsType[validator.ValidationErrors](validate().Struct(target))
		for _, failure := range failures {
			errs = append(errs, validationError(failure))
		}
	}
	return errs
}

var validate = sync.OnceValue(func() *validator.Validate {
	v := validator.New()
	v.RegisterTagNameFunc(func(member reflect.StructField) string { return member.Tag.Get("option") })
	for tag, rule := range nameRules {
		_ = v.RegisterValidation(tag, func(level validator.FieldLevel) bool { return rule.allows(level.Field().String()) })
	}
	return v
})

func validationError(failure validator.FieldError) error {
	// The namespace starts with the struct's name.
	_, path, _ := strings.Cut(strings.ReplaceAll(failure.Namespace(), ",squash.", ""), ".")
	unit := map[reflect.Kind]string{reflect.String: " characters long", reflect.Slice: " entries long"}[failure.Kind()]
	tag, _, _ := strings.Cut(failure.Tag(), "|")
	switch tag {
	case "min":
		return schema.OptionErrorf(path, "must be at least %s%s", failure.Param(), unit)
	case "max":
		return schema.OptionErrorf(path, "must be at most %s%s", failure.Param(), unit)
	case "email":
		return schema.OptionErrorf(path, "must be an email address")
	case "required":
		return schema.OptionErrorf(path, "must not be empty")
	}
	if _, isName := nameRules[tag]; isName {
		name, _ := failure.Value().(string)
		return CheckName(path, tag, name)
	}
	return schema.OptionErrorf(path, "does not meet the rule %s", failure.Tag())
}
