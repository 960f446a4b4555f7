// Package options reads a task's args into tagged structs and a resource's fields, with values from its profile and the environment.
package options

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/files"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// structPrefix keeps a struct's option apart from a resource's field with the same API name, such as ACK's profile.
const structPrefix = "option:"

// Schema joins the options that the structs' tags declare with a resource's fields, which can be nil.
// A struct's option hides a later struct's, or a read-only field, of the same name. make generate fails on any other clash.
func Schema(fields *schema.Field, structs ...any) *schema.Field {
	root := &schema.Field{Kind: schema.Block}
	for _, s := range structs {
		root.Fields = append(root.Fields, fieldOf(reflect.TypeOf(s)).Fields...)
	}
	for _, f := range root.Fields {
		f.Name = structPrefix + f.Option
	}
	root.Fields = lo.UniqBy(root.Fields, func(f *schema.Field) string { return f.Option })
	root.Link()
	if fields != nil {
		root.OneOf = fields.OneOf
		root.Fields = append(root.Fields, lo.Filter(fields.Fields, func(f *schema.Field, _ int) bool { return f.Writable() || root.Member(f.Option) == nil })...)
	}
	return root
}

var schemas sync.Map

// Of is the Schema of one struct. It is made once for each type, and all callers share it.
func Of(tagged any) *schema.Field {
	root, known := schemas.Load(reflect.TypeOf(tagged))
	if !known {
		root, _ = schemas.LoadOrStore(reflect.TypeOf(tagged), Schema(nil, tagged))
	}
	return root.(*schema.Field)
}

// enum is a string type whose choices cannot be written in a tag.
type enum interface{ Choices() []string }

func fieldOf(t reflect.Type) *schema.Field {
	switch t.Kind() {
	case reflect.Pointer:
		return fieldOf(t.Elem())
	case reflect.String:
		f := &schema.Field{Kind: schema.String}
		if typed, ok := reflect.Zero(t).Interface().(enum); ok {
			f.Enum = typed.Choices()
		}
		return f
	case reflect.Bool:
		return &schema.Field{Kind: schema.Bool}
	case reflect.Int:
		return &schema.Field{Kind: schema.Int}
	case reflect.Slice:
		return &schema.Field{Kind: schema.List, Elem: fieldOf(t.Elem())}
	case reflect.Map:
		return &schema.Field{Kind: schema.Map, Elem: fieldOf(t.Elem())}
	case reflect.Struct:
		return &schema.Field{Kind: schema.Block, Fields: membersOf(slices.Collect(t.Fields()))}
	default:
		return &schema.Field{Kind: schema.Raw}
	}
}

// computed is a map, tagged ",remain", that takes options which are not known until the program runs.
type computed interface{ Declarations() []reflect.StructField }

func membersOf(declarations []reflect.StructField) []*schema.Field {
	var members []*schema.Field
	for _, member := range declarations {
		tag := member.Tag
		if tag.Get("option") == "" {
			continue
		}
		if more, ok := reflect.Zero(member.Type).Interface().(computed); ok {
			members = append(members, membersOf(more.Declarations())...)
			continue
		}
		f := fieldOf(member.Type)
		if tag.Get("option") == ",squash" {
			if tag.Get("profile") == "*" {
				allowInProfile(f.Fields)
			}
			members = append(members, f.Fields...)
			continue
		}
		f.Name, f.Option, f.Tag, f.Format = tag.Get("option"), tag.Get("option"), tag, tag.Get("format")
		f.Aliases, f.Env, f.Enum = tagList(f, "aliases"), tagList(f, "env"), append(f.Enum, tagList(f, "enum")...)
		f.Required, f.Secret = tag.Get("required") == "true", tag.Get("secret") == "true"
		f.RefersTo = tag.Get("refers_to")
		if fallback, declared := tag.Lookup("default"); declared {
			f.Fallback = fallback
		}
		members = append(members, f)
	}
	return members
}

