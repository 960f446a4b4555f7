package onprem

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/filter"
	"cloudkube/clusters/tests/emulator/gapi"
)

// kind is what differs between admin clusters, user clusters and pools in the calls that they share.
type kind struct {
	typeName, collection, idParameter string
	idPattern                         *regexp.Regexp
	// basic lists the fields of the BASIC view.
	basic []string
}

var (
	clusters = &kind{
		"BareMetalCluster", "bareMetalClusters", "bareMetalClusterId",
		regexp.MustCompile(`^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$`), []string{"name", "adminClusterMembership"},
	}
	admins = &kind{"BareMetalAdminCluster", "bareMetalAdminClusters", "bareMetalAdminClusterId", clusters.idPattern, []string{"name", "fleet"}}
	pools  = &kind{
		"BareMetalNodePool", "bareMetalNodePools", "bareMetalNodePoolId",
		regexp.MustCompile(`^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$`), []string{"name"},
	}
)

// request is a call with its URL and body decoded.
type request struct {
	*core.Call
	kind *kind
	// parent is the location or cluster that holds the collection, with the project's id.
	parent, id string
	query      url.Values
	body       object
}

func (r *request) name() string { return r.parent + "/" + r.kind.collection + "/" + r.id }

func (r *request) flag(name string) bool { return r.query.Get(name) == "true" }

// sent returns a field of the body, even a read-only one.
func sent(call *core.Call, key string) any {
	var body object
	_ = json.Unmarshal(call.Raw, &body) // Decoding reports a bad body.
	return body[key]
}

func validateOnly(call *core.Call) bool {
	query := call.URL.Query()
	return strings.EqualFold(query.Get("validateOnly")+query.Get("validate_only"), "true") ||
		strings.HasSuffix(call.URL.Path, pools.collection+":enroll") && sent(call, "validateOnly") == true
}

type route struct {
	// call is the method and the path below projects/P/locations/L.
	call       string
	parameters string
	bodyType   string
	serve      func(*request) (any, error)
}

func (s *Service) routes() []route {
	const (
		c, n    = "/bareMetalClusters", "/bareMetalClusters/{cluster}/bareMetalNodePools"
		a       = "/bareMetalAdminClusters"
		paging  = " pageSize# pageToken"
		patch   = "updateMask allowMissing? validateOnly?"
		removal = "etag allowMissing? validateOnly?"
		history = "filter returnPartialSuccess?" + paging
	)
	return []route{
		{"GET " + a, "view allowMissing?" + paging, "", s.list},
		{"POST " + a, "bareMetalAdminClusterId validateOnly? allowPreflightFailure?", admins.typeName, s.create},
		{"POST " + a + ":enroll", "", "EnrollBareMetalAdminClusterRequest", s.enrollAdmin},
		{"POST " + a + ":queryVersionConfig", forUpgrade, "", s.queryVersions},
		{"GET " + a + "/{id}", "view allowMissing?", "", s.get},
		{"PATCH " + a + "/{id}", "updateMask validateOnly?", admins.typeName, s.patch},
		{"DELETE " + a + "/{id}:unenroll", removal + " ignoreErrors?", "", s.remove("unenroll")},

		{"GET " + c, "view allowMissing? filter" + paging, "", s.list},
		{"POST " + c, "bareMetalClusterId validateOnly? allowPreflightFailure?", clusters.typeName, s.create},
		{"POST " + c + ":enroll", "", "EnrollBareMetalClusterRequest", s.enrollCluster},
		{"POST " + c + ":queryVersionConfig", forMembership + " " + forAdmin + " " + forUpgrade, "", s.queryVersions},
		{"GET " + c + "/{id}", "view allowMissing?", "", s.get},
		{"PATCH " + c + "/{id}", patch, clusters.typeName, s.patch},
		{"DELETE " + c + "/{id}:unenroll", removal + " force?", "", s.remove("unenroll")},
		{"DELETE " + c + "/{id}", removal + " force? ignoreErrors?", "", s.remove("delete")},

		{"GET " + n, "view" + paging, "", s.list},
		{"POST " + n, "bareMetalNodePoolId validateOnly?", pools.typeName, s.create},
		{"POST " + n + ":enroll", "", "EnrollBareMetalNodePoolRequest", s.enrollPool},
		{"GET " + n + "/{id}", "view", "", s.get},
		{"PATCH " + n + "/{id}", patch, pools.typeName, s.patch},
		{"DELETE " + n + "/{id}:unenroll", removal, "", s.remove("unenroll")},
		{"DELETE " + n + "/{id}", removal + " ignoreErrors?", "", s.remove("delete")},

		{"GET /operations", history, "", s.listOperations},
		{"GET /operations/{operation}", "", "", s.getOperation},
		{"POST /operations/{operation}:cancel", "", "CancelOperationRequest", s.cancelOperation},
		{"DELETE /operations/{operation}", "", "", s.deleteOperation},
		{"GET " + a + "/{id}/operations", history, "", s.listOperations},
		{"GET " + a + "/{id}/operations/{operation}", "", "", s.getOperation},
		{"GET " + c + "/{id}/operations", history, "", s.listOperations},
		{"GET " + c + "/{id}/operations/{operation}", "", "", s.getOperation},
		{"GET " + n + "/{id}/operations", history, "", s.listOperations},
		{"GET " + n + "/{id}/operations/{operation}", "", "", s.getOperation},
	}
}

