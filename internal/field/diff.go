package field

import (
	"errors"
	"fmt"
	"slices"
)

// Change is one difference between a task and the cloud. A list or a map changes as a whole.
type Change struct {
	Path          string // dotted option names
	Before, After any    // as a task would spell them, without secrets
	Disrupts      bool   // it recreates or removes nodes
	Field         *Field // nil for a change that is not a field's, such as of state
	loses         bool   // a number falls, a switch goes off or a list loses an entry
}

func (c Change) String() string {
	return fmt.Sprintf("%s (have %s, want %s)", c.Path, Show(c.Before), Show(c.After))
}

// Diff lists where have departs from want, in the schema's order.
func (p Policy) Diff(f *Field, want, have Object) []Change {
	var changes []Change
	for _, child := range f.Fields {
		wanted, given := want[child.Name]
		if !given || p.satisfied(child, wanted, have[child.Name]) {
			continue
		}
		live := child.orDefault(have[child.Name])
		if child.Kind == Block {
			changes = append(changes, p.Diff(child, asObject(wanted), asObject(live))...)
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
func (f *Field) ousted(want, have Object) []Change {
	var changes []Change
	for _, name := range f.rivals(want) {
		if child := f.Child(name); want[name] == nil && !IsZero(have[name]) && child.Route != nil && child.Route == f.Route {
			changes = append(changes, Change{
				Path: child.OptionPath(), Before: child.AsOptions(have[name]), After: child.zero(), Field: child, Disrupts: child.Disrupts == Always,
			})
		}
	}
	return changes
}

func (p Policy) change(f *Field, want, have any) Change {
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
		c.loses = f.unordered() && len(f.unnamed(asSlice(after), asSlice(have))) > 0
	case Bool:
		c.loses = want == false
	default:
		c.loses = Number(want) < Number(have)
	}
	c.Disrupts = f.Disrupts == Always || f.Disrupts == OnShrink && c.loses ||
		f.Disrupts == OnGrowth && len(f.unnamed(asSlice(have), asSlice(after))) > 0
	return c
}

// Given lists every value of want as a change from nothing, which is what a creation does.
func (f *Field) Given(want Object) []Change {
	var changes []Change
	for _, child := range f.Fields {
		switch wanted, given := want[child.Name]; {
		case given && child.Kind == Block:
			changes = append(changes, child.Given(asObject(wanted))...)
		case given:
			changes = append(changes, Change{Path: child.OptionPath(), After: child.AsOptions(wanted), Field: child})
		}
	}
	return changes
}

// Impossible returns an error that names each change which no call can make, or nil.
func Impossible(changes []Change) error {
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
		refused = append(refused, fmt.Errorf("%s %s (have %s, want %s)", c.Path, reason, Show(c.Before), Show(c.After)))
	}
	return errors.Join(refused...)
}

// Reaching returns the changes of a step that goes only a part of the way, to value.
func Reaching(changes []Change, value any) []Change {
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

// Touches tells whether one of the changes has that option path.
func Touches(changes []Change, path string) bool {
	return slices.ContainsFunc(changes, func(c Change) bool { return c.Path == path })
}
