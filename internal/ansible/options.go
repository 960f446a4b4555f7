package ansible

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/field"
)

// schemaOf joins the options that a struct's tags declare with a resource's fields, if any.
// A fixed option hides a field of the same name.
func schemaOf[T any](body *field.Field) *field.Field {
	schema := fieldOf(reflect.TypeFor[T]())
	schema.Link()
	if body != nil {
		schema.OneOf = body.OneOf
		for _, f := range body.Fields {
			if !slices.ContainsFunc(schema.Fields, func(fixed *field.Field) bool { return fixed.Option == f.Option }) {
				schema.Fields = append(schema.Fields, f)
			}
		}
	}
	return schema
}

func fieldOf(t reflect.Type) *field.Field {
	switch t.Kind() {
	case reflect.Pointer:
		return fieldOf(t.Elem())
	case reflect.String:
		return &field.Field{Kind: field.String}
	case reflect.Bool:
		return &field.Field{Kind: field.Bool}
	case reflect.Int:
		return &field.Field{Kind: field.Int}
	case reflect.Slice:
		return &field.Field{Kind: field.List, Elem: fieldOf(t.Elem())}
	case reflect.Map:
		return &field.Field{Kind: field.Map, Elem: fieldOf(t.Elem())}
	case reflect.Struct:
		return &field.Field{Kind: field.Block, Fields: membersOf(t)}
	default:
		return &field.Field{Kind: field.Raw}
	}
}

// providerOptions marks a cloud's own options, all of which a profile can supply.
type providerOptions interface{ FromProfile() }

func membersOf(t reflect.Type) []*field.Field {
	var members []*field.Field
	for member := range t.Fields() {
		f, tag := fieldOf(member.Type), member.Tag
		if tag.Get("option") == ",squash" {
			if member.Type.Implements(reflect.TypeFor[providerOptions]()) {
				for _, option := range f.Fields {
					option.Provider = true
					option.ProfileKeys = slices.Concat([]string{option.Option}, option.Aliases)
				}
			}
			members = append(members, f.Fields...)
			continue
		}
		list := func(key string) []string {
			if tag.Get(key) == "" {
				return nil
			}
			return strings.Split(tag.Get(key), ",")
		}
		f.Name, f.Option = tag.Get("option"), tag.Get("option")
		f.Aliases, f.Env, f.Enum, f.Format = list("aliases"), list("env"), list("enum"), tag.Get("format")
		f.ProfileKeys, f.Rival, f.YieldsTo = list("profile"), tag.Get("rival"), tag.Get("yields_to")
		f.Required, f.Secret = tag.Get("required") == "true", tag.Get("secret") == "true"
		if fallback, declared := tag.Lookup("default"); declared {
			f.Fallback = fallback
		}
		members = append(members, f)
	}
	return members
}

// decode fills in the fixed options and returns the resource's fields, with every problem found.
func decode(t *Task, options any, schema *field.Field, args field.Object) (field.Object, []error) {
	args, fromProfile, badProfile := t.withProfile(schema, args)
	decoded := schema.Decode(args, t.Getenv)
	t.fromEnv, t.fromProfile = decoded.FromEnv, fromProfile
	t.heed(decoded)

	fixed, want := field.Object{}, field.Object{}
	for _, f := range schema.Fields {
		value, given := decoded.Value[f.Name]
		switch {
		case given && f.Parent == schema:
			fixed[f.Name] = value
		case given:
			want[f.Name] = value
		}
	}
	for f := range schema.All() {
		if f.Format != "path" {
			continue
		}
		if path := field.GetAs[string](fixed, f.Path()); path != "" {
			field.Put(fixed, f.Path(), cloud.ExpandPath(path, t.Getenv))
		}
	}
	return want, slices.Concat([]error{badProfile}, decoded.Problems, fill(options, fixed))
}

func (t *Task) heed(decoded field.Decoded) {
	for _, secret := range decoded.Secrets {
		t.conceal(secret)
	}
	for _, warning := range decoded.Warnings {
		t.Warn(warning)
	}
}

// badOptions makes one error of all problems. Of several with one option, the first is the cause of the rest.
func badOptions(problems []error, more error) error {
	var lines, seen []string
	for _, problem := range flatten(append(problems, more)) {
		if located, ok := errors.AsType[locatedError](problem); ok {
			path, _, _ := strings.Cut(located.OptionPath(), " (")
			if slices.Contains(seen, path) {
				continue
			}
			seen = append(seen, path)
		}
		lines = append(lines, problem.Error())
	}
	const mostShown = 50
	switch count := len(lines); {
	case count == 0:
		return nil
	case count == 1:
		return errors.New(lines[0])
	case count > mostShown:
		return fmt.Errorf("%d problems with the options, the first being:\n- %s", count, strings.Join(lines[:mostShown], "\n- "))
	default:
		return fmt.Errorf("%d problems with the options:\n- %s", count, strings.Join(lines, "\n- "))
	}
}

type locatedError interface {
	error
	OptionPath() string
}

func flatten(errs []error) []error {
	var flat []error
	for _, err := range errs {
		if joined, ok := err.(interface{ Unwrap() []error }); ok {
			flat = append(flat, flatten(joined.Unwrap())...)
		} else if err != nil {
			flat = append(flat, err)
		}
	}
	return flat
}
