package reconcile

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// ErrDeadline is wrapped by the error of a task that ran out of time.
var ErrDeadline = errors.New("wait_timeout")

// PreconditionError tells that something else must happen before a step can be taken. A planner returns it
// together with its steps. Check mode only warns of it, because an earlier task may have done that in a real run.
type PreconditionError struct {
	Err error
	// Remedy completes the sentence "check mode assumes that an earlier task ...".
	Remedy string
}

func (p *PreconditionError) Error() string { return p.Err.Error() }

// ErrDependencyMissing tells that something which the resource needs, such as its cluster, is absent.
var ErrDependencyMissing error = &PreconditionError{Err: errors.New("does not exist"), Remedy: "creates it"}

// WarnInCheckMode turns a PreconditionError into a warning, unless the mode writes. It returns any other error.
func (o Options) WarnInCheckMode(err error) error {
	precondition, ok := errors.AsType[*PreconditionError](err)
	if !ok || o.Mode == ModeApply || o.Strict && (o.Conclusive || !errors.Is(err, ErrDependencyMissing)) {
		return err
	}
	o.Warn(err.Error() + "; check mode assumes that an earlier task " + precondition.Remedy)
	return nil
}

// PanicError is a crash turned into an error, so that the result still tells what was written.
type PanicError struct {
	Cause any
	Stack []byte
}

func (p *PanicError) Error() string {
	return fmt.Sprintf("a bug in the collection stopped the task: %v", p.Cause)
}

// Recover turns a panic into a PanicError in *err. It must be deferred.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = &PanicError{Cause: cause, Stack: debug.Stack()}
	}
}

func bugf(format string, args ...any) error {
	return fmt.Errorf(format+"; this is a bug in the collection", args...)
}
