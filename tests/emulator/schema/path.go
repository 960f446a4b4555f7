package schema

import "strings"

// Resolve returns the camelCase form of a dotted path in either spelling, and
// its field. A path may name a map's key, but cannot go into a list.
func (s *Schema) Resolve(typeName, path string) (string, Field, bool) {
	field, keys := Field{Ref: typeName}, strings.Split(path, ".")
	for i, key := range keys {
		if field.Values != nil {
			field = *field.Values
			continue
		}
		found := false
		for name, child := range s.Types[field.Ref] {
			if key == name || key == SnakeCase(name) {
				child.ReadOnly = child.ReadOnly || field.ReadOnly
				keys[i], field, found = name, child, true
				break
			}
		}
		if !found {
			return "", Field{}, false
		}
	}
	return strings.Join(keys, "."), field, true
}
