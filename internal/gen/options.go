package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/schema"
)

// optionWriter documents a tree of options.
type optionWriter struct {
	*yamlWriter
	texts map[string]string
	used  map[string]bool
	// undocumented collects the top-level options that lack a hand-written text.
	undocumented []string
}

func (w *optionWriter) options(depth int, key string, fields []*schema.Field) {
	fields = slices.DeleteFunc(slices.Clone(fields), func(f *schema.Field) bool { return !f.Writable() })
	if len(fields) == 0 {
		return
	}
	w.line(depth, "%s:", key)
	for _, f := range fields {
		w.line(depth+1, "%s:", scalar(f.Option))
		w.option(depth+2, f)
	}
}

func (w *optionWriter) option(depth int, f *schema.Field) {
	var texts []string
	if text := w.text(f); text != "" {
		texts = append(texts, text)
	} else if f.OptionPath() == f.Option || !isCloudField(f) {
		w.undocumented = append(w.undocumented, f.OptionPath())
	}
	if facts := strings.Join(facts(f), " "); facts != "" {
		texts = append(texts, facts)
	}
	w.paragraphs(depth, "description", texts...)
	w.line(depth, "type: %s", ansibleType(f))
	if f.Kind == schema.List && !f.Pairs {
		w.line(depth, "elements: %s", ansibleType(f.Elem))
	}
	if f.Required && len(f.Env) == 0 && options.ProfileKeys(f) == nil {
		w.line(depth, "required: true")
	}
	if f.Fallback != nil && f.Kind == schema.List {
		w.list(depth, "default", []string{jsondoc.Text(f.Fallback)})
	} else if f.Fallback != nil {
		w.line(depth, "default: %v", f.Fallback)
	}
	w.list(depth, "aliases", f.Aliases)
	w.list(depth, "choices", f.Item().Enum)
	if f.Kind != schema.Map && !f.Pairs {
		w.options(depth, "suboptions", f.Item().Fields)
	}
}

func (w *optionWriter) text(f *schema.Field) string {
	for _, key := range []string{f.OptionPath(), f.Parent.Type + "." + f.Name} {
		if text := w.texts[key]; text != "" {
			w.used[key] = true
			return text
		}
	}
	return ""
}

// isCloudField tells a field of the API's body from a fixed option, whose root has no type.
func isCloudField(f *schema.Field) bool {
	for f.Parent != nil {
		f = f.Parent
	}
	return f.Type != ""
}

func isVirtual(f *schema.Field) bool { return f != nil && (f.Virtual != "" || isVirtual(f.Parent)) }

func ansibleType(f *schema.Field) string {
	switch {
	case f.Format == "path":
		return "path"
	case f.Pairs, f.Kind == schema.String && strings.HasPrefix(f.Format, "link"):
		return "raw"
	}
	return map[schema.Kind]string{
		schema.Block: "dict", schema.Map: "dict", schema.List: "list", schema.String: "str", schema.Bool: "bool",
		schema.Int: "int", schema.Int64: "int", schema.Float: "float", schema.Raw: "raw", schema.Document: "raw",
	}[f.Kind]
}

var formatNotes = map[string]string{
	"link":        "Takes a name, a path, a URL or a registered result.",
	"link_name":   "Takes a name, a path, a URL or a registered result.",
	"link_path":   "Takes a name, a path, a URL or a registered result.",
	"cidr_or_len": "Takes a range, or only its size, such as C(/20).",
	"version":     "Quote it, because YAML reads 1.30 as 1.3.",
	"time_of_day": "A time of day in UTC, such as C(03:00).",
	"timestamp":   "An RFC 3339 time, such as C(2030-01-31T04:00:00Z).",
	"duration":    "Seconds, or a duration such as C(1h30m).",
	"oauth_scope": "Takes URLs or gcloud's short names, such as C(cloud-platform).",
}

// facts says what the schema knows of a field.
func facts(f *schema.Field) []string {
	var out []string
	add := func(applies bool, format string, args ...any) {
		if applies {
			out = append(out, fmt.Sprintf(format, args...))
		}
	}
	if isCloudField(f) {
		add(!isVirtual(f), "API field C(%s).", f.Name)
		add(lifecycle(f) != "", "%s", lifecycle(f))
	}
	add(f.Required && options.ProfileKeys(f) != nil, "Required, unless a profile gives it.")
	add(f.Deprecated, "The API marks it as deprecated.")
	add(formatNotes[f.Format] != "", "%s", formatNotes[f.Format])
	add(f.Pairs, "A mapping, or a list of C(key) and C(value).")
	add(f.Set || f.Keys != nil, "Order does not matter.")
	add(f.Labels && f.Route != nil, "Entries that are not listed are removed, unless I(purge_labels) is false.")
	add(f.AddOnly, "What has been turned on cannot be turned off.")
	add(len(f.Env) > 0, "Falls back to the environment variable C(%s).", strings.Join(f.Env, ") or C("))
	if f.Kind == schema.Map && f.Elem.Kind == schema.Block {
		var keys []string
		for member := range f.All() {
			keys = append(keys, strings.TrimPrefix(member.OptionPath(), f.OptionPath()+"."))
		}
		add(true, "Each value is a mapping that can hold C(%s).", strings.Join(keys, "), C("))
	}
	return out
}

// lifecycle says what a change does. A block whose members differ in that leaves it to them.
func lifecycle(f *schema.Field) string {
	own := effect(f)
	if f.Kind != schema.Block {
		return own
	}
	shared := ""
	for member := range f.All() {
		if !member.Writable() || member.Kind == schema.Block {
			continue
		}
		if shared = cmp.Or(shared, effect(member)); shared != effect(member) {
			return ""
		}
	}
	return cmp.Or(shared, own)
}

func effect(f *schema.Field) string {
	switch {
	case f.Mode == schema.Initial:
		return "Used at creation, and not compared afterwards."
	case f.Route == nil:
		return "Set at creation only; a later difference fails the task."
	case f.Disrupts == schema.Always:
		return "A change recreates or removes nodes."
	case f.OftenFixed:
		return "A change is sent, but most releases refuse it after creation."
	case f.Disrupts == schema.OnGrowth:
		return "Changes in place; a new entry drains machines."
	case f.Disrupts == schema.OnShrink && f.Parent.Disrupts != schema.OnShrink:
		return "Changes in place; less of it removes nodes."
	}
	return "Changes in place."
}
