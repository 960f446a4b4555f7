package schema

import (
	"slices"

	"cloudkube/clusters/internal/jsondoc"
)

// Merge lays the wanted value over the live one, for a call that replaces the whole field.
// The result holds nothing that the cloud alone may set, and shares no memory with its inputs.
func (p Differ) Merge(f *Field, want, have any) any {
	if want == nil || f.ZeroIsAuto && f.isZero(want) && have != nil {
		return f.writablePart(have)
	}
	switch f.Kind {
	case Block:
		return p.mergeBlock(f, jsondoc.AsObject(want), jsondoc.AsObject(f.orDefault(have)))
	case Map:
		return p.mergeMap(f, jsondoc.AsObject(want), jsondoc.AsObject(have))
	case Document:
		return jsondoc.Overlay(want, have)
	case List:
		return p.mergeList(f, jsondoc.AsList(want), jsondoc.AsList(have))
	default:
		if have != nil && f.Format == "version" && f.sameScalar(want, have) {
			return have // a minimum that is met must not turn into a downgrade
		}
		return jsondoc.Clone(want)
	}
}

func (p Differ) mergeBlock(f *Field, want, have jsondoc.Object) jsondoc.Object {
	displaced := f.displaced(want)
	out := jsondoc.Object{}
	for _, child := range f.Fields {
		live := have[child.Name]
		if slices.Contains(displaced, child.Name) {
			live = nil
		}
		if value := p.Merge(child, want[child.Name], live); value != nil {
			out[child.Name] = value
		}
	}
	return out
}

// displaced names the live members that cannot stand beside the wanted ones.
func (f *Field) displaced(want jsondoc.Object) []string {
	var names []string
	for _, condition := range f.DropWhen {
		if condition.holds(want) {
			names = append(names, condition.Drop...)
		}
	}
	return append(names, f.rivals(want)...)
}

// rivals names the members of the alternatives that want does not choose.
func (f *Field) rivals(want jsondoc.Object) []string {
	var names []string
	for _, chosen := range f.groupsSet(want) {
		for _, group := range f.OneOf {
			if !slices.Contains(group, chosen.Name) {
				names = append(names, group...)
			}
		}
	}
	return names
}

func (c *Condition) holds(want any) bool {
	return c != nil && jsondoc.Format(jsondoc.Get(want, c.Key)) == jsondoc.Format(c.Is)
}

func (p Differ) mergeMap(f *Field, want, have jsondoc.Object) jsondoc.Object {
	out := jsondoc.Object{}
	for key, live := range have {
		if p.keeps(f, key) {
			out[key] = f.Elem.writablePart(live)
		}
	}
	for key, value := range want {
		out[key] = p.Merge(f.Elem, value, have[key])
	}
	return out
}

func (p Differ) mergeList(f *Field, want, have []any) []any {
	out := make([]any, 0, len(want))
	if !f.unordered() {
		for i, entry := range want {
			var live any
			if i < len(have) && p.satisfied(f.Elem, entry, have[i]) {
				live = have[i]
			}
			out = append(out, p.Merge(f.Elem, entry, live))
		}
		return out
	}
	for _, entry := range want {
		var live any
		if !f.Whole {
			live = f.counterpart(entry, have)
		}
		out = append(out, p.Merge(f.Elem, entry, live))
	}
	for _, live := range f.unnamed(want, have) {
		if p.keeps(f, f.entryName(live)) {
			out = append(out, f.Elem.writablePart(live))
		}
	}
	return out
}

// WithInitial returns the wish for a creation: want, and initial wherever want says nothing.
func (f *Field) WithInitial(want, initial jsondoc.Object) jsondoc.Object {
	out := jsondoc.Clone(initial)
	for _, name := range f.displaced(want) {
		delete(out, name)
	}
	for name, value := range want {
		if child := f.Child(name); child.Kind == Block {
			value = child.WithInitial(jsondoc.AsObject(value), jsondoc.AsObject(out[name]))
		}
		out[name] = jsondoc.Clone(value)
	}
	return out
}
