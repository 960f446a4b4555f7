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

	"cloudkube/clusters/internal/cloud"
)

// Project is a project under both of its names.
type Project struct{ ID, Number string }

// Is tells whether name is the project's id or number.
func (p Project) Is(name string) bool { return name != "" && (name == p.ID || name == p.Number) }

func projectOf(document map[string]any) Project {
	id, _ := document["projectId"].(string)
	name, _ := document["name"].(string)
	return Project{ID: id, Number: strings.TrimPrefix(name, "projects/")}
}

// FindProject returns nil for a project that is not active or not visible.
// Resource Manager answers the same for one that is missing and one that the caller may not see.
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
	// Several terms would be ORed, so one is sent and the rest is checked here.
	first := slices.Min(slices.Collect(maps.Keys(labels)))
	value := labels[first]
	if value == "" {
		value = "*"
	} else if strings.ContainsAny(value, " \":*()\\") {
		value = strconv.Quote(value)
	}
	query := url.Values{"query": {"labels." + first + ":" + value}}
	found, err := c.List(ctx, Request{API: ResourceManager, Method: http.MethodGet, Path: "projects:search", Query: query}, "projects")
	var matches []Project
	for _, document := range found {
		if document["state"] == "ACTIVE" && HasLabels(document["labels"], labels) {
			matches = append(matches, projectOf(document))
		}
	}
	slices.SortFunc(matches, func(a, b Project) int { return strings.Compare(a.ID, b.ID) })
	return matches, err
}

// HasLabels tells whether a reply's map holds every wanted label.
func HasLabels(have any, wanted map[string]string) bool {
	labels, _ := have.(map[string]any)
	for key, value := range wanted {
		if labels[key] != value {
			return false
		}
	}
	return true
}
