package field

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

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

// Put stores a value at a dotted path, and makes the blocks on the way.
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
	var copied any
	switch original := any(value).(type) {
	case Object:
		block := make(Object, len(original))
		for key, member := range original {
			block[key] = Clone(member)
		}
		copied = block
	case []any:
		list := make([]any, len(original))
		for i, entry := range original {
			list[i] = Clone(entry)
		}
		copied = list
	default:
		return value
	}
	typed, _ := copied.(T)
	return typed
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

// ParseJSON reads one JSON value and keeps its numbers exact. Its errors never quote the input.
func ParseJSON(data []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))))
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

// Show writes a value for a message.
func Show(value any) string {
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

// Number reads a number in either of its wire forms, and gives 0 for anything else.
func Number(value any) float64 {
	n, _ := strconv.ParseFloat(Text(value), 64)
	return n
}

// Remove deletes the value at a dotted path, and the blocks that this leaves empty.
func Remove(object Object, path string) {
	name, rest, nested := strings.Cut(path, ".")
	if block, isBlock := object[name].(Object); nested {
		if !isBlock || Get(block, rest) == nil {
			return
		}
		if Remove(block, rest); len(block) > 0 {
			return
		}
	}
	delete(object, name)
}

// Effective returns the value that a path will have: the wanted one, or else the live one.
func Effective(want, have Object, path string) any {
	if wanted := Get(want, path); wanted != nil {
		return wanted
	}
	return Get(have, path)
}

// RemoveAll is Remove for several paths.
func RemoveAll(object Object, paths ...string) {
	for _, path := range paths {
		Remove(object, path)
	}
}

// MustParseYAML reads an embedded document into the types that JSON gives.
func MustParseYAML(data []byte) Object {
	var document Object
	err := yaml.Unmarshal(data, &document)
	parsed, parseErr := ParseJSON([]byte(Show(document)))
	if err := errors.Join(err, parseErr); err != nil {
		panic(err)
	}
	return asObject(parsed)
}
