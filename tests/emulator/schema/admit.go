package schema

import (
	"maps"

	"cloudkube/clusters/tests/emulator/doc"
)

// Admitting returns a copy of the schema that also takes the fields that a
// document has and its types lack, as a service newer than its discovery document does.
func (s *Schema) Admitting(typeName string, document doc.Object) *Schema {
	wider := *s
	wider.Types = maps.Clone(s.Types)
	wider.admit(Field{Ref: typeName}, document)
	return &wider
}

func (s *Schema) admit(field Field, value any) {
	object, _ := value.(doc.Object)
	list, _ := value.([]any)
	switch {
	case field.Items != nil:
		for _, item := range list {
			s.admit(*field.Items, item)
		}
	case field.Values != nil:
		for _, item := range object {
			s.admit(*field.Values, item)
		}
	case field.Ref != "":
		for key, member := range object {
			if _, known := s.Types[field.Ref][key]; !known {
				s.Types[field.Ref] = maps.Clone(s.Types[field.Ref])
				s.Types[field.Ref][key] = Field{Type: "any"}
			}
			s.admit(s.Types[field.Ref][key], member)
		}
	}
}
