package schema

import (
	"slices"

	"cloudkube/clusters/internal/jsondoc"
)

// Export returns the options that describe a live object, in the API's spelling. It leaves out what the
// cloud sets or adds, secrets, and whatever equals usual: the values that the cloud gives when asked for nothing.
func (f *Field) Export(have, usual jsondoc.Object) jsondoc.Object {
	out := f.departures(have, usual)
	if f.Whole && len(out) > 0 {
		// The cloud reads a member that is omitted from this block as zero, not as usual.
		return jsondoc.AsObject(jsondoc.Overlay(out, f.departures(have, nil)))
	}
	return out
}

func (f *Field) departures(have, usual jsondoc.Object) jsondoc.Object {
	out := jsondoc.Object{}
	for _, child := range f.Fields {
		live := have[child.Name]
		if !child.Writable() || child.Mode == Initial || child.Secret || live == nil && child.Default != nil {
			continue
		}
		standard := child.orDefault(usual[child.Name])
		if child.Kind != Block {
			if value := child.exportValue(live, standard); value != nil {
				out[child.Name] = value
			}
			continue
		}
		// Choosing one of several blocks says something, even when that block is empty.
		chosen := live != nil && slices.Contains(slices.Concat(f.OneOf...), child.Name)
		if members := child.Export(jsondoc.AsObject(live), jsondoc.AsObject(standard)); len(members) > 0 || chosen {
			out[child.Name] = members
		}
	}
	return out
}

func (f *Field) exportValue(live, standard any) any {
	value := f.writablePart(live)
	switch entries := value.(type) {
	case nil:
		// An omitted number is one that the cloud chose, more often than it is zero.
		if f.Kind != Int && f.Kind != Float {
			value = f.zero()
		}
	case jsondoc.Object:
		for key := range entries {
			if matchesAny(f.CloudAdds, key) {
				delete(entries, key)
			}
		}
	case []any:
		entries = slices.DeleteFunc(entries, func(entry any) bool { return matchesAny(f.CloudAdds, f.entryName(entry)) })
		if value = entries; f.unordered() {
			value = f.sorted(entries)
		}
	}
	empty := f.isZero(value)
	if empty && (standard == nil || f.ZeroIsAuto) || standard != nil && (Differ{}).satisfied(f, standard, live) {
		return nil
	}
	return value
}
