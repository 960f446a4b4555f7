package schema

import "cloudkube/clusters/internal/jsondoc"

// Masked stands in for a secret.
const Masked = "********"

// Facts returns a live object as a result shows it: all of it, less the secrets.
func (f *Field) Facts(have jsondoc.Object) jsondoc.Object {
	return jsondoc.AsObject(f.rebuild(have, func(member *Field, name string) string {
		if member != nil && member.Secret {
			return ""
		}
		return name
	}))
}

// AsOptions returns a value as a task would spell it. A secret is masked.
func (f *Field) AsOptions(value any) any {
	if f.Secret && !jsondoc.IsZero(value) {
		return Masked
	}
	return f.rebuild(value, func(member *Field, _ string) string {
		if member == nil || member.Secret || !member.Writable() {
			return ""
		}
		return member.Option
	})
}

// Options is AsOptions for a whole wish.
func (f *Field) Options(want jsondoc.Object) jsondoc.Object {
	return jsondoc.AsObject(f.AsOptions(want))
}

// writablePart returns what may be sent back of a live value.
func (f *Field) writablePart(have any) any {
	if !f.Writable() {
		return nil
	}
	return f.rebuild(have, func(member *Field, name string) string {
		if member == nil || !member.Writable() {
			return ""
		}
		return name
	})
}

// CreateBody returns the part of want that a creation sends, and whether calls may have to follow it.
func (f *Field) CreateBody(want jsondoc.Object) (body jsondoc.Object, unfinished bool) {
	body = jsondoc.AsObject(f.rebuild(want, func(member *Field, name string) string {
		if member.Create != "" {
			unfinished = true
		}
		if member.Create == Later || member.Virtual != "" {
			return ""
		}
		return name
	}))
	return body, unfinished
}

// rebuild copies a value, and asks rename for the key of each block member; "" leaves it out.
// rename gets a nil field for a member that the schema lacks.
func (f *Field) rebuild(value any, rename func(member *Field, name string) string) any {
	switch v := value.(type) {
	case []any:
		if f.Kind != List {
			break
		}
		out := make([]any, len(v))
		for i, entry := range v {
			out[i] = f.Elem.rebuild(entry, rename)
		}
		return out
	case jsondoc.Object:
		if f.Kind != Block && f.Kind != Map {
			break
		}
		out := make(jsondoc.Object, len(v))
		for name, member := range v {
			key, child := name, f.Elem
			if f.Kind == Block {
				child = f.Child(name)
				if key = rename(child, name); key == "" {
					continue
				}
			}
			if child != nil {
				member = child.rebuild(member, rename)
			}
			out[key] = member
		}
		return out
	}
	return jsondoc.Clone(value)
}
