package schema

import (
	"cmp"
	"errors"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
)

// Masked stands in for a secret.
const Masked = "********"

// Facts returns an observed object without its secrets, for a task's result.
func (f *Field) Facts(observed jsondoc.Object) jsondoc.Object {
	public := view{keep: func(member *Field) bool { return !member.Secret }}
	return jsondoc.AsObject(public.of(f, observed))
}

// AsOptions returns a value as a task would spell it. A secret is masked.
func (f *Field) AsOptions(value any) any {
	if f.Secret && !jsondoc.IsZero(value) {
		return Masked
	}
	options := view{optionNames: true, keep: func(member *Field) bool { return member.Writable() && !member.Secret }}
	return options.of(f, value)
}

// Options is AsOptions for a whole desired state.
func (f *Field) Options(desired jsondoc.Object) jsondoc.Object {
	return jsondoc.AsObject(f.AsOptions(desired))
}

// WritablePart returns what a task could give of an observed value.
func (f *Field) WritablePart(observed any) any { return view{keep: (*Field).Writable}.of(f, observed) }

// sendablePart returns an observed value as it is sent back: without its read-only fields, and with those that the schema lacks.
func (f *Field) sendablePart(observed any) any {
	if !f.Writable() {
		return nil
	}
	return view{keep: func(member *Field) bool { return member.Writable() || member == &unknownMember }}.of(f, observed)
}

// CreateBody returns the part of the desired state that the create call sends, and whether an update may have to follow.
func (f *Field) CreateBody(desired jsondoc.Object) (body jsondoc.Object, needsUpdate bool) {
	sent := view{keep: func(member *Field) bool {
		needsUpdate = needsUpdate || member.Create != ""
		return member.Create != Later && member.Virtual == ""
	}}
	body = jsondoc.AsObject(sent.of(f, desired))
	return body, needsUpdate
}

// CheckCreatable returns an error with that message for each field that a creation needs and body lacks.
func (f *Field) CheckCreatable(body any, message string) (err error) {
	for _, child := range f.Item().Fields {
		value := jsondoc.Get(body, child.Name)
		if child.Kind == Block && (child.ToCreate || value != nil) {
			err = errors.Join(err, child.CheckCreatable(value, message))
		} else if child.ToCreate && jsondoc.IsZero(value) {
			err = errors.Join(err, OptionErrorf(child.OptionPath(), "%s", message))
		}
		for _, entry := range jsondoc.AsList(value) {
			err = errors.Join(err, child.CheckCreatable(entry, message))
		}
	}
	return err
}

// A view copies a value with only some of its blocks' members.
type view struct {
	keep        func(member *Field) bool
	optionNames bool // key the members by option name instead of API name
}

// unknownMember stands for a member that the cloud returns and the schema lacks.
var unknownMember = Field{Kind: Raw, Rule: Rule{Mode: Output}}

func (v view) of(f *Field, value any) any {
	if list, isList := value.([]any); isList && f.Kind == List {
		return lo.Map(list, func(entry any, _ int) any { return v.of(f.Elem, entry) })
	}
	object, isObject := value.(jsondoc.Object)
	if !isObject || f.Kind != Block && f.Kind != Map {
		return jsondoc.Clone(value)
	}
	out := make(jsondoc.Object, len(object))
	for name, member := range object {
		switch child := cmp.Or(f.Child(name), &unknownMember); {
		case f.Kind == Map:
			out[name] = v.of(f.Elem, member)
		case !v.keep(child), member == "" && child.lacksEmptyForm():
		case v.optionNames:
			out[child.Option] = v.of(child, member)
		default:
			out[name] = v.of(child, member)
		}
	}
	return out
}
