package ansible

import (
	"cloudkube/clusters/internal/field"
	"cloudkube/clusters/internal/reconcile"
)

// report turns the engine's outcome into a resource module's result.
func (t *Task) report(schema *field.Field, outcome reconcile.Result) Result {
	result := schema.Facts(outcome.Object)
	result["changed"] = outcome.Changed
	result["changes"] = changeList(outcome.Changes)
	steps := append([]string{}, outcome.Steps...)
	if t.Check {
		result["steps_planned"] = steps
	} else {
		result["steps_done"] = steps
	}
	if outcome.Operation != "" {
		result["operation"] = outcome.Operation
	}
	if t.diff && len(outcome.Changes) > 0 {
		result["diff"] = diffOf(outcome.Changes)
	}
	return result
}

func changeList(changes []field.Change) []any {
	list := make([]any, len(changes))
	for i, c := range changes {
		list[i] = field.Object{"path": c.Path, "before": c.Before, "after": c.After, "recreates_nodes": c.Disrupts}
	}
	return list
}

func diffOf(changes []field.Change) field.Object {
	before, after := field.Object{}, field.Object{}
	for _, c := range changes {
		if c.Before != nil {
			field.Put(before, c.Path, c.Before)
		}
		if c.After != nil {
			field.Put(after, c.Path, c.After)
		}
	}
	return field.Object{"before": before, "after": after}
}
