package stack

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
)

// findUnlisted sets Unlisted, and adds a part for each of those pools that is to be deleted: by a purge, or with its cluster.
func (pl *planner) findUnlisted(ctx context.Context) ([]*Part, error) {
	live, err := reconcile.Retry(ctx, pl.cluster.binding.ReconcileOptions(pl.options), pl.clusterResource().Pools)
	switch {
	case err != nil && (pl.request.PurgeNodePools || ctx.Err() != nil):
		return nil, fmt.Errorf("list the cluster's node pools: %w", err)
	case err != nil:
		pl.options.Warn(fmt.Sprintf("unlisted pools could not be looked for: %v", err))
	}
	listed := lo.Map(pl.parts(provider.RoleNodePool), func(p *Part, _ int) provider.Ref { return pl.ref(p) })
	unlisted := lo.Reject(live, func(pool provider.ListedPool, _ int) bool {
		return pool.InClusterTask && !pl.teardown || slices.ContainsFunc(listed, func(ref provider.Ref) bool {
			return ref.Name == pool.Name || ref.ID == pool.ID && ref.ID != ""
		})
	})
	slices.SortStableFunc(unlisted, func(a, b provider.ListedPool) int { return strings.Compare(a.Name, b.Name) })

	kind, b := pl.poolKind(), &binder{Stack: pl.Stack}
	goWithCluster := pl.teardown && kind.InStack.GoesWithCluster
	var doomed []*Part
	for _, pool := range unlisted {
		pl.Unlisted = append(pl.Unlisted, pool.Name)
		args := lo.Assign(kind.Address.Options(provider.Ref{Name: pool.Name, ID: pool.ID}), jsondoc.Object{"state": string(reconcile.StateAbsent)})
		switch {
		case goWithCluster && pl.cluster.changesResource():
			// The cluster's own options have allowed this.
			args = lo.Assign(args, jsondoc.Object{"management_policies": "*", "deletion_policy": "delete", "allow_disruption": true})
		case goWithCluster, !pl.request.PurgeNodePools, pool.CloudMade, pl.teardown && !pl.cluster.binding.Policies.Delete:
			continue
		}
		p, own := b.newPart(kind, "", "purge_node_pools", args)
		if p.Skipped = true; b.bindMember(p, own, pl.limits) {
			b.name(p)
			doomed = append(doomed, p)
		}
	}
	return doomed, options.Join(b.errs...)
}
