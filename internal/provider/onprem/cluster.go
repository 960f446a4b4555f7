package onprem

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
	"time"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// Cluster is the module gcp_gkeonprem_bare_metal_cluster.
var Cluster = ansible.Resource[clusterOptions]{
	Name: "gcp_gkeonprem_bare_metal_cluster", Timeout: 2 * time.Hour, Body: clusterSchema, Bind: bindCluster,
}.Module()

type clusterOptions struct {
	AllowPreflightFailure bool          `option:"allow_preflight_failure" default:"false"`
	Force                 bool          `option:"force" default:"false"`
	LocalName             string        `option:"local_name" format:"trimmed"`
	LocalNamespace        string        `option:"local_namespace" format:"trimmed"`
	Record                recordOptions `option:",squash"`
}

const longestClusterID = 40

func bindCluster(t *ansible.Task, o *clusterOptions, want jsondoc.Object) (ansible.Binding, error) {
	who, badName := parseIdentity("name", o.Record.Name, clusters)
	r, err := o.Record.Place.bind(t, "name", who)
	r.segments = []string{clusters, who.ids[0]}
	problems := []error{badName, checkID("name", r.id(), longestClusterID), err, checkAnnotations(want)}

	membership := jsondoc.GetAs[string](want, "adminClusterMembership")
	if parts := schema.LinkParts(membership); membership != "" && (len(parts) != 3 || parts["projects"] == "" || parts["locations"] == "" || parts["memberships"] == "") {
		problems = append(problems, schema.OptionErrorf("admin_cluster_membership", "needs the form projects/PROJECT/locations/LOCATION/memberships/NAME"))
	}
	if jsondoc.Get(want, "networkConfig.advancedNetworking") == false &&
		(jsondoc.Get(want, "loadBalancer.bgpLbConfig") != nil || jsondoc.GetAs[bool](want, "networkConfig.multipleNetworkInterfacesConfig.enabled")) {
		problems = append(problems, schema.OptionErrorf("network_config.advanced_networking", "cannot be false with BGP or with multiple network interfaces"))
	}
	if !o.Record.Enroll && o.LocalName+o.LocalNamespace != "" {
		problems = append(problems, schema.OptionErrorf("enroll", "must be true for local_name and local_namespace to count"))
	}
	return o.Record.binding(&cluster{record: r, options: o}, r), errors.Join(problems...)
}

type cluster struct {
	record
	options *clusterOptions
}

func (c *cluster) String() string {
	return fmt.Sprintf("bare metal cluster %s in %s of project %s", c.id(), c.location, c.Project)
}

func (c *cluster) Observe(ctx context.Context) (reconcile.Observation, error) {
	have, err := c.read(ctx)
	// After an upgrade that failed, the field holds its target and the status what really runs.
	if running := jsondoc.GetAs[string](have.Object, "status.version"); running != "" && !semver.AtLeast(running, jsondoc.Text(have.Object["bareMetalVersion"])) {
		have.Derived = jsondoc.Object{"bareMetalVersion": running}
	}
	return have, err
}

func (c *cluster) Resolve(ctx context.Context, want jsondoc.Object, have reconcile.Observation) (jsondoc.Object, error) {
	if have.Phase == reconcile.Absent {
		return nil, nil
	}
	// The membership reads back with the project's number.
	wanted, live := schema.LinkParts(jsondoc.Text(want["adminClusterMembership"])), schema.LinkParts(jsondoc.Text(have.Object["adminClusterMembership"]))
	if wanted["memberships"] == live["memberships"] && wanted["locations"] == live["locations"] && !google.ProjectsDiffer(wanted["projects"], live["projects"]) {
		delete(want, "adminClusterMembership")
	}
	return nil, c.resolveAlias(ctx, want, have.Object)
}

