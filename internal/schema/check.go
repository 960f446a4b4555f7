package schema

import (
	"fmt"
	"slices"
)

// Check finds the rules of a linked tree that cannot work.
func (f *Field) Check() error {
	if f.Elem != nil {
		return f.Elem.Check()
	}
	if err := f.checkRule(); err != nil {
		return fmt.Errorf("%s: %w", f.Path(), err)
	}
	for i, child := range f.Fields {
		if slices.ContainsFunc(f.Fields[:i], func(other *Field) bool { return other.Option == child.Option }) {
			return fmt.Errorf("%s: two members are both spelt %s", f.Path(), child.Option)
		}
		if err := child.Check(); err != nil {
			return err
		}
	}
	return nil
}

func (f *Field) checkRule() error {
	if _, known := formats[f.Format]; !known && f.Format != "" {
		return fmt.Errorf("unknown format %q", f.Format)
	}
	members := slices.Concat(f.OneOf...)
	for _, condition := range f.DropWhen {
		members = append(append(members, condition.Key), condition.Drop...)
	}
	if f.Parent != nil && f.Parent.Elem == f {
		members = append(members, f.Parent.Keys...)
	}
	for _, name := range members {
		if f.Child(name) == nil {
			return fmt.Errorf("no member %q", name)
		}
	}
	return nil
}
