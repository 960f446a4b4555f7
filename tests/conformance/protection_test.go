package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func TestDeletionProtectionLasts(t *testing.T) {
	const mark = "cloudkube-deletion-protection"
	for option, c := range map[string]struct {
		module ansible.Module
		task   object
		stored func(w *world) any
	}{
		"resource_labels": {gke.Cluster, cluster(), func(w *world) any { return w.Cluster(emulator.Project, zone, "demo")["resourceLabels"] }},
		"annotations":     {onprem.Cluster, metal(metalLB), func(w *world) any { return w.BareMetalCluster(emulator.Project, region, "site")["annotations"] }},
	} {
		t.Run(option, func(t *testing.T) {
			w := newWorld(t)
			stored := func(key string) any { return viaJSON[object](c.stored(w))[key] }
			protected := func(on bool) object { return with(c.task, object{"deletion_protection": on}) }
			require.Len(t, w.converge(c.module, protected(true)).writes(), 1)
			require.Equal(t, "1", stored(mark), "users have stored this form")

			w.same(c.module, with(c.task, object{option: object{}}))
			w.converge(c.module, with(c.task, object{option: object{"team": "a"}}))
			w.refused(c.module, gone(c.task), "deletion_protection is on")
			w.refused(c.module, gone(protected(false)), "deletion_protection is on")
			w.refused(c.module, with(protected(false), object{option: object{mark: "1"}}), "deletion_protection: contradicts")

			export := exportOf(c.module, c.task)
			exported := jsondoc.Format(w.ok(fleet.Export, export).get("tasks"))
			require.Contains(t, exported, `"deletion_protection":true`)
			require.NotContains(t, exported, mark)
			requireRoundTrip(w, newWorld(t), export)

			lifted := w.converge(c.module, protected(false))
			require.Equal(t, []string{"deletion_protection"}, lifted.paths())
			require.Equal(t, []any{nil, "a"}, []any{stored(mark), stored("team")})
			w.refused(c.module, gone(protected(true)), "deletion_protection is true in the task")
			require.Len(t, w.converge(c.module, with(protected(true), object{option: object{"team": "b"}})).writes(), 1)
			require.Equal(t, []any{"1", "b"}, []any{stored(mark), stored("team")})
			w.converge(c.module, with(protected(false), object{option: object{}}))
			w.converge(c.module, gone(c.task))
		})
	}
}

func TestAProtectedClusterWhoseCreationFailedCanBeDeleted(t *testing.T) {
	w := newWorld(t)
	w.Inject(emulator.Fault{Kind: emulator.FaultOperationError})
	w.fails(gke.Cluster, cluster(`deletion_protection: true`))
	w.refused(gke.Cluster, gone(cluster()), "give deletion_protection: false in this task")
	w.converge(gke.Cluster, gone(cluster(`deletion_protection: false`)))
}
