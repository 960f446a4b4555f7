package schema

import (
	"errors"
	"fmt"
	"slices"

	"cloudkube/clusters/internal/jsondoc"
)

// Change is one difference between a task and the cloud. A list or a map changes as a whole.
type Change struct {
	Path          string // dotted option names
	Before, After any    // as a task would spell them, without secrets
	Disruptive    bool   // it recreates or removes nodes
	Field         *Field `json:"-"` // nil for a change that is not a field's, such as of state
	loses         bool   // a number falls, a switch goes off or a list loses an entry
}

func (c Change) String() string {
	return fmt.Sprintf("%s (have %s, want %s)", c.Path, jsondoc.Format(c.Before), jsondoc.Format(c.After))
}

// Diff lists where have departs from want, in the schema's order.
func (p Differ) Diff(f *Field, want, have jsondoc.Object) []Change {
	var changes []Change
	for _, child := range f.Fields {
		wanted, given := want[child.Name]
		if !given || p.satisfied(child, wanted, have[child.Name]) {
			continue
		}
		live := child.orDefault(have[child.Name])
		if child.Kind == Block {
			changes = append(changes, p.Diff(child, jsondoc.AsObject(wanted), jsondoc.AsObject(live))...)
			continue
		}
		changes = append(changes, p.change(child, wanted, live))
	}
	if len(changes) > 0 {
		changes = append(changes, f.ousted(want, have)...)
	}
	return changes
}

// ousted lists the live members that go, because the task chooses another of a block's alternatives.
func (f *Field) ousted(want, have jsondoc.Object) []Change {
	var changes []Change
	for _, name := range f.rivals(want) {
		if child := f.Child(name); want[name] == nil && !jsondoc.IsZero(have[name]) && child.Route != nil && child.Route == f.Route {
			changes = append(changes, Change{
				Path: child.OptionPath(), Before: child.AsOptions(have[name]), After: child.zero(), Field: child, Disruptive: child.Disrupts == Always,
			})
		}
	}
	return changes
}

func (p Differ) change(f *Field, want, have any) Change {
	if have == nil {
		have = f.zero()
	}
	after := p.Merge(f, want, have)
	c := Change{Path: f.OptionPath(), Before: f.AsOptions(have), After: f.AsOptions(after), Field: f}
	switch f.Kind {
	case List:
		if f.unordered() {
			// One order on both sides keeps a diff down to what differs.
			c.Before, c.After = f.AsOptions(f.sorted(have)), f.AsOptions(f.sorted(after))
		}
		c.loses = f.unordered() && len(f.unnamed(jsondoc.AsList(after), jsondoc.AsList(have))) > 0
	case Bool:
		c.loses = want == false
	default:
		c.loses = jsondoc.Number(want) < jsondoc.Number(have)
	}
	c.Disruptive = f.Disrupts == Always || f.Disrupts == OnShrink && c.loses ||
		f.Disrupts == OnGrowth && len(f.unnamed(jsondoc.AsList(have), jsondoc.AsList(after))) > 0
	return c
}

// CreationChanges lists every value of want as a change from nothing, which is what a creation does.
func (f *Field) CreationChanges(want jsondoc.Object) []Change {
	var changes []Change
	for _, child := range f.Fields {
		switch wanted, given := want[child.Name]; {
		case given && child.Kind == Block:
			changes = append(changes, child.CreationChanges(jsondoc.AsObject(wanted))...)
		case given:
			changes = append(changes, Change{Path: child.OptionPath(), After: child.AsOptions(wanted), Field: child})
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
		case c.Field.AddOnly && c.loses && c.Field.Kind == List:
			reason = "cannot lose an entry"
		case c.Field.AddOnly && c.loses:
			reason = "cannot be turned off"
		default:
			continue
		}
		refused = append(refused, fmt.Errorf("%s %s (have %s, want %s)", c.Path, reason, jsondoc.Format(c.Before), jsondoc.Format(c.After)))
	}
	return errors.Join(refused...)
}

// WithAfter returns the changes of a step that goes only a part of the way, to value.
func WithAfter(changes []Change, value any) []Change {
	changes = slices.Clone(changes)
	for i := range changes {
		changes[i].After = value
	}
	return changes
}

// Paths returns the option path of each change.
func Paths(changes []Change) []string {
	paths := make([]string, len(changes))
	for i, c := range changes {
		paths[i] = c.Path
	}
	return paths
}

// HasPath tells whether one of the changes has that option path.
func HasPath(changes []Change, path string) bool {
	return slices.ContainsFunc(changes, func(c Change) bool { return c.Path == path })
}
