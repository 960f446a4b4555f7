package onprem

import (
	"context"
	"path"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
)

func (c *cluster) Export(ctx context.Context, observed reconcile.Observation, children bool) ([]provider.ExportedTask, error) {
	tasks := []provider.ExportedTask{Cluster.Export(c.Ref(c.id(), ""), Cluster.Fields().Export(observed.Comparable(), nil))}
	if !children {
		return tasks, nil
	}
	nodePools, err := c.pools(ctx)
	for _, live := range nodePools {
		tasks = append(tasks, c.exportPool(live))
	}
	return tasks, err
}

func (p *pool) Export(_ context.Context, observed reconcile.Observation, _ bool) ([]provider.ExportedTask, error) {
	return []provider.ExportedTask{p.exportPool(observed.Object)}, nil
}

func (r resourceRef) exportPool(live jsondoc.Object) provider.ExportedTask {
	return NodePool.Export(r.Ref(path.Base(jsondoc.Text(live["name"])), r.cluster().id()), NodePool.Fields().Export(live, nil))
}
