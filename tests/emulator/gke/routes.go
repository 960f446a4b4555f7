package gke

import (
	"cmp"
	"net/http"
	"strings"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// request is a call with its URL and body decoded.
type request struct {
	*core.Call
	id   ID
	pool string
	// verb is the name after the colon of a custom method.
	verb string
	body object
}

type handler func(*request) (any, error)

type route struct {
	// call is the method and the path below projects/P/locations/L.
	call string
	// legacy is the same below projects/P/zones/Z, where it differs.
	legacy   string
	bodyType string
	serve    handler
}

func (s *Service) routes() []route {
	const c, n = "/clusters/{cluster}", "/clusters/{cluster}/nodePools/{pool}"
	return []route{
		{"GET /serverConfig", "GET /serverconfig", "", serverConfig},
		{"GET /operations", "", "", s.listOperations},
		{"GET /operations/{operation}", "", "", s.getOperation},
		{"POST /operations/{operation}:cancel", "", "CancelOperationRequest", s.cancelOperation},

		{"GET /clusters", "", "", s.listClusters},
		{"POST /clusters", "", "CreateClusterRequest", s.createCluster},
		// A plain GET would take the verb for a part of the name, so these two come first.
		{"GET " + c + ":fetchClusterUpgradeInfo", "", "", s.fetchClusterUpgradeInfo},
		{"GET " + n + ":fetchNodePoolUpgradeInfo", "", "", s.fetchPoolUpgradeInfo},
		{"GET " + c, "", "", s.getCluster},
		{"DELETE " + c, "", "", s.deleteCluster},
		{"PUT " + c, "", "UpdateClusterRequest", s.write(updateCluster)},
		{"POST " + c + ":setResourceLabels", "POST " + c + "/resourceLabels", "SetLabelsRequest", s.write(setLabels)},
		{"POST " + c + ":setMaintenancePolicy", "", "SetMaintenancePolicyRequest", s.write(setMaintenancePolicy)},
		{"POST " + c + ":setNetworkPolicy", "", "SetNetworkPolicyRequest", s.write(setNetworkPolicy)},
		{"POST " + c + ":setLegacyAbac", "POST " + c + "/legacyAbac", "SetLegacyAbacRequest", s.write(setLegacyAbac)},
		{"POST " + c + ":setAddons", "POST " + c + "/addons", "SetAddonsConfigRequest", s.write(shortcut("addonsConfig", "desiredAddonsConfig"))},
		{"POST " + c + ":updateMaster", "POST " + c + "/master", "UpdateMasterRequest", s.write(shortcut("masterVersion", "desiredMasterVersion"))},
		{"POST " + c + ":setLogging", "POST " + c + "/logging", "SetLoggingServiceRequest", s.write(shortcut("loggingService", "desiredLoggingService"))},
		{"POST " + c + ":setMonitoring", "POST " + c + "/monitoring", "SetMonitoringServiceRequest", s.write(shortcut("monitoringService", "desiredMonitoringService"))},
		{"POST " + c + ":setLocations", "POST " + c + "/locations", "SetLocationsRequest", s.write(shortcut("locations", "desiredLocations"))},
		{"POST " + c + ":setMasterAuth", "", "SetMasterAuthRequest", s.write(setMasterAuth)},
		{"POST " + c + ":startIpRotation", "", "StartIPRotationRequest", s.write(startIPRotation)},
		{"POST " + c + ":completeIpRotation", "", "CompleteIPRotationRequest", s.write(completeIPRotation)},
		{"POST " + c + ":completeControlPlaneUpgrade", "", "CompleteControlPlaneUpgradeRequest", s.write(completeControlPlaneUpgrade)},

		{"GET " + c + "/nodePools", "", "", s.listPools},
		{"POST " + c + "/nodePools", "", "CreateNodePoolRequest", s.createPool},
		{"GET " + n, "", "", s.getPool},
		{"DELETE " + n, "", "", s.deletePool},
		{"PUT " + n, "POST " + n + "/update", "UpdateNodePoolRequest", s.write(updatePool)},
		{"POST " + n + ":setSize", "POST " + n + "/setSize", "SetNodePoolSizeRequest", s.write(setPoolSize)},
		{"POST " + n + ":setAutoscaling", "POST " + n + "/autoscaling", "SetNodePoolAutoscalingRequest", s.write(setPoolAutoscaling)},
		{"POST " + n + ":setManagement", "POST " + n + "/setManagement", "SetNodePoolManagementRequest", s.write(setPoolManagement)},
		{"POST " + n + ":rollback", "", "RollbackNodePoolUpgradeRequest", s.rollbackPool},
		{"POST " + n + ":completeUpgrade", "", "CompleteNodePoolUpgradeRequest", s.completePoolUpgrade},
	}
}

// Routes implements core.API.
func (s *Service) Routes() []core.Route {
	var routes []core.Route
	add := func(root, call string, r route) {
		method, path, _ := strings.Cut(call, " ")
		listable := call == "GET /clusters" || call == "GET /operations"
		routes = append(routes, core.Route{
			Method: method, Path: root + path, Write: method != http.MethodGet,
			Authenticate: s.authenticate, Refuse: gapi.Refuse,
			Serve: func(call *core.Call) (any, error) { return s.serve(call, r, listable) },
		})
	}
	for _, r := range s.routes() {
		add("/v1/projects/{project}/locations/{location}", r.call, r)
		add("/v1/projects/{project}/zones/{location}", cmp.Or(r.legacy, r.call), r)
	}
	add("/compute/v1/projects/{project}/zones/{location}", "GET /instanceGroupManagers/{group}", route{serve: s.getInstanceGroup})
	add("/compute/v1/projects/{project}/zones/{location}", "GET /instanceGroupManagers", route{serve: s.listInstanceGroups})
	return append(routes, core.Route{
		Method: http.MethodGet, Path: "/v1/projects/{project}/services/{service}",
		Authenticate: s.authenticate, Refuse: gapi.Refuse, Serve: enabledService,
	})
}

// enabledService answers the Service Usage check that gcloud makes before a create.
func enabledService(call *core.Call) (any, error) {
	parent := "projects/" + gapi.ProjectNumber(call.PathValue("project"))
	return object{"name": parent + "/services/" + call.PathValue("service"), "parent": parent, "state": "ENABLED"}, nil
}

func (s *Service) serve(call *core.Call, route route, listable bool) (any, error) {
	r := &request{Call: call, pool: call.PathValue("pool")}
	_, r.verb, _ = strings.Cut(route.call, ":")
	r.id = ID{s.projectID(call.PathValue("project")), call.PathValue("location"), call.PathValue("cluster")}
	if route.bodyType != "" {
		var err error
		if r.body, err = cmp.Or(s.requestTypes, types()).Decode(route.bodyType, call.Raw); err != nil {
			return nil, gapi.Malformed(err)
		}
	}
	if everywhere := listable && r.id.Location == "-"; !everywhere && r.id.region() == "" {
		return nil, gapi.Invalid("Location %q does not exist.", r.id.Location)
	}
	return route.serve(r)
}

// projectID resolves the project number that the links of operations carry.
func (s *Service) projectID(project string) string {
	if strings.HasPrefix(project, "10") {
		for _, op := range s.operations {
			if gapi.ProjectNumber(op.cluster.Project) == project {
				return op.cluster.Project
			}
		}
	}
	return project
}

// listReply leaves an empty list out, as the API does.
func listReply(key string, items []object) object {
	if len(items) == 0 {
		return object{}
	}
	return object{key: items}
}

func required(body object, key string) error {
	if !doc.Has(body, key) {
		return gapi.Invalid("Must specify %s.", key)
	}
	return nil
}
