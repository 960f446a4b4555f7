package ansible

import (
	"context"
	"errors"
	"time"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Module is one Ansible module. Nothing of it is loaded until it runs.
type Module struct {
	Name string
	// Schema returns every option. All callers share the result.
	Schema   func() *schema.Field
	ReadOnly bool
	// Timeout is the default of wait_timeout.
	Timeout time.Duration
	// ActionGroups are the groups of module_defaults that the module is in.
	ActionGroups []string
	Run          func(ctx context.Context, t *Task, args jsondoc.Object) (Result, error)
}

// Result is the JSON object that a module prints.
type Result = map[string]any

// Execute runs the module on a task's args. It always returns a result, even after a panic.
func (m Module) Execute(ctx context.Context, args jsondoc.Object, env Environment) Result {
	t := &Task{env: env, CheckMode: switchedOn(args, "check_mode"), Diff: switchedOn(args, "diff")}
	return t.finish(func() (result Result, err error) {
		defer reconcile.Recover(&err)
		return m.Run(ctx, t, userOptions(args))
	}())
}

func (t *Task) finish(result Result, err error) Result {
	if result == nil {
		result = Result{}
	}
	result["changed"] = result["changed"] == true
	if err != nil {
		result["failed"], result["msg"] = true, t.redact(err.Error())
	}
	if crash, ok := errors.AsType[*reconcile.PanicError](err); ok {
		result["exception"] = string(crash.Stack)
	}
	for i, warning := range t.warnings {
		t.warnings[i], result["warnings"] = t.redact(warning), t.warnings
	}
	return result
}

func failure(err error) Result { return new(Task).finish(nil, err) }
