package schema

import (
	"encoding/json"
	"slices"
	"strings"

	"cloudkube/clusters/internal/jsondoc"
)

// Differ holds the options of a task that bear on comparing and merging.
type Differ struct {
	KeepLabels bool // purge_labels: false
}

// satisfied tells whether the live value already is what the task wants.
func (p Differ) satisfied(f *Field, want, have any) bool {
	if f.Mode == Initial || f.ZeroIsAuto && f.isZero(want) {
		return true
	}
	have = f.orDefault(have)
	switch f.Kind {
	case Block:
		for name, member := range jsondoc.AsObject(want) {
			if !p.satisfied(f.Child(name), member, jsondoc.AsObject(have)[name]) {
				return false
			}
		}
		return true
	case Map:
		return p.mapSatisfied(f, jsondoc.AsObject(want), jsondoc.AsObject(have))
	case Document:
		return jsondoc.IsSubset(want, have)
	case List:
		return p.listSatisfied(f, jsondoc.AsList(want), jsondoc.AsList(have))
	default:
		return f.sameScalar(want, have)
	}
}

func (p Differ) mapSatisfied(f *Field, want, have jsondoc.Object) bool {
	for key, value := range want {
		if live, exists := have[key]; !exists || !p.satisfied(f.Elem, value, live) {
			return false
		}
	}
	for key := range have {
		if _, wanted := want[key]; !wanted && !p.tolerates(f, key) {
			return false
		}
	}
	return true
}

func (p Differ) listSatisfied(f *Field, want, have []any) bool {
	if !f.unordered() {
		return slices.EqualFunc(want, have, func(w, h any) bool { return p.satisfied(f.Elem, w, h) })
	}
	for _, entry := range want {
		live := f.counterpart(entry, have)
		if live == nil || !p.satisfied(f.Elem, entry, live) || f.Whole && !p.satisfied(f.Elem, f.Elem.writablePart(live), entry) {
			return false
		}
	}
	return !slices.ContainsFunc(f.unnamed(want, have), func(live any) bool { return !p.tolerates(f, f.entryName(live)) })
}

// keeps tells whether an update carries along a live entry that the task does not name.
func (p Differ) keeps(f *Field, name string) bool {
	return f.Labels && p.KeepLabels || matchesAny(f.CloudAdds, name)
}

// tolerates tells whether a live entry that the task does not name is no difference.
func (p Differ) tolerates(f *Field, name string) bool {
	return p.keeps(f, name) || matchesAny(f.Implied, name)
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, open := strings.CutSuffix(pattern, "*")
		if inner, anyStart := strings.CutPrefix(prefix, "*"); anyStart {
			return strings.Contains(name, inner)
		}
		return name == pattern || open && strings.HasPrefix(name, prefix)
	})
}

func (f *Field) sameScalar(want, have any) bool {
	switch f.Kind {
	case Int, Int64, Float:
		return jsondoc.EqualNumbers(want, have)
	case Bool:
		return (want == true) == (have == true)
	case Raw, Block:
		return jsondoc.Equal(want, have)
	default:
		w, h := jsondoc.Text(want), jsondoc.Text(have)
		if w == h || slices.Contains(f.Same, w) && slices.Contains(f.Same, h) || f.isZero(want) && f.isZero(have) {
			return true
		}
		equal := formats[f.Format].equal
		return equal != nil && equal(w, h)
	}
}

// isZero also knows an enum's first value, which Google's APIs omit like any other zero.
func (f *Field) isZero(value any) bool {
	return jsondoc.IsZero(value) || f.Kind == Int64 && value == "0" || len(f.Enum) > 0 && value == f.Enum[0] && value == strings.ToUpper(f.Enum[0])
}

// orDefault gives the meaning of a value that the cloud omitted.
func (f *Field) orDefault(have any) any {
	if f.Default != nil && (have == nil || f.Enum != nil && f.isZero(have)) {
		return f.Default
	}
	return have
}

// zero is the value that an omitted field shows as in a change.
func (f *Field) zero() any {
	switch f.Kind {
	case Bool:
		return false
	case Int, Float:
		return json.Number("0")
	case List:
		return []any{}
	case Map:
		return jsondoc.Object{}
	default:
		return nil
	}
}

func (f *Field) unordered() bool { return f.Set || f.Keys != nil }

// sameEntry tells whether two entries of an unordered list are about the same thing.
func (f *Field) sameEntry(want, have any) bool {
	if f.Keys == nil {
		return f.Elem.sameScalar(want, have)
	}
	return !slices.ContainsFunc(f.Keys, func(key string) bool {
		return !f.Child(key).sameScalar(jsondoc.Get(want, key), jsondoc.Get(have, key))
	})
}

// counterpart returns the live entry that a wanted one is about, or nil.
func (f *Field) counterpart(entry any, have []any) any {
	if i := slices.IndexFunc(have, func(live any) bool { return f.sameEntry(entry, live) }); i >= 0 {
		return have[i]
	}
	return nil
}

// unnamed returns the live entries that no wanted entry is about.
func (f *Field) unnamed(want, have []any) []any {
	return slices.DeleteFunc(slices.Clone(have), func(live any) bool {
		return slices.ContainsFunc(want, func(entry any) bool { return f.sameEntry(entry, live) })
	})
}

func (f *Field) entryName(entry any) string {
	if f.Keys != nil {
		return jsondoc.Text(jsondoc.Get(entry, f.Keys[0]))
	}
	return jsondoc.Text(entry)
}

func (f *Field) identity(entry any) string {
	if f.Keys == nil {
		return jsondoc.Format(entry)
	}
	keys := make([]any, len(f.Keys))
	for i, key := range f.Keys {
		keys[i] = jsondoc.Text(jsondoc.Get(entry, key))
	}
	return jsondoc.Format(keys)
}

func (f *Field) sorted(set any) []any {
	entries := append([]any{}, jsondoc.AsList(set)...)
	slices.SortStableFunc(entries, func(a, b any) int { return strings.Compare(f.identity(a), f.identity(b)) })
	return entries
}
