package gce

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/schema"
)

// The API's projectMap is {KEY: {projectId: KEY}}. It is compared as a set of entries {projectId: KEY}.
const projectMapPath = "shareSettings.projectMap"

const shareTypePath = "shareSettings.shareType"

// projectMembers are the two members in which an entry can name its project.
var projectMembers = []string{"id", "projectId"}

func sharedWith(live jsondoc.Object) []string {
	return slices.Sorted(maps.Keys(jsondoc.GetAs[jsondoc.Object](live, projectMapPath)))
}

func shareEntries(projects []string) []any {
	return lo.Map(projects, func(project string, _ int) any { return jsondoc.Object{"projectId": project} })
}

func sharesAsList(live jsondoc.Object) jsondoc.Object {
	return lo.Assign(jsondoc.AsObject(live["shareSettings"]), jsondoc.Object{"projectMap": shareEntries(sharedWith(live))})
}

// sharesAsMap gives a body the API's form. A project that the live group has goes back as it came.
func sharesAsMap(body, live jsondoc.Object) {
	projects := jsondoc.Object{}
	for _, entry := range jsondoc.Objects(jsondoc.Get(body, projectMapPath)) {
		project := jsondoc.Text(entry["projectId"])
		projects[project] = lo.Assign(jsondoc.AsObject(jsondoc.GetAs[jsondoc.Object](live, projectMapPath)[project]), entry)
	}
	if jsondoc.Remove(body, projectMapPath); len(projects) > 0 {
		jsondoc.Put(body, projectMapPath, projects)
	}
}

func entryPath(i int) string { return fmt.Sprintf("share_settings.project_map[%d].", i) }

func checkShares(desired jsondoc.Object) error {
	var errs []error
	entries := jsondoc.Objects(jsondoc.Get(desired, projectMapPath))
	if kind := jsondoc.Get(desired, shareTypePath); len(entries) > 0 && kind != nil && kind != "SPECIFIC_PROJECTS" {
		errs = append(errs, schema.OptionErrorf("share_settings.project_map", "is only for the share_type SPECIFIC_PROJECTS"))
	}
	for i, entry := range entries {
		if len(entry) == 0 {
			errs = append(errs, schema.OptionErrorf(entryPath(i)+"project_id", "is required, unless a reference or a selector is given"))
		}
		for _, member := range projectMembers {
			ref := referenceFor(entry, member, entryPath(i))
			errs = append(errs, ref.check("gcp_project"))
			if literal := jsondoc.GetAs[string](entry, member); literal != "" {
				errs = append(errs, options.CheckName(entryPath(i)+schema.SnakeCase(member), "gcp_project", literal))
			}
			for key := range jsondoc.GetAs[jsondoc.Object](entry, member+"Selector.matchLabels") {
				// The key goes into a search query.
				errs = append(errs, options.CheckName(entryPath(i)+schema.SnakeCase(member)+"_selector.match_labels", "dotted_name", key))
			}
		}
	}
	return errors.Join(errs...)
}

// resolveShares turns each entry into one project, spelt as the live group spells it.
func (g *group) resolveShares(ctx context.Context, desired, live jsondoc.Object) error {
	if jsondoc.Get(desired, shareTypePath) == "SHARE_TYPE_UNSPECIFIED" {
		jsondoc.Put(desired, shareTypePath, "LOCAL")
	}
	entries, given := jsondoc.Get(desired, projectMapPath).([]any)
	if !given {
		return nil
	}
	current := sharedWith(live)
	var projects []string
	keepUnclaimed := false
	for i, entry := range jsondoc.Objects(entries) {
		var named []string
		for _, member := range projectMembers {
			project, unresolved, err := g.resolveProject(ctx, entry, member, entryPath(i), current)
			if err == nil && project != "" {
				project, err = g.knownName(ctx, project, slices.Concat(current, named))
				named = append(named, project)
			}
			if err != nil {
				return err
			}
			keepUnclaimed = keepUnclaimed || unresolved
		}
		if len(named) > 1 && named[0] != named[1] {
			return schema.OptionErrorf(entryPath(i)+"id", "is %s, but project_id is %s", named[0], named[1])
		}
		projects = append(projects, named...)
	}
	if keepUnclaimed {
		// Which live project an unresolved entry stood for cannot be told, so none is taken away.
		projects = append(projects, current...)
	}
	slices.Sort(projects)
	jsondoc.Put(desired, projectMapPath, shareEntries(slices.Compact(projects)))
	if len(projects)+len(current) > 0 && jsondoc.Get(desired, shareTypePath) == nil {
		jsondoc.Put(desired, shareTypePath, lo.Ternary(len(projects) > 0, "SPECIFIC_PROJECTS", "LOCAL"))
	}
	if jsondoc.Get(desired, shareTypePath) == nil && jsondoc.Get(live, shareTypePath) == "ORGANIZATION" {
		g.Warn("share_settings.project_map is empty, but the group stays shared with the whole organization; share_type: LOCAL ends that")
	}
	return nil
}

