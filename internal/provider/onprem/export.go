package onprem

import (
	"context"
	"path"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
)

func (c *cluster) Export(ctx context.Context, have reconcile.Observation, children bool) ([]ansible.Exported, error) {
	tasks := []ansible.Exported{{
		Title: "Keep the bare metal cluster " + c.id(), Module: "gcp_gkeonprem_bare_metal_cluster",
		Identity: jsondoc.Object{"name": c.id(), "project": c.Project, "location": c.location},
		Fields:   clusterSchema().Options(clusterSchema().Export(have.Compared(), nil)),
	}}
	if !children {
		return tasks, nil
	}
	held, err := c.pools(ctx)
	for _, live := range held {
		tasks = append(tasks, c.exportPool(live))
	}
	return tasks, err
}

func (p *pool) Export(_ context.Context, have reconcile.Observation, _ bool) ([]ansible.Exported, error) {
	return []ansible.Exported{p.exportPool(have.Object)}, nil
}

func (r record) exportPool(live jsondoc.Object) ansible.Exported {
	id := path.Base(jsondoc.Text(live["name"]))
	return ansible.Exported{
		Title: "Keep the node pool " + id, Module: "gcp_gkeonprem_bare_metal_node_pool",
		Identity: jsondoc.Object{"name": id, parentOption: r.cluster().id(), "project": r.Project, "location": r.location},
		Fields:   poolSchema().Options(poolSchema().Export(live, nil)),
	}
}
