package gke

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/schema"
)

// Cluster is the module gcp_container_cluster.
var Cluster = ansible.Resource[clusterOptions]{
	Name: "gcp_container_cluster", Timeout: 90 * time.Minute, Body: clusterSchema, Bind: bindCluster,
}.Module()

type clusterOptions struct {
	Name           string         `option:"name" required:"true" format:"trimmed" validate:"max=40,resource_name"`
	Location       any            `option:"location" exclusive_group:"place"`
	Zone           string         `option:"zone" exclusive_group:"place" profile:"location,zone,region" aliases:"region" format:"lower" validate:"omitempty,gcp_location"`
	KubectlPath    string         `option:"kubectl_path" aliases:"kubectlPath" format:"path"`
	KubectlContext string         `option:"kubectl_context" aliases:"kubectlContext"`
	UpgradesPools  bool           `option:"upgrade_trailing_pools" default:"false"`
	Google         google.Options `option:",squash" profile:"*"`
}

func bindCluster(t *ansible.Task, o *clusterOptions, want jsondoc.Object) (ansible.Binding, error) {
	client, badGoogle := google.New(o.Google, t.Host())
	location, badLocation := o.place(want)
	c := &cluster{site: &site{Client: client, location: location, warn: t.Warn}, id: o.Name, want: want, upgradesPools: o.UpgradesPools}
	binding := ansible.Binding{Resource: c}
	problems := []error{badLocation, client.NeedProject(), badGoogle}
	if !t.Absent && badLocation == nil {
		problems = append(problems, c.checkWish()...)
	}
	if o.KubectlPath != "" {
		entry := &kube.KubeconfigEntry{Option: "kubectl_path", Path: o.KubectlPath, Context: cmp.Or(o.KubectlContext, o.Name), Cluster: c, Warn: t.Warn}
		binding.After = append(binding.After, entry)
		problems = append(problems, entry.Check())
	}
	return binding, errors.Join(problems...)
}

// place returns the cluster's location. Beside zone, a list for location goes into want as the nodes' zones.
func (o *clusterOptions) place(want jsondoc.Object) (string, error) {
	if o.Location == nil || o.Location == "" {
		if o.Zone == "" {
			return "", schema.OptionErrorf("location", "is required: the cluster's zone or region")
		}
		return o.Zone, nil
	}
	decoded := clusterSchema().Decode(jsondoc.Object{"locations": o.Location}, nil)
	names := jsondoc.GetAs[[]any](decoded.Value, "locations")
	text, isText := o.Location.(string)
	single := isText && len(names) == 1 && !strings.Contains(text, "[")
	switch {
	case len(decoded.Problems) > 0:
		return "", schema.OptionErrorf("location", "needs a zone, a region, or beside zone a list of the nodes' zones")
	case o.Zone == "" && len(names) == 1, single && names[0] == o.Zone:
		location, _ := names[0].(string)
		return location, ansible.CheckName("location", "gcp_location", location)
	case o.Zone == "":
		return "", schema.OptionErrorf("location", "as a list names the nodes' zones, so zone must say where the cluster is")
	case single:
		return "", schema.OptionErrorf("location", "is %s but zone is %s; give one of them, or a list for the nodes' zones", names[0], o.Zone)
	case want["locations"] != nil:
		return "", schema.OptionErrorf("location", "as a list names the nodes' zones, and so does locations; give one of them")
	}
	want["locations"] = names
	return o.Zone, nil
}

func checkZones(location string, want jsondoc.Object) error {
	for _, entry := range jsondoc.GetAs[[]any](want, "locations") {
		if zone, _ := entry.(string); google.RegionOf(zone) != google.RegionOf(location) || zone == google.RegionOf(zone) {
			return schema.OptionErrorf("locations", "%.80q is not a zone of the region %s", zone, google.RegionOf(location))
		}
	}
	return nil
}

// checkWish finds what no cluster can satisfy.
func (c *cluster) checkWish() []error {
	problems := []error{checkZones(c.location, c.want)}
	bad := func(path, format string, args ...any) {
		problems = append(problems, schema.OptionErrorf(clusterSchema().Find(path).OptionPath(), format, args...))
	}
	zonal := c.location != google.RegionOf(c.location)
	if zones := jsondoc.GetAs[[]any](c.want, "locations"); zonal && len(zones) > 0 && !slices.Contains(zones, any(c.location)) {
		bad("locations", "the nodes' zones must include the cluster's own zone, %s", c.location)
	}
	if jsondoc.GetAs[bool](c.want, "autopilot.enabled") {
		if zonal {
			bad("autopilot.enabled", "needs a region for location, such as %s", google.RegionOf(c.location))
		}
		if jsondoc.GetAs[bool](c.want, "removeDefaultNodePool") {
			bad("removeDefaultNodePool", "does not apply to Autopilot, where GKE manages the pools")
		}
	}
	if jsondoc.GetAs[bool](c.want, "removeDefaultNodePool") && hasDefaultPool(c.want) {
		bad("removeDefaultNodePool", "would delete the pool %s that node_pools asks for", defaultPool)
	}
	for _, kind := range []string{"logging", "monitoring"} {
		service, components := c.want[kind+"Service"], jsondoc.Get(c.want, kind+"Config.componentConfig.enableComponents")
		switch offered := kind + ".googleapis.com/kubernetes"; {
		case jsondoc.IsZero(service):
		case service != "none" && service != offered:
			bad(kind+"Service", "needs %s or none, not %.80q", offered, service)
		case components != nil && (service == "none") != jsondoc.IsZero(components):
			bad(kind+"Service", "contradicts %s_config.component_config.enable_components", kind)
		}
	}
	for _, twin := range twins {
		older, newer := jsondoc.Get(c.want, twin.older), jsondoc.Get(c.want, twin.newer)
		if older != nil && newer != nil && (older == newer) == twin.opposite {
			bad(twin.older, "contradicts %s", clusterSchema().Find(twin.newer).OptionPath())
		}
	}
	if jsondoc.Get(c.want, "ipAllocationPolicy.useIpAliases") == false && !jsondoc.GetAs[bool](c.want, "ipAllocationPolicy.useRoutes") {
		c.warn("ip_allocation_policy.use_ip_aliases: false leaves the choice to GKE, which picks alias IPs; " +
			"a routes-based cluster needs use_routes: true")
	}
	return problems
}

// twins lists the switches that the API has under an older and a newer name.
var twins = []struct {
	older, newer string
	opposite     bool
}{
	{"privateClusterConfig.enablePrivateNodes", "networkConfig.defaultEnablePrivateNodes", false},
	{"privateClusterConfig.enablePrivateEndpoint", "controlPlaneEndpointsConfig.ipEndpointsConfig.enablePublicEndpoint", true},
	{"privateClusterConfig.masterGlobalAccessConfig.enabled", "controlPlaneEndpointsConfig.ipEndpointsConfig.globalAccess", false},
}
