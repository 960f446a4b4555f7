package stack

import (
	"maps"
	"slices"
	"strings"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
)

// checkPinned refuses a cluster whose own options name another than Pinned. Its author would expect that one to change.
func (b *binder) checkPinned(kind *provider.Kind, own, pinned layer) {
	for _, key := range slices.Sorted(maps.Keys(own.args)) {
		f, given := kind.Schema().Member(key), strings.TrimSpace(jsondoc.GetAs[string](own.args[key], ""))
		for option, value := range pinned.args {
			if f == nil || given == "" || exclusiveGroup(f) != exclusiveGroup(kind.Schema().Member(option)) {
				continue
			}
			// A name can be a path.
			if text := jsondoc.Text(value); !strings.EqualFold(text, given) && !strings.HasSuffix(text, "/"+given) {
				b.refuse("cluster."+f.Option, "is %.80q, but the host's cluster has %.200q. Take it out, since the inventory names the cluster", given, text)
			}
		}
	}
}
