package gke

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Cluster is a GKE cluster.
var Cluster = &provider.Kind{
	Module: "gcp_container_cluster", Noun: "cluster", Provider: Provider, Role: provider.RoleCluster, Timeout: 90 * time.Minute,
	Address:    provider.Address{Name: "name", Project: "project", Location: "location"},
	ResultKeys: []string{"status", "endpoint", "currentMasterVersion", "nodePools"},
	Fields:     sync.OnceValue(specOfCluster.Build),
	NewSpec:    func() provider.Spec { return &clusterSpec{} },
	NewQuery:   func() provider.Query { return &clusterQuery{} },
}

type clusterSpec struct {
	Name            string      `option:"name" required:"true" format:"trimmed" validate:"max=40,resource_name"`
	Location        any         `option:"location" exclusive_group:"location"`
	Zone            string      `option:"zone" exclusive_group:"location" profile:"location,zone,region" aliases:"region" format:"lower" validate:"omitempty,gcp_location"`
	KubectlPath     string      `option:"kubectl_path" aliases:"kubectlPath" format:"path" output:"true"`
	KubectlContext  string      `option:"kubectl_context" aliases:"kubectlContext"`
	UpgradesPools   bool        `option:"upgrade_trailing_pools" default:"false"`
	PurgeExclusions bool        `option:"purge_exclusions" default:"true"`
	Cloud           gcp.Options `option:",squash"`

	scope      gcp.Scope
	nodeZones  []any // from a list in location
	kubeconfig kube.KubeconfigEntry
}

func (o *clusterSpec) Validate(r *provider.Request) error {
	location, locationErr := o.parseLocation(r.Fields)
	var scopeErr, fieldsErr error
	o.scope, scopeErr = o.Cloud.NewScope(r.Decoded, location)
	if !r.Absent() && locationErr == nil {
		fieldsErr = r.ValidateFields(func(desired jsondoc.Object) error { return validateCluster(o.scope, o.withNodeZones(desired)) })
	}
	o.kubeconfig = kube.KubeconfigEntry{Option: "kubectl_path", Path: o.KubectlPath, Context: cmp.Or(o.KubectlContext, o.Name), Warn: r.Warn}
	return errors.Join(locationErr, scopeErr, fieldsErr, o.kubeconfig.Validate())
}

func (o *clusterSpec) Bind(r *provider.Request) provider.Binding {
	c := &cluster{locationScope: &locationScope{Scope: o.scope}, id: o.Name, given: o.withNodeZones(r.Fields), upgradesPools: o.UpgradesPools}
	c.desired, c.deletes, c.keepsExclusions = c.given, r.Absent(), !o.PurgeExclusions
	b := r.Single(c)
	b.Targets[0].Desired = c.desired
	if o.KubectlPath != "" {
		o.kubeconfig.Cluster = c
		b.Targets = append(b.Targets, r.Dependent("kubeconfig", &o.kubeconfig, b.Targets))
	}
	return b
}

func (o *clusterSpec) withNodeZones(desired jsondoc.Object) jsondoc.Object {
	if o.nodeZones != nil {
		return lo.Assign(desired, jsondoc.Object{"locations": o.nodeZones})
	}
	return desired
}

// parseLocation returns the cluster's location. As in google.cloud, location beside zone is a list of the nodes' zones.
func (o *clusterSpec) parseLocation(desired jsondoc.Object) (string, error) {
	if o.Location == nil || o.Location == "" {
		if o.Zone == "" {
			return "", schema.OptionErrorf("location", "is required: the cluster's zone or region")
		}
		return o.Zone, nil
	}
	decoded := Cluster.Fields().Decode(jsondoc.Object{"locations": o.Location}, nil)
	names := jsondoc.GetAs[[]any](decoded.Value, "locations")
	text, isText := o.Location.(string)
	single := isText && len(names) == 1 && !strings.Contains(text, "[")
	switch {
	case len(decoded.Errors) > 0:
		return "", schema.OptionErrorf("location", "needs a zone, a region, or beside zone a list of the nodes' zones")
	case o.Zone == "" && len(names) == 1, single && names[0] == o.Zone:
		location, _ := names[0].(string)
		return location, options.CheckName("location", "gcp_location", location)
	case o.Zone == "":
		return "", schema.OptionErrorf("location", "as a list names the nodes' zones, so zone must say where the cluster is")
	case single:
		return "", schema.OptionErrorf("location", "is %s but zone is %s; give one of them, or a list for the nodes' zones", names[0], o.Zone)
	case desired["locations"] != nil:
		return "", schema.OptionErrorf("location", "as a list names the nodes' zones, and so does locations; give one of them")
	}
	o.nodeZones = names
	return o.Zone, nil
}

