package modules

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/files"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/stack"
)

// planOptions holds the variables of the playbooks plan and apply.
type planOptions struct {
	FleetFile   string `option:"fleet_file" format:"path"`
	File        string `option:"plan_file" format:"path" output:"true"`
	Summary     string `option:"plan_summary" format:"path" output:"true"`
	Parallelism *int   `option:"fleet_parallelism" validate:"omitnil,min=1"`
	MaxFailures *int   `option:"fleet_max_failures" validate:"omitnil,min=0"`
}

// plan plans the fleet, and writes the plan file and the summary.
func (s *playbookStep) plan(ctx context.Context) (ansible.Result, error) {
	if err := s.Plan.checkOutputs(); err != nil {
		return nil, err
	}
	f, notes, err := s.plannedFleet(ctx)
	if err != nil || ctx.Err() != nil {
		return nil, errors.Join(err, context.Cause(ctx), s.withdrawEarlierPlan(ctx))
	}
	problem := errors.Join(f.failure(), f.checkExpected())
	for _, output := range []struct {
		option, path string
		content      func() []byte
	}{{"plan_file", s.Plan.File, f.planFile}, {"plan_summary", s.Plan.Summary, f.markdown}} {
		switch {
		case output.path == "":
		case s.task.CheckMode:
			notes = append(notes, fmt.Sprintf("In check mode, %s is not written.", output.option))
		default:
			if err := files.Replace(ctx, output.path, func() ([]byte, error) { return output.content(), nil }); err != nil {
				return nil, errors.Join(problem, schema.OptionErrorf(output.option, "cannot write %s: %v", output.path, err))
			}
			notes = append(notes, "Wrote "+output.path)
		}
	}
	if s.Plan.File == "" {
		notes = append(notes, "To apply exactly this plan later, plan with plan_file.")
	}
	return s.reportFleet(f, false, notes, problem), nil
}

// withdrawEarlierPlan keeps a pipeline from posting or applying the files of the run before, when this one has no plan.
func (s *playbookStep) withdrawEarlierPlan(ctx context.Context) (err error) {
	if s.task.CheckMode {
		return nil
	}
	if err = os.Remove(s.Plan.File); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if s.Plan.Summary != "" {
		err = errors.Join(err, files.Replace(context.WithoutCancel(ctx), s.Plan.Summary, func() ([]byte, error) { return []byte(failedSummary), nil }))
	}
	return err
}

// checkOutputs keeps a slip of the hand from replacing another file, such as the fleet's own.
func (o planOptions) checkOutputs() error {
	check := func(option, path string, isOurs func([]byte) bool) error {
		if err := files.CheckReplaceable(path); err != nil {
			return schema.OptionErrorf(option, "%v", err)
		}
		if data, err := files.ReadText(path); !errors.Is(err, fs.ErrNotExist) && (err != nil || len(bytes.TrimSpace(data)) > 0 && !isOurs(data)) {
			return schema.OptionErrorf(option, "%s exists and is not from the playbook plan, so it is not replaced", path)
		}
		return nil
	}
	if o.Summary != "" && files.Same(o.Summary, o.File) {
		return schema.OptionErrorf("plan_summary", "would replace plan_file; give it a file of its own")
	}
	return options.Join(
		check("plan_file", o.File, func(data []byte) bool { return jsondoc.Get(jsondoc.ParseOrNil(data), "plan_id") != nil }),
		check("plan_summary", o.Summary, func(data []byte) bool { return bytes.HasPrefix(data, []byte(summaryTitle)) }),
	)
}

