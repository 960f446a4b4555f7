// Package schema describes a resource's fields, and reads, compares and merges their values.
// It does no I/O and knows neither a cloud nor Ansible.
package schema

import (
	"iter"
	"reflect"
	"strings"

	"github.com/samber/lo"
)

// Kind is the type of a field's value.
type Kind string

// The kinds. Int and Float values are json.Number; an Int64 travels as a string.
const (
	Block  Kind = "block"
	Map    Kind = "map"
	List   Kind = "list"
	String Kind = "string"
	Bool   Kind = "bool"
	Int    Kind = "int"
	Int64  Kind = "int64"
	Float  Kind = "float"
	Raw    Kind = "raw"
	// A Document is a JSON object without a schema. It changes only the keys it names, at any depth.
	Document Kind = "document"
)

// Field is one node of a schema. The root is a Block without a name.
type Field struct {
	Rule
	Name       string // as the API spells it
	Option     string // as a task spells it
	Kind       Kind
	Type       string // a Block's name in the API's own schema
	Deprecated bool
	Fields     []*Field // of a Block
	Elem       *Field   // of a List or Map
	Parent     *Field
	// Route is the field whose update call changes this one: itself or an ancestor. It is nil for an immutable field.
	Route *Field
	// Tag is the struct tag that declares the option. It is empty for a field of the cloud's API.
	Tag reflect.StructTag
}

// Child returns the member with that API name, or nil. It looks through lists and maps.
func (f *Field) Child(name string) *Field {
	return lo.FindOrElse(f.Item().Fields, nil, func(child *Field) bool { return child.Name == name })
}

// Item returns the entries' field for a list or map, and otherwise f.
func (f *Field) Item() *Field {
	for f.Elem != nil {
		f = f.Elem
	}
	return f
}

// Find returns the field at a dotted API path, or nil.
func (f *Field) Find(path string) *Field {
	for name := range strings.SplitSeq(path, ".") {
		if f = f.Child(name); f == nil {
			return nil
		}
	}
	return f
}

// All yields every named field below f, parents first.
func (f *Field) All() iter.Seq[*Field] {
	return func(yield func(*Field) bool) { f.visit(yield) }
}

func (f *Field) visit(yield func(*Field) bool) bool {
	for _, child := range f.Item().Fields {
		if !yield(child) || !child.visit(yield) {
			return false
		}
	}
	return true
}

// Path is the dotted path from the root in the API's spelling.
func (f *Field) Path() string { return f.path(func(f *Field) string { return f.Name }) }

// OptionPath is the dotted path from the root in a task's spelling.
func (f *Field) OptionPath() string { return f.path(func(f *Field) string { return f.Option }) }

// path skips the root and the entries of lists and maps, which have no name.
func (f *Field) path(name func(*Field) string) string {
	if f == nil {
		return ""
	}
	return strings.Trim(f.Parent.path(name)+"."+name(f), ".")
}

// Writable tells whether a task may give the field.
func (f *Field) Writable() bool { return f.Mode != Output && !f.Computed }

// AppliedLater tells whether the field takes an update after the creation.
func (f *Field) AppliedLater() bool { return f != nil && (f.Create != "" || f.Parent.AppliedLater()) }

// SnakeCase turns an API name into its option name: enableL4ilbSubsetting gives enable_l4ilb_subsetting.
func SnakeCase(name string) string {
	upper := func(i int) bool { return name[i] >= 'A' && name[i] <= 'Z' }
	var out strings.Builder
	for i := range len(name) {
		if !upper(i) {
			out.WriteByte(name[i])
			continue
		}
		if i > 0 && (!upper(i-1) || i+1 < len(name) && name[i+1] >= 'a') {
			out.WriteByte('_')
		}
		out.WriteByte(name[i] + 'a' - 'A')
	}
	return out.String()
}