// warnOfKeptShares explains a patch that left projects out, and yet did not end the sharing with them.
func (g *group) warnOfKeptShares(body, live jsondoc.Object) {
	if kept, _ := lo.Difference(sharedWith(live), sharedWith(body)); len(kept) > 0 && len(sharedWith(body)) > 0 {
		g.Warn(fmt.Sprintf("share_settings.project_map: Compute Engine still shares the group with %s, which the patch left out. "+
			"Give share_type: LOCAL in one task, and the projects to keep in the next", strings.Join(kept, ", ")))
	}
}

// resolveProject returns the project that one member of an entry stands for. unresolved tells that its reference or selector found none.
func (g *group) resolveProject(ctx context.Context, entry jsondoc.Object, member, prefix string, current []string) (project string, unresolved bool, err error) {
	ref, literal := referenceFor(entry, member, prefix), jsondoc.GetAs[string](entry, member)
	if ref == nil || !ref.always && literal != "" {
		return literal, false, nil
	}
	var found []google.Project
	if ref.name == "" {
		found, err = g.ProjectsLabelled(ctx, ref.labels)
	} else if one, lookErr := g.project(ctx, ref.name); one != nil {
		found = append(found, *one)
	} else {
		err = lookErr
	}
	if err != nil {
		return "", false, fmt.Errorf("%s: %w", ref.option, err)
	}
	ids := make([]string, len(found))
	for i, match := range found {
		ids[i], g.projects[match.ID] = match.ID, &match
	}
	project, err = ref.pick(ids, func(id string) bool { return slices.ContainsFunc(current, g.projects[id].Is) })
	if project != "" || err != nil {
		return project, false, err
	}
	// With IfNotPresent, a selector that has stopped matching leaves the live projects in place.
	if ref.optional || !ref.always && ref.name == "" && len(current) > 0 {
		g.Warn(ref.unresolved("visible project", "labels").Error())
		return literal, literal == "", nil
	}
	return "", false, schema.OptionErrorf(ref.option, "names no project that exists and that the caller may see")
}

func (g *group) project(ctx context.Context, name string) (*google.Project, error) {
	project, asked := g.projects[name]
	if asked {
		return project, nil
	}
	project, err := g.FindProject(ctx, name)
	if err == nil {
		g.projects[name] = project
	}
	return project, err
}

// knownName returns the entry of known that is the same project, or else name. It asks Resource Manager only to compare an id with a number.
func (g *group) knownName(ctx context.Context, name string, known []string) (string, error) {
	if slices.Contains(known, name) || !slices.ContainsFunc(known, func(other string) bool { return !google.ProjectsDiffer(name, other) }) {
		return name, nil
	}
	project, err := g.project(ctx, name)
	if err != nil {
		return "", fmt.Errorf("look up the project %s: %w", name, err)
	}
	if project == nil {
		return "", schema.OptionErrorf("share_settings.project_map", "cannot tell whether %s is among %q, because the project is missing or "+
			"the caller lacks resourcemanager.projects.get on it; give its %s instead", name, known,
			lo.Ternary(google.IsProjectNumber(name), "id", "number"))
	}
	return lo.FindOrElse(known, name, project.Is), nil
}