// apply carries out the fleet's plan, if it is still the one in the plan file.
func (s *playbookStep) apply(ctx context.Context) (ansible.Result, error) {
	reviewed, err := readPlanFile(s.Plan.File)
	if err != nil {
		return nil, schema.OptionErrorf("plan_file", "%v", err)
	}
	f, notes, err := s.plannedFleet(ctx)
	if err != nil {
		return nil, err
	}
	refusal := f.checkExpected()
	ids := lo.Keyify(lo.Map(f.Members, func(m *stack.Member, _ int) string { return m.ID }))
	missing := lo.FilterMap(reviewed.Stacks, func(p plannedStack, _ int) (string, bool) { return p.ID, len(p.Steps) > 0 && !lo.HasKey(ids, p.ID) })
	switch {
	case len(missing) > 0 && s.Limited:
		notes = append(notes, "Planned, but outside --limit: "+strings.Join(missing, ", "))
	case len(missing) > 0:
		refusal = errors.Join(refusal, fmt.Errorf("nothing was changed, because plan_file has changes for stacks that the fleet now lacks: %s", strings.Join(missing, ", ")))
	}
	planned := lo.KeyBy(reviewed.Stacks, func(p plannedStack) string { return p.ID })
	for _, m := range f.Members {
		m.Reviewed = true
	}
	changed := lo.Reject(f.Members, func(m *stack.Member, _ int) bool { return m.Satisfies(planned[m.ID].PlanID) })
	problem := f.apply(ctx, errors.Join(refusal, f.refuseChanged(changed, "plan_file")))
	if !s.task.CheckMode {
		f.maskSecrets(jsondoc.Strings(s.Vaulted))
	}
	return s.reportFleet(f, !s.task.CheckMode, notes, problem), nil
}

// plannedFleet plans the fleet of fleet_file, or else of the inventory. It also returns what the user should be told of that.
func (s *playbookStep) plannedFleet(ctx context.Context) (f *fleet, notes []string, err error) {
	limits := lo.OmitByValues(jsondoc.Object{"parallelism": optionalNumber(s.Plan.Parallelism), "max_failures": optionalNumber(s.Plan.MaxFailures)}, []any{""})
	switch {
	case s.Plan.FleetFile == "":
		var defaults fleetLimits
		var withoutSpec []string
		options.Decode(options.Of(defaults), limits, s.task.Env(), &defaults)
		if f, withoutSpec = s.inventoryFleet(defaults, false); len(f.Members) == 0 {
			return nil, nil, errors.New("there is no fleet: give fleet_file, or an inventory whose hosts have cluster_provider and cluster_spec. " +
				lo.FirstOr(describeWithoutSpec(withoutSpec), "If the inventory could not be read, a warning above says why"))
		}
		notes = describeWithoutSpec(withoutSpec)
	case s.Limited:
		return nil, nil, schema.OptionErrorf("fleet_file", "cannot be narrowed by --limit, which picks an inventory's hosts")
	case jsondoc.AsObject(s.Fleet) == nil:
		return nil, nil, schema.OptionErrorf("fleet_file", "needs a mapping of the options of cluster_fleet, with stacks among them")
	default:
		spec, t := fleetDecoder.decode(s.task, lo.Assign(jsondoc.AsObject(s.Fleet), limits))
		if err = t.badOptions(); err == nil {
			f, err = spec.fleet(t)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", s.Plan.FleetFile, err)
		}
	}
	f.plan(ctx, true)
	f.maskSecrets(jsondoc.Strings(s.Vaulted))
	return f, notes, nil
}

func optionalNumber(given *int) string {
	if given == nil {
		return ""
	}
	return fmt.Sprint(*given)
}

// reportFleet returns a problem as text, because Ansible would not print the diff of a task that failed.
func (s *playbookStep) reportFleet(f *fleet, done bool, notes []string, problem error) ansible.Result {
	f.passOnWarnings()
	summary := f.summary()
	result := ansible.Result{
		"changed": summary["changed"] > 0, "summary": summary, "plan_id": f.PlanID(),
		"lines": s.printable(slices.Concat([]string{f.count(done)}, notes)), "diff": jsondoc.Object{"prepared": f.describeStacks(f.Members)},
	}
	if problem != nil {
		result["problem"] = s.task.Printable(problem.Error())
	}
	return result
}
