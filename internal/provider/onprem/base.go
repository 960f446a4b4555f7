package onprem

import (
	"context"
	"errors"
	"strings"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

const (
	maxClusterIDLength                = 40
	protection         gcp.Protection = "annotations"
)

var clusterResultKeys = []string{"state", "status", "endpoint", "fleet", "etag", "validationCheck"}

func (o *commonSpec) validateCluster(r *provider.Request, name, collection string) (err error) {
	ref, nameErr := parseName("name", name, collection)
	o.ref, err = o.Scope.locate(r.Decoded, "name", ref, collection, ref.Name)
	return errors.Join(nameErr, checkID("name", ref.Name, maxClusterIDLength), err, r.ValidateFields(validateCluster), r.ValidateFields(protection.Validate))
}

// clusterBase is what an admin cluster and a user cluster share.
type clusterBase struct {
	record
	fields      *schema.Field
	upgrader    upgrader // the cluster itself
	keepsFailed bool     // allow_preflight_failure
	toLatest    []hop    // what an alias in the task's version was last resolved to
}

func (c *clusterBase) Observe(ctx context.Context) (reconcile.Observation, error) {
	observed, err := c.observe(ctx)
	observed.Derived = jsondoc.Object{gcp.ProtectionField: protection.IsOn(observed.Object)}
	if c.isAdmin() {
		observed.Remedy = "first remove its record with state: absent and deletion_policy: unenroll"
	}
	if running := runningVersion(observed.Object); running != "" && !semver.AtLeast(running, jsondoc.Text(observed.Object[versionField])) {
		observed.Derived[versionField] = running
	}
	return observed, err
}

func (c *clusterBase) Resolve(ctx context.Context, desired jsondoc.Object, observed reconcile.Observation) (jsondoc.Object, error) {
	c.resolve(c.fields, desired, observed.Object)
	if observed.Phase == reconcile.Absent {
		return nil, nil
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
func (c *clusterBase) KubeconfigSource(observed reconcile.Observation, access kube.Access) (kube.KubeconfigSource, error) {
	target := kube.Context{Resource: c.path()}
	if membership := membershipOf(observed.Object); membership != "" {
		target.Server = c.GatewayURL(membership)
	}
	var err error
	if access.Endpoint != "" {
		err = schema.OptionErrorf("endpoint", "does not apply to a bare metal cluster, which is reached through Connect Gateway")
	}
	return kube.TokenSource(target, access, c.Identity(), c.Token), err
}

func (c *clusterBase) ConnectionDetails(observed reconcile.Observation) kube.ConnectionDetails {
	source, _ := c.KubeconfigSource(observed, kube.Access{Plugin: true})
	source.Name = strings.Join([]string{"connectgateway", c.Project, c.Location, c.id()}, "_")
	return kube.ConnectionDetails{Names: []string{"gkeonprem:" + c.path()}, Data: map[string]string{
		"id": c.path(), "endpoint": jsondoc.GetAs[string](observed.Object, "endpoint"),
		"membership": membershipOf(observed.Object), "kubeconfig": source.Text(),
	}}
}
