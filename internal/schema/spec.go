package schema

import "cmp"

// Spec is a Field before it is linked. Generated code holds schemas in this form, which costs nothing until it is built.
type Spec struct {
	Name, Option string
	Kind         Kind
	Type         string
	Deprecated   bool
	Rank         int
	Rule         *Rule
	Members      []Spec
	Elem         *Spec
}

// Build returns a new, linked schema.
func (s *Spec) Build() *Field {
	// One allocation, because every task waits for this.
	unused := make([]Field, s.size())
	root := s.grow(&unused)
	root.Link()
	return root
}

func (s *Spec) size() int {
	count := 1
	if s.Elem != nil {
		count += s.Elem.size()
	}
	for i := range s.Members {
		count += s.Members[i].size()
	}
	return count
}

func (s *Spec) grow(unused *[]Field) *Field {
	f := &(*unused)[0]
	*unused = (*unused)[1:]
	f.Name, f.Option, f.Kind, f.Type, f.Deprecated, f.Rank = s.Name, s.Option, s.Kind, s.Type, s.Deprecated, s.Rank
	if s.Rule != nil {
		f.Rule = *s.Rule
	}
	if s.Elem != nil {
		f.Elem = s.Elem.grow(unused)
	}
	if len(s.Members) > 0 {
		f.Fields = make([]*Field, len(s.Members))
	}
	for i := range s.Members {
		f.Fields[i] = s.Members[i].grow(unused)
	}
	return f
}

// Link completes a tree of fields: it sets parents, and hands down what members inherit.
func (f *Field) Link() {
	if f.Elem != nil {
		f.Elem.Format = cmp.Or(f.Format, f.Elem.Format)
		f.Elem.Same, f.Elem.Retired = f.Same, f.Retired
		if f.Enum != nil {
			f.Elem.Enum = f.Enum
		}
		f.adopt(f.Elem)
	}
	for _, child := range f.Fields {
		f.adopt(child)
	}
}

func (f *Field) adopt(child *Field) {
	child.Parent = f
	child.Secret = child.Secret || f.Secret
	child.OftenFixed = child.OftenFixed || f.OftenFixed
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
