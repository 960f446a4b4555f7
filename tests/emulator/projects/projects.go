// Package projects emulates the project reads of Cloud Resource Manager v3, and
// tells the other APIs which id goes with which number.
package projects

import (
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

const organization = "100000000001"

// Service implements core.API.
type Service struct {
	home         string
	authenticate func(*core.Call) error
	// readable holds, by number, the projects that Resource Manager shows.
	readable map[string]doc.Object
	// ids holds, by number, every project that any API has numbered.
	ids map[string]string
}

// New returns a service that knows only the home project.
func New(home string, authenticate func(*core.Call) error) *Service {
	s := &Service{home: home, authenticate: authenticate}
	s.Reset()
	return s
}

// Reset implements core.API.
func (s *Service) Reset() {
	s.readable, s.ids = map[string]doc.Object{}, map[string]string{}
	s.Add(s.home, nil)
}

// Advance implements core.API.
func (s *Service) Advance(time.Time) {}

// Add makes a project readable, or replaces its labels, and returns its number.
func (s *Service) Add(id string, labels map[string]string) string {
	number := s.Number(id)
	project := doc.Object{
		"name": "projects/" + number, "projectId": id, "displayName": id, "state": "ACTIVE",
		"parent": "organizations/" + organization, "etag": `W/"` + doc.Hash(id, labels)[:16] + `"`,
	}
	if len(labels) > 0 {
		doc.Set(project, "labels", labels)
	}
	s.readable[number] = project
	return number
}

// Number returns the number for an id or a number.
func (s *Service) Number(project string) string {
	if strings.Trim(project, "0123456789") == "" {
		return project
	}
	number := gapi.ProjectNumber(project)
	s.ids[number] = project
	return number
}

// ID returns the id for an id or a number. An unknown number stays as it is.
func (s *Service) ID(project string) string {
	if id, known := s.ids[s.Number(project)]; known {
		return id
	}
	return project
}

// Routes implements core.API.
func (s *Service) Routes() []core.Route {
	return []core.Route{
		{Method: http.MethodGet, Path: "/v3/projects/{project}", Serve: s.get, Authenticate: s.authenticate, Refuse: gapi.Refuse},
		{Method: http.MethodGet, Path: "/v3/projects:search", Serve: s.search, Authenticate: s.authenticate, Refuse: gapi.Refuse},
	}
}

func (s *Service) get(call *core.Call) (any, error) {
	if _, err := gapi.Query(call.URL.Query(), ""); err != nil {
		return nil, err
	}
	name := call.PathValue("project")
	if project := s.readable[s.Number(name)]; project != nil {
		return project, nil
	}
	return nil, gapi.Denied("Permission 'resourcemanager.projects.get' denied on resource 'projects/" + name + "' (or it may not exist).")
}

func (s *Service) search(call *core.Call) (any, error) {
	query, err := gapi.Query(call.URL.Query(), "query pageSize# pageToken")
	if err != nil {
		return nil, err
	}
	terms := slices.DeleteFunc(strings.Fields(strings.ToLower(query.Get("query"))), func(term string) bool { return term == "or" })
	var found []doc.Object
	// Numbers are hashes, so this order is none that a client could rely on.
	for _, number := range slices.Sorted(maps.Keys(s.readable)) {
		wanted := len(terms) == 0
		for _, term := range terms {
			ok, err := matches(s.readable[number], term)
			if err != nil {
				return nil, err
			}
			wanted = wanted || ok
		}
		if wanted {
			found = append(found, s.readable[number])
		}
	}
	return gapi.Page(query, "projects", found)
}

func matches(project doc.Object, term string) (bool, error) {
	field, pattern, ok := strings.Cut(strings.Replace(term, "=", ":", 1), ":")
	values, known := searchable(project, field)
	if !ok || !known || pattern == "" {
		return false, gapi.Invalid("Invalid query term %q.", term)
	}
	return slices.ContainsFunc(values, func(value string) bool {
		matched, _ := path.Match(strings.Trim(pattern, `"`), strings.ToLower(value)) // A bad pattern matches nothing.
		return matched
	}), nil
}

// searchable returns the values that a query's field stands for.
func searchable(project doc.Object, field string) (values []string, known bool) {
	switch field {
	case "id", "projectid", "name", "displayname":
		return []string{doc.String(project, "projectId")}, true
	case "state", "lifecyclestate":
		return []string{doc.String(project, "state")}, true
	case "parent":
		return []string{doc.String(project, "parent")}, true
	case "parent.type":
		return []string{"organization"}, true
	case "parent.id":
		return []string{organization}, true
	}
	for key, value := range doc.Child(project, "labels") {
		text, _ := value.(string)
		switch field {
		case "labels":
			values = append(values, key, text)
		case "labels." + strings.ToLower(key):
			values = append(values, text)
		}
	}
	return values, field == "labels" || strings.HasPrefix(field, "labels.")
}
