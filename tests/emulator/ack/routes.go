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
		{
			"DescribeKubernetesVersionMetadata", "GET /api/v1/metadata/versions",
			"Region ClusterType KubernetesVersion Profile Mode runtime QueryUpgradableVersion?", "", listVersions,
		},

		{"TagResources", "PUT /tags", "", "TagResourcesRequest", s.tagResources},
		{"UntagResources", "DELETE /tags", "region_id resource_type resource_ids tag_keys all?", "", s.untagResources},
		{"ModifyClusterTags", "POST " + c + "/tags", "", "ModifyClusterTagsRequest.body", replaceTags},

		{"DescribeTaskInfo", "GET /tasks/{task}", "", "", s.getTask},
		{"DescribeClusterTasks", "GET " + c + "/tasks", paging, "", s.listTasks},

		{"ListAddons", "GET /addons", target, "", s.listCatalogue},
		{"DescribeAddon", "GET /addons/{addon}", target + " version", "", s.describeAddon},
		{"ListClusterAddonInstances", "GET " + c + "/addon_instances", "", "", listAddons},
		{"GetClusterAddonInstance", "GET " + c + "/addon_instances/{addon}", "", "", getAddon},
		{"ListClusterAddonInstanceResources", "GET " + c + "/addon_instances/{addon}/resources", "", "", listAddonObjects},
		{"InstallClusterAddons", "POST " + c + "/components/install", "", "InstallClusterAddonsRequest.body", s.installAddons},
		{"UpgradeClusterAddons", "POST " + c + "/components/upgrade", "", "UpgradeClusterAddonsRequest.body", s.upgradeAddons},
		{"UnInstallClusterAddons", "POST " + c + "/components/uninstall", "", "UnInstallClusterAddonsRequest.addons", s.uninstallAddons},
		{"ModifyClusterAddon", "POST " + c + "/components/{addon}/config", "", "ModifyClusterAddonRequest", s.modifyAddon},

		{"CreateClusterNodePool", "POST " + c + "/nodepools", "", "CreateClusterNodePoolRequest", s.createPool},
		{"DescribeClusterNodePools", "GET " + c + "/nodepools", "NodepoolName", "", listPools},
		{"DescribeClusterNodePoolDetail", "GET " + pool, "", "", getPool},
		{"ModifyClusterNodePool", "PUT " + pool, "", "ModifyClusterNodePoolRequest", s.changePool("nodepool_update", modifyPool)},
		{"ScaleClusterNodePool", "POST " + pool, "", "ScaleClusterNodePoolRequest", s.changePool("nodepool_scaleout", scalePool)},
		{"UpgradeClusterNodepool", "POST " + pool + "/upgrade", "", "UpgradeClusterNodepoolRequest", s.changePool("nodepool_upgrade", upgradePool)},
		{"DeleteClusterNodepool", "DELETE " + pool, "force?", "", s.deletePool},
	}
}

// Routes implements core.API.
func (s *Service) Routes() []core.Route {
	var routes []core.Route
	for _, r := range s.routes() {
		method, path, _ := strings.Cut(r.call, " ")
		routes = append(routes, core.Route{
			Method: method, Path: path, Action: r.action, Write: method != http.MethodGet,
			Authenticate: s.ram.Authenticate, Refuse: aliapi.Refuse,
			Serve: func(call *core.Call) (any, error) { return s.serve(call, r) },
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
		if r.cluster = s.find(id); r.cluster == nil {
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
	start := min(min(number-1, len(items))*size, len(items))
	return object{
		key:         append([]object{}, items[start:min(start+size, len(items))]...),
		"page_info": object{"page_number": number, "page_size": size, "total_count": len(items)},
	}
}

func noBody() *core.Response { return &core.Response{Status: http.StatusOK, Body: ""} }
