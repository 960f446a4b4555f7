package gce

import (
	"cmp"
	"context"
	"path"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
)

func (t *template) Export(_ context.Context, observed reconcile.Observation, _ bool) ([]provider.ExportedTask, error) {
	return []provider.ExportedTask{NodeTemplate.Export(t.Ref(t.name, ""), NodeTemplate.Fields().Export(observed.Object, nil))}, nil
}

// Export with children puts the group's template first, as the group cannot be made without it.
func (g *group) Export(ctx context.Context, observed reconcile.Observation, children bool) ([]provider.ExportedTask, error) {
	desired := NodeGroup.Fields().Export(observed.Comparable(), nil)
	name := path.Base(jsondoc.Text(desired["nodeTemplate"]))
	desired["nodeTemplate"], desired["size"] = name, cmp.Or(observed.Object["size"], any(0))
	if autoscaled(nil, observed.Object) {
		desired["initialSize"] = desired["size"]
		delete(desired, "size")
	}
	tasks := []provider.ExportedTask{NodeGroup.Export(g.Ref(g.name, ""), desired)}
	if !children {
		return tasks, nil
	}
	used := &template{member: member{g.templates(), name}}
	observed, err := used.read(ctx)
	if err != nil || observed.Phase == reconcile.Absent {
		return tasks, err
	}
	first, err := used.Export(ctx, observed, false)
	return append(first, tasks...), err
}