// GKE has the same paths for operations, but other names.
var ownOperation = regexp.MustCompile(`/operations/operation-\d+-[0-9a-f]{13}-`)

// Routes implements core.API. They must come before GKE's. Each is also served
// below /gkeonprem, the only way to reach this API's list of a location's operations.
func (s *Service) Routes() []core.Route {
	const location = "/v1/projects/{project}/locations/{location}"
	routes := []core.Route{{
		Method: http.MethodGet, Path: location + "/memberships/{id}:generateCredentials",
		Authenticate: s.authenticate, Refuse: refuse, Serve: s.generateCredentials,
	}}
	for _, r := range s.routes() {
		method, path, _ := strings.Cut(r.call, " ")
		plain := core.Route{
			Method: method, Path: location + path, Authenticate: s.authenticate, Refuse: refuse,
			Write: method != http.MethodGet && !strings.HasSuffix(path, ":queryVersionConfig"), DryRun: validateOnly,
			Serve: func(call *core.Call) (any, error) { return s.serve(call, r) },
		}
		prefixed := plain
		prefixed.Path = "/gkeonprem" + plain.Path
		if strings.HasPrefix(path, "/operations") {
			plain.When = func(r *http.Request) bool { return ownOperation.MatchString(r.URL.Path) }
		}
		routes = append(routes, plain, prefixed)
	}
	return routes
}

// needsAdmin matches the calls that are refused at once without the admin cluster. A removal fails later.
var needsAdmin = regexp.MustCompile(`^PATCH |^POST .*(Clusters|Pools|:enroll)$`)

// spansLocations matches the calls that take "-" for a location.
var spansLocations = regexp.MustCompile(`^GET /\w+$`)

func (s *Service) serve(call *core.Call, route route) (any, error) {
	location := call.PathValue("location")
	everywhere := location == "-" && spansLocations.MatchString(route.call)
	if !everywhere && gapi.RegionOf(location) != location {
		return nil, gapi.Invalid("Location %q is not a region.", location)
	}
	r := &request{Call: call, kind: clusters, id: call.PathValue("id")}
	r.parent = "projects/" + s.projects.ID(call.PathValue("project")) + "/locations/" + location
	if cluster := call.PathValue("cluster"); cluster != "" {
		r.kind, r.parent = pools, r.parent+"/"+clusters.collection+"/"+cluster
	}
	if strings.Contains(route.call, admins.collection) {
		r.kind = admins
	}
	var err error
	if r.query, err = gapi.Query(call.URL.Query(), route.parameters); err != nil {
		return nil, err
	}
	if view := r.query.Get("view"); view != "" && view != "BASIC" && view != "FULL" && !strings.HasSuffix(view, "_VIEW_UNSPECIFIED") {
		return nil, gapi.Invalid("Invalid value at 'view' (TYPE_ENUM), %q", view)
	}
	if r.body, err = s.accepted().Decode(route.bodyType, call.Raw); err != nil {
		return nil, gapi.Malformed(err)
	}
	if s.AdminUnreachable && needsAdmin.MatchString(route.call) {
		return nil, gapi.Precondition("%s", adminUnreachable)
	}
	return route.serve(r)
}

func busy(message string) *core.Response {
	return gapi.Error(http.StatusBadRequest, "FAILED_PRECONDITION", "failedPrecondition", message)
}

func busyWith(res *resource) error {
	return busy("Another operation is in progress on " + res.name + ".")
}

// refuse words an injected fault.
func refuse(f core.Fault) *core.Response {
	switch f.Kind {
	case core.FaultBusy:
		return busy(cmp.Or(f.Message, "Another operation is in progress on the resource."))
	case core.FaultOperationQuota:
		f.Message = cmp.Or(f.Message, "Too many operations are in progress.")
	}
	return gapi.Refuse(f)
}

// show returns a resource in the view, and with the form of the project, that was asked for.
func (r *request) show(full object) object {
	full["name"] = withProject(doc.String(full, "name"), func(string) string { return r.PathValue("project") })
	if r.query.Get("view") != "BASIC" {
		return full
	}
	view := object{}
	for _, key := range r.kind.basic {
		doc.Set(view, key, full[key])
	}
	return view
}

func (r *request) sees(res *resource) bool {
	return res != nil && (!res.recordOnly || r.flag("allowMissing"))
}

func (s *Service) get(r *request) (any, error) {
	if !r.sees(s.resources[r.name()]) {
		return nil, notFound(r.name())
	}
	return r.show(s.Get(r.name())), nil
}

// scope is the prefix of the names that a list covers.
func (r *request) scope() string {
	if r.PathValue("location") == "-" {
		return strings.TrimSuffix(r.parent, "-")
	}
	return r.parent + "/"
}

func (r *request) filtered(typeName string, items []object) ([]object, error) {
	items, err := filter.Apply(r.query.Get("filter"), types(), typeName, false, items)
	if err != nil {
		return nil, gapi.Invalid("Invalid filter: %v.", err)
	}
	return items, nil
}

func (s *Service) list(r *request) (any, error) {
	if r.kind == pools && s.resources[r.parent] == nil {
		return nil, notFound(r.parent)
	}
	var items []object
	for _, res := range s.under(r.scope(), r.kind) {
		if r.sees(res) {
			items = append(items, s.Get(res.name))
		}
	}
	items, err := r.filtered(r.kind.typeName, items)
	if err != nil {
		return nil, err
	}
	for i, item := range items {
		items[i] = r.show(item)
	}
	return gapi.Page(r.query, r.kind.collection, items)
}
