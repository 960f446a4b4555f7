package jsondoc

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"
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

// EqualNumbers compares numbers given as JSON numbers or as strings. Large integers are not compared as floats, which round them.
func EqualNumbers(a, b any) bool {
	return Text(a) == Text(b) || Number(a) == Number(b) && (Number(a) < 1<<53 || strings.ContainsAny(Text(a)+Text(b), ".eE"))
}

// IsBlank tells whether a value is null or empty, which clears its key in a document. false and 0 are not blank.
func IsBlank(value any) bool {
	_, isNumber := value.(json.Number)
	return IsZero(value) && value != false && !isNumber
}

// IsSubset tells whether an observed document contains all of the desired one.
func IsSubset(desired, observed any) bool {
	if members, isObject := desired.(Object); isObject && (observed == nil || AsObject(observed) != nil) {
		for key, member := range members {
			if !IsSubset(member, AsObject(observed)[key]) {
				return false
			}
		}
		return true
	}
	return IsBlank(desired) && IsBlank(observed) || Equal(desired, observed)
}

// Overlay lays a desired document over an observed one, at every depth. Lists are replaced.
func Overlay(desired, observed any) any {
	members, isObject := desired.(Object)
	if !isObject {
		return Clone(desired)
	}
	out := Clone(AsObject(observed))
	for key, member := range members {
		out[key] = Overlay(member, out[key])
	}
	return out
}

// HasStrings tells whether an object, such as a resource's labels, has each of the keys with its value.
func HasStrings(object any, required map[string]string) bool {
	return lo.EveryBy(lo.Keys(required), func(key string) bool { return AsObject(object)[key] == required[key] })
}
