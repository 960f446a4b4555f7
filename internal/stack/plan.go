package stack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// planner collects the refusals of all parts.
type planner struct {
	*Stack
	options reconcile.Options
	errs    []error
	// stopped tells that further reads would only repeat an error.
	stopped bool
}

// Plan plans every part against what the parts before it will have made. It writes nothing, and raises all that it can know to refuse.
func (s *Stack) Plan(ctx context.Context, o reconcile.Options) (reconcile.Plan, error) {
	ctx, o.Strict = reconcile.WithForecast(ctx), true
	for _, p := range s.Parts {
		p.Skipped = true
	}
	pl := &planner{Stack: s, options: o}
	s.prepare()
	pl.planAll(ctx, s.parts(provider.RoleNodeTemplate, (*Part).present))
	pl.planAll(ctx, s.tier(provider.Foundation, (*Part).present))
	// A cluster cannot be planned against a foundation whose own plan failed.
	if s.cluster != nil && len(s.tier(provider.Foundation, (*Part).failed)) == 0 {
		pl.planCluster(ctx)
	}
	if s.cluster == nil || !s.cluster.failed() {
		pl.planAll(ctx, s.tier(provider.Foundation, (*Part).absent))
	}
	// A group is planned after the pools, whose VMs may leave it.
	pl.planAll(ctx, s.parts(provider.RoleNodeGroup))
	pl.planAll(ctx, s.parts(provider.RoleNodeTemplate, (*Part).absent))
	if len(pl.errs) == 0 {
		pl.errs = slices.Concat(s.checkDistinctPools(), s.checkTeardown(), s.checkProtectedNodes(), s.checkSparedPools(), s.checkDefaultPool(), s.checkReplacedExist(), s.checkSwaps(), s.checkCapacity(ctx))
	}
	if err := errors.Join(pl.errs...); err != nil {
		return reconcile.Plan{}, err
	}
	reconcile.EndForecast(ctx)
	s.stages = s.schedule()
	return s.combine((*Part).planOf), nil
}

// prepare sets what a target does differently inside a stack.
func (s *Stack) prepare() {
	if s.cluster == nil {
		return
	}
	if s.teardown && !s.cluster.binding.Policies.Delete {
		forbid(s.Parts, func(policies *reconcile.ManagementPolicies) {
			if policies.Delete {
				policies.Delete, policies.NoDelete = false, "the cluster may not be deleted"
			}
		})
	}
	for _, p := range s.Parts {
		// A cluster that is only validated must not lose or gain parts.
		p.binding.ServerDryRun = p.binding.ServerDryRun || s.cluster.binding.ServerDryRun
	}
	s.introduceCluster()
	if upgrader, ok := s.cluster.binding.Resource.(provider.PoolUpgrader); ok {
		pools := lo.Map(s.parts(provider.RoleNodePool), func(p *Part, _ int) provider.Binding { return p.binding })
		upgrader.MeetPools(pools, s.request.PurgeNodePools && s.cluster.binding.Policies.Delete)
	}
	if len(s.cluster.binding.Targets) == 0 || len(s.parts(provider.RoleNodePool, (*Part).present)) == 0 {
		return
	}
	target := &s.cluster.binding.Targets[0]
	target.DefersDeletions = true
	if host, ok := target.Resource.(provider.PoolHost); ok {
		target.Initial = withDefaults(target.Initial, host.StartWithoutPools(target.Schema.WithInitial(target.Desired, target.Initial)))
	}
}

// forbid narrows the policies of parts that are not planned yet.
func forbid(parts []*Part, narrow func(*reconcile.ManagementPolicies)) {
	for _, p := range parts {
		narrow(&p.binding.Policies)
		for i := range p.binding.Targets {
			narrow(&p.binding.Targets[i].Policies)
		}
	}
}

