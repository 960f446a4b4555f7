package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
)

// Decoded is a task's options in the API's spelling and types.
type Decoded struct {
	Value    jsondoc.Object
	Errors   []error
	Warnings []string
	Secrets  []string        // the values of secret options, for scrubbing the output
	FromEnv  map[string]bool // the paths of the options that the environment supplied
}

// Decode renames and converts a task's options, and collects every error. Value holds only the valid options.
func (f *Field) Decode(args jsondoc.Object, getenv func(string) string) Decoded {
	d := decoder{getenv: getenv, Decoded: Decoded{FromEnv: map[string]bool{}}}
	d.Value = d.block(f, args, "")
	d.conflicts(f, d.Value)
	return d.Decoded
}

// DecodeAt is Decode for a block that is the value of the option prefix. It ignores the environment.
func (f *Field) DecodeAt(prefix string, given any) Decoded {
	d := decoder{getenv: func(string) string { return "" }}
	d.Value = jsondoc.AsObject(d.value(f, given, prefix))
	d.conflicts(f, d.Value)
	return d.Decoded
}

// maxEntries bounds a list, so that a mistake in a template cannot exhaust the memory.
const maxEntries = 10000

type decoder struct {
	Decoded
	getenv   func(string) string
	variable string // set while a value from the environment is decoded
}

func (d *decoder) errorf(path, format string, args ...any) {
	d.Errors = append(d.Errors, &OptionError{Path: path, Message: fmt.Sprintf(format, args...), Variable: d.variable})
}

// value returns nil for a value that is invalid or counts as omitted.
func (d *decoder) value(f *Field, given any, path string) any {
	if secret, isText := given.(string); isText && f.Secret {
		d.Secrets = append(d.Secrets, strings.TrimSpace(secret))
	}
	if f.Refuse != "" {
		if !jsondoc.IsZero(given) {
			d.errorf(path, "%s", f.Refuse)
		}
		return nil
	}
	value, err := d.convert(f, given, path)
	if err != nil {
		d.errorf(path, "%s", err)
		return nil
	}
	return value
}

func (d *decoder) convert(f *Field, given any, path string) (any, error) {
	switch f.Kind {
	case Block, Map:
		if list := jsondoc.AsList(given); len(list) == 1 && f.Kind == Block {
			given = list[0] // as Terraform and Crossplane write a block
		}
		mapping, err := asMapping(given)
		if err != nil {
			return nil, fmt.Errorf("%w%s", err, f.memberHint())
		}
		if f.Kind == Map {
			d.warnOfNullLabels(f, mapping, path)
			return d.entries(f, mapping, path), nil
		}
		return d.block(f, mapping, path+"."), nil
	case List:
		if pairs, isMapping := f.pairs(given); isMapping {
			d.warnOfNullLabels(f, jsondoc.AsObject(given), path)
			given = pairs
		}
		list, err := asList(given, f.Elem.Kind == Block && f.NamedBy == "")
		if err != nil {
			return nil, err
		}
		if text, isText := given.(string); isText && len(list) == 0 && !strings.Contains(text, "[") && f.Route != nil {
			d.Warnings = append(d.Warnings, path+" is an empty text, which is read as the empty list []. To leave the list as it is, omit the option")
		}
		if len(list) > maxEntries {
			return nil, fmt.Errorf("has more than %d entries", maxEntries)
		}
		return d.list(f, list, path), nil
	case Raw:
		return given, nil
	case Document:
		if given == "" {
			return nil, nil
		}
		return asMapping(given)
	default:
		if successor, retired := f.Retired[strings.ToLower(strings.TrimSpace(jsondoc.Text(given)))]; retired {
			d.Warnings = append(d.Warnings, fmt.Sprintf("%s: %s is retired; using its successor %s", path, given, successor))
			given = successor
		}
		return f.scalar(given)
	}
}

func (d *decoder) block(f *Field, given jsondoc.Object, prefix string) jsondoc.Object {
	out := jsondoc.Object{}
	givenAs := map[*Field]string{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		child := f.Member(key)
		switch {
		case child == nil:
			d.errorf(prefix+key, "unknown option%s", f.suggest(key))
		case given[key] == nil:
		case !child.Writable():
			d.errorf(prefix+child.Option, "is set by the cloud and cannot be given")
		default:
			value := d.value(child, given[key], prefix+child.Option)
			if first, twice := givenAs[child]; twice && jsondoc.Format(value) != jsondoc.Format(out[child.Name]) {
				d.errorf(prefix+child.Option, "is given twice with different values, as %s and as %s", first, key)
			}
			givenAs[child] = key
			if value != nil {
				out[child.Name] = value
			}
		}
	}
	for _, child := range f.Fields {
		if _, wasGiven := givenAs[child]; !wasGiven {
			d.applyDefault(child, out, prefix+child.Option)
		}
	}
	if groups := f.chosenMembers(out); len(groups) > 1 {
		d.errorf(prefix+groups[0].Option, "cannot be given together with %s", groups[1].Option)
	}
	return out
}

