package onprem

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/gcp"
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
	Name                  string     `option:"name" required:"true" format:"link_path" refers_to:"bareMetalClusters"`
	AllowPreflightFailure bool       `option:"allow_preflight_failure" default:"false"`
	Force                 bool       `option:"force" default:"false"`
	LocalName             string     `option:"local_name" format:"trimmed"`
	LocalNamespace        string     `option:"local_namespace" format:"trimmed"`
	Common                commonSpec `option:",squash"`
}

const (
	maxClusterIDLength                = 40
	protection         gcp.Protection = "annotations"
)

func (o *clusterSpec) Validate(r *provider.Request) (err error) {
	ref, nameErr := parseName("name", o.Name, clusters)
	o.Common.ref, err = o.Common.Scope.locate(r.Decoded, "name", ref, clusters, ref.Name)
	err = errors.Join(nameErr, checkID("name", ref.Name, maxClusterIDLength), err, r.ValidateFields(validateCluster), r.ValidateFields(protection.Validate))
	if !o.Common.Enroll && o.LocalName+o.LocalNamespace != "" {
		err = errors.Join(err, schema.OptionErrorf("enroll", "must be true for local_name and local_namespace to count"))
	}
	return err
}

func (o *clusterSpec) Bind(r *provider.Request) provider.Binding {
	return o.Common.bind(r, &cluster{record: newRecord(o.Common.ref, r), options: o})
}

type cluster struct {
	record
	options     *clusterSpec
	wantsLatest bool // the task's version is an alias
}

func (c *cluster) String() string {
	return fmt.Sprintf("bare metal cluster %s %s", c.id(), c.Where())
}

func (c *cluster) Observe(ctx context.Context) (reconcile.Observation, error) {
	if then, known := c.predictedCluster(ctx); known {
		return then, nil
	}
	observed, err := c.observe(ctx)
	observed.Derived = jsondoc.Object{gcp.ProtectionField: protection.IsOn(observed.Object)}
	// After an upgrade that failed, the field holds its target and the status what really runs.
	if running := jsondoc.GetAs[string](observed.Object, "status.version"); running != "" && !semver.AtLeast(running, jsondoc.Text(observed.Object["bareMetalVersion"])) {
		observed.Derived["bareMetalVersion"] = running
	}
	return observed, err
}

func (c *cluster) Resolve(ctx context.Context, desired jsondoc.Object, observed reconcile.Observation) (jsondoc.Object, error) {
	c.resolve(Cluster.Fields(), desired, observed.Object)
	if observed.Phase == reconcile.Absent {
		return nil, nil
	}
	// The membership reads back with the project's number.
	requested, live := schema.LinkParts(jsondoc.Text(desired["adminClusterMembership"])), schema.LinkParts(jsondoc.Text(observed.Object["adminClusterMembership"]))
	if requested["memberships"] == live["memberships"] && requested["locations"] == live["locations"] && !google.ProjectsDiffer(requested["projects"], live["projects"]) {
		delete(desired, "adminClusterMembership")
	}
	err := c.resolveAlias(ctx, desired, observed.Object)
	if !neverInstalled(observed.Object) {
		return nil, err
	}
	// No version runs, so there is always something to send, and any patch makes the server try again.
	if desired[versionField] == nil {
		desired[versionField] = observed.Object[versionField]
	}
	return jsondoc.Object{versionField: nil}, err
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
	tasks := []provider.ExportedTask{Cluster.Export(c.Ref(c.id(), ""), exportFields(Cluster.Fields(), observed.Comparable()))}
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
	Name   string       `option:"name" format:"link_path" refers_to:"bareMetalClusters"`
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
