package modules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/stack"
)

const (
	summaryTitle  = "## Cluster plan"
	failedSummary = summaryTitle + "\n\n**There is no plan.** The run's log says why.\n"
)

// markdown sums up the plan for a pull request. Whatever a user or a cloud wrote stands in a code block.
// Errors and warnings stay in the log, since they can quote anything.
func (f *fleet) markdown() []byte {
	out := summaryTitle + fmt.Sprintf("\n\n**%s**\n\nPlan id: `%s`\n", f.count(false), f.PlanID())
	section := func(title, language, text string) {
		if text = strings.TrimSpace(text); text != "" {
			out += "\n### " + title + "\n\n" + codeBlock(language, f.task.Printable(text))
		}
	}
	ids := func(test func(*stack.Member) bool) string {
		return strings.Join(lo.FilterMap(f.Members, func(m *stack.Member, _ int) (string, bool) { return cell(m.ID), test(m) }), "\n")
	}
	section("Could not be planned: the run's log says why", "text", ids(func(m *stack.Member) bool { return m.Err != nil }))
	section("Stacks that delete something, or recreate or remove nodes", "text", ids(func(m *stack.Member) bool {
		return slices.ContainsFunc(m.Outcome.Done.Targets, func(t reconcile.TargetPlan) bool {
			return t.State == reconcile.StateAbsent || slices.ContainsFunc(t.Steps, func(step reconcile.PlannedStep) bool { return step.Disruptive })
		})
	}))
	section("Changes", "diff", f.describeStacks(f.Members))
	section("Differences that a policy leaves as they are", "text", strings.Join(lo.FlatMap(f.Members, func(m *stack.Member, _ int) []string {
		return lo.Map(m.Outcome.Drift, func(c stack.PartChange, _ int) string { return fmt.Sprintf("%s: %s: %s", m.ID, c.Resource, c.Change) })
	}), "\n"))
	section("Stacks with warnings in the run's log", "text", ids(func(m *stack.Member) bool { return len(f.warnings[m]) > 0 }))
	return []byte(out)
}

// codeBlock uses a fence that the text does not hold, so nothing in the text can end it.
func codeBlock(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + text + "\n" + fence + "\n"
}
