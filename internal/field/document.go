package field

import (
	"encoding/json"
	"maps"
	"slices"
)

// SameJSON compares two JSON values by meaning: 1.0 equals 1, but "1" does not.
func SameJSON(a, b any) bool {
	switch left := a.(type) {
	case Object:
		right, ok := b.(Object)
		return ok && maps.EqualFunc(left, right, SameJSON)
	case []any:
		right, ok := b.([]any)
		return ok && slices.EqualFunc(left, right, SameJSON)
	case json.Number:
		right, ok := b.(json.Number)
		return ok && sameNumber(left, right)
	}
	return Show(a) == Show(b)
}

// sameNumber trusts floats only where they are exact.
func sameNumber(a, b any) bool {
	return Text(a) == Text(b) || Number(a) == Number(b) && Number(a) < 1<<53
}

// IsBlank tells whether a document's value clears its key. false and 0 do not.
func IsBlank(value any) bool {
	_, isNumber := value.(json.Number)
	return IsZero(value) && value != false && !isNumber
}

// Within tells whether a live document holds all of the wanted one.
func Within(want, have any) bool {
	if members, isObject := want.(Object); isObject && (have == nil || asObject(have) != nil) {
		for key, member := range members {
			if !Within(member, asObject(have)[key]) {
				return false
			}
		}
		return true
	}
	return IsBlank(want) && IsBlank(have) || SameJSON(want, have)
}

// Overlaid lays a wanted document over a live one, at every depth. Lists are replaced.
func Overlaid(want, have any) any {
	members, isObject := want.(Object)
	if !isObject {
		return Clone(want)
	}
	out := Clone(asObject(have))
	for key, member := range members {
		out[key] = Overlaid(member, out[key])
	}
	return out
}
