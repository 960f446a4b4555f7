package schema

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/semver"
)

// Unenforced describes each place where the cloud differs from a task and no update follows:
// in an option that counts at creation only, or by a version that is newer than an exact one.
func (d Differ) Unenforced(f *Field, desired, observed jsondoc.Object) (notes []string) {
	for _, child := range f.Fields {
		given, live := desired[child.Name], observed[child.Name]
		switch {
		case given == nil || live == nil:
		case child.Mode == Initial:
			if differences := d.initialDifferences(child, given, live); len(differences) > 0 {
				note := fmt.Sprintf("%s counts at creation only, so this is not applied: %s", child.OptionPath(), strings.Join(differences, "; "))
				notes = append(notes, note+lo.Ternary(child.ManagedBy == "", "", ". "+child.ManagedBy+" would apply it"))
			}
		case child.Kind == Block:
			notes = append(notes, d.Unenforced(child, jsondoc.AsObject(given), jsondoc.AsObject(live))...)
		case child.Format == "version" && !d.ExactVersions && semver.Overshoots(jsondoc.Text(live), jsondoc.Text(given)):
			notes = append(notes, fmt.Sprintf("%s is %s, but it runs %s; versions are minimums, and nothing is downgraded", child.OptionPath(), given, live))
		}
	}
	return notes
}

// initialDifferences compares an Initial field. Entries that only the cloud has do not count in a list of named blocks.
func (d Differ) initialDifferences(f *Field, given, live any) (differences []string) {
	d.initial = true
	describe := func(changes []Change, prefix string) []string {
		return lo.Map(changes, func(c Change, _ int) string { return prefix + strings.TrimPrefix(c.String(), f.OptionPath()+".") })
	}
	if f.Keys == nil {
		return describe(d.Diff(f.Parent, jsondoc.Object{f.Name: given}, jsondoc.Object{f.Name: live}), "")
	}
	find := f.indexEntries(jsondoc.AsList(live))
	for _, entry := range jsondoc.Objects(given) {
		if match := find(entry); match == nil {
			differences = append(differences, f.entryName(entry)+" does not exist")
		} else {
			differences = append(differences, describe(d.Diff(f.Elem, entry, jsondoc.AsObject(match)), "in "+f.entryName(entry)+", ")...)
		}
	}
	return differences
}
