package schema

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
)

// Differ holds the task options that affect comparing and merging.
type Differ struct {
	KeepLabels bool // purge_labels: false
}

// upToDate tells whether the observed value already matches the desired one.
func (d Differ) upToDate(f *Field, desired, observed any) bool {
	if f.Mode == Initial || f.ZeroIsAuto && f.isZero(desired) {
		return true
	}
	observed = f.orDefault(observed)
	switch f.Kind {
	case Block:
		for name, member := range jsondoc.AsObject(desired) {
			if !d.upToDate(f.Child(name), member, jsondoc.AsObject(observed)[name]) {
				return false
			}
		}
		return true
	case Map:
		return d.mapUpToDate(f, jsondoc.AsObject(desired), jsondoc.AsObject(observed))
	case Document:
		return jsondoc.IsSubset(desired, observed)
	case List:
		return d.listUpToDate(f, jsondoc.AsList(desired), jsondoc.AsList(observed))
	default:
		return f.sameScalar(desired, observed)
	}
}

func (d Differ) mapUpToDate(f *Field, desired, observed jsondoc.Object) bool {
	for key, value := range desired {
		if live, exists := observed[key]; !exists || !d.upToDate(f.Elem, value, live) {
			return false
		}
	}
	for key := range observed {
		if _, listed := desired[key]; !listed && !d.ignores(f, key) {
			return false
		}
	}
	return true
}

func (d Differ) listUpToDate(f *Field, desired, observed []any) bool {
	if !f.unordered() {
		return slices.EqualFunc(desired, observed, func(entry, live any) bool { return d.upToDate(f.Elem, entry, live) })
	}
	for _, entry := range desired {
		live := f.findEntry(entry, observed)
		if live == nil || !d.upToDate(f.Elem, entry, live) || f.Whole && !d.upToDate(f.Elem, f.Elem.writablePart(live), entry) {
			return false
		}
	}
	return !slices.ContainsFunc(f.extraEntries(desired, observed), func(live any) bool { return !d.ignores(f, f.entryName(live)) })
}

// preserves tells whether an update sends back an observed entry that the task omits.
func (d Differ) preserves(f *Field, name string) bool {
	return f.Labels && d.KeepLabels || matchesAny(f.CloudAdds, name)
}

// ignores tells whether an observed entry that the task omits is left out of the comparison.
func (d Differ) ignores(f *Field, name string) bool {
	return d.preserves(f, name) || matchesAny(f.Implied, name)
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

func (f *Field) sameScalar(desired, observed any) bool {
	switch f.Kind {
	case Int, Int64, Float:
		return jsondoc.EqualNumbers(desired, observed)
	case Bool:
		return (desired == true) == (observed == true)
	case Raw, Block:
		return jsondoc.Equal(desired, observed)
	default:
		a, b := jsondoc.Text(desired), jsondoc.Text(observed)
		if a == b || slices.Contains(f.Same, a) && slices.Contains(f.Same, b) || f.isZero(desired) && f.isZero(observed) {
			return true
		}
		equal := formats[f.Format].equal
		return equal != nil && equal(a, b)
	}
}

// isZero also counts an enum's first value, which Google's APIs omit like any other zero.
func (f *Field) isZero(value any) bool {
	return jsondoc.IsZero(value) || f.Kind == Int64 && value == "0" || len(f.Enum) > 0 && value == f.Enum[0] && value == strings.ToUpper(f.Enum[0])
}

// orDefault replaces a value that the cloud omitted with the field's default.
func (f *Field) orDefault(observed any) any {
	if f.Default != nil && (observed == nil || f.Enum != nil && f.isZero(observed)) {
		return f.Default
	}
	return observed
}

// zero is how a change displays an omitted field.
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

// sameEntry tells whether two entries of an unordered list have the same keys or, without keys, the same value.
func (f *Field) sameEntry(desired, observed any) bool {
	if f.Keys == nil {
		return f.Elem.sameScalar(desired, observed)
	}
	return !slices.ContainsFunc(f.Keys, func(key string) bool {
		return !f.Child(key).sameScalar(jsondoc.Get(desired, key), jsondoc.Get(observed, key))
	})
}

// findEntry returns the observed entry that corresponds to a desired one, or nil.
func (f *Field) findEntry(entry any, observed []any) any {
	return lo.FindOrElse(observed, nil, func(live any) bool { return f.sameEntry(entry, live) })
}

// extraEntries returns the entries of list that have no corresponding entry in base.
func (f *Field) extraEntries(base, list any) []any {
	return lo.Reject(jsondoc.AsList(list), func(candidate any, _ int) bool {
		return slices.ContainsFunc(jsondoc.AsList(base), func(entry any) bool { return f.sameEntry(entry, candidate) })
	})
}

func (f *Field) entryName(entry any) string {
	if f.Keys != nil {
		return jsondoc.Text(jsondoc.Get(entry, f.Keys[0]))
	}
	return jsondoc.Text(entry)
}

// identity returns a key for sorting and deduplicating the entries of an unordered list.
func (f *Field) identity(entry any) string {
	if f.Keys == nil {
		return jsondoc.Format(entry)
	}
	return jsondoc.Format(lo.Map(f.Keys, func(key string, _ int) string { return jsondoc.Text(jsondoc.Get(entry, key)) }))
}

func (f *Field) sorted(set any) []any {
	entries := append([]any{}, jsondoc.AsList(set)...)
	slices.SortStableFunc(entries, func(a, b any) int { return strings.Compare(f.identity(a), f.identity(b)) })
	return entries
}
