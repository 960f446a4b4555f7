package conformance

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// cloudLeaves returns the module's cloud fields that change as a whole: all but blocks, and nothing inside lists.
func cloudLeaves(m ansible.Module) []*schema.Field {
	var leaves []*schema.Field
	var visit func(f *schema.Field)
	visit = func(f *schema.Field) {
		switch {
		case !f.Writable():
		case f.Kind == schema.Block && len(f.Fields) > 0:
			for _, member := range f.Fields {
				visit(member)
			}
		default:
			leaves = append(leaves, f)
		}
	}
	for _, f := range m.Schema().Fields {
		if f.Parent.Type != "" {
			visit(f)
		}
	}
	return leaves
}

// pathCases tells the generated test what the cloud demands and a schema cannot know.
// Both maps go by option path; setups also by any prefix of one.
type pathCases struct {
	module ansible.Module
	start  func(t *testing.T) (*world, object)
	// base, if set, gives the options that every creation needs, for the path at hand.
	base func(path string) object
	// setups are options that the resource is created with.
	setups map[string]string
	// changes replace the generated change.
	changes map[string]string
	// elsewhere are the paths that need a test of their own, such as a rename.
	elsewhere []string
	// zeroRefused are the paths whose empty value only the server can judge, with a part of its answer.
	zeroRefused map[string]string
}

func (c pathCases) run(t *testing.T) {
	t.Helper()
	requireAnswers(t, c.module)
	used := map[string]bool{}
	for _, f := range cloudLeaves(c.module) {
		path := f.OptionPath()
		if f.Route == nil {
			require.Contains(t, []schema.Mode{schema.Initial, schema.Immutable}, f.Mode, "%s has neither a route nor a mode", path)
			continue
		}
		if slices.ContainsFunc(c.elsewhere, func(prefix string) bool { return strings.HasPrefix(path+".", prefix+".") }) {
			continue
		}
		var setups []string
		for prefix, setup := range c.setups {
			if strings.HasPrefix(path+".", prefix+".") {
				used[prefix], setups = true, append(setups, setup)
			}
		}
		used[path] = true
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			w, identity := c.start(t)
			creation := deepMerge(identity, args(setups...))
			if c.base != nil {
				creation = deepMerge(c.base(path), creation)
			}
			live := w.ok(c.module, creation).result
			change := object{}
			if jsondoc.Put(change, path, sample(f, jsondoc.Get(live, f.Path()))); c.changes[path] != "" {
				change = args(c.changes[path])
			}
			switch task := deepMerge(identity, change); {
			case len(f.Enum) == 2 && f.Default == f.Enum[1]:
				w.same(c.module, task) // its one value is the default
			case f.OftenFixed:
				w.fails(c.module, task, "Most releases fix "+path)
			default:
				w.ClearDisruptions()
				applied := w.converge(c.module, task)
				require.Contains(t, applied.paths(), path)
				require.True(t, applied.disruptive() || len(w.Disruptions()) == 0, "recreates_nodes is false, but %v", w.Disruptions())
				c.setZero(w, identity, f)
			}
		})
	}
	for _, table := range []map[string]string{c.setups, c.changes, c.zeroRefused} {
		for path := range table {
			require.True(t, used[path], "%s is no routed path", path)
		}
	}
}

// setZero gives a field that has a value its zero. That must be applied, mean what is there already, or be refused before any write.
func (c pathCases) setZero(w *world, identity object, f *schema.Field) {
	w.t.Helper()
	zero := object{}
	if jsondoc.Put(zero, f.OptionPath(), zeroOf(f)); zeroOf(f) == nil {
		return
	}
	task := deepMerge(identity, zero)
	if answer := c.zeroRefused[f.OptionPath()]; answer != "" {
		w.fails(c.module, task, answer)
		return
	}
	w.ClearDisruptions()
	out := w.run(c.module, task)
	if out.failed() {
		require.Empty(w.t, out.writes(), "the zero value failed after a write: %s", out.msg())
		return
	}
	require.True(w.t, out.disruptive() || len(w.Disruptions()) == 0, "recreates_nodes is false for the zero value, but %v", w.Disruptions())
	w.same(c.module, task)
}

// zeroOf returns nil for an enum without an unspecified value.
func zeroOf(f *schema.Field) any {
	if f.Kind == schema.String && f.Enum != nil {
		return lo.Ternary[any](hasUnspecified(f), f.Enum[0], nil)
	}
	return map[schema.Kind]any{
		schema.String: "", schema.Bool: false, schema.Int: 0, schema.Int64: 0, schema.Float: 0, schema.List: []any{}, schema.Map: object{},
	}[f.Kind]
}

func hasUnspecified(f *schema.Field) bool {
	return len(f.Enum) > 0 && (strings.Contains(f.Enum[0], "UNSPECIFIED") || strings.Contains(f.Enum[0], "UNKNOWN"))
}

func deepMerge(base, more object) object {
	merged := jsondoc.Clone(base)
	for key, value := range more {
		below, isBlock := merged[key].(object)
		if above, alsoBlock := value.(object); isBlock && alsoBlock {
			value = deepMerge(below, above)
		}
		merged[key] = value
	}
	return merged
}

// fieldSamples are for the fields whose range is narrower than their type's.
var fieldSamples = object{
	"podPidsLimit": 2048, "imageGcHighThresholdPercent": 84, "cpuManagerPolicy": "static", "cpuCfsQuotaPeriod": "50ms",
	"containerLogMonitorInterval": "30s", "workloadPool": "demo-project.svc.id.goog",
}

var formatSamples = map[string]string{
	"cidr": "198.51.100.0/24", "ip_or_cidr": "198.51.100.0/24", "time_of_day": "04:00", "timestamp": "2031-01-01T00:00:00Z", "duration": "3600s", "go_duration": "90s",
	"recurrence": "FREQ=WEEKLY;BYDAY=SA,SU", "oauth_scope": "cloud-platform", "ip": "10.0.0.40", "network": "10.0.3.0/24", "proxy_url": "http://proxy",
	"ip_or_network": "10.0.3.0/24", "decimal": "0.5", "base64": "ZWNobw==",
}

// sample returns a value of the field's type that differs from the live one.
func sample(f *schema.Field, live any) any {
	if live == nil {
		live = f.Default
	}
	if live == nil && f.Parent != nil {
		live = jsondoc.Get(f.Parent.Default, f.Name)
	}
	if value, known := fieldSamples[f.Name]; known {
		return value
	}
	switch f.Kind {
	case schema.Block:
		block := object{}
		for _, member := range f.Fields {
			laterGroup := len(f.OneOf) > 0 && slices.Contains(slices.Concat(f.OneOf[1:]...), member.Name)
			if member.Writable() && !laterGroup {
				block[member.Option] = sample(member, nil)
			}
		}
		return block
	case schema.Map:
		return object{"sample": sample(f.Elem, nil)}
	case schema.List:
		return []any{sample(f.Elem, nil)}
	case schema.Bool:
		return live != true
	case schema.Int, schema.Int64:
		return jsondoc.Number(live) + 1
	case schema.Float:
		return jsondoc.Number(live) + 0.5
	default:
		for _, choice := range f.Enum[min(1, len(f.Enum)):] {
			if choice != live || len(f.Enum) == 2 {
				return choice
			}
		}
		if value, known := formatSamples[f.Format]; known {
			return value
		}
		return fmt.Sprint("sample", len(jsondoc.Text(live)))
	}
}
