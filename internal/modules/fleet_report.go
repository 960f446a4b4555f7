package modules

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/stack"
)

// report returns the result of cluster_fleet.
func (f *fleet) report() ansible.Result {
	summary := f.summary()
	result := ansible.Result{"changed": summary["changed"] > 0, "plan_id": f.PlanID(), "summary": summary, "stacks": lo.Map(f.Members, func(m *stack.Member, _ int) any {
		return f.reportMember(m)
	})}
	if f.task.Diff && summary["changed"] > 0 {
		result["diff"] = jsondoc.Object{"prepared": f.describe(!f.task.CheckMode)}
	}
	f.passOnWarnings()
	return result
}

// summary counts the stacks. One that failed half way is both changed and failed.
func (f *fleet) summary() map[string]int {
	count := func(test func(*stack.Member) bool) int { return lo.CountBy(f.Members, test) }
	return map[string]int{
		"total":     len(f.Members),
		"changed":   count(func(m *stack.Member) bool { return m.Outcome.Changed }),
		"unchanged": count(func(m *stack.Member) bool { return !m.Outcome.Changed && m.Err == nil && !m.Skipped }),
		"failed":    count(func(m *stack.Member) bool { return m.Err != nil }),
		"skipped":   count(func(m *stack.Member) bool { return m.Skipped }),
	}
}

func (f *fleet) reportMember(m *stack.Member) jsondoc.Object {
	result := reportOutcome(m.Outcome, m.PlanID, f.task.CheckMode)
	result["id"] = m.ID
	if m.Err != nil {
		result["failed"], result["msg"] = true, f.task.Printable(m.Err.Error())
	} else if m.Skipped {
		result["skipped"] = true
	}
	if warnings := f.warnings[m]; len(warnings) > 0 {
		result["warnings"] = lo.Map(warnings, func(text string, _ int) string { return f.task.Printable(text) })
	}
	return result
}

// passOnWarnings gives the task each warning once, with the stacks that it is about.
func (f *fleet) passOnWarnings() {
	var warnings grouped
	for _, m := range f.Members {
		for _, text := range f.warnings[m] {
			warnings.add(m.ID, text)
		}
	}
	warnings.warn(f.task)
}

// fleetError sums up the errors of a fleet's stacks.
type fleetError struct {
	message string
	errs    []error
}

func (e *fleetError) Error() string { return e.message }

func (e *fleetError) Unwrap() []error { return e.errs }

// failure returns nil if no stack has failed.
func (f *fleet) failure() error {
	const most = 20
	var errs []error
	var texts grouped
	for _, m := range f.Members {
		if m.Err != nil {
			// One with bad options is named by its position too, since its id may be another's.
			name := lo.Ternary(m.Invalid && m.ID != m.Position, m.Position+" ("+m.ID+")", m.ID)
			errs = append(errs, m.Err)
			texts.add(name, strings.ReplaceAll(m.Err.Error(), "\n", "\n  "))
		}
	}
	if len(errs) == 0 {
		return nil
	}
	lines := texts.lines()
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("and %d other errors", len(lines)-most))
	}
	return &fleetError{fmt.Sprintf("%d of %d stacks failed:\n- %s", len(errs), len(f.Members), strings.Join(lines, "\n- ")), errs}
}

// describe shows what the stacks would do, or with done what they did, between the fleet's plan id and a count.
func (f *fleet) describe(done bool) string {
	return "Plan id: " + f.PlanID() + "\n\n" + f.describeStacks(f.Members) + f.count(done)
}

func (f *fleet) describeStacks(members []*stack.Member) string {
	var out strings.Builder
	for _, m := range members {
		if len(m.Outcome.Done.Targets) > 0 {
			fmt.Fprintf(&out, "=== %s (%s)\n\n%s\n\n", m.ID, m.PlanID, strings.TrimSpace(m.Outcome.Details()))
		}
	}
	return out.String()
}

func (f *fleet) count(done bool) string {
	all := reconcile.Plan{Targets: lo.FlatMap(f.Members, func(m *stack.Member, _ int) []reconcile.TargetPlan { return m.Outcome.Done.Targets })}
	return fmt.Sprintf("%s Stacks %s: %d of %d.", all.Count(done), lo.Ternary(done, "changed", "to change"), f.summary()["changed"], len(f.Members))
}
