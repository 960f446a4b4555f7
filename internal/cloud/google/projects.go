package google

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// Project holds a project's id and number.
type Project struct{ ID, Number string }

// Is tells whether name is the project's id or number.
func (p Project) Is(name string) bool { return name != "" && (name == p.ID || name == p.Number) }

func projectOf(document map[string]any) Project {
	return Project{ID: jsondoc.Text(document["projectId"]), Number: strings.TrimPrefix(jsondoc.Text(document["name"]), "projects/")}
}

// ProjectsDiffer tells whether two names are certainly of different projects. An id and a number may name the same one.
func ProjectsDiffer(a, b string) bool { return a != b && IsProjectNumber(a) == IsProjectNumber(b) }

// IsProjectNumber tells whether a project is named by its number rather than its id.
func IsProjectNumber(project string) bool {
	return project != "" && strings.Trim(project, "0123456789") == ""
}

// FindProject returns nil for a project that is not active or not visible.
// Resource Manager does not distinguish a missing project from one that the caller may not see.
func (c *Client) FindProject(ctx context.Context, name string) (*Project, error) {
	document, err := c.Get(ctx, ResourceManager, cloud.Path("projects", name))
	if cloud.KindOf(err) == cloud.NotFound || errors.Is(err, cloud.ErrPermissionDenied) {
		return nil, nil
	}
	if err != nil || document["state"] != "ACTIVE" {
		return nil, err
	}
	return new(projectOf(document)), nil
}

// ProjectsLabelled returns the active projects that have all of the labels.
func (c *Client) ProjectsLabelled(ctx context.Context, labels map[string]string) ([]Project, error) {
	// The search matches any of several terms, so one label is sent and the others are checked here.
	first := slices.Min(slices.Collect(maps.Keys(labels)))
	value := labels[first]
	if value == "" {
		value = "*"
	} else if strings.ContainsAny(value, " \":*()\\") {
		value = strconv.Quote(value)
	}
	query := url.Values{"query": {"labels." + first + ":" + value}}
	found, err := c.List(ctx, Request{API: ResourceManager, Method: http.MethodGet, Path: "projects:search", Query: query}, "projects")
	matches := lo.FilterMap(found, func(document jsondoc.Object, _ int) (Project, bool) {
		return projectOf(document), document["state"] == "ACTIVE" && jsondoc.HasStrings(document["labels"], labels)
	})
	slices.SortFunc(matches, func(a, b Project) int { return strings.Compare(a.ID, b.ID) })
	return matches, err
}
