// Package jsondoc reads, edits and compares JSON documents that have no Go type.
package jsondoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"
	"sigs.k8s.io/yaml"
)

// Object is a JSON object. Its numbers are json.Number, so that they stay exact.
type Object = map[string]any

// AsObject returns nil for a value that is not an object.
func AsObject(value any) Object { return GetAs[Object](value, "") }

// AsList returns nil for a value that is not a list.
func AsList(value any) []any { return GetAs[[]any](value, "") }

// Objects returns the objects in a list.
func Objects(list any) []Object {
	return lo.FilterMap(AsList(list), func(entry any, _ int) (Object, bool) { return AsObject(entry), AsObject(entry) != nil })
}

// Strings returns each entry of a list as text.
func Strings(list any) []string {
	return lo.Map(AsList(list), func(entry any, _ int) string { return Text(entry) })
}

// Pluck returns the text at a dotted path of each object.
func Pluck(objects []Object, path string) []string {
	return lo.Map(objects, func(object Object, _ int) string { return Text(Get(object, path)) })
}

// Find returns the first object that has a value at a dotted path, or nil.
func Find(objects []Object, path string, value any) Object {
	return lo.FindOrElse(objects, nil, func(object Object) bool { return Get(object, path) == value })
}

// Concat joins the lists that the objects hold under a key.
func Concat(objects []Object, key string) []any {
	return lo.FlatMap(objects, func(object Object, _ int) []any { return AsList(object[key]) })
}

// Get returns the value at a dotted path, or nil.
func Get(value any, path string) any {
	if path == "" {
		return value
	}
	for name := range strings.SplitSeq(path, ".") {
		block, _ := value.(Object)
		value = block[name]
	}
	return value
}

// GetAs returns the value at a dotted path, or the zero value if it is missing or of another type.
func GetAs[T any](value any, path string) T {
	typed, _ := Get(value, path).(T)
	return typed
}

// Put stores a value at a dotted path, and creates any missing parents.
func Put(object Object, path string, value any) {
	name, rest, nested := strings.Cut(path, ".")
	if !nested {
		object[name] = value
		return
	}
	block, exists := object[name].(Object)
	if !exists {
		block = Object{}
		object[name] = block
	}
	Put(block, rest, value)
}

// Clone copies a value at every depth.
func Clone[T any](value T) T {
	switch original := any(value).(type) {
	case Object:
		return any(lo.MapValues(original, func(member any, _ string) any { return Clone(member) })).(T)
	case []any:
		return any(lo.Map(original, func(entry any, _ int) any { return Clone(entry) })).(T)
	}
	return value
}

// IsZero tells whether a value is one that clouds leave out of their replies.
func IsZero(value any) bool {
	switch v := value.(type) {
	case nil:
		return true
	case bool:
		return !v
	case string:
		return v == ""
	case json.Number:
		return Number(v) == 0
	case []any:
		return len(v) == 0
	case Object:
		return len(v) == 0
	}
	return false
}

// Parse reads one JSON value and keeps its numbers exact. Its errors never quote the input.
func Parse(data []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("not valid JSON at byte %d", syntax.Offset)
		}
		return nil, errors.New("not valid JSON: it ends too early")
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("not valid JSON: more text follows the value")
	}
	return value, nil
}

// ParseOrNil returns nil for data that is not JSON.
func ParseOrNil(data []byte) any {
	value, _ := Parse(data)
	return value
}

// Format writes a value for a message.
func Format(value any) string {
	if value == nil {
		return "nothing"
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSpace(out.String())
}

// Text returns a scalar as text, and "" for nil.
func Text(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	}
	return fmt.Sprint(value)
}

// Number reads a JSON number or a numeric string, and returns 0 for anything else.
func Number(value any) float64 {
	n, _ := strconv.ParseFloat(Text(value), 64)
	return n
}

// Time reads an RFC 3339 timestamp, and returns the zero time for anything else.
func Time(value any) time.Time {
	at, _ := time.Parse(time.RFC3339, Text(value))
	return at
}

// Remove deletes the values at dotted paths, and the parents that this leaves empty.
func Remove(object Object, paths ...string) {
	for _, path := range paths {
		name, rest, nested := strings.Cut(path, ".")
		block := AsObject(object[name])
		if nested && Get(block, rest) == nil {
			continue
		}
		if nested {
			Remove(block, rest)
		}
		if !nested || len(block) == 0 {
			delete(object, name)
		}
	}
}

// Effective returns the value that a path will have: the desired one, or else the observed one.
func Effective(desired, observed Object, path string) any {
	if value := Get(desired, path); value != nil {
		return value
	}
	return Get(observed, path)
}

// MustParseYAML reads an embedded document into the types that JSON gives.
func MustParseYAML(data []byte) Object {
	converted, err := yaml.YAMLToJSON(data)
	if err != nil {
		panic(err)
	}
	return AsObject(ParseOrNil(converted))
}
