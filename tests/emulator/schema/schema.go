// Package schema checks JSON against the types of a Google discovery document,
// and drops zero values the way a protobuf server does.
package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"cloudkube/clusters/tests/emulator/doc"
)

// Field is a property of a discovery schema, without its prose.
type Field struct {
	Ref      string   `json:"$ref,omitempty"`
	Type     string   `json:"type,omitempty"`
	Format   string   `json:"format,omitempty"`
	Enum     []string `json:"enum,omitempty"`
	Items    *Field   `json:"items,omitempty"`
	Values   *Field   `json:"additionalProperties,omitempty"`
	ReadOnly bool     `json:"readOnly,omitempty"`
}

// Schema holds an API's types and what discovery does not say about them.
type Schema struct {
	Types map[string]map[string]Field
	// Explicit lists, by type, the fields that keep a zero value once it is set.
	Explicit map[string][]string
	// Sets lists, by type, the lists whose order the server does not keep.
	Sets map[string][]string
}

// MustLoad parses the output of Prune.
func MustLoad(pruned []byte, explicit, sets map[string][]string) *Schema {
	s := &Schema{Explicit: explicit, Sets: sets}
	if err := json.Unmarshal(pruned, &s.Types); err != nil {
		panic(fmt.Sprintf("emulator: bad generated schema: %v", err))
	}
	return s
}

// Prune reduces a discovery document to names, types, enums and readOnly, one field a line.
// With roots, it keeps only those types and the ones they refer to.
func Prune(discovery []byte, roots ...string) ([]byte, error) {
	var document struct {
		Schemas map[string]struct{ Properties map[string]Field }
	}
	if err := json.Unmarshal(discovery, &document); err != nil {
		return nil, fmt.Errorf("parse the discovery document: %w", err)
	}
	names := slices.Clone(roots)
	if len(roots) == 0 {
		names = slices.Collect(maps.Keys(document.Schemas))
	}
	for i := 0; i < len(names); i++ { // The length grows.
		definition, known := document.Schemas[names[i]]
		if !known {
			return nil, fmt.Errorf("the discovery document has no type %s", names[i])
		}
		for _, field := range definition.Properties {
			if ref := cmp.Or(field.Items, field.Values, &field).Ref; ref != "" && !slices.Contains(names, ref) {
				names = append(names, ref)
			}
		}
	}
	slices.Sort(names)
	var types [][]byte
	for _, name := range names {
		properties := document.Schemas[name].Properties
		var fields [][]byte
		for _, key := range slices.Sorted(maps.Keys(properties)) {
			fields = append(fields, fmt.Appendf(nil, "\n  %q: %s", key, doc.Text(properties[key])))
		}
		types = append(types, fmt.Appendf(nil, "\n %q: {%s}", name, bytes.Join(fields, []byte(","))))
	}
	return fmt.Appendf(nil, "{%s\n}\n", bytes.Join(types, []byte(","))), nil
}

// OmitZeros removes false, 0, "", first enum values and empty lists and maps
// from o, in place. Empty messages and fields that the type lacks stay.
func (s *Schema) OmitZeros(typeName string, o doc.Object) {
	for key, value := range o {
		field, known := s.Types[typeName][key]
		if !known {
			continue
		}
		s.omitInside(field, value)
		if isZero(field, value) && !slices.Contains(s.Explicit[typeName], key) {
			delete(o, key)
		}
	}
}

func (s *Schema) omitInside(field Field, value any) {
	object, _ := value.(doc.Object)
	list, _ := value.([]any)
	switch {
	case field.Ref != "":
		s.OmitZeros(field.Ref, object)
	case field.Items != nil:
		for _, item := range list {
			s.omitInside(*field.Items, item)
		}
	case field.Values != nil:
		for _, item := range object {
			s.omitInside(*field.Values, item)
		}
	}
}

func isZero(field Field, value any) bool {
	switch value := value.(type) {
	case doc.Object:
		return field.Ref == "" && len(value) == 0
	case []any:
		return len(value) == 0
	case string:
		return value == "" || field.Format == "int64" && value == "0" || len(field.Enum) > 0 && value == field.Enum[0]
	default:
		return value == nil || value == false || value == 0.0
	}
}
