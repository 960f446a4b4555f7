package released

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAReleasedTagStillOwnsItsAddon(t *testing.T) {
	t.Parallel()
	const (
		module, addon = "ali_cs_cluster_addons", "logtail-ds"
		task          = `{cluster_name: store, installed_ignore: true, addons: [{name: logtail-ds}]}`
	)
	tagsOf := func(w *world, id string) []any { return as[[]any](w.ACKCluster(id)["tags"]) }
	record(t, "ownership-tag.txt", func() string {
		w := newWorld(t)
		id := w.AddACKCluster("store")
		before := tagsOf(w, id)
		w.changes(module, args(task))
		added := slices.DeleteFunc(tagsOf(w, id), func(tag any) bool {
			return slices.ContainsFunc(before, func(old any) bool { return asJSON(old) == asJSON(tag) })
		})
		require.Len(t, added, 1)
		return asJSON(added[0]) + "\n"
	})
	eachRelease(t, "ownership-tag.txt", func(t *testing.T, pinned string) {
		t.Helper()
		w := newWorld(t)
		id := w.AddACKCluster("store")
		w.PutACKAddon(id, addon, "", "{}")
		w.same(module, args(task, `state: absent`))
		require.NotNil(t, w.ACKAddon(id, addon), "it went without the tag")

		untagged := tagsOf(w, id)
		w.EditACKCluster(id, func(cluster object) { cluster["tags"] = append(as[[]any](cluster["tags"]), parse[object](t, pinned)) })
		w.same(module, args(task))
		w.changes(module, args(task, `state: absent`))
		require.Nil(t, w.ACKAddon(id, addon))
		require.Equal(t, untagged, tagsOf(w, id))
	})
}
