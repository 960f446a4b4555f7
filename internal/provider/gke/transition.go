package gke

import (
	"errors"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// transition is a resource before and after a task. It collects what GKE would refuse, so that no task fails half way.
// A check looks only at what the task changes: a live state is valid, whatever we take the rules to be.
type transition struct {
	root                 *schema.Field
	desired, live, after jsondoc.Object // live is nil for a creation
	changes              []schema.Change
	refused, awaited     []error
}

func newCreation(root *schema.Field, desired jsondoc.Object) *transition {
	return &transition{root: root, desired: desired, after: desired, changes: root.CreationChanges(desired)}
}

func newUpdate(root *schema.Field, desired, live jsondoc.Object, calls []schema.Call) *transition {
	changes := lo.FlatMap(calls, func(call schema.Call, _ int) []schema.Change { return call.Changes })
	return &transition{root: root, desired: desired, live: live, after: merged(root, desired, live), changes: changes}
}

// merged returns the live document as it will be once the desired fields are applied.
func merged(root *schema.Field, desired, live jsondoc.Object) jsondoc.Object {
	after := lo.Assign(live)
	for name, value := range desired {
		if f := root.Child(name); f.Mode != schema.Initial {
			after[name] = schema.Differ{}.Merge(f, value, live[name])
		}
	}
	return after
}

// isAt tells whether a change is at or below one of the paths, which are in the API's spelling.
func isAt(change schema.Change, paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(change.Field.Path()+".", path+".") })
}

func (t *transition) touches(paths ...string) bool {
	return slices.ContainsFunc(t.changes, func(change schema.Change) bool { return isAt(change, paths...) })
}

// on tells whether a switch will be on.
func (t *transition) on(path string) bool { return jsondoc.GetAs[bool](t.after, path) }

// refuse records a mistake in the task.
func (t *transition) refuse(path, format string, args ...any) {
	t.refused = append(t.refused, schema.OptionErrorf(t.root.Find(path).OptionPath(), format, args...))
}

// await records an obstacle that an earlier task could remove, in the way that remedy says.
func (t *transition) await(remedy, path, format string, args ...any) {
	t.awaited = append(t.awaited, &reconcile.PreconditionError{Remedy: remedy, Err: schema.OptionErrorf(t.root.Find(path).OptionPath(), format, args...)})
}

// mistakes must not be joined with obstacles, or check mode would only warn of both.
func (t *transition) mistakes() error { return errors.Join(t.refused...) }

func (t *transition) obstacles() error { return errors.Join(t.awaited...) }

// unlessDenied drops the error of a read that only serves a check, so that a task needs no further permission for it.
func unlessDenied(err error) error {
	return lo.Ternary(cloud.KindOf(err) == cloud.Denied, nil, err)
}
