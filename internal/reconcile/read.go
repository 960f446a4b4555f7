package reconcile

import (
	"context"
	"fmt"
)

// Retry repeats a read until it succeeds, its error is final or the time is up.
func Retry[T any](ctx context.Context, options Options, read func(context.Context) (T, error)) (T, error) {
	return poll(ctx, options, read, func(T) (bool, string, error) { return true, "", nil })
}

// AwaitUsable repeats a list until it is not empty and every resource in it is usable.
func AwaitUsable(ctx context.Context, options Options, list func(context.Context) ([]Observation, error)) ([]Observation, error) {
	return poll(ctx, options, list, allUsable)
}

// AwaitSettled reads a resource until its creation has ended.
func AwaitSettled(ctx context.Context, options Options, resource Resource) (Observation, error) {
	return poll(ctx, options, resource.Observe, func(o Observation) (bool, string, error) {
		return o.Phase != Creating, fmt.Sprintf("%s is %s", resource, o.Phase), nil
	})
}

// poll reads until done accepts the value. With an error, it returns the last value that was read.
func poll[T any](ctx context.Context, options Options, read func(context.Context) (T, error), done func(T) (bool, string, error)) (last T, err error) {
	w := newWaiter(options)
	err = w.withDeadline(ctx, func(ctx context.Context) error {
		return w.until(ctx, func() (bool, string, error) {
			value, err := read(ctx)
			if err != nil {
				return false, "", err
			}
			last = value
			return done(value)
		})
	})
	return last, err
}

func allUsable(found []Observation) (bool, string, error) {
	if len(found) == 0 {
		return false, "nothing is there yet", nil
	}
	for _, o := range found {
		state := fmt.Sprintf("%v is %s (%s)", o.Object["name"], o.Phase, o.Reason)
		switch o.Phase {
		case Ready, Degraded:
		case Failed:
			return false, "", fmt.Errorf("%s, so it will not become ready", state)
		default:
			return false, state, nil
		}
	}
	return true, "", nil
}