var requiredAtCreation = []string{
	"adminClusterMembership", "bareMetalVersion",
	"networkConfig.islandModeCidr.podAddressCidrBlocks", "networkConfig.islandModeCidr.serviceAddressCidrBlocks",
	"controlPlane.controlPlaneNodePoolConfig.nodePoolConfig.nodeConfigs",
	"loadBalancer.metalLbConfig?.addressPools", "loadBalancer.metalLbConfig.addressPools?.addresses",
	"loadBalancer.bgpLbConfig?.addressPools", "loadBalancer.bgpLbConfig.addressPools?.addresses",
	"loadBalancer.bgpLbConfig?.asn", "loadBalancer.bgpLbConfig?.bgpPeerConfigs", "loadBalancer.bgpLbConfig.bgpPeerConfigs?.asn",
	"storage.lvpShareConfig.lvpConfig.path", "storage.lvpShareConfig.lvpConfig.storageClass",
	"storage.lvpNodeMountsConfig.path", "storage.lvpNodeMountsConfig.storageClass",
	"proxy?.uri",
}

func (c *cluster) PlanCreate(ctx context.Context, _, body jsondoc.Object) ([]reconcile.Step, error) {
	if c.options.Record.Enroll {
		request := jsondoc.Object{"bareMetalClusterId": c.id(), "adminClusterMembership": body["adminClusterMembership"]}
		for key, value := range map[string]string{"localName": c.options.LocalName, "localNamespace": c.options.LocalNamespace} {
			if value != "" {
				request[key] = value
			}
		}
		return []reconcile.Step{c.enroll(request)}, required(clusterSchema(), body, "adminClusterMembership")
	}
	err := required(clusterSchema(), body, requiredAtCreation...)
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

func (c *cluster) PlanUpdate(ctx context.Context, have reconcile.Observation, calls []schema.Call) ([]reconcile.Step, error) {
	steps := make([]reconcile.Step, len(calls))
	for i, call := range calls {
		if call.Via == "upgrade" {
			version, err := c.upgradeTarget(ctx, jsondoc.Text(call.Body["bareMetalVersion"]), have.Object)
			if err != nil {
				return nil, err
			}
			call.Name, call.Body["bareMetalVersion"] = "upgrade to "+version, version
		}
		steps[i] = c.patch(call, have.Object)
	}
	return steps, nil
}

func (c *cluster) PlanDelete(ctx context.Context, have reconcile.Observation) ([]reconcile.Step, error) {
	if c.options.Force {
		return c.remove(c.options.Record, have.Object, url.Values{"force": {"true"}}), nil
	}
	held, err := c.pools(ctx)
	if err != nil && cloud.KindOf(err) != cloud.NotFound {
		return nil, fmt.Errorf("list its node pools: %w", err)
	}
	if len(held) > 0 {
		names := make([]string, len(held))
		for i, pool := range held {
			names[i] = path.Base(jsondoc.Text(pool["name"]))
		}
		return nil, fmt.Errorf("it has the node pools %s; give force: true for them to go with it", strings.Join(names, ", "))
	}
	return c.remove(c.options.Record, have.Object, url.Values{}), nil
}

// KubeconfigSource goes through Connect Gateway, because the API gives neither a credential nor a CA for the cluster's own address.
func (c *cluster) KubeconfigSource(have reconcile.Observation, access kube.Access) (kube.KubeconfigSource, error) {
	target := kube.Context{Resource: c.path()}
	if membership := jsondoc.GetAs[string](have.Object, "fleet.membership"); membership != "" {
		target.Server = c.GatewayURL(membership)
	}
	var err error
	if access.Endpoint != "" {
		err = schema.OptionErrorf("endpoint", "does not apply to a bare metal cluster, which is reached through Connect Gateway")
	}
	return kube.TokenSource(target, access, c.Identity(), c.Token), err
}

func (c *cluster) ConnectionDetails(have reconcile.Observation) kube.ConnectionDetails {
	route, _ := c.KubeconfigSource(have, kube.Access{Plugin: true})
	route.Name = strings.Join([]string{"connectgateway", c.Project, c.location, c.id()}, "_")
	return kube.ConnectionDetails{Names: []string{"gkeonprem:" + c.path()}, Data: map[string]string{
		"id": c.path(), "endpoint": jsondoc.GetAs[string](have.Object, "endpoint"),
		"membership": jsondoc.GetAs[string](have.Object, "fleet.membership"), "kubeconfig": route.Text(),
	}}
}
