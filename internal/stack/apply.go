package stack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
)

// restrict keeps Apply within the plan, whatever later reads show.
func (s *Stack) restrict() {
	for _, p := range s.Parts {
		if p.reconciler != nil {
			p.reconciler.Restrict(p.plan)
		}
	}
}

// Apply carries out the plan, stage by stage. After a failure, the parts under way end and no other starts.
func (s *Stack) Apply(ctx context.Context) error {
	var err error
	for i := 0; i < len(s.stages) && err == nil; i++ {
		err = s.applyStage(ctx, s.stages[i], slices.ContainsFunc(s.stages[i+1:], stage.hasWork))
	}
	if err == nil {
		err = s.checkNoneBroken(ctx)
	}
	if s.cluster != nil && !s.teardown && slices.ContainsFunc(s.parts(provider.RoleNodePool), (*Part).wrote) {
		s.cluster.reconciler.Refresh(ctx) // its facts hold its pools
	}
	if err != nil {
		err = errors.Join(err, s.revertReplaced(ctx))
	}
	left := lo.FilterMap(s.Ordered(), func(p *Part, _ int) (string, bool) { return p.Resource, p.Skipped && p.Err == nil && p.hasSteps() })
	if err != nil && len(left) > 0 {
		return fmt.Errorf("%w\nLeft as they were: %s", err, strings.Join(left, ", "))
	}
	return err
}

func (p *Part) wrote() bool { return p.options.Mode == reconcile.ModeApply && p.Outcome().Changed }

func (s *Stack) applyStage(ctx context.Context, st stage, followed bool) error {
	if len(st.parts) == 0 || st.deferred && !st.hasWork() {
		return nil
	}
	width := 1
	if kind := st.parts[0].kind; kind != nil {
		width = max(width, kind.InStack.Parallel)
	}
	var group errgroup.Group
	var failed atomic.Bool
	group.SetLimit(width)
	for i, p := range st.parts {
		// wait: false skips only the waits that nothing else depends on.
		if (followed || i < len(st.parts)-width) && !st.isTurn() { // a turn always waits
			p.reconciler.AwaitLast()
		}
		group.Go(func() error {
			if !failed.Load() {
				p.Err = s.applyPart(ctx, p, st)
				failed.CompareAndSwap(false, p.Err != nil)
			}
			return nil
		})
	}
	_ = group.Wait() // Each part keeps its own error.
	return errors.Join(lo.FilterMap(st.parts, func(p *Part, _ int) (error, bool) { return p.failure(), p.Err != nil })...)
}

func (s *Stack) applyPart(ctx context.Context, p *Part, st stage) (err error) {
	defer reconcile.Recover(&err)
	if st.isTurn() {
		p.Skipped = false
		return p.reconciler.ApplyTurn(ctx, st.turn.Turn)
	}
	if p.options.Mode == reconcile.ModeApply && (st.deferred || p != s.cluster) && slices.Contains(s.removals(), p) && p.needsOthersReady() {
		if err := s.awaitCapacity(ctx, p); err != nil {
			return err
		}
	}
	if st.deferred {
		_, err = p.reconciler.ApplyDeferred(ctx)
		return err
	}
	// A write always follows a fresh read, and a change to the cluster can reach what it holds.
	if p.Skipped = false; p.hasSteps() || p.held() && !s.teardown && s.cluster.wrote() {
		p.reconciler.Invalidate()
	}
	if _, err = p.reconciler.Apply(ctx, p.plan); err == nil && p.kubeconfig != nil && p.present() {
		err = p.kubeconfig.report(ctx, p.options)
	}
	return err
}
