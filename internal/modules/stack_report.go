package modules

import (
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/registry"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/stack"
)

// reportStack returns the stack's result, which holds each part's own.
func reportStack(t *ansible.Task, s *stack.Stack, planID string) ansible.Result {
	parts, changed := jsondoc.Object{}, false
	listed := lo.FilterSliceToMap(registry.Kinds, func(kind *provider.Kind) (string, any, bool) {
		return kind.InStack.Option, []string{}, kind.InStack.Option != "" && !kind.InStack.Single
	})
	for _, p := range s.Parts {
		outcome := p.Outcome()
		outcome.PlanID, changed = "", changed || outcome.Changed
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
	predicted := t.CheckMode || s.Validating()
	result := ansible.Result{
		"changed": changed, "parts": parts, "listed": listed, "unlisted": append([]string{}, s.Unlisted...),
		"changes": changesByPart(s, func(o reconcile.Result) []schema.Change { return o.Changes }),
		"drift":   changesByPart(s, func(o reconcile.Result) []schema.Change { return o.Drift }),
		lo.Ternary(predicted, "steps_planned", "steps_done"): s.Steps(),
	}
	if planID != "" {
		result["plan_id"] = planID
	}
	if done := s.Done(); t.Diff && len(done.Steps()) > 0 {
		result["diff"] = jsondoc.Object{"prepared": "Plan id: " + planID + "\n\n" + done.Details() + describeOrder(s) + describeUnlisted(s) + done.Count(!predicted)}
	}
	return result
}

func changesByPart(s *stack.Stack, pick func(reconcile.Result) []schema.Change) []any {
	changes := []any{}
	for _, p := range s.Ordered() {
		for _, change := range changeList(pick(p.Outcome())) {
			changes = append(changes, jsondoc.Overlay(jsondoc.Object{"resource": p.Resource}, change))
		}
	}
	return changes
}

func describeOrder(s *stack.Stack) string {
	if !s.Alternates() {
		return ""
	}
	return "The parts take turns:\n  " + strings.Join(s.Steps(), "\n  ") + "\n\n"
}

func describeUnlisted(s *stack.Stack) string {
	if len(s.Unlisted) == 0 {
		return ""
	}
	return "Pools that the task does not list: " + strings.Join(s.Unlisted, ", ") + "\n"
}