// applyDefault sets an omitted option from the environment or its fallback.
func (d *decoder) applyDefault(f *Field, out jsondoc.Object, path string) {
	given, source := f.Fallback, ""
	// A block such as api_endpoints gets its members from the environment even when it is omitted.
	if len(f.Fields) > 0 && !slices.ContainsFunc(f.Fields, func(member *Field) bool { return member.Env == nil }) {
		given = jsondoc.Object{}
	}
	for _, variable := range f.Env {
		if value := d.getenv(variable); value != "" {
			given, source = value, variable
			d.FromEnv[path] = true
			break
		}
	}
	switch {
	case given != nil:
		outer := d.variable
		d.variable = source
		if value := d.value(f, given, path); value != nil {
			out[f.Name] = value
		}
		d.variable = outer
	case f.Required && len(f.Env) > 0:
		d.errorf(path, "is required; give it or set %s", f.Env[0])
	case f.Required:
		d.errorf(path, "is required")
	}
}

// warnOfNullLabels catches an unset variable, which would remove a live label.
func (d *decoder) warnOfNullLabels(f *Field, given jsondoc.Object, path string) {
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if f.Labels && given[key] == nil {
			d.Warnings = append(d.Warnings, fmt.Sprintf("%s[%s] is null, so it counts as omitted, and a purge removes it", path, quote(key)))
		}
	}
}

func (d *decoder) entries(f *Field, given jsondoc.Object, path string) jsondoc.Object {
	out := jsondoc.Object{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		at := fmt.Sprintf("%s[%s]", path, quote(key))
		if read := formats[f.KeyFormat].read; read != nil {
			if _, err := read(key); err != nil {
				d.errorf(at, "%s", err)
			}
		}
		if given[key] == nil {
			if f.keepsNulls() {
				out[key] = nil
			}
			continue
		}
		if value := d.value(f.Elem, given[key], at); value != nil {
			out[key] = value
		}
	}
	return out
}

// keepsNulls tells that a map, or each map of a list, holds another module's options, which judges their nulls itself.
func (f *Field) keepsNulls() bool {
	return f != nil && (f.Tag.Get("keeps_nulls") == "true" || f.Parent.keepsNulls())
}

func (d *decoder) list(f *Field, given []any, path string) []any {
	out := make([]any, 0, len(given))
	seen := map[string]any{}
	for i, entry := range given {
		at := fmt.Sprintf("%s[%d]", path, i)
		if entry == nil {
			// Dropping it would remove a live entry because of an unset variable.
			d.errorf(at, "is null")
			continue
		}
		if _, isBlock := entry.(jsondoc.Object); !isBlock && f.NamedBy != "" {
			entry = jsondoc.Object{f.NamedBy: entry}
		}
		value := d.value(f.Elem, entry, at)
		if value == nil {
			continue
		}
		if f.unordered() {
			identity := f.identity(value)
			if earlier, repeated := seen[identity]; repeated {
				if jsondoc.Format(earlier) != jsondoc.Format(value) {
					d.errorf(at, "repeats an earlier entry's %s with other values", SnakeCase(strings.Join(f.Keys, " and ")))
				}
				continue
			}
			seen[identity] = value
		}
		out = append(out, value)
	}
	return out
}

func (d *decoder) conflicts(root *Field, block jsondoc.Object) {
	for f := range root.All() {
		if f.Conflicts != "" && !jsondoc.IsZero(jsondoc.Get(block, f.Path())) && !jsondoc.IsZero(jsondoc.Get(block, f.Conflicts)) {
			d.errorf(f.OptionPath(), "cannot be given together with %s", root.Find(f.Conflicts).OptionPath())
		}
	}
}

// Member finds a member by any spelling that a task may use.
func (f *Field) Member(key string) *Field {
	snake := SnakeCase(key)
	return lo.FindOrElse(f.Fields, nil, func(child *Field) bool {
		return snake == child.Option || key == child.Name || slices.Contains(child.Aliases, key)
	})
}

// chosenMembers returns the first member that block sets in each exclusive group.
func (f *Field) chosenMembers(block jsondoc.Object) []*Field {
	var used []*Field
	for _, group := range f.OneOf {
		for _, name := range group {
			if _, isBlock := block[name].(jsondoc.Object); isBlock || !jsondoc.IsZero(block[name]) {
				used = append(used, f.Child(name))
				break
			}
		}
	}
	return used
}
