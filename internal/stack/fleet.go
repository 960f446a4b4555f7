package stack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/startup"
)

// ParallelReads is how many clusters are read at once. It hides the requests' latency.
const ParallelReads = 32

// Fleet is many stacks, which are all planned before any is applied.
type Fleet struct {
	Members []*Member
	// Parallelism bounds the stacks that are applied at once.
	Parallelism int
	// MaxFailures is how many stacks may fail before no other starts.
	MaxFailures int
}

// ReadAll calls read for each cluster, side by side. Several share one snapshot, which would cost a single one more than it saves.
// It works through a few projects at a time, so that their lists are fetched together and only those are in memory.
func ReadAll[C any](ctx context.Context, clusters []C, projectOf func(C) string, read func(context.Context, C)) {
	const parallelProjects, largeFleet = 8, 1000
	if len(clusters) > 1 {
		ctx = cloud.WithSnapshot(ctx)
	}
	if len(clusters) > largeFleet {
		startup.SaveMemory()
	}
	var group errgroup.Group
	group.SetLimit(ParallelReads)
	for projects := range slices.Chunk(lo.PartitionBy(clusters, projectOf), parallelProjects) {
		for _, cluster := range lo.Interleave(projects...) {
			group.Go(func() error {
				read(ctx, cluster)
				return nil
			})
		}
	}
	_ = group.Wait() // Each read keeps its own error.
}

// Plan plans every stack, and gives each the outcome that check mode would. It writes nothing.
func (f *Fleet) Plan(ctx context.Context) {
	ReadAll(ctx, f.Members, func(m *Member) string { return m.Project }, func(ctx context.Context, m *Member) {
		m.Err = m.preview(ctx)
		m.ID = cmp.Or(m.ID, m.Position)
	})
}

// RefuseRepeats fails each planned stack that has the id, the cluster or a kubeconfig context of an earlier one. The two would undo each other's work.
func (f *Fleet) RefuseRepeats() {
	owners := map[string]*Member{}
	for _, m := range f.Members {
		for _, c := range append(slices.Clone(m.owns), claim{"id " + m.ID, "the id " + m.ID}) {
			if owner := owners[c.key]; owner == nil {
				owners[c.key] = m
			} else if owner != m && !m.Invalid {
				m.Err, m.Invalid = fmt.Errorf("%s is also that of %s, and can belong to only one stack", c.what, owner.Position), true
			}
		}
	}
}

// PlanID is a digest of the plans of all stacks that have one, in any order.
func (f *Fleet) PlanID() string {
	return reconcile.Digest(lo.Compact(lo.Map(f.Members, func(m *Member, _ int) string { return m.PlanID })))
}

// Hold withdraws the outcomes that Plan predicted, so that each stack reports nothing as done until it is applied.
func (f *Fleet) Hold() {
	for _, m := range f.Members {
		m.Outcome, m.Skipped = Outcome{Drift: m.Outcome.Drift, Unlisted: m.Outcome.Unlisted}, m.Err == nil && !m.settled
	}
}

// Apply starts the stacks that have work to do, in their order. Those that change a resource which they share go one after another.
func (f *Fleet) Apply(ctx context.Context) {
	f.Hold()
	var failures atomic.Int64
	failures.Store(int64(lo.CountBy(f.Members, func(m *Member) bool { return m.Err != nil })))
	contested, lastUser := f.contested(), map[string]chan struct{}{}
	var group errgroup.Group
	group.SetLimit(f.Parallelism)
	for _, m := range lo.Filter(f.Members, func(m *Member, _ int) bool { return m.Skipped }) {
		shared, done := lo.Filter(lo.Uniq(m.uses), func(name string, _ int) bool { return contested[name] }), make(chan struct{})
		earlier := lo.Values(lo.PickByKeys(lastUser, shared))
		for _, name := range shared {
			lastUser[name] = done
		}
		group.Go(func() error {
			defer close(done)
			for _, other := range earlier {
				<-other
			}
			if failures.Load() > int64(f.MaxFailures) || ctx.Err() != nil {
				return nil
			}
			if m.Skipped, m.Err = false, m.apply(ctx, shared); m.Err != nil {
				failures.Add(1)
			}
			m.Options.Progress(m.ID + lo.Ternary(m.Err == nil, " is done", " has failed"))
			return nil
		})
	}
	_ = group.Wait() // Each member keeps its own error.
}

// contested returns the resources that several stacks list and at least one changes.
func (f *Fleet) contested() map[string]bool {
	users := lo.CountValues(lo.FlatMap(f.Members, func(m *Member, _ int) []string { return m.uses }))
	targets := lo.FlatMap(f.Members, func(m *Member, _ int) []reconcile.TargetPlan { return m.plan.Targets })
	return lo.Associate(targets, func(t reconcile.TargetPlan) (string, bool) { return t.Name, users[t.Name] > 1 })
}
