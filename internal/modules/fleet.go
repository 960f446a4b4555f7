package modules

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/stack"
)

var fleetDecoder = newDecoder(0, func() (*fleetSpec, []any) { return &fleetSpec{}, nil })

func fleetModule() ansible.Module { return fleetDecoder.module(ansible.Module{Name: "cluster_fleet"}) }

type fleetSpec struct {
	Own fleetOptions `option:",squash"`
	// Each only declares the options that reach every stack. The stacks read them.
	Each stackSpec `option:",squash"`
}

type fleetOptions struct {
	// Stacks is not a list of mappings, whose decoding would drop the nulls that a stack refuses.
	Stacks []any       `option:"stacks" required:"true"`
	Limits fleetLimits `option:",squash"`
}

type fleetLimits struct {
	Parallelism int `option:"parallelism" default:"10" validate:"min=1"`
	MaxFailures int `option:"max_failures" default:"0" validate:"min=0"`
}

func (s *fleetSpec) run(ctx context.Context, t *crossCloudTask) (ansible.Result, error) {
	f, err := s.fleet(t)
	if err != nil {
		return nil, err
	}
	f.plan(ctx, !t.CheckMode)
	err = f.apply(ctx, f.checkExpected())
	return f.report(), err
}

// fleet is a stack.Fleet with what its task adds.
type fleet struct {
	stack.Fleet
	task *ansible.Task
	// expected holds the expect_plan of each stack that has one, and under nil the fleet's own.
	expected map[*stack.Member]string

	mu       sync.Mutex
	warnings map[*stack.Member][]string
}

func newFleet(t *ansible.Task, limits fleetLimits) *fleet {
	t.ShareClients(max(stack.ParallelReads, limits.Parallelism))
	return &fleet{
		Fleet: stack.Fleet{Parallelism: limits.Parallelism, MaxFailures: limits.MaxFailures},
		task:  t, expected: map[*stack.Member]string{}, warnings: map[*stack.Member][]string{},
	}
}

// fleet makes a member of each entry of stacks. It reads no entry's options yet.
func (s *fleetSpec) fleet(t *crossCloudTask) (*fleet, error) {
	errs := []error{provider.CheckReview(t.args)}
	for i, entry := range s.Own.Stacks {
		if jsondoc.AsObject(entry) == nil {
			errs = append(errs, schema.OptionErrorf(fmt.Sprintf("stacks[%d]", i), "needs a mapping of the options of cluster_stack"))
		}
	}
	if err := options.Join(errs...); err != nil {
		return nil, err
	}
	if len(s.Own.Stacks) == 0 {
		t.Warn("stacks is empty, so nothing was read or changed")
	}
	f, own := newFleet(t.Task, s.Own.Limits), options.Schema(nil, s.Own, s.Each.Review)
	f.expected[nil] = s.Each.Review.ExpectPlan
	shared := lo.OmitBy(t.args, func(key string, _ any) bool { return own.Member(key) != nil })
	for i, entry := range jsondoc.Objects(s.Own.Stacks) {
		args := stack.Inherit(stackDecoder.schema(), lo.OmitByKeys(entry, []string{"id"}), shared)
		m := f.add(fmt.Sprintf("stacks[%d]", i), strings.TrimSpace(jsondoc.Text(entry["id"])), func(task *ansible.Task) (*stack.Stack, error) {
			spec, t := stackDecoder.decode(task, jsondoc.Clone(args))
			return spec.bind(t)
		})
		m.Project = jsondoc.Text(args["project"])
		for key, value := range entry {
			if schema.SnakeCase(key) == "expect_plan" {
				f.expected[m] = strings.ToLower(strings.TrimSpace(jsondoc.Text(value)))
			}
		}
	}
	return f, nil
}

// add makes a member, whose warnings are kept apart from the others'.
func (f *fleet) add(position, id string, bind func(*ansible.Task) (*stack.Stack, error)) *stack.Member {
	m := &stack.Member{Position: position, ID: id}
	task := f.task.WithWarnings(func(text string) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.warnings[m] = lo.Uniq(append(f.warnings[m], text))
	})
	m.Options = task.ReconcileOptions(0) // each part has its own timeout
	m.Bind = func() (*stack.Stack, error) {
		bound, err := bind(task)
		if err == nil {
			err = bound.RequireKubeconfigFile()
		}
		return bound, err
	}
	f.Members = append(f.Members, m)
	return m
}

// plan plans every stack. conclusive tells that no earlier task can be assumed to make what is missing.
func (f *fleet) plan(ctx context.Context, conclusive bool) {
	// Together, the stacks under way poll about a hundred times a second at most.
	pollGap := time.Duration(min(f.Parallelism, len(f.Members))) * 10 * time.Millisecond
	for _, m := range f.Members {
		m.Options.Conclusive, m.Options.MinPollInterval = conclusive, pollGap
	}
	f.Plan(ctx)
	f.RefuseRepeats()
}

// checkExpected refuses a plan that is not the one in expect_plan, the fleet's or a stack's.
func (f *fleet) checkExpected() error {
	var changed []*stack.Member
	for _, m := range f.Members {
		if m.Reviewed = f.expected[m] != "" || f.expected[nil] != ""; f.expected[m] != "" && !m.Satisfies(f.expected[m]) {
			changed = append(changed, m)
		}
	}
	if id := f.expected[nil]; id != "" && id != f.PlanID() && slices.ContainsFunc(f.Members, (*stack.Member).HasSteps) {
		return reconcile.UnexpectedPlan(id, f.describe(false))
	}
	return f.refuseChanged(changed, "expect_plan")
}

// refuseChanged fails the stacks whose plan is not the one that was reviewed, and shows what it is now.
func (f *fleet) refuseChanged(changed []*stack.Member, source string) error {
	if len(changed) == 0 {
		return nil
	}
	now := f.describeStacks(changed)
	for _, m := range changed {
		m.Err = errors.Join(m.Err, fmt.Errorf("its plan is not the one in %s", source))
	}
	return fmt.Errorf("nothing was changed. Review these plans as they are now:\n\n%s", strings.TrimSpace(now))
}

// apply carries out the plans, unless there is a refusal or a bad option. In check mode the plans stand as the outcome.
func (f *fleet) apply(ctx context.Context, refusal error) error {
	invalid := slices.ContainsFunc(f.Members, func(m *stack.Member) bool { return m.Invalid })
	switch {
	case refusal != nil:
		f.Hold()
	case f.task.CheckMode:
		if summary := f.summary(); summary["changed"] > 0 && (invalid || summary["failed"] > f.MaxFailures) {
			refusal = errors.New("until that is mended, a real run would make none of the other stacks' changes")
		}
	case invalid:
		f.Hold()
		refusal = errors.New("nothing was changed, because of the bad options")
	default:
		f.Apply(ctx)
		refusal = f.explainSkipped(ctx)
	}
	return errors.Join(f.failure(), refusal)
}

func (f *fleet) explainSkipped(ctx context.Context) error {
	skipped := lo.FilterMap(f.Members, func(m *stack.Member, _ int) (string, bool) { return m.ID, m.Skipped })
	switch {
	case len(skipped) == 0:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%w\nNot started: %s", context.Cause(ctx), firstFew(skipped))
	}
	return fmt.Errorf("max_failures is %d, so these were not started: %s", f.MaxFailures, firstFew(skipped))
}
