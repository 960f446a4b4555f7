package schema

import (
	"encoding/json"
	"slices"
	"strings"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/semver"
)

// Differ holds the task options that affect comparing and merging.
type Differ struct {
	KeepLabels bool // purge_labels: false
	// ExactVersions makes a version that names a patch differ from a newer one, where it is otherwise a minimum.
	ExactVersions bool
	initial       bool // compares the Initial fields too
}

// upToDate tells whether the observed value already matches the desired one.
func (d Differ) upToDate(f *Field, desired, observed any) bool {
	if f.Mode == Initial && !d.initial || f.NeverCompared || f.ZeroIsAuto && f.isZero(desired) {
		return true
	}
	if observed == nil && f.omittedIsUnknown() {
		return false
	}
	desired, observed = f.orDefault(desired), f.orDefault(observed)
	switch f.Kind {
	case Block:
		for name, member := range jsondoc.AsObject(desired) {
			if !d.upToDate(f.Child(name), member, jsondoc.AsObject(observed)[name]) {
				return false
			}
		}
		return !f.displacesBlock(jsondoc.AsObject(desired), jsondoc.AsObject(observed))
	case Map:
		return d.mapUpToDate(f, jsondoc.AsObject(desired), jsondoc.AsObject(observed))
	case Document:
		return jsondoc.IsSubset(desired, observed)
	case List:
		return d.listUpToDate(f, jsondoc.AsList(desired), jsondoc.AsList(observed))
	default:
		return f.sameScalar(desired, observed) && !d.downgrades(f, desired, observed)
	}
}

func (d Differ) downgrades(f *Field, desired, observed any) bool {
	return d.ExactVersions && f.Format == "version" && semver.Overshoots(jsondoc.Text(observed), jsondoc.Text(desired))
}

func (d Differ) mapUpToDate(f *Field, desired, observed jsondoc.Object) bool {
	for key, value := range desired {
		if live, exists := observed[key]; !exists || !d.upToDate(f.Elem, value, live) || f.Whole && !d.upToDate(f.Elem, f.Elem.WritablePart(live), value) {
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
	find := f.indexEntries(observed)
	for _, entry := range desired {
		live := find(entry)
		if live == nil || !d.upToDate(f.Elem, entry, live) || f.Whole && !d.upToDate(f.Elem, f.Elem.WritablePart(live), entry) {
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
		format := formats[f.Format]
		if format.equal != nil {
			return format.equal(a, b)
		}
		return format.canonical != nil && format.canonical(a) == format.canonical(b)
	}
}

// isZero also counts an enum's first value, which Google's APIs omit like any other zero.
func (f *Field) isZero(value any) bool {
	return jsondoc.IsZero(value) || f.Kind == Int64 && value == "0" || len(f.Enum) > 0 && value == f.Enum[0] && value == strings.ToUpper(f.Enum[0])
}

// orDefault replaces a value that stands for the field's default with that default.
func (f *Field) orDefault(value any) any {
	if f.Default != nil && (value == nil || (f.Enum != nil || f.lacksEmptyForm()) && f.isZero(value)) {
		return f.Default
	}
	return value
}

// omittedIsUnknown tells that a read without the field says nothing of its value.
func (f *Field) omittedIsUnknown() bool {
	return f.Unreported && f.Kind != Block || f.Sparse && (f.Kind == Bool || f.Kind == Int)
}

// lacksEmptyForm tells that the API refuses an empty text for the field, which can only be left out.
func (f *Field) lacksEmptyForm() bool { return f.Format == "duration" || f.Format == "timestamp" }

// zero is how a change displays an omitted field.
func (f *Field) zero() any {
	if f.omittedIsUnknown() {
		return nil
	}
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
