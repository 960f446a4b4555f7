package cloud

import (
	"context"
	"sync"
)

type snapshotKey struct{}

// WithSnapshot returns a context in which the plans of many stacks share their reads. A write never follows from such a read.
func WithSnapshot(ctx context.Context) context.Context {
	return context.WithValue(ctx, snapshotKey{}, &sync.Map{})
}

// HasSnapshot tells whether reads are shared.
func HasSnapshot(ctx context.Context) bool { return ctx.Value(snapshotKey{}) != nil }

type sharedRead[T any] struct {
	lock  chan struct{} // a mutex that a caller can stop waiting for
	done  bool
	value T
}

// ReadOnce returns the snapshot's value for a key, and calls read until that has succeeded once. Without a snapshot it always calls read.
func ReadOnce[T any](ctx context.Context, key any, read func() (T, error)) (value T, err error) {
	reads, shared := ctx.Value(snapshotKey{}).(*sync.Map)
	if !shared {
		return read()
	}
	stored, _ := reads.LoadOrStore(key, &sharedRead[T]{lock: make(chan struct{}, 1)})
	entry, _ := stored.(*sharedRead[T])
	select {
	case entry.lock <- struct{}{}:
		defer func() { <-entry.lock }()
	case <-ctx.Done():
		return value, ctx.Err()
	}
	if !entry.done {
		entry.value, err = read()
		entry.done = err == nil
	}
	return entry.value, err
}
