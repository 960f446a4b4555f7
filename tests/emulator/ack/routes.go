package ack

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	apiVersion = "2015-12-15"
	// maxPageSize is small, so that a client that reads one page soon misses something.
	maxPageSize = 3
)

// request is a call with its query and body checked and its cluster found.
type request struct {
	*core.Call
	query   url.Values
	cluster *cluster
	body    object
	// items is a body that is an array.
	items []object
}

type route struct {
	action, call string
	// query names the parameters. One that ends in ? is a boolean, in # an integer.
	query string
	// body is the path of the body's shape.
	body  string
	serve func(*request) (any, error)
}

func (s *Service) routes() []route {
	const (
		c       = "/clusters/{cluster}"
		pool    = c + "/nodepools/{pool}"
		paging  = "page_number# page_size#"
		filters = paging + " name cluster_id cluster_type cluster_spec profile"
		target  = "cluster_id region_id cluster_type profile cluster_spec cluster_version"
	)
	return []route{
		{"CreateCluster", "POST /clusters", "", "CreateClusterRequest", s.createCluster},
		{"DescribeClustersV1", "GET /api/v1/clusters", filters + " region_id", "", s.listClusters},
		{"DescribeClustersForRegion", "GET /regions/{region}/clusters", filters, "", s.listClusters},
		{"DescribeClusterDetail", "GET " + c, "", "", getCluster},
		{"ModifyCluster", "PUT /api/v2" + c, "", "ModifyClusterRequest", s.modifyCluster},
		{"UpgradeCluster", "POST /api/v2" + c + "/upgrade", "", "UpgradeClusterRequest", s.upgradeCluster},
		{"MigrateCluster", "POST " + c + "/migrate", "", "MigrateClusterRequest", s.migrateCluster},
		{"DeleteCluster", "DELETE " + c, "retain_all_resources? keep_slb? retain_resources delete_options", "", s.deleteCluster},
		{"DescribeClusterResources", "GET " + c + "/resources", "with_addon_resources?", "", listResources},
		{"DescribeClusterUserKubeconfig", "GET /k8s/{cluster}/user_config", "PrivateIpAddress? TemporaryDurationMinutes#", "", s.kubeconfig},
		{"RevokeK8sClusterKubeConfig", "DELETE /k8s/{cluster}/certs", "", "", revokeKubeconfigs},
		{
			"DescribeKubernetesVersionMetadata", "GET /api/v1/metadata/versions",
			"Region ClusterType KubernetesVersion Profile Mode runtime QueryUpgradableVersion?", "", listVersions,
		},

		{"GetClusterAuditProject", "GET " + c + "/audit", "", "", getAudit},
		{"UpdateClusterAuditLogConfig", "PUT " + c + "/audit_log", "", "UpdateClusterAuditLogConfigRequest", s.updateAudit},
		{"CheckControlPlaneLogEnable", "GET " + c + "/controlplanelog", "", "", getControlPlaneLog},
		{"UpdateControlPlaneLog", "PUT " + c + "/controlplanelog", "", "UpdateControlPlaneLogRequest", s.updateControlPlaneLog},
		{"UpdateKMSEncryption", "PUT " + c + "/kms", "", "UpdateKMSEncryptionRequest", s.updateEncryption},

		{"TagResources", "PUT /tags", "", "TagResourcesRequest", s.tagResources},
		{"UntagResources", "DELETE /tags", "region_id resource_type resource_ids tag_keys all?", "", s.untagResources},
		{"ModifyClusterTags", "POST " + c + "/tags", "", "ModifyClusterTagsRequest.body", replaceTags},

		{"DescribeTaskInfo", "GET /tasks/{task}", "", "", s.getTask},
		{"DescribeClusterTasks", "GET " + c + "/tasks", paging, "", s.listTasks},
		{"PauseTask", "POST /tasks/{task}/pause", "", "", s.steerTask(paused, running)},
		{"ResumeTask", "POST /tasks/{task}/resume", "", "", s.steerTask(running, paused)},
		{"CancelTask", "POST /tasks/{task}/cancel", "", "", s.steerTask(canceled, running, paused)},

		{"RunClusterCheck", "POST " + c + "/checks", "", "RunClusterCheckRequest", s.runCheck},
		{"GetClusterCheck", "GET " + c + "/checks/{check}", "", "", getCheck},
		{"ListClusterChecks", "GET " + c + "/checks", "type target", "", listChecks},

		{"DescribeUserPermission", "GET /permissions/users/{uid}", "", "", s.listGrants},
		{"GrantPermissions", "POST /permissions/users/{uid}", "", "GrantPermissionsRequest.body", s.updateGrants},
		{"UpdateUserPermissions", "POST /permissions/users/{uid}/update", "mode", "UpdateUserPermissionsRequest.body", s.updateGrants},

		{"ListAddons", "GET /addons", target, "", s.listCatalogue},
		{"DescribeAddon", "GET /addons/{addon}", target + " version", "", s.describeAddon},
		{"ListClusterAddonInstances", "GET " + c + "/addon_instances", "", "", listAddons},
		{"GetClusterAddonInstance", "GET " + c + "/addon_instances/{addon}", "", "", s.getAddon},
		{"ListClusterAddonInstanceResources", "GET " + c + "/addon_instances/{addon}/resources", "", "", listAddonObjects},
		{"DescribeClusterAddonsUpgradeStatus", "GET " + c + "/components/upgradestatus", "componentIds", "", s.addonStatus},
		{"InstallClusterAddons", "POST " + c + "/components/install", "", "InstallClusterAddonsRequest.body", s.installAddons},
		{"UpgradeClusterAddons", "POST " + c + "/components/upgrade", "", "UpgradeClusterAddonsRequest.body", s.upgradeAddons},
		{"UnInstallClusterAddons", "POST " + c + "/components/uninstall", "", "UnInstallClusterAddonsRequest.addons", s.uninstallAddons},
		{"ModifyClusterAddon", "POST " + c + "/components/{addon}/config", "", "ModifyClusterAddonRequest", s.modifyAddon},

		{"CreateClusterNodePool", "POST " + c + "/nodepools", "", "CreateClusterNodePoolRequest", s.createPool},
		{"DescribeClusterNodePools", "GET " + c + "/nodepools", "NodepoolName", "", s.listPools},
		{"DescribeClusterNodePoolDetail", "GET " + pool, "", "", s.getPool},
		{"ModifyClusterNodePool", "PUT " + pool, "", "ModifyClusterNodePoolRequest", s.modifyPool},
		{"ScaleClusterNodePool", "POST " + pool, "", "ScaleClusterNodePoolRequest", s.scalePool},
		{"UpgradeClusterNodepool", "POST " + pool + "/upgrade", "", "UpgradeClusterNodepoolRequest", s.upgradePool},
		{"ModifyNodePoolNodeConfig", "PUT " + pool + "/node_config", "", "ModifyNodePoolNodeConfigRequest", s.modifyNodeConfig},
		{"DeleteClusterNodepool", "DELETE " + pool, "force?", "", s.deletePool},

		{"DescribeClusterNodes", "GET " + c + "/nodes", "nodepool_id state instanceIds nodeIps nodeNames nodeLabels pageNumber# pageSize#", "", s.listNodes},
		{"AttachInstancesToNodePool", "POST " + pool + "/attach", "", "AttachInstancesToNodePoolRequest", s.attachInstances},
		{"DeleteClusterNodes", "POST " + c + "/nodes", "", "DeleteClusterNodesRequest", s.deleteNodes},
		{"RemoveNodePoolNodes", "DELETE " + pool + "/nodes", "instance_ids drain_node? release_node? concurrency?", "", s.removeNodes},
	}
}

