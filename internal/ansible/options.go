package ansible

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"cloudkube/clusters/internal/files"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// schemaOf joins the options that a struct's tags declare with a resource's fields, if any.
// A fixed option hides a field of the same name.
func schemaOf[T any](body *schema.Field) *schema.Field {
	root := fieldOf(reflect.TypeFor[T]())
	root.Link()
	if body != nil {
		root.OneOf = body.OneOf
		for _, f := range body.Fields {
			if !slices.ContainsFunc(root.Fields, func(fixed *schema.Field) bool { return fixed.Option == f.Option }) {
				root.Fields = append(root.Fields, f)
			}
		}
	}
	return root
}

func fieldOf(t reflect.Type) *schema.Field {
	switch t.Kind() {
	case reflect.Pointer:
		return fieldOf(t.Elem())
	case reflect.String:
		return &schema.Field{Kind: schema.String}
	case reflect.Bool:
		return &schema.Field{Kind: schema.Bool}
	case reflect.Int:
		return &schema.Field{Kind: schema.Int}
	case reflect.Slice:
		return &schema.Field{Kind: schema.List, Elem: fieldOf(t.Elem())}
	case reflect.Map:
		return &schema.Field{Kind: schema.Map, Elem: fieldOf(t.Elem())}
	case reflect.Struct:
		return &schema.Field{Kind: schema.Block, Fields: membersOf(t)}
	default:
		return &schema.Field{Kind: schema.Raw}
	}
}

func membersOf(t reflect.Type) []*schema.Field {
	var members []*schema.Field
	for member := range t.Fields() {
		f, tag := fieldOf(member.Type), member.Tag
		if tag.Get("option") == ",squash" {
			if tag.Get("profile") == "*" {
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
		f.ProfileKeys, f.Rival, f.YieldsTo = list("profile"), tag.Get("exclusive_group"), tag.Get("yields_to")
		f.Required, f.Secret = tag.Get("required") == "true", tag.Get("secret") == "true"
		if fallback, declared := tag.Lookup("default"); declared {
			f.Fallback = fallback
		}
		members = append(members, f)
	}
	return members
}

// decode fills in the fixed options and returns the resource's fields, with every problem found.
func decode(t *Task, options any, root *schema.Field, args jsondoc.Object) (jsondoc.Object, []error) {
	args, fromProfile, badProfile := t.withProfile(root, args)
	decoded := root.Decode(args, t.Getenv)
	t.fromEnv, t.fromProfile = decoded.FromEnv, fromProfile
	t.heed(decoded)

	fixed, want := jsondoc.Object{}, jsondoc.Object{}
	for _, f := range root.Fields {
		value, given := decoded.Value[f.Name]
		switch {
		case given && f.Parent == root:
			fixed[f.Name] = value
		case given:
			want[f.Name] = value
		}
	}
	for f := range root.All() {
		if f.Format != "path" {
			continue
		}
		if path := jsondoc.GetAs[string](fixed, f.Path()); path != "" {
			jsondoc.Put(fixed, f.Path(), files.ExpandPath(path, t.Getenv))
		}
	}
	return want, slices.Concat([]error{badProfile}, decoded.Problems, fill(options, fixed))
}

func (t *Task) heed(decoded schema.Decoded) {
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
