package stack

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// checkTeardown refuses to delete a cluster with a pool that may not be deleted.
func (s *Stack) checkTeardown() (errs []error) {
	if !s.teardown || !s.cluster.changesResource() {
		return nil
	}
	for _, p := range s.parts(provider.RoleNodePool) {
		if !p.binding.Policies.Delete && p.phase() != reconcile.Absent {
			errs = append(errs, fmt.Errorf("%s: its policy forbids its deletion, but it would go with the cluster. Allow its deletion, or protect the cluster too", p.Resource))
		}
	}
	return errs
}

// removals returns the parts whose plans take nodes away from a cluster that stays, by shrinking or deleting a pool.
func (s *Stack) removals() []*Part {
	if s.cluster == nil || s.teardown {
		return nil
	}
	removals := s.parts(provider.RoleNodePool, (*Part).removesNodes)
	if slices.ContainsFunc(s.cluster.plan.Steps(), func(step reconcile.PlannedStep) bool { return step.Deferred && step.Disruptive }) {
		removals = append(removals, s.cluster)
	}
	return lo.Reject(removals, func(p *Part, _ int) bool { return p.binding.ServerDryRun })
}

// keptPools returns the pools that must take the workloads of those that go.
func (s *Stack) keptPools() []*Part {
	return s.parts(provider.RoleNodePool, (*Part).present, func(p *Part) bool { return p.binding.Policies.Observe })
}

func describeRemovals(removals []*Part) string {
	return strings.Join(lo.Map(removals, func(p *Part, _ int) string {
		return lo.Ternary(p.role == provider.RoleCluster, "the default pool", p.Resource)
	}), ", ")
}

// checkCapacity refuses a plan that takes nodes away although a pool that stays is known to be unable to take over.
// A failed pool that an earlier run left behind has nothing left to change, and must not pass for done.
func (s *Stack) checkCapacity(ctx context.Context) (errs []error) {
	removals, kept := s.removals(), s.keptPools()
	if len(removals) == 0 {
		return nil
	}
	if len(kept) == 0 && s.request.PurgeNodePools {
		return []error{schema.OptionErrorf(s.request.Prefix+"purge_node_pools", "could delete every pool, because management_policies lets none of those that stay be read")}
	}
	for _, p := range kept {
		switch now := p.prediction(ctx).Now; {
		case now.Phase == reconcile.Absent && (!p.changesResource() || p.binding.ServerDryRun):
			errs = append(errs, fmt.Errorf("%s is not created by this task, so no nodes are taken from %s. Allow its creation, or take it out",
				p.Resource, describeRemovals(removals)))
		case !p.changesResource() && now.Phase != reconcile.Creating:
			errs = append(errs, p.checkUsable(now, removals))
		}
	}
	deletions := lo.Filter(removals, func(p *Part, _ int) bool { return p.absent() || p == s.cluster })
	empty := len(kept) > 0 && len(deletions) > 0 && (len(s.Unlisted) == 0 || s.request.PurgeNodePools) && lo.EveryBy(kept, func(p *Part) bool {
		sized, ok := p.binding.Resource.(provider.SizedPool)
		return ok && sized.LacksNodes(ctx, p.prediction(ctx).Then)
	})
	if empty {
		errs = append(errs, schema.OptionErrorf(strings.TrimSuffix(kept[0].prefix, "."),
			"has no size, so deleting %s would leave the cluster without nodes. Give it a size, which can be 0, or autoscaling", describeRemovals(deletions)))
	}
	return errs
}

func (p *Part) prediction(ctx context.Context) reconcile.Prediction[reconcile.Resource] {
	prediction, _ := reconcile.PredictionOf(ctx, func(r reconcile.Resource) bool { return r == p.binding.Resource })
	return prediction
}

func (p *Part) checkUsable(observed reconcile.Observation, removals []*Part) error {
	if observed.Phase == reconcile.Ready || observed.Phase == reconcile.Busy {
		return nil
	}
	return fmt.Errorf("%s is %s, so no nodes are taken from %s. Mend it, or delete it with state: absent and make it again",
		p.Resource, strings.TrimSuffix(fmt.Sprintf("%s (%s)", observed.Phase, observed.Reason), " ()"), describeRemovals(removals))
}

// awaitCapacity reads each pool that stays, just before a part takes nodes away. A pool that has yet to shrink is exempt, since that may mend it.
func (s *Stack) awaitCapacity(ctx context.Context, removal *Part) error {
	for _, p := range s.keptPools() {
		if p.Skipped {
			continue
		}
		observed, err := reconcile.AwaitSettled(ctx, removal.options, p.binding.Resource)
		if err != nil {
			return fmt.Errorf("see whether %s can take over: %w", p.Resource, err)
		}
		if err := p.checkUsable(observed, []*Part{removal}); err != nil {
			return err
		}
	}
	return nil
}
