package modules

import (
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// report turns the outcome of a plan into a module's result, on top of the facts.
func report(t *ansible.Task, result ansible.Result, outcome reconcile.Result) ansible.Result {
	result["changed"] = outcome.Changed
	result["changes"] = changeList(outcome.Changes)
	steps := append([]string{}, outcome.Steps...)
	if outcome.Predicted {
		result["steps_planned"] = steps
	} else {
		result["steps_done"] = steps
	}
	if outcome.Operation != "" {
		result["operation"] = outcome.Operation
	}
	if t.Diff && len(outcome.Changes) > 0 {
		result["diff"] = diffOf(outcome.Changes)
	}
	return result
}

func changeList(changes []schema.Change) []any {
	return lo.Map(changes, func(c schema.Change, _ int) any {
		return jsondoc.Object{"path": c.Path, "before": c.Before, "after": c.After, "recreates_nodes": c.Disruptive}
	})
}

func diffOf(changes []schema.Change) jsondoc.Object {
	before, after := jsondoc.Object{}, jsondoc.Object{}
	var disruptive []string
	for _, c := range changes {
		if c.Disruptive {
			disruptive = append(disruptive, c.Path)
		}
		if c.Before != nil {
			jsondoc.Put(before, c.Path, c.Before)
		}
		if c.After != nil {
			jsondoc.Put(after, c.Path, c.After)
		}
	}
	diff := jsondoc.Object{"before": before, "after": after}
	if disruptive != nil {
		// Ansible prints this below the diff.
		diff["prepared"] = "Recreates or removes nodes: " + strings.Join(disruptive, ", ")
	}
	return diff
}
