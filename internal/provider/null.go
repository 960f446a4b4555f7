package provider

import (
	"errors"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// NotNull names an option whose null is refused. A variable without a value gives null, and read as omitted it would widen the task.
type NotNull struct {
	Option string
	// Unless is another option that can take its place.
	Unless string
}

// LifecycleNotNull returns the rules for the Lifecycle's options, whose defaults allow the most, followed by a kind's own.
func LifecycleNotNull(own ...NotNull) []NotNull {
	return append([]NotNull{{Option: "state"}, {Option: "management_policies"}, {Option: "deletion_policy"}, {Option: "allow_disruption"}}, own...)
}

// CheckNulls applies the kind's NotNull to a task's args, and to those below for_provider.
func (k *Kind) CheckNulls(args jsondoc.Object) error {
	if len(k.NotNull) == 0 {
		return nil
	}
	null, given := map[string]bool{}, map[string]bool{}
	var note func(jsondoc.Object)
	note = func(args jsondoc.Object) {
		for key, value := range args {
			switch f := k.Schema().Member(key); {
			case f == nil:
			case f.Option == "for_provider":
				note(jsondoc.AsObject(value))
			case value == nil:
				null[f.Option] = true
			default:
				given[f.Option] = true
			}
		}
	}
	note(args)
	var errs []error
	for _, rule := range k.NotNull {
		if null[rule.Option] && !given[rule.Option] && !given[rule.Unless] {
			errs = append(errs, schema.OptionErrorf(rule.Option, "is null, which could widen the task; give it a value, or omit the option"))
		}
	}
	return errors.Join(errs...)
}
