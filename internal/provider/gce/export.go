package gce

import (
	"cmp"
	"context"
	"path"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
)

func (t template) Export(_ context.Context, have reconcile.Observation, _ bool) ([]ansible.Exported, error) {
	return []ansible.Exported{{
		Title: "Keep the node template " + t.name, Module: "gcp_compute_node_template",
		Identity: jsondoc.Object{"name": t.name, "project": t.Project, "region": t.place},
		Fields:   templateSchema().Options(templateSchema().Export(have.Object, nil)),
	}}, nil
}

// Export with children puts the group's template first, as the group cannot be made without it.
func (g *group) Export(ctx context.Context, have reconcile.Observation, children bool) ([]ansible.Exported, error) {
	wish := groupSchema().Export(have.Compared(), nil)
	name := path.Base(jsondoc.Text(wish["nodeTemplate"]))
	wish["nodeTemplate"], wish["size"] = name, cmp.Or(have.Object["size"], any(0))
	if autoscaled(nil, have.Object) {
		wish["initialSize"] = wish["size"]
		delete(wish, "size")
	}
	tasks := []ansible.Exported{{
		Title: "Keep the node group " + g.name, Module: "gcp_compute_node_group",
		Identity: jsondoc.Object{"name": g.name, "project": g.Project, "zone": g.place}, Fields: groupSchema().Options(wish),
	}}
	if !children {
		return tasks, nil
	}
	used := template{member{g.templates(), name}}
	seen, err := used.read(ctx)
	if err != nil || seen.Phase == reconcile.Absent {
		return tasks, err
	}
	first, err := used.Export(ctx, seen, false)
	return append(first, tasks...), err
}
