package onprem

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// Cluster is a bare metal user cluster.
var Cluster = &provider.Kind{
	Module: "gcp_gkeonprem_bare_metal_cluster", Noun: "bare metal cluster", Provider: Provider, Role: provider.RoleCluster, Timeout: 2 * time.Hour,
	Address:    provider.Address{Name: "name", Project: "project", Location: "location"},
	ResultKeys: []string{"state", "status", "endpoint", "fleet", "etag", "validationCheck"},
	Fields:     sync.OnceValue(specOfBareMetalCluster.Build),
	NewSpec:    func() provider.Spec { return &clusterSpec{} },
	NewQuery:   func() provider.Query { return &clusterQuery{} },
}

type clusterSpec struct {
	AllowPreflightFailure bool       `option:"allow_preflight_failure" default:"false"`
	Force                 bool       `option:"force" default:"false"`
	LocalName             string     `option:"local_name" format:"trimmed"`
	LocalNamespace        string     `option:"local_namespace" format:"trimmed"`
	Common                commonSpec `option:",squash"`
}

const maxClusterIDLength = 40

func (o *clusterSpec) Validate(r *provider.Request) (err error) {
	ref, nameErr := parseName("name", o.Common.Name, clusters)
	o.Common.ref, err = o.Common.Scope.locate(r.Decoded, "name", ref, clusters, ref.Name)
	err = errors.Join(nameErr, checkID("name", ref.Name, maxClusterIDLength), err, r.ValidateFields(validateCluster))
	if !o.Common.Enroll && o.LocalName+o.LocalNamespace != "" {
		err = errors.Join(err, schema.OptionErrorf("enroll", "must be true for local_name and local_namespace to count"))
	}
	return err
}

func (o *clusterSpec) Bind(r *provider.Request) provider.Binding {
	return o.Common.bind(r, &cluster{resourceRef: o.Common.ref, options: o})
}

func validateCluster(desired jsondoc.Object) error {
	errs := []error{checkAnnotations(desired)}
	membership := jsondoc.GetAs[string](desired, "adminClusterMembership")
	if parts := schema.LinkParts(membership); membership != "" && (len(parts) != 3 || parts["projects"] == "" || parts["locations"] == "" || parts["memberships"] == "") {
		errs = append(errs, schema.OptionErrorf("admin_cluster_membership", "needs the form projects/PROJECT/locations/LOCATION/memberships/NAME"))
	}
	if jsondoc.Get(desired, "networkConfig.advancedNetworking") == false &&
		(jsondoc.Get(desired, "loadBalancer.bgpLbConfig") != nil || jsondoc.GetAs[bool](desired, "networkConfig.multipleNetworkInterfacesConfig.enabled")) {
		errs = append(errs, schema.OptionErrorf("network_config.advanced_networking", "cannot be false with BGP or with multiple network interfaces"))
	}
	return errors.Join(errs...)
}

type cluster struct {
	resourceRef
	options *clusterSpec
}

func (c *cluster) String() string {
	return fmt.Sprintf("bare metal cluster %s %s", c.id(), c.Where())
}

func (c *cluster) Observe(ctx context.Context) (reconcile.Observation, error) {
	observed, err := c.read(ctx)
	// After an upgrade that failed, the field holds its target and the status what really runs.
	if running := jsondoc.GetAs[string](observed.Object, "status.version"); running != "" && !semver.AtLeast(running, jsondoc.Text(observed.Object["bareMetalVersion"])) {
		observed.Derived = jsondoc.Object{"bareMetalVersion": running}
	}
	return observed, err
}

func (c *cluster) Resolve(ctx context.Context, desired jsondoc.Object, observed reconcile.Observation) (jsondoc.Object, error) {
	if observed.Phase == reconcile.Absent {
		return nil, nil
	}
	// The membership reads back with the project's number.
	requested, live := schema.LinkParts(jsondoc.Text(desired["adminClusterMembership"])), schema.LinkParts(jsondoc.Text(observed.Object["adminClusterMembership"]))
	if requested["memberships"] == live["memberships"] && requested["locations"] == live["locations"] && !google.ProjectsDiffer(requested["projects"], live["projects"]) {
		delete(desired, "adminClusterMembership")
	}
	return nil, c.resolveAlias(ctx, desired, observed.Object)
}

const missingAtCreation = "is required at creation"

