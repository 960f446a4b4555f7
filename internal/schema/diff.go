package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
)

// Change is one difference between a task and the cloud. A list or a map changes as a whole.
type Change struct {
	Path          string   // dotted option names
	Before, After any      // as a task would spell them, without secrets
	Disruptive    bool     // it recreates or removes nodes
	Effect        string   // what it does to nodes, where Before and After do not show that
	Pools         []string // those whose nodes a cluster's change disturbs, if that is not all of them
	Field         *Field   `json:"-"` // nil for a change that is not a field's, such as of state
	shrinks       bool     // a number falls, a boolean turns false or a list loses an entry
}

func (c Change) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s (have %s, want %s): %s", c.Path, jsondoc.Format(c.Before), jsondoc.Format(c.After), c.Effect), ": ")
}

// Differing returns Before and After without the entries of a map or a set that both have.
func (c Change) Differing() (before, after any) {
	switch {
	case c.Field == nil || c.Before == nil:
	case c.Field.Kind == Map:
		only := func(one, other any) any {
			return lo.OmitBy(jsondoc.AsObject(one), func(key string, value any) bool { return jsondoc.Equal(value, jsondoc.AsObject(other)[key]) })
		}
		return only(c.Before, c.After), only(c.After, c.Before)
	case c.Field.Kind == List && c.Field.unordered():
		only := func(one, other any) any {
			others := lo.KeyBy(jsondoc.AsList(other), jsondoc.Format)
			return lo.Reject(jsondoc.AsList(one), func(entry any, _ int) bool { return lo.HasKey(others, jsondoc.Format(entry)) })
		}
		return only(c.Before, c.After), only(c.After, c.Before)
	}
	return c.Before, c.After
}

// DeletesOther tells whether the change deletes another resource than its own.
func (c Change) DeletesOther() bool { return c.Field != nil && c.Field.Deletes && c.After == true }

// RemovesNodes tells whether the change can leave workloads fewer nodes, as opposed to recreating them.
func (c Change) RemovesNodes() bool {
	return c.Disruptive && (c.Field == nil || c.Field.Deletes || c.Field.Disrupts == OnEviction || c.Resizes())
}

// Resizes tells whether the change's field can set how many nodes there are.
func (c Change) Resizes() bool {
	return c.Field != nil && (c.Field.Disrupts == OnShrink || c.Field.Disrupts == ByNodes)
}

// Diff lists the differences between the desired and the observed state, in the schema's order.
func (d Differ) Diff(f *Field, desired, observed jsondoc.Object) []Change {
	var changes []Change
	for _, child := range f.Fields {
		value, given := desired[child.Name]
		if !given || d.upToDate(child, value, observed[child.Name]) {
			continue
		}
		live := child.orDefault(observed[child.Name])
		if child.Kind == Block {
			changes = append(changes, d.Diff(child, jsondoc.AsObject(value), jsondoc.AsObject(live))...)
			continue
		}
		changes = append(changes, d.change(child, value, live))
	}
	if len(changes) > 0 || f.displacesBlock(desired, observed) {
		changes = append(changes, f.exclusiveRemovals(desired, observed)...)
	}
	return changes
}

// exclusiveRemovals lists the observed members that an update removes, because the task chooses another exclusive group.
func (f *Field) exclusiveRemovals(desired, observed jsondoc.Object) []Change {
	var changes []Change
	for _, name := range f.excluded(desired) {
		if child := f.Child(name); desired[name] == nil && !jsondoc.IsZero(observed[name]) && child.Route != nil && child.Route == f.Route {
			changes = append(changes, Change{
				Path: child.OptionPath(), Before: child.AsOptions(observed[name]), After: child.zero(), Field: child, Disruptive: child.Disrupts == Always,
			})
		}
	}
	return changes
}

