package schema

import (
	"cmp"
	"fmt"
	"slices"
)

// Spec is the compact form of a Field. Generated code holds schemas as Specs, which are static data and cost nothing at start-up.
type Spec struct {
	Name, Option string
	Kind         Kind
	Type         string
	Deprecated   bool
	Rule         *Rule
	Members      []Spec
	Elem         *Spec
}

// Build returns a new, linked schema.
func (s *Spec) Build() *Field {
	root := s.field()
	root.Link()
	return root
}

func (s *Spec) field() *Field {
	f := &Field{Name: s.Name, Option: s.Option, Kind: s.Kind, Type: s.Type, Deprecated: s.Deprecated}
	if s.Rule != nil {
		f.Rule, f.Option = *s.Rule, cmp.Or(s.Rule.Rename, s.Option)
	}
	if s.Elem != nil {
		f.Elem = s.Elem.field()
	}
	for i := range s.Members {
		f.Fields = append(f.Fields, s.Members[i].field())
	}
	return f
}

// Link sets each field's parent and route, and copies inherited rules down the tree.
func (f *Field) Link() {
	if f.Elem != nil {
		f.Elem.Format = cmp.Or(f.Format, f.Elem.Format)
		f.Elem.Same, f.Elem.Retired = f.Same, f.Retired
		if f.Enum != nil {
			f.Elem.Enum = f.Enum
		}
		f.linkChild(f.Elem)
	}
	for _, child := range f.Fields {
		f.linkChild(child)
	}
}

func (f *Field) linkChild(child *Field) {
	child.Parent = f
	child.Secret = child.Secret || f.Secret
	child.OftenFixed = child.OftenFixed || f.OftenFixed
	child.Sparse, child.Unreported = child.Sparse || f.Sparse, child.Unreported || f.Unreported
	child.Disrupts = cmp.Or(child.Disrupts, f.Disrupts)
	switch {
	case f.Mode == Output:
		child.Mode = Output
	case child.Via != "":
		// A route overrides the read-only mark of a field that only an update can set.
		child.Mode, child.Route = "", child
	case child.Mode == "":
		child.Mode, child.Route = f.Mode, f.Route
	}
	child.Link()
}

// Check validates the rules of a linked schema.
func (f *Field) Check() error {
	if f.Elem != nil {
		return f.Elem.Check()
	}
	if err := f.checkRule(); err != nil {
		return fmt.Errorf("%s: %w", f.Path(), err)
	}
	for i, child := range f.Fields {
		if slices.ContainsFunc(f.Fields[:i], func(other *Field) bool { return other.Option == child.Option }) {
			return fmt.Errorf("%s: two members are both spelt %s", f.Path(), child.Option)
		}
		if err := child.Check(); err != nil {
			return err
		}
	}
	return nil
}

func (f *Field) checkRule() error {
	if _, known := formats[f.Format]; !known && f.Format != "" {
		return fmt.Errorf("unknown format %q", f.Format)
	}
	members := slices.Concat(f.OneOf...)
	for _, condition := range f.DropWhen {
		members = append(append(members, condition.Key), condition.Drop...)
	}
	if f.Parent != nil && f.Parent.Elem == f {
		members = append(members, f.Parent.Keys...)
	}
	for _, name := range members {
		if f.Child(name) == nil {
			return fmt.Errorf("no member %q", name)
		}
	}
	return nil
}
