package schema

import (
	"maps"
	"slices"

	"cloudkube/clusters/internal/jsondoc"
)

// Export returns the options that describe an observed object, in the API's spelling.
// It leaves out read-only fields, entries that the cloud adds, secrets, and values that equal serverDefaults.
func (f *Field) Export(observed, serverDefaults jsondoc.Object) jsondoc.Object {
	out := f.nonDefaults(observed, serverDefaults)
	if f.Whole && len(out) > 0 {
		// The cloud reads a member that is omitted from this block as zero, not as its server default.
		return jsondoc.AsObject(jsondoc.Overlay(out, f.nonDefaults(observed, nil)))
	}
	return out
}

func (f *Field) nonDefaults(observed, serverDefaults jsondoc.Object) jsondoc.Object {
	out := jsondoc.Object{}
	for _, child := range f.Fields {
		live := observed[child.Name]
		if !child.Writable() || child.Mode == Initial || child.Secret || live == nil && child.Default != nil {
			continue
		}
		serverDefault := child.orDefault(serverDefaults[child.Name])
		if child.Kind != Block {
			if value := child.exportValue(live, serverDefault); value != nil {
				out[child.Name] = value
			}
			continue
		}
		// An empty block still matters if it selects an exclusive group.
		chosen := live != nil && slices.Contains(slices.Concat(f.OneOf...), child.Name)
		if members := child.Export(jsondoc.AsObject(live), jsondoc.AsObject(serverDefault)); len(members) > 0 || chosen {
			out[child.Name] = members
		}
	}
	return out
}

func (f *Field) exportValue(live, serverDefault any) any {
	value := f.WritablePart(live)
	switch entries := value.(type) {
	case nil:
		// An omitted number more often means that the cloud chose it than that it is zero.
		if f.Kind != Int && f.Kind != Float {
			value = f.zero()
		}
	case jsondoc.Object:
		maps.DeleteFunc(entries, func(key string, _ any) bool { return matchesAny(f.CloudAdds, key) })
	case []any:
		entries = slices.DeleteFunc(entries, func(entry any) bool { return matchesAny(f.CloudAdds, f.entryName(entry)) })
		if value = entries; f.unordered() {
			value = f.sorted(entries)
		}
	}
	empty := f.isZero(value) && (live == nil || !f.omittedIsUnknown())
	if empty && (serverDefault == nil || f.ZeroIsAuto) || serverDefault != nil && (Differ{}).upToDate(f, serverDefault, live) {
		return nil
	}
	return value
}

// UnreportedFields returns the outermost options that no read shows, and that an export therefore lacks.
func (f *Field) UnreportedFields() (found []*Field) {
	for _, child := range f.Fields {
		if child.Unreported {
			found = append(found, child)
		} else {
			found = append(found, child.UnreportedFields()...)
		}
	}
	return found
}
