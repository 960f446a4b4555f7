package ack

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

//go:embed shapes.gen.json
var shapesJSON []byte

// shapes holds the SDK's models. A shape is a type's name, a list of one
// shape, or an object of shapes in which "*" stands for any key.
var shapes = sync.OnceValue(func() object { return mustParse[object](shapesJSON) })

func mustParse[T any](data []byte) (value T) {
	if err := json.Unmarshal(data, &value); err != nil {
		panic("ack: " + err.Error())
	}
	return value
}

// decode reads JSON that has to fit the shape at a dotted path of the models.
func decode(model, name string, data []byte) (any, error) {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return nil, malformed("%s is not JSON.", name)
	}
	return value, checkShape(doc.Get(shapes(), model), value, name)
}

// checkShape also drops null fields, which count as omitted.
func checkShape(shape, value any, path string) error {
	if want := shapeType(shape); want != "any" && want != jsonType(value) {
		return aliapi.Invalid("%s must be of type %s, not %s.", path, want, jsonType(value))
	}
	switch shape := shape.(type) {
	case []any:
		for i, item := range value.([]any) {
			if err := checkShape(shape[0], item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return err
			}
		}
	case object:
		fields := value.(object)
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			field := fieldShape(shape, name)
			if field == nil {
				return aliapi.Invalid("Unknown field %s.%s.", path, name)
			}
			if fields[name] == nil {
				delete(fields, name)
			} else if err := checkShape(field, fields[name], path+"."+name); err != nil {
				return err
			}
		}
	}
	return nil
}

func fieldShape(shape object, name string) any {
	if field, ok := shape[name]; ok {
		return field
	}
	return shape["*"]
}

func shapeType(shape any) string {
	if name, ok := shape.(string); ok {
		return name
	}
	return jsonType(shape)
}

func jsonType(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case float64:
		return "number"
	case bool:
		return "boolean"
	case []any:
		return "array"
	case object:
		return "object"
	default:
		return "null"
	}
}

// project returns a copy with only the fields that a reply's model has, so inputs that ACK does not return vanish.
func project(model string, document object) object {
	document = doc.Clone(document)
	prune(shapes()[model], document)
	return document
}

func prune(shape, value any) {
	switch shape := shape.(type) {
	case []any:
		items, _ := value.([]any)
		for _, item := range items {
			prune(shape[0], item)
		}
	case object:
		fields, _ := value.(object)
		for name, item := range fields {
			if field := fieldShape(shape, name); field == nil {
				delete(fields, name)
			} else {
				prune(field, item)
			}
		}
	}
}
