package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// bindReplaced makes a part of each pool that a listed one replaces. It then takes its turn with the other deletions, once all new pools are there.
func (b *binder) bindReplaced() {
	for _, successor := range b.parts(provider.RoleNodePool, func(p *Part) bool { return p.binding.Replaces != nil }) {
		p := &Part{Option: "replaces", successor: successor, role: successor.role, kind: successor.kind, prefix: successor.prefix, binding: successor.binding.SplitReplaced()}
		ref := b.ref(p)
		p.Resource = fmt.Sprintf("%s/%s", p.role, cmp.Or(ref.Name, ref.ID))
		if other, taken := lo.Find(b.Parts, func(other *Part) bool { return other.Resource == p.Resource }); taken {
			b.refuse(strings.TrimPrefix(p.prefix, b.request.Prefix)+"replaces", "names a pool that %s %s too; take that out, because this entry drains and deletes the pool",
				strings.TrimSuffix(other.prefix, "."), lo.Ternary(other.replaced(), "replaces", "lists"))
		}
		b.Parts = append(b.Parts, p)
		if host, ok := b.cluster.binding.Resource.(provider.PoolHost); ok && len(b.cluster.binding.Targets) > 0 {
			target := &b.cluster.binding.Targets[0]
			target.Initial = withDefaults(target.Initial, host.LeaveToReplacement(ref.Name))
		}
	}
}

func (p *Part) replaced() bool { return p.successor != nil }

// planReplaced comes after all other pools, because what becomes of those decides where the pods can go.
func (pl *planner) planReplaced(ctx context.Context) {
	for _, p := range pl.parts(provider.RoleNodePool, (*Part).replaced) {
		p.successor.binding.Replaces.Neighbours = lo.FilterMap(pl.parts(provider.RoleNodePool), func(other *Part, _ int) (provider.Neighbour, bool) {
			pool, ok := other.binding.Resource.(provider.ReplaceablePool)
			if !ok || other == p || other == p.successor || other.Err != nil || !other.binding.Policies.Observe {
				return provider.Neighbour{}, false
			}
			leaves := other.absent() && other.binding.Policies.Delete || other.changesResource() && other.empties()
			return provider.Neighbour{ReplaceablePool: pool, Leaves: leaves, Changes: other.changesResource()}, true
		})
		pl.planAll(ctx, []*Part{p})
		if step, found := pl.clusterStepThatDisturbs(p); found && p.changesResource() {
			p.options.Warn(fmt.Sprintf("%s: this step of the cluster recreates or removes its nodes before it is replaced: %s. To avoid that, replace the pool in a run of its own first",
				p.Resource, step.Name))
		}
	}
}

// revertReplaced puts back into service the pools that an interrupted run has left cordoned, and that this one failed to reach.
func (s *Stack) revertReplaced(ctx context.Context) (err error) {
	for _, p := range s.parts(provider.RoleNodePool, (*Part).replaced) {
		if !p.Skipped || p.reconciler == nil || !p.successor.binding.Replaces.OutOfService() {
			continue
		}
		if fate := p.reconciler.Revert(ctx); fate != "" {
			p.Skipped, err = false, errors.Join(err, errors.New(fate))
		}
	}
	return err
}

// checkReplacedExist refuses a purge beside a new pool whose replaces names nothing. The pool that was meant would be deleted without a drain.
func (s *Stack) checkReplacedExist() (errs []error) {
	purged := s.parts(provider.RoleNodePool, func(p *Part) bool { return p.Option == "" && p.removesNodes() })
	for _, p := range s.parts(provider.RoleNodePool, func(p *Part) bool { return p.replaced() && p.phase() == reconcile.Absent }) {
		if len(purged) > 0 && p.successor.phase() == reconcile.Absent && p.successor.changesResource() {
			errs = append(errs, schema.OptionErrorf(p.prefix+"replaces", "there is no %s, and purge_node_pools would delete %s without a drain. Correct the name, or take replaces out",
				p.Resource, describeRemovals(purged)))
		}
	}
	return errs
}

func withDefaults(fields, defaults jsondoc.Object) jsondoc.Object {
	if defaults == nil {
		return fields
	}
	return jsondoc.AsObject(jsondoc.Overlay(defaults, fields))
}
