package onprem

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// record is the cluster or the pool that a task is about.
type record struct {
	resourceRef
	task   jsondoc.Object // the desired fields
	purges bool           // purge_labels
	seen   bool           // it has existed during this task
}

func newRecord(ref resourceRef, r *provider.Request) record {
	return record{resourceRef: ref, task: r.Fields, purges: r.PurgeLabels}
}

// observe does not call a stalled resource busy where waiting cannot help: the task takes machines out, or no work is under way.
func (r *record) observe(ctx context.Context) (reconcile.Observation, error) {
	observed, err := r.read(ctx)
	r.seen = r.seen || observed.Object != nil
	if stalled(observed.Object) && (len(removedMachines(r.task, observed.Object)) > 0 || !r.mayHaveOperation(ctx)) {
		observed.Phase = reconcile.Degraded
	}
	return observed, err
}

// resolve settles the desired values whose meaning depends on the live ones, which are nil for a creation.
func (r *record) resolve(fields *schema.Field, desired, live jsondoc.Object) {
	r.resolveAnnotations(desired, live)
	// The API cannot tell an empty value from an omitted one, and may show the default for either.
	for f := range fields.All() {
		given, has := jsondoc.Get(desired, f.Path()), jsondoc.Get(live, f.Path())
		atDefault := live != nil && (has == nil || jsondoc.Text(has) == jsondoc.Text(f.Default))
		if f.Default != nil && given != nil && jsondoc.IsZero(given) && atDefault {
			jsondoc.Remove(desired, f.Path())
		}
	}
}

// warnOfNamesakes tells a task that found nothing to delete where its cluster's name does exist. It is a courtesy, so it never fails.
func (r *record) warnOfNamesakes(ctx context.Context) {
	if r.seen {
		return
	}
	found, _, _ := everywhere(r.Scope, r.segments[0]).read(ctx)
	locations := lo.FilterMap(found, func(other reconcile.Observation, _ int) (string, bool) {
		parts := schema.LinkParts(jsondoc.Text(other.Object["name"]))
		return parts["locations"], parts[r.segments[0]] == r.cluster().id()
	})
	if len(locations) > 0 && !slices.Contains(locations, r.Location) {
		r.Warn(fmt.Sprintf("the cluster %s was not found %s, so nothing was deleted; there is one of that name in %s", r.cluster().id(), r.Where(), locations[0]))
	}
}
