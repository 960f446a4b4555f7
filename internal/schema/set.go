package schema

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
)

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

// hashScalar gives the same text for values that are equal. Unequal values can share one too.
func (f *Field) hashScalar(value any) string {
	switch text, format := jsondoc.Text(value), formats[f.Format]; {
	case f.Kind == Block:
		return jsondoc.Format(value)
	case f.Kind != String || f.isZero(value) || f.Same != nil || format.equal != nil && format.canonical == nil:
		return ""
	case format.canonical != nil:
		return format.canonical(text)
	default:
		return text
	}
}

func (f *Field) hashEntry(entry any) string {
	if f.Keys == nil {
		return f.Elem.hashScalar(entry)
	}
	return strings.Join(lo.Map(f.Keys, func(key string, _ int) string { return f.Child(key).hashScalar(jsondoc.Get(entry, key)) }), " ")
}

// indexEntries returns a function that finds the entry of list which corresponds to another, or nil. It keeps comparing two sets linear.
func (f *Field) indexEntries(list []any) func(entry any) any {
	buckets := lo.GroupBy(list, f.hashEntry)
	return func(entry any) any {
		return lo.FindOrElse(buckets[f.hashEntry(entry)], nil, func(other any) bool { return f.sameEntry(entry, other) || f.sameEntry(other, entry) })
	}
}

// extraEntries returns the entries of list that have no corresponding entry in base.
func (f *Field) extraEntries(base, list any) []any {
	find := f.indexEntries(jsondoc.AsList(base))
	return lo.Filter(jsondoc.AsList(list), func(entry any, _ int) bool { return find(entry) == nil })
}
