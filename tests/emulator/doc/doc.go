// Package doc reads and changes decoded JSON documents by dotted path.
// Numbers are float64 and lists are []any, as encoding/json makes them.
package doc

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Object is a JSON object.
type Object = map[string]any

// Get returns the value at path, or nil.
func Get(o Object, path string) any {
	var value any = o
	for key := range strings.SplitSeq(path, ".") {
		parent, _ := value.(Object)
		value = parent[key]
	}
	return value
}

// Has reports whether path holds a value, zero or not.
func Has(o Object, path string) bool { return Get(o, path) != nil }

// String returns the string at path, or "".
func String(o Object, path string) string {
	s, _ := Get(o, path).(string)
	return s
}

// Bool returns the boolean at path, or false.
func Bool(o Object, path string) bool {
	b, _ := Get(o, path).(bool)
	return b
}

// Int returns the integer at path, whether it is a number or a decimal string.
func Int(o Object, path string) int {
	if f, ok := Get(o, path).(float64); ok {
		return int(f)
	}
	n, _ := strconv.Atoi(String(o, path))
	return n
}

// Child returns the object at path, or nil.
func Child(o Object, path string) Object {
	child, _ := Get(o, path).(Object)
	return child
}

// List returns the items of type T in the list at path.
func List[T any](o Object, path string) []T {
	items, _ := Get(o, path).([]any)
	var out []T
	for _, item := range items {
		if typed, ok := item.(T); ok {
			out = append(out, typed)
		}
	}
	return out
}

// Ensure returns the object at path, creating it and its parents if needed.
func Ensure(o Object, path string) Object {
	for key := range strings.SplitSeq(path, ".") {
		child, ok := o[key].(Object)
		if !ok {
			child = Object{}
			o[key] = child
		}
		o = child
	}
	return o
}

// Set stores a copy of value at path. A nil value deletes.
func Set(o Object, path string, value any) {
	if value = plain(value); value == nil {
		Delete(o, path)
		return
	}
	if i := strings.LastIndex(path, "."); i >= 0 {
		o, path = Ensure(o, path[:i]), path[i+1:]
	}
	o[path] = value
}

// Delete removes the value at path and leaves its parent.
func Delete(o Object, path string) {
	if i := strings.LastIndex(path, "."); i >= 0 {
		o, path = Child(o, path[:i]), path[i+1:]
	}
	delete(o, path)
}

// Default sets each path that is absent or holds "", 0 or an empty list.
// False counts as a value.
func Default(o Object, defaults Object) {
	for path, value := range defaults {
		current := Get(o, path)
		list, isList := current.([]any)
		if current == nil || current == "" || current == 0.0 || isList && len(list) == 0 {
			Set(o, path, value)
		}
	}
}

// Patch applies a JSON merge patch (RFC 7386) to o.
func Patch(o, patch Object) {
	for key, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(o, key)
		case Object:
			child, ok := o[key].(Object)
			if !ok {
				child = Object{}
				o[key] = child
			}
			Patch(child, value)
		default:
			o[key] = plain(value)
		}
	}
}

// Clone returns a deep copy in which every value has its decoded JSON type.
func Clone(o Object) Object {
	clone, _ := plain(o).(Object)
	return clone
}

// Text returns value as JSON with sorted keys.
func Text(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("emulator: not a JSON value: %v", err))
	}
	return string(data)
}

// Equal reports whether two values have the same JSON form.
func Equal(a, b any) bool { return Text(a) == Text(b) }

// Hash returns 64 hexadecimal digits that depend on the values alone.
func Hash(values ...any) string {
	sum := sha256.Sum256([]byte(Text(values)))
	return hex.EncodeToString(sum[:])
}

// plain copies a value into the types that JSON gives.
func plain(value any) any {
	switch v := value.(type) {
	case string, bool, float64:
		return v
	case Object:
		if v != nil {
			out := make(Object, len(v))
			for key, member := range v {
				out[key] = plain(member)
			}
			return out
		}
	case []any:
		if v != nil {
			out := make([]any, len(v))
			for i, entry := range v {
				out[i] = plain(entry)
			}
			return out
		}
	}
	var out any
	_ = json.Unmarshal([]byte(Text(value)), &out) // Text returns valid JSON.
	return out
}
