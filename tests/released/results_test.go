package released

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// The docs list only some keys: most results also hold the resource's own fields.
func TestTheReturnedKeysAreKept(t *testing.T) {
	t.Parallel()
	f := facts{}
	for _, family := range families {
		w := newWorld(t)
		for _, r := range family.resources {
			f.addCreation(w, r)
		}
		if family.cluster != "" {
			f.addClusterTools(w, family)
		}
		for _, r := range slices.Backward(family.resources) {
			f.addUpdateAndRemoval(w, r)
		}
		first := family.resources[0]
		f.addResult("module "+first.module+" on create without wait", w.changes(first.module, first.task(first.create, `wait: false`)))
	}
	requireKept(t, "results.txt", f)
}

func (f facts) addCreation(w *world, r resource) {
	w.t.Helper()
	on := "module " + r.module + " on "
	refusal, err := w.run(r.module, r.task(`state: neither`))
	require.Error(w.t, err)
	f.addResult(on+"bad option", refusal)
	f.addResult(on+"checked create", w.changes(r.module, r.task(r.create, checkMode)))
	f.addResult(on+"create", w.changes(r.module, r.task(r.create)))
	f.addResult(on+"no change", w.same(r.module, r.task(r.create)))
	f.addResult("module "+r.module+"_info on read", w.same(r.module+"_info", args(r.info)))

	export := "module cluster_export on " + r.module
	f.addResult(export, w.same("cluster_export", args(r.export, "kind: "+r.module)))
	f.addResult(export+" with dest", w.changes("cluster_export", args(r.export, "kind: "+r.module, "dest: ~/"+r.module)))
}

func (f facts) addClusterTools(w *world, family family) {
	w.t.Helper()
	f.addResult("module cluster_drift on "+family.name, w.same("cluster_drift", args(family.cluster, "spec: {cluster: {"+family.resources[0].update+"}}")))

	const module, path = "cluster_kubeconfig", `path: ~/config`
	on := "module " + module + " on " + family.name
	f.addResult(on, w.same(module, args(family.cluster)))
	f.addResult(on+" checked write", w.changes(module, args(family.cluster, path, checkMode)))
	f.addResult(on+" write", w.changes(module, args(family.cluster, path)))
	f.addResult(on+" no change", w.same(module, args(family.cluster, path)))
	f.addResult(on+" removal", w.changes(module, args(family.cluster, path, `state: absent`)))
}

func (f facts) addUpdateAndRemoval(w *world, r resource) {
	w.t.Helper()
	on := "module " + r.module + " on "
	if r.update != "" {
		f.addResult(on+"observed drift", w.same(r.module, r.task(r.update, `management_policies: [Observe]`)))
		f.addResult(on+"checked update", w.changes(r.module, r.task(r.update, checkMode)))
		f.addResult(on+"update with diff", w.changes(r.module, r.task(r.update, `_ansible_diff: true`)))
	}
	f.addResult(on+"checked delete", w.changes(r.module, r.task(r.remove, `state: absent`, checkMode)))
	f.addResult(on+"delete", w.changes(r.module, r.task(r.remove, `state: absent`)))
	f.addResult(on+"nothing to delete", w.same(r.module, r.task(r.remove, `state: absent`)))
}

// addResult lists the top-level keys, and those of the entries that playbooks loop over.
func (f facts) addResult(subject string, result object) {
	for key, value := range result {
		// A warning is no promise.
		if key != "warnings" {
			f.add(subject, "returns %s as %s", key, typeName(value))
		}
	}
	for _, list := range []string{"changes", "drift", "addons", "resources"} {
		for _, entry := range as[[]any](result[list]) {
			for key := range as[object](entry) {
				f.add(subject, "returns %s[].%s", list, key)
			}
		}
	}
}

func typeName(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case bool:
		return "bool"
	case string:
		return "str"
	case []any:
		return "list"
	case object:
		return "dict"
	}
	return "number"
}