// Routes implements core.API.
func (s *Service) Routes() []core.Route {
	var routes []core.Route
	for _, r := range s.routes() {
		method, path, _ := strings.Cut(r.call, " ")
		routes = append(routes, core.Route{
			Method: method, Path: path, Action: r.action, Write: method != http.MethodGet,
			Authenticate: s.ram.Authenticate,
			Refuse:       func(f core.Fault) *core.Response { return s.recode(aliapi.Refuse(f)) },
			Serve:        func(call *core.Call) (any, error) { return s.serveWithQuirks(call, r) },
		})
	}
	return routes
}

func (s *Service) serve(call *core.Call, route route) (any, error) {
	if action := call.Header.Get("X-Acs-Action"); action != route.action || call.Header.Get("X-Acs-Version") != apiVersion {
		return nil, aliapi.NoSuchAction(action)
	}
	r := &request{Call: call, query: call.URL.Query(), body: object{}}
	if err := firstError(checkQuery(r.query, strings.Fields(route.query)), r.readBody(route.body)); err != nil {
		return nil, err
	}
	if id := call.PathValue("cluster"); id != "" {
		if r.cluster = s.findFor(r, id); r.cluster == nil {
			return nil, clusterNotFound(id)
		}
	}
	return route.serve(r)
}

func checkQuery(query url.Values, known []string) error {
	for _, name := range slices.Sorted(maps.Keys(query)) {
		value := query.Get(name)
		switch {
		case slices.Contains(known, name+"?"):
			if value != "true" && value != "false" {
				return aliapi.Invalid("%s must be true or false.", name)
			}
		case slices.Contains(known, name+"#"):
			if n, err := strconv.Atoi(value); err != nil || n < 1 {
				return aliapi.Invalid("%s must be a positive integer.", name)
			}
		case !slices.Contains(known, name):
			return aliapi.Invalid("Unknown query parameter %s.", name)
		}
	}
	return nil
}

func (r *request) readBody(shape string) error {
	switch {
	case len(r.Raw) == 0:
		return nil
	case shape == "":
		return aliapi.Invalid("%s takes no body.", r.Action)
	case !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json"):
		return malformed("The body's content type must be application/json.")
	}
	value, err := decode(shape, "body", r.Raw)
	if body, ok := value.(object); ok {
		r.body = body
	}
	r.items = doc.List[object](object{"items": value}, "items")
	return err
}

func (r *request) flag(name string) bool { return r.query.Get(name) == "true" }

func (r *request) number(name string, omitted int) int {
	if n, err := strconv.Atoi(r.query.Get(name)); err == nil {
		return n
	}
	return omitted
}

// queryList reads a list, which travels as JSON text in one parameter.
func queryList[T any](r *request, name string) ([]T, error) {
	if !r.query.Has(name) {
		return nil, nil
	}
	value, err := decode(r.Action+"Request."+name, name, []byte(r.query.Get(name)))
	return doc.List[T](object{name: value}, name), err
}

func (r *request) requireQuery(names ...string) error {
	for _, name := range names {
		if r.query.Get(name) == "" {
			return missing(name)
		}
	}
	return nil
}

func (r *request) page(key string, items []object) object {
	number, size := r.number("page_number", 1), min(r.number("page_size", maxPageSize), maxPageSize)
	return object{
		key:         pageOf(items, number, size),
		"page_info": object{"page_number": number, "page_size": size, "total_count": len(items)},
	}
}

func pageOf(items []object, number, size int) []object {
	start := min(min(number-1, len(items))*size, len(items))
	return append([]object{}, items[start:min(start+size, len(items))]...)
}

func noBody() *core.Response { return &core.Response{Status: http.StatusOK, Body: ""} }