// displacesBlock tells whether the task chooses another exclusive block than the live one, which even an empty block does.
func (f *Field) displacesBlock(desired, observed jsondoc.Object) bool {
	return slices.ContainsFunc(f.exclusiveRemovals(desired, observed), func(c Change) bool { return c.Field.Kind == Block })
}

func (d Differ) change(f *Field, desired, observed any) Change {
	if observed == nil {
		observed = f.zero()
	}
	after := d.Merge(f, desired, observed)
	c := Change{Path: f.OptionPath(), Before: f.AsOptions(observed), After: f.AsOptions(after), Field: f}
	switch f.Kind {
	case List:
		if f.unordered() {
			// Sort both sides, so that a diff shows only the entries that differ.
			c.Before, c.After = f.AsOptions(f.sorted(observed)), f.AsOptions(f.sorted(after))
		}
		c.shrinks = f.unordered() && len(f.extraEntries(after, observed)) > 0
	case Bool:
		c.shrinks = desired == false
	default:
		c.shrinks = jsondoc.Number(desired) < jsondoc.Number(observed)
	}
	c.Disruptive = f.Disrupts == Always || f.Disrupts == Restarts || f.Disrupts == OnShrink && c.shrinks ||
		f.Disrupts == OnGrowth && len(f.extraEntries(observed, after)) > 0 || f.Disrupts == OnEviction && evicts(observed, after)
	return c
}

// evicts tells whether a list of taints has gained one that pods may not tolerate, and that drives them off their nodes.
func evicts(before, after any) bool {
	evicting := func(taints any) []string {
		return lo.FilterMap(jsondoc.Objects(taints), func(taint jsondoc.Object, _ int) (string, bool) {
			return jsondoc.Text(taint["key"]) + "=" + jsondoc.Text(taint["value"]), taint["effect"] == "NO_EXECUTE" || taint["effect"] == "NoExecute"
		})
	}
	return !lo.Every(evicting(before), evicting(after))
}

// CreationChanges lists every desired value as a change from nothing, for the diff of a creation.
func (f *Field) CreationChanges(desired jsondoc.Object) []Change {
	var changes []Change
	for _, child := range f.Fields {
		switch value, given := desired[child.Name]; {
		case given && child.Kind == Block:
			changes = append(changes, child.CreationChanges(jsondoc.AsObject(value))...)
		case given:
			changes = append(changes, Change{Path: child.OptionPath(), After: child.AsOptions(value), Field: child})
		}
	}
	return changes
}

// CheckUpdatable returns an error that names each change which no call can make, or nil.
func CheckUpdatable(changes []Change) error {
	var refused []error
	for _, c := range changes {
		var reason string
		switch {
		case c.Field.Route == nil:
			reason = "cannot change after creation"
		case c.Field.AddOnly && c.shrinks && c.Field.Kind == List:
			reason = "cannot lose an entry"
		case c.Field.AddOnly && c.shrinks:
			reason = "cannot be turned off"
		case (c.Field.NeverEmpty || c.Field.lacksEmptyForm()) && jsondoc.IsZero(c.After):
			reason = "cannot be cleared"
		default:
			continue
		}
		text := fmt.Sprintf("%s %s (have %s, want %s): %s", c.Path, reason, jsondoc.Format(c.Before), jsondoc.Format(c.After), c.Field.Instead)
		refused = append(refused, errors.New(strings.TrimSuffix(text, ": ")))
	}
	return errors.Join(refused...)
}

// WithAfter returns a copy of the changes with After set to value, for an intermediate step.
func WithAfter(changes []Change, value any) []Change {
	changes = slices.Clone(changes)
	for i := range changes {
		changes[i].After = value
	}
	return changes
}

// Paths returns the option path of each change.
func Paths(changes []Change) []string {
	return lo.Map(changes, func(c Change, _ int) string { return c.Path })
}

// HasPath tells whether one of the changes has that option path.
func HasPath(changes []Change, path string) bool {
	return slices.ContainsFunc(changes, func(c Change) bool { return c.Path == path })
}