func (c *cluster) PlanCreate(ctx context.Context, _, body jsondoc.Object) ([]reconcile.Step, error) {
	if c.options.Common.Enroll {
		request := lo.OmitByValues(jsondoc.Object{
			"bareMetalClusterId": c.id(), "adminClusterMembership": body["adminClusterMembership"],
			"localName": c.options.LocalName, "localNamespace": c.options.LocalNamespace,
		}, []any{""})
		if jsondoc.IsZero(body["adminClusterMembership"]) {
			return nil, schema.OptionErrorf("admin_cluster_membership", missingAtCreation)
		}
		return []reconcile.Step{c.enroll(request)}, nil
	}
	err := Cluster.Fields().CheckCreatable(body, missingAtCreation)
	if balancer := jsondoc.GetAs[jsondoc.Object](body, "loadBalancer"); balancer["metalLbConfig"] == nil && balancer["bgpLbConfig"] == nil && balancer["manualLbConfig"] == nil {
		err = errors.Join(err, schema.OptionErrorf("load_balancer", "needs one of metal_lb_config, bgp_lb_config and manual_lb_config at creation"))
	}
	if err == nil {
		err = c.resolveCreationVersion(ctx, body)
	}
	query := url.Values{"bareMetalClusterId": {c.id()}}
	if c.options.AllowPreflightFailure {
		query.Set("allowPreflightFailure", "true")
	}
	return []reconcile.Step{c.create(body, query)}, err
}

func (c *cluster) PlanUpdate(ctx context.Context, observed reconcile.Observation, calls []schema.Call) ([]reconcile.Step, error) {
	steps := make([]reconcile.Step, len(calls))
	for i, call := range calls {
		if call.Via == "upgrade" {
			version, err := c.upgradeTarget(ctx, jsondoc.Text(call.Body["bareMetalVersion"]), observed.Object)
			if err != nil {
				return nil, err
			}
			call.ID, call.Name, call.Body["bareMetalVersion"] = "upgrade/"+version, "upgrade to "+version, version
		}
		steps[i] = c.patch(call, observed.Object)
	}
	return steps, nil
}

func (c *cluster) PlanDelete(ctx context.Context, observed reconcile.Observation) ([]reconcile.Step, error) {
	if c.options.Force {
		return c.remove(c.options.Common, observed.Object, url.Values{"force": {"true"}}), nil
	}
	nodePools, err := c.pools(ctx)
	if err != nil && cloud.KindOf(err) != cloud.NotFound {
		return nil, fmt.Errorf("list its node pools: %w", err)
	}
	if len(nodePools) > 0 {
		names := lo.Map(jsondoc.Pluck(nodePools, "name"), func(name string, _ int) string { return path.Base(name) })
		return nil, fmt.Errorf("it has the node pools %s; give force: true for them to go with it", strings.Join(names, ", "))
	}
	return c.remove(c.options.Common, observed.Object, url.Values{}), nil
}

// KubeconfigSource goes through Connect Gateway, because the API gives neither a credential nor a CA for the cluster's own address.
func (c *cluster) KubeconfigSource(observed reconcile.Observation, access kube.Access) (kube.KubeconfigSource, error) {
	target := kube.Context{Resource: c.path()}
	if membership := jsondoc.GetAs[string](observed.Object, "fleet.membership"); membership != "" {
		target.Server = c.GatewayURL(membership)
	}
	var err error
	if access.Endpoint != "" {
		err = schema.OptionErrorf("endpoint", "does not apply to a bare metal cluster, which is reached through Connect Gateway")
	}
	return kube.TokenSource(target, access, c.Identity(), c.Token), err
}

func (c *cluster) ConnectionDetails(observed reconcile.Observation) kube.ConnectionDetails {
	source, _ := c.KubeconfigSource(observed, kube.Access{Plugin: true})
	source.Name = strings.Join([]string{"connectgateway", c.Project, c.Location, c.id()}, "_")
	return kube.ConnectionDetails{Names: []string{"gkeonprem:" + c.path()}, Data: map[string]string{
		"id": c.path(), "endpoint": jsondoc.GetAs[string](observed.Object, "endpoint"),
		"membership": jsondoc.GetAs[string](observed.Object, "fleet.membership"), "kubeconfig": source.Text(),
	}}
}

func (c *cluster) Export(ctx context.Context, observed reconcile.Observation, children bool) ([]provider.ExportedTask, error) {
	tasks := []provider.ExportedTask{Cluster.Export(c.Ref(c.id(), ""), Cluster.Fields().Export(observed.Comparable(), nil))}
	if !children {
		return tasks, nil
	}
	nodePools, err := c.pools(ctx)
	for _, live := range nodePools {
		tasks = append(tasks, c.exportPool(live))
	}
	return tasks, err
}

type clusterQuery struct {
	Name   string       `option:"name" format:"link_path"`
	Filter string       `option:"filter"`
	Scope  scopeOptions `option:",squash"`
	lister
}

func (q *clusterQuery) Validate(d options.Decoded) (err error) {
	var ref provider.Ref
	var nameErr error
	if q.Name != "" {
		ref, nameErr = parseName("name", q.Name, clusters)
	}
	if q.only, q.query = ref.Name, allowMissing(); q.Filter != "" {
		q.query.Set("filter", q.Filter)
	}
	q.resourceRef, err = q.Scope.locate(d, "name", ref, clusters)
	return errors.Join(nameErr, err)
}
