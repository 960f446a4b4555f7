package onprem

import (
	"context"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// checkMachinesFree refuses a stack that gives one of two pools a machine which the other has, or gets too.
// Pools grow before any shrinks, so a machine cannot move in one task.
func (p *pool) checkMachinesFree(ctx context.Context, live jsondoc.Object) error {
	had, gains := machinesOf(live, 0), p.gainedMachines(live)
	for _, other := range reconcile.Predictions[*pool](ctx) {
		otherHad, otherGains := machinesOf(other.Now.Object, 0), other.Resource.gainedMachines(other.Now.Object)
		shared := lo.Union(lo.Intersect(gains, append(otherHad, otherGains...)), lo.Intersect(had, otherGains))
		if len(shared) > 0 && other.Resource != p {
			return schema.OptionErrorf("node_pool_config.node_configs",
				"%s would be in this pool and in %s at once; first take them out of the old pool, or delete it, and add them in a later task", some(shared), other.Resource.id())
		}
	}
	return nil
}

func (p *pool) gainedMachines(live jsondoc.Object) []string {
	if p.absent || p.options.Enroll && live == nil {
		return nil
	}
	return lo.Without(machinesOf(p.task, 0), machinesOf(live, 0)...)
}
