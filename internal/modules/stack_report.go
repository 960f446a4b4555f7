package modules

import (
	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/registry"
	"cloudkube/clusters/internal/stack"
)

// reportStack returns the stack's result, which holds each part's own.
func reportStack(t *ansible.Task, s *stack.Stack, planID string) ansible.Result {
	parts := jsondoc.Object{}
	listed := lo.FilterSliceToMap(registry.Kinds, func(kind *provider.Kind) (string, any, bool) {
		return kind.InStack.Option, []string{}, kind.InStack.Option != "" && !kind.InStack.Single
	})
	for _, p := range s.Parts {
		outcome := p.Outcome()
		outcome.PlanID = ""
		result := report(p.Facts(), outcome)
		result["drift"], result["failed"] = changeList(outcome.Drift), p.Err != nil
		if p.Err != nil {
			result["msg"] = t.Printable(p.Err.Error())
		} else if p.Skipped {
			result["skipped"] = true
		}
		if len(p.Warnings) > 0 {
			result["warnings"] = lo.Map(p.Warnings, func(text string, _ int) string { return t.Printable(text) })
		}
		if parts[p.Resource] = result; listed[p.Option] != nil {
			listed[p.Option] = append(jsondoc.GetAs[[]string](listed, p.Option), p.Resource)
		}
	}
	outcome, predicted := s.Outcome(), t.CheckMode || s.Validating()
	result := lo.Assign(reportOutcome(outcome, planID, predicted), jsondoc.Object{"parts": parts, "listed": listed})
	if t.Diff && len(outcome.Done.Steps()) > 0 {
		result["diff"] = jsondoc.Object{"prepared": "Plan id: " + planID + "\n\n" + outcome.Details() + outcome.Done.Count(!predicted)}
	}
	return result
}

// reportOutcome returns what a stack's result holds, alone and in a fleet.
func reportOutcome(o stack.Outcome, planID string, predicted bool) ansible.Result {
	result := ansible.Result{
		"changed": o.Changed, "changes": partChangeList(o.Changes), "drift": partChangeList(o.Drift), "unlisted": append([]string{}, o.Unlisted...),
		lo.Ternary(predicted, "steps_planned", "steps_done"): append([]string{}, o.Steps...),
	}
	if planID != "" {
		result["plan_id"] = planID
	}
	return result
}

func partChangeList(changes []stack.PartChange) []any {
	return lo.Map(changes, func(c stack.PartChange, _ int) any {
		return lo.Assign(changeEntry(c.Change), jsondoc.Object{"resource": c.Resource})
	})
}
