package schema

import (
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
)

// Merge lays the desired value over the observed one, for a call that replaces the whole field.
// The result keeps the members that the schema lacks, has no read-only fields, and shares no memory with its inputs.
func (d Differ) Merge(f *Field, desired, observed any) any {
	if desired == nil || f.ZeroIsAuto && f.isZero(desired) && observed != nil {
		return f.sendablePart(observed)
	}
	switch f.Kind {
	case Block:
		return d.mergeBlock(f, jsondoc.AsObject(desired), jsondoc.AsObject(f.orDefault(observed)))
	case Map:
		return d.mergeMap(f, jsondoc.AsObject(desired), jsondoc.AsObject(observed))
	case Document:
		return jsondoc.Overlay(desired, observed)
	case List:
		return d.mergeList(f, jsondoc.AsList(desired), jsondoc.AsList(observed))
	default:
		if observed != nil && f.Format == "version" && f.sameScalar(desired, observed) && !d.downgrades(f, desired, observed) {
			return observed // a minimum that is met must not turn into a downgrade
		}
		return jsondoc.Clone(f.orDefault(desired))
	}
}

func (d Differ) mergeBlock(f *Field, desired, observed jsondoc.Object) jsondoc.Object {
	conflicting := f.conflicting(desired)
	out := f.unknownMembers(observed)
	for _, child := range f.Fields {
		live := observed[child.Name]
		if slices.Contains(conflicting, child.Name) {
			live = nil
		}
		if value := d.Merge(child, desired[child.Name], live); value != nil && (value != "" || !child.lacksEmptyForm()) {
			out[child.Name] = value
		}
	}
	return out
}

// unknownMembers returns the members that the cloud has added to a block since its schema was made.
func (f *Field) unknownMembers(observed jsondoc.Object) jsondoc.Object {
	return jsondoc.Clone(lo.OmitBy(observed, func(name string, _ any) bool { return f.Child(name) != nil }))
}

// conflicting names the observed members that cannot be sent together with the desired ones.
func (f *Field) conflicting(desired jsondoc.Object) []string {
	dropped := lo.FlatMap(f.DropWhen, func(c Condition, _ int) []string { return lo.Ternary(c.matches(desired), c.Drop, nil) })
	return append(dropped, f.excluded(desired)...)
}

// excluded names the members of the exclusive groups that the task does not choose.
func (f *Field) excluded(desired jsondoc.Object) []string {
	var names []string
	for _, chosen := range f.chosenMembers(desired) {
		for _, group := range f.OneOf {
			if !slices.Contains(group, chosen.Name) {
				names = append(names, group...)
			}
		}
	}
	return names
}

func (c *Condition) matches(desired any) bool {
	return c != nil && jsondoc.Format(jsondoc.Get(desired, c.Key)) == jsondoc.Format(c.Is)
}

func (d Differ) mergeMap(f *Field, desired, observed jsondoc.Object) jsondoc.Object {
	out := jsondoc.Object{}
	for key, live := range observed {
		if d.preserves(f, key) {
			out[key] = f.Elem.sendablePart(live)
		}
	}
	for key, value := range desired {
		live := observed[key]
		if f.Whole {
			live = f.unknownMembers(jsondoc.AsObject(live))
		}
		out[key] = d.Merge(f.Elem, value, live)
	}
	return out
}

func (d Differ) mergeList(f *Field, desired, observed []any) []any {
	out := make([]any, 0, len(desired))
	find := f.indexEntries(lo.Ternary(f.unordered(), observed, nil))
	for i, entry := range desired {
		var live any
		switch {
		case f.unordered() && f.Whole:
			live = f.unknownMembers(jsondoc.AsObject(find(entry)))
		case f.unordered():
			live = find(entry)
		case i < len(observed) && (f.ByPosition || d.upToDate(f.Elem, entry, observed[i])):
			live = observed[i]
		}
		out = append(out, d.Merge(f.Elem, entry, live))
	}
	if !f.unordered() {
		return out
	}
	for _, live := range f.extraEntries(desired, observed) {
		if d.preserves(f, f.entryName(live)) {
			out = append(out, f.Elem.sendablePart(live))
		}
	}
	return out
}

// WithInitial returns the desired state for a creation, with initial filling in whatever desired omits.
func (f *Field) WithInitial(desired, initial jsondoc.Object) jsondoc.Object {
	out := jsondoc.Clone(initial)
	for _, name := range f.conflicting(desired) {
		delete(out, name)
	}
	for name, value := range desired {
		if child := f.Child(name); child.Kind == Block {
			value = child.WithInitial(jsondoc.AsObject(value), jsondoc.AsObject(out[name]))
		}
		out[name] = jsondoc.Clone(value)
	}
	return out
}
