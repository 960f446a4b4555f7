package conformance

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// seeded fixes rapid's seed and number of cases, unless the command line sets them.
func seeded(cases string) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": cases, "rapid.nofailfile": "true", "rapid.shrinktime": "1s"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = f.Value.Set(value)
		}
	}
}

// drawWish picks some of a module's fields that change in place, and gives each a value.
func drawWish(r *rapid.T, s subject) object {
	leaves := slices.DeleteFunc(cloudLeaves(s.module), func(f *schema.Field) bool {
		return f.Name == "name" || f.Format == "version" || f.Mode == schema.Initial || f.Route == nil && !s.immutable
	})
	wish := object{}
	for _, f := range rapid.SliceOfNDistinct(rapid.SampledFrom(leaves), 1, 4, (*schema.Field).Path).Draw(r, "fields") {
		var other any
		if f.Kind == schema.Bool {
			other = rapid.Bool().Draw(r, f.Name)
		}
		jsondoc.Put(wish, f.OptionPath(), sample(f, other))
	}
	if wish["addons"] != nil {
		wish["addons"] = []any{object{"name": rapid.SampledFrom([]string{"logtail-ds", "poseidon", "arms-prometheus"}).Draw(r, "addon")}}
	}
	return wish
}

func TestCheckModePredictsAndAnAppliedPlanIsEmpty(t *testing.T) {
	for _, s := range subjectsWithFields() {
		t.Run(s.module.Name, func(t *testing.T) {
			t.Parallel()
			applied := 0
			rapid.Check(t, func(r *rapid.T) {
				w := s.world(t)
				if !s.immutable {
					w.ok(s.module, s.create)
				}
				task := deepMerge(s.create, drawWish(r, s))
				predicted, out := w.run(s.module, with(task, object{"_ansible_check_mode": true})), w.run(s.module, task)
				require.Empty(r, predicted.writes())
				switch {
				case predicted.failed():
					require.Equal(r, predicted.msg(), out.msg())
					require.Empty(r, out.writes())
				case out.failed() && strings.Contains(predicted.warnings(), "check mode assumes"):
					require.Contains(r, predicted.warnings(), strings.SplitN(out.msg(), ": ", 2)[1])
					require.Empty(r, out.writes())
				case out.failed():
					// Only the server can know what else a wish breaks.
					require.Regexp(r, `HTTP 40[04]|did not take`, out.msg())
				default:
					applied++
					require.Equal(r, predicted.get("changes"), out.get("changes"))
					require.Empty(r, w.run(s.module, task).get("changes"))
				}
			})
			require.GreaterOrEqual(t, applied, 3)
		})
	}
}

// neverReported is the table in docs/ack.md. It is not read from the schema, so that a wrong mark there excuses nothing.
var neverReported = map[string][]string{
	ack.Cluster.Name: {"api_server_eip_id", "system_events_logging"},
	ack.NodePool.Name: {
		"node_config.node_os_config.sysctl", "management.auto_upgrade_policy.auto_upgrade_os", "management.auto_upgrade_policy.auto_upgrade_runtime",
	},
}

// addUnreported does what an export's comment asks: it adds the settings that no export can hold, and runs that on the copy.
func addUnreported(r *rapid.T, w, copied *world, s subject, task object) {
	lacking := lo.Filter(neverReported[s.module.Name], func(path string, _ int) bool { return jsondoc.Get(task, path) != nil })
	if len(lacking) == 0 {
		return
	}
	reported := viaJSON[object](task)
	jsondoc.Remove(reported, lacking...)
	require.Empty(r, copied.ok(s.module, with(reported, policies("O"))).get("drift"), "the copy meets the rest of the first wish")

	dest := w.env["HOME"] + "/export.yml"
	options := tasksIn(w.ok(fleet.Export, with(exportOf(s.module, task), object{"dest": dest})).get("tasks"), s.module.Name)[0]
	for _, path := range lacking {
		require.Nil(r, jsondoc.Get(options, path), path)
		require.Contains(r, contents(w.t, dest), "\n#   "+path+"\n")
		jsondoc.Put(options, path, jsondoc.Get(task, path))
	}
	w.same(s.module, options)
	copied.ok(s.module, options)
}

func TestAnExportChangesNothingAndMakesAnEqualResource(t *testing.T) {
	for _, s := range subjectsWithFields() {
		t.Run(s.module.Name, func(t *testing.T) {
			t.Parallel()
			exported := 0
			rapid.Check(t, func(r *rapid.T) {
				w, task := s.world(t), deepMerge(s.create, drawWish(r, s))
				if w.run(s.module, task).failed() {
					return
				}
				exported++
				empty := s.world(t)
				if s.module.Name == "gcp_compute_node_group" {
					empty = newWorld(t) // its export brings its template
				}
				requireRoundTrip(w, empty, exportOf(s.module, task))
				addUnreported(r, w, empty, s, task)
				require.Empty(r, empty.run(s.module, with(task, policies("O"))).get("drift"), "the copy meets the first wish")
			})
			require.GreaterOrEqual(t, exported, 3)
		})
	}
}