// planCluster plans the cluster and what it holds.
func (pl *planner) planCluster(ctx context.Context) {
	cluster := []*Part{pl.cluster}
	if !pl.cluster.binding.Policies.Observe {
		pl.planAll(ctx, cluster)
		pl.options.Warn("the cluster's management_policies is empty, so what it holds is left alone too")
		return
	}
	if pl.teardown && !pl.poolKind().InStack.GoesWithCluster {
		pl.planPools(ctx)
		pl.planAll(ctx, cluster)
	} else {
		pl.planAll(ctx, cluster)
		if pl.cluster.Err == nil && !pl.cluster.changesResource() && pl.cluster.phase() == reconcile.Deleting {
			return // its parts go with it
		}
		// No earlier task is to make a cluster that the stack itself cannot.
		pl.options.Conclusive = pl.options.Conclusive || pl.cluster.failed()
		if pl.staysAbsent() {
			forbid(slices.Concat(pl.parts(provider.RoleNodePool), pl.parts(provider.RoleAddons), pl.tier(provider.Member)), func(policies *reconcile.ManagementPolicies) {
				policies.Create, policies.NoCreate = false, "the cluster is not created"
			})
		}
		pl.planPools(ctx)
	}
	pl.planAll(ctx, slices.Concat(pl.tier(provider.Member), pl.parts(provider.RoleAddons)))
	// A kubeconfig stays with a cluster that is kept, and there is none for one that is withheld or only validated.
	if pl.cluster.Err == nil && !pl.staysAbsent() && !pl.cluster.binding.ServerDryRun && (!pl.teardown || pl.cluster.binding.Policies.Delete) {
		pl.planAll(ctx, pl.parts(roleKubeconfig))
	}
}

func (s *Stack) poolKind() *provider.Kind {
	return s.request.Kinds.Find(s.request.Provider, provider.RoleNodePool)
}

// phase is that of the part's resource when it was planned, or "".
func (p *Part) phase() reconcile.Phase { return lo.FirstOrEmpty(p.plan.Targets).Phase }

// staysAbsent tells that the policies withhold the cluster's creation.
func (s *Stack) staysAbsent() bool {
	return !s.teardown && s.cluster.phase() == reconcile.Absent && !s.cluster.changesResource()
}

func (pl *planner) planPools(ctx context.Context) {
	pl.planAll(ctx, pl.parts(provider.RoleNodePool, not((*Part).replaced)))
	if pl.stopped || pl.cluster.Err != nil {
		return
	}
	doomed, err := pl.findUnlisted(ctx)
	if err != nil {
		pl.errs = append(pl.errs, err)
	}
	pl.planAll(ctx, doomed)
	pl.planReplaced(ctx)
}

func (pl *planner) planAll(ctx context.Context, parts []*Part) {
	for _, p := range parts {
		if pl.stopped {
			return
		}
		if p.Err = pl.planPart(ctx, p); p.Err == nil {
			continue
		}
		// What follows from the cluster's own failure is not worth a line.
		if _, follows := errors.AsType[*reconcile.PreconditionError](p.Err); !follows || pl.cluster == nil || p == pl.cluster || pl.cluster.Err == nil {
			pl.errs = append(pl.errs, p.failure())
		}
		// One pool may be unreadable by itself, and the others still worth comparing.
		pl.stopped = ctx.Err() != nil || errors.Is(p.Err, reconcile.ErrDeadline) || cloud.KindOf(p.Err) != "" && p.role != provider.RoleNodePool
	}
}

func (pl *planner) planPart(ctx context.Context, p *Part) (err error) {
	for i, target := range p.binding.Targets {
		if target.Resource == nil || !p.held() {
			continue
		}
		if cluster := pl.clusterResource(); pl.cluster.Err == nil && !cluster.Holds(reconcile.Unwrap(target.Resource)) {
			return schema.OptionErrorf(strings.TrimSuffix(p.prefix, "."), "names the %s, which is not in the stack's %s", target.Resource, cluster)
		}
		p.binding.Targets[i].GoesWithOwner = pl.teardown && p.goesWithCluster()
	}
	p.options = p.binding.ReconcileOptions(pl.options)
	if p.options.Warn = p.warn(pl.options.Warn); p.Option != "" {
		p.options.OptionPrefix = lo.Ternary(p.role == provider.RoleAddons, pl.request.Prefix, p.prefix)
	}
	p.reconciler = reconcile.New(p.options)
	p.plan, err = p.reconciler.Plan(ctx, p.binding.Job)
	p.observed = p.prediction(ctx).Now
	return err
}

func (s *Stack) clusterResource() provider.Cluster {
	cluster, _ := s.cluster.binding.Resource.(provider.Cluster)
	return cluster
}

// failure names the part in its error.
func (p *Part) failure() error { return fmt.Errorf("%s: %w", p.Resource, p.Err) }