func tagList(f *schema.Field, key string) []string {
	if f.Tag.Get(key) == "" {
		return nil
	}
	return strings.Split(f.Tag.Get(key), ",")
}

// Decoded is what Decode returns besides the filled structs.
type Decoded struct {
	// Env is the given environment with FromEnv and Empty set.
	cloud.Env
	// Fields holds the resource's fields, in the API's spelling.
	Fields      jsondoc.Object
	Errors      []error
	fromProfile map[string]bool
}

// Explicit tells whether the task itself gave an option's value, and not its profile or the environment.
func (d Decoded) Explicit(option string) bool { return !d.FromEnv(option) && !d.fromProfile[option] }

// Decode fills the structs that root was made from, and collects every error. An invalid option is left out.
func Decode(root *schema.Field, args jsondoc.Object, env cloud.Env, structs ...any) Decoded {
	args, fromProfile, profileErr := withProfile(root, args, env.Getenv)
	decoded := root.Decode(args, env.Getenv)
	reportWarnings(decoded, env)
	env.FromEnv = func(option string) bool { return decoded.FromEnv[option] }

	isDeclared := func(name string, _ any) bool { return strings.HasPrefix(name, structPrefix) }
	fields := lo.OmitBy(decoded.Value, isDeclared)
	declared := lo.MapKeys(lo.PickBy(decoded.Value, isDeclared), func(_ any, name string) string { return name[len(structPrefix):] })
	env.Empty = emptyOptions(declared)
	pathErrs := expandPaths(root, declared, env.Getenv)
	errs := slices.Concat([]error{profileErr}, decoded.Errors, pathErrs, populate(declared, structs))
	return Decoded{Env: env, Fields: fields, Errors: errs, fromProfile: fromProfile}
}

// emptyOptions returns the paths of the options, and of their members, that hold empty text, an empty list or an empty mapping.
func emptyOptions(values jsondoc.Object) map[string]bool {
	empty := map[string]bool{}
	for option, value := range values {
		if text, isText := value.(string); isText {
			value = strings.TrimSpace(text)
		}
		empty[option] = jsondoc.IsBlank(value)
		for member, isEmpty := range emptyOptions(jsondoc.AsObject(value)) {
			empty[option+"."+member] = isEmpty
		}
	}
	return empty
}

// expandPaths resolves the options that name local files. The tag output marks a file that the task writes.
func expandPaths(root *schema.Field, values jsondoc.Object, getenv func(string) string) (errs []error) {
	for f := range root.All() {
		if f.Format != "path" {
			continue
		}
		var err error
		switch path := jsondoc.GetAs[string](values, f.OptionPath()); {
		case path == "":
		case f.Tag.Get("output") == "true":
			if path, err = files.ExpandOutputPath(path, getenv); err != nil {
				errs = append(errs, schema.OptionErrorf(f.OptionPath(), "%v", err))
			}
			jsondoc.Put(values, f.OptionPath(), path)
		default:
			jsondoc.Put(values, f.OptionPath(), files.ExpandPath(path, getenv))
		}
	}
	return errs
}

// DecodeFields reads an option whose value holds a resource's fields.
func DecodeFields(fields *schema.Field, option string, given any, env cloud.Env) (jsondoc.Object, error) {
	decoded := fields.DecodeAt(option, given)
	reportWarnings(decoded, env)
	return decoded.Value, errors.Join(decoded.Errors...)
}

// reportWarnings registers the secrets first, so that no warning shows one.
func reportWarnings(decoded schema.Decoded, env cloud.Env) {
	for _, secret := range decoded.Secrets {
		env.Conceal(secret)
	}
	for _, warning := range decoded.Warnings {
		env.Warn(warning)
	}
}

// Seconds returns the value of an option in seconds, or fallback if it was omitted.
func Seconds(given *int, fallback time.Duration) time.Duration {
	if given == nil {
		return fallback
	}
	return time.Duration(*given) * time.Second
}
