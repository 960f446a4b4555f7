package reconcile

import (
	"context"
	"fmt"
	"runtime/debug"
)

// Lister finds resources for an _info module.
type Lister interface {
	String() string
	List(ctx context.Context) ([]Observation, error)
}

// List reads with retries. With wait, it goes on until something is found and all of it is usable.
func List(ctx context.Context, lister Lister, wait bool, s Session) ([]Observation, error) {
	p, ctx, cancel := newPacer(ctx, s)
	defer cancel()
	var found []Observation
	err := p.until(ctx, func() (bool, string, error) {
		listed, err := lister.List(ctx)
		if err != nil {
			return false, "", err
		}
		found = listed
		if !wait {
			return true, "", nil
		}
		return usable(found)
	})
	if err != nil {
		return found, fmt.Errorf("read %s: %w", lister, err)
	}
	return found, nil
}

func usable(found []Observation) (bool, string, error) {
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

// Retry repeats a read until it succeeds, its error is final or the session's time is up.
func Retry(ctx context.Context, s Session, read func(ctx context.Context) error) (err error) {
	p, ctx, cancel := newPacer(ctx, s)
	defer cancel()
	// It may run in a goroutine of its own, where a panic would end the process without a result.
	defer func() {
		if cause := recover(); cause != nil {
			err = &PanicError{Cause: cause, Stack: debug.Stack()}
		}
	}()
	return p.retry(ctx, func() error { return read(ctx) })
}
