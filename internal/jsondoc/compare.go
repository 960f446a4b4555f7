package jsondoc

import (
	"encoding/json"
	"maps"
	"slices"
)

// Equal compares two JSON values by meaning: 1.0 equals 1, but "1" does not.
func Equal(a, b any) bool {
	switch left := a.(type) {
	case Object:
		right, ok := b.(Object)
		return ok && maps.EqualFunc(left, right, Equal)
	case []any:
		right, ok := b.([]any)
		return ok && slices.EqualFunc(left, right, Equal)
	case json.Number:
		right, ok := b.(json.Number)
		return ok && EqualNumbers(left, right)
	}
	return Format(a) == Format(b)
}

// EqualNumbers compares numbers in either wire form. It compares them as floats only where those are exact.
func EqualNumbers(a, b any) bool {
	return Text(a) == Text(b) || Number(a) == Number(b) && Number(a) < 1<<53
}

// IsBlank tells whether a document's value clears its key. false and 0 do not.
func IsBlank(value any) bool {
	_, isNumber := value.(json.Number)
	return IsZero(value) && value != false && !isNumber
}

// IsSubset tells whether a live document holds all of the wanted one.
func IsSubset(want, have any) bool {
	if members, isObject := want.(Object); isObject && (have == nil || AsObject(have) != nil) {
		for key, member := range members {
			if !IsSubset(member, AsObject(have)[key]) {
				return false
			}
		}
		return true
	}
	return IsBlank(want) && IsBlank(have) || Equal(want, have)
}

// Overlay lays a wanted document over a live one, at every depth. Lists are replaced.
func Overlay(want, have any) any {
	members, isObject := want.(Object)
	if !isObject {
		return Clone(want)
	}
	out := Clone(AsObject(have))
	for key, member := range members {
		out[key] = Overlay(member, out[key])
	}
	return out
}

// HasStrings tells whether an object, such as a resource's labels, has each of the keys with its value.
func HasStrings(object any, required map[string]string) bool {
	for key, value := range required {
		if AsObject(object)[key] != value {
			return false
		}
	}
	return true
}
