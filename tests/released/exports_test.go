package released

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAReleasedExportStillChangesNothing(t *testing.T) {
	t.Parallel()
	for _, family := range families {
		t.Run(family.name, func(t *testing.T) {
			w := newWorld(t)
			w.create(family.resources...)
			whole, fixture := family.resources[family.whole], "exports/"+family.name+".txt"
			export := args(whole.export, "kind: "+whole.module, `dest: ~/export.yml`)
			record(t, fixture, func() string {
				w.changes("cluster_export", export)
				return w.freeze(read(t, w.path("export.yml")))
			})
			eachRelease(t, fixture, func(t *testing.T, pinned string) {
				t.Helper()
				w, pinned := w.in(t), w.thaw(pinned)
				ran := map[string]bool{}
				for _, task := range parse[[]object](t, pinned) {
					for key, options := range task {
						if module, ours := strings.CutPrefix(key, collection); ours {
							w.same(module, as[object](options))
							ran[module] = true
						}
					}
				}
				require.Len(t, ran, len(family.resources))

				requireUntouched := w.place("export.yml", pinned)
				w.same("cluster_export", export)
				requireUntouched()
			})
		})
	}
}
