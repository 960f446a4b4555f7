package compute

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/gapi"
)

// request is a call with its URL and body decoded.
type request struct {
	*core.Call
	id    ID
	query url.Values
	body  object
	// unshared are the projects that a patch sets to null.
	unshared []string
}

type route struct {
	// call is the method and the path below projects/P.
	call       string
	parameters string
	bodyType   string
	serve      func(*request) (any, error)
}

var readPattern = regexp.MustCompile(`^GET |/(listNodes|wait|testIamPermissions)$`)

func (s *Service) routes() []route {
	const (
		zone, region = "/zones/{location}", "/regions/{location}"
		g, t         = zone + "/nodeGroups", region + "/nodeTemplates"
		paging       = "filter orderBy maxResults# pageToken returnPartialSuccess?"
		everywhere   = paging + " includeAllScopes? serviceProjectNumber"
	)
	routes := []route{
		{"GET /aggregated/nodeGroups", everywhere, "", s.list("NodeGroup", s.views)},
		{"GET " + g, paging, "", s.list("NodeGroup", s.views)},
		{"POST " + g, "requestId initialNodeCount#", "NodeGroup", s.insertGroup},
		{"GET " + g + "/{name}", "", "", s.get},
		{"DELETE " + g + "/{name}", "requestId", "", s.change("delete", s.deleteGroup)},
		// The API defines no updateMask, but Terraform sends one.
		{"PATCH " + g + "/{name}", "requestId updateMask", "NodeGroup", s.change("patch", s.patchGroup)},
		{"POST " + g + "/{name}/setNodeTemplate", "requestId", "NodeGroupsSetNodeTemplateRequest", s.change("setNodeTemplate", s.setTemplate)},
		{"POST " + g + "/{name}/addNodes", "requestId", "NodeGroupsAddNodesRequest", s.change("addNodes", s.addNodes)},
		{"POST " + g + "/{name}/deleteNodes", "requestId", "NodeGroupsDeleteNodesRequest", s.change("deleteNodes", s.deleteNodes)},
		{"POST " + g + "/{name}/listNodes", paging, "", s.listNodes},
		{"POST " + g + "/{name}/performMaintenance", "requestId", "NodeGroupsPerformMaintenanceRequest", s.change("performMaintenance", maintain)},
		{"POST " + g + "/{name}/simulateMaintenanceEvent", "requestId", "NodeGroupsSimulateMaintenanceEventRequest", s.change("simulateMaintenanceEvent", maintain)},
		{"POST " + g + "/{name}/setIamPolicy", "", "ZoneSetPolicyRequest", s.setPolicy},

		{"GET /aggregated/nodeTemplates", everywhere, "", s.list("NodeTemplate", s.views)},
		{"GET " + t, paging, "", s.list("NodeTemplate", s.views)},
		{"POST " + t, "requestId", "NodeTemplate", s.insertTemplate},
		{"GET " + t + "/{name}", "", "", s.get},
		{"DELETE " + t + "/{name}", "requestId", "", s.change("delete", s.deleteTemplate)},
		{"POST " + t + "/{name}/setIamPolicy", "", "RegionSetPolicyRequest", s.setPolicy},

		{"GET /aggregated/nodeTypes", everywhere, "", s.list("NodeType", nodeTypes)},
		{"GET " + zone + "/nodeTypes", paging, "", s.list("NodeType", nodeTypes)},
		{"GET " + zone + "/nodeTypes/{name}", "", "", getNodeType},
	}
	for scope, collection := range map[string]string{zone: g, region: t} {
		routes = append(routes,
			route{"GET " + scope + "/operations", paging, "", s.listOperations},
			route{"GET " + scope + "/operations/{name}", "", "", s.getOperation},
			// The real call may also return before the operation ends.
			route{"POST " + scope + "/operations/{name}/wait", "", "", s.getOperation},
			route{"GET " + collection + "/{name}/getIamPolicy", "optionsRequestedPolicyVersion#", "", s.getPolicy},
			route{"POST " + collection + "/{name}/testIamPermissions", "", "TestPermissionsRequest", s.testPermissions},
		)
	}
	return routes
}

// Routes implements core.API.
func (s *Service) Routes() []core.Route {
	var routes []core.Route
	for _, r := range s.routes() {
		method, path, _ := strings.Cut(r.call, " ")
		routes = append(routes, core.Route{
			Method: method, Path: "/compute/v1/projects/{project}" + path, Write: !readPattern.MatchString(r.call),
			Authenticate: s.Authenticate, Refuse: refuse,
			Serve: func(call *core.Call) (any, error) { return s.serve(call, r) },
		})
	}
	return routes
}

func (s *Service) serve(call *core.Call, route route) (any, error) {
	// Either method, "aggregated", collection or method, scope, location, collection, and so on.
	segments := strings.Split(route.call, "/")
	r := &request{Call: call, id: ID{
		s.Projects.ID(call.PathValue("project")), call.PathValue("location"), segments[min(3, len(segments)-1)], call.PathValue("name"),
	}}
	if scope := strings.TrimSuffix(segments[1], "s"); scope != "aggregated" && (gapi.RegionOf(r.id.location) == "" || r.id.scopeKind() != scope) {
		return nil, invalid(scope, r.id.location, "Unknown %s.", scope)
	}
	if s.zonesOut[r.id.location] {
		return nil, unreachable(r.id.location)
	}
	var err error
	if r.query, err = gapi.Query(call.URL.Query(), route.parameters); err != nil {
		return nil, asInvalid(err)
	}
	if r.body, err = s.accepted().Decode(route.bodyType, s.takeUnshared(r)); err != nil {
		return nil, asInvalid(err)
	}
	if id := r.query.Get("requestId"); r.query.Has("requestId") {
		if !gapi.IsUUID(id) || strings.Trim(id, "0-") == "" {
			return nil, invalid("requestId", id, "Must be a UUID other than zero.")
		}
		for _, op := range s.operations {
			if op.requestID == id && op.target.project == r.id.project {
				return op.document(r.Now), nil
			}
		}
	}
	return route.serve(r)
}

func (s *Service) get(r *request) (any, error) {
	_, err := s.find(r.id)
	return s.Get(r.id), err
}

var namePattern = regexp.MustCompile(`^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$`)

// claimName takes the name of a new resource from the body.
func (s *Service) claimName(r *request) error {
	r.id.name, _ = r.body["name"].(string)
	if !namePattern.MatchString(r.id.name) {
		return invalid("resource.name", r.id.name, "Must be a match of regex '%s'", namePattern)
	}
	if s.resources[r.id] != nil {
		return failure(http.StatusConflict, "alreadyExists", "The resource '"+r.id.path()+"' already exists")
	}
	return nil
}