func checkZones(location string, desired jsondoc.Object) error {
	for _, entry := range jsondoc.GetAs[[]any](desired, "locations") {
		if zone, _ := entry.(string); google.RegionOf(zone) != google.RegionOf(location) || zone == google.RegionOf(zone) {
			return schema.OptionErrorf("locations", "%.80q is not a zone of the region %s", zone, google.RegionOf(location))
		}
	}
	return nil
}

// validateCluster finds the fields that contradict each other, or the location.
func validateCluster(s gcp.Scope, desired jsondoc.Object) error {
	errs := []error{checkZones(s.Location, desired), protection.Validate(desired)}
	bad := func(path, format string, args ...any) {
		errs = append(errs, schema.OptionErrorf(Cluster.Fields().Find(path).OptionPath(), format, args...))
	}
	zonal := s.Location != google.RegionOf(s.Location)
	if zones := jsondoc.GetAs[[]any](desired, "locations"); zonal && len(zones) > 0 && !slices.Contains(zones, any(s.Location)) {
		bad("locations", "the nodes' zones must include the cluster's own zone, %s", s.Location)
	}
	if isAutopilot(desired) {
		if zonal {
			bad("autopilot.enabled", "needs a region for location, such as %s", google.RegionOf(s.Location))
		}
		if jsondoc.GetAs[bool](desired, "removeDefaultNodePool") {
			bad("removeDefaultNodePool", "does not apply to Autopilot, where GKE manages the pools")
		}
	}
	if jsondoc.GetAs[bool](desired, "removeDefaultNodePool") && findPool(desired, defaultPool) != nil {
		bad("removeDefaultNodePool", "would delete the pool %s that node_pools asks for", defaultPool)
	}
	for _, kind := range []string{"logging", "monitoring"} {
		service, components := desired[kind+"Service"], jsondoc.Get(desired, kind+"Config.componentConfig.enableComponents")
		switch offered := kind + ".googleapis.com/kubernetes"; {
		case jsondoc.IsZero(service):
		case service != "none" && service != offered:
			bad(kind+"Service", "needs %s or none, not %.80q", offered, service)
		case components != nil && (service == "none") != jsondoc.IsZero(components):
			bad(kind+"Service", "contradicts %s_config.component_config.enable_components", kind)
		}
	}
	for _, alias := range legacyAliases {
		older, newer := jsondoc.Get(desired, alias.older), jsondoc.Get(desired, alias.newer)
		if older != nil && newer != nil && (older == newer) == alias.opposite {
			bad(alias.older, "contradicts %s", Cluster.Fields().Find(alias.newer).OptionPath())
		}
	}
	if jsondoc.Get(desired, "ipAllocationPolicy.useIpAliases") == false && !jsondoc.GetAs[bool](desired, "ipAllocationPolicy.useRoutes") {
		s.Warn("ip_allocation_policy.use_ip_aliases: false leaves the choice to GKE, which picks alias IPs; " +
			"a routes-based cluster needs use_routes: true")
	}
	return errors.Join(errs...)
}

type clusterQuery struct {
	Location string      `option:"location" profile:"location,zone,region" aliases:"region,zone" required:"true" format:"lower" validate:"gcp_location|eq=-"`
	Name     string      `option:"name" format:"trimmed" validate:"omitempty,resource_name"`
	Cloud    gcp.Options `option:",squash"`
	scope    locationScope
}

func (q *clusterQuery) Validate(d options.Decoded) (err error) {
	q.scope.Scope, err = q.Cloud.NewScope(d, q.Location)
	return err
}

func (q *clusterQuery) String() string { return q.scope.name("clusters") }

func (q *clusterQuery) List(ctx context.Context) ([]reconcile.Observation, error) {
	return q.scope.list(ctx, q.Name, "clusters")
}
