package ack

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Cluster is an ACK managed cluster.
var Cluster = &provider.Kind{
	Module: "ali_cs_cluster", Noun: "cluster", Provider: Provider, Role: provider.RoleCluster, Timeout: 90 * time.Minute,
	Address:    provider.Address{Name: "name", ID: "cluster_id", Location: "alicloud_region"},
	ResultKeys: []string{"cluster_id", "state", "current_version"},
	Fields:     sync.OnceValue(specOfCluster.Build),
	NewSpec:    func() provider.Spec { return &clusterSpec{} },
	NewQuery:   func() provider.Query { return &clusterQuery{} },
}

type clusterSpec struct {
	ClusterID          any            `option:"cluster_id"`
	MasterOnly         bool           `option:"master_only" default:"false"`
	RollingPolicy      *rollingPolicy `option:"rolling_policy"`
	IgnoreWarningCheck bool           `option:"ignore_warning_check" default:"true"`
	DeleteOptions      []deleteOption `option:"delete_options"`
	RetainAllResources bool           `option:"retain_all_resources" default:"false"`
	RetainResources    []string       `option:"retain_resources" format:"trimmed"`
	Cloud              cloudOptions   `option:",squash"`
	scope              *clusterScope
}

type deleteOption struct {
	ResourceType string `option:"resource_type" json:"resource_type" required:"true" enum:"SLB,ALB,SLS_Data,SLS_ControlPlane,PrivateZone"`
	DeleteMode   string `option:"delete_mode" json:"delete_mode" required:"true" enum:"delete,retain"`
}

func (o *clusterSpec) Validate(r *provider.Request) (err error) {
	o.scope, err = newClusterScope(r.Env, o.Cloud, o.ClusterID, jsondoc.GetAs[string](r.Fields, "name"))
	if o.scope.byName && r.Absent() {
		o.scope.name = cmp.Or(o.scope.name, registeredName(o.ClusterID))
	}
	errs := []error{checkName(o.scope.name, o.scope.id, "cluster_id"), err, r.ValidateFields(checkTags), r.ValidateFields(checkEncryption), o.RollingPolicy.validate()}
	if o.RetainAllResources && slices.ContainsFunc(o.DeleteOptions, func(d deleteOption) bool { return d.DeleteMode == "delete" }) {
		errs = append(errs, schema.OptionErrorf("delete_options", "asks to delete what retain_all_resources keeps"))
	}
	return errors.Join(errs...)
}

func (o *clusterSpec) Bind(r *provider.Request) provider.Binding {
	c := &cluster{clusterScope: o.scope, options: o, firstPools: jsondoc.Objects(r.Fields["nodepools"])}
	c.upgrade = clusterUpgrade{assumed: map[string]string{}}
	b := r.Single(c)
	b.AddFacts = func(facts jsondoc.Object, outcome reconcile.Result) {
		if r.Absent() && schema.HasPath(outcome.Changes, "state") {
			facts["retained_resources"] = c.retained
		}
	}
	return b
}

type clusterQuery struct {
	Name      string       `option:"name" format:"trimmed"`
	ClusterID any          `option:"cluster_id"`
	Cloud     cloudOptions `option:",squash"`
	scope     *clusterScope
}

func (q *clusterQuery) Validate(d options.Decoded) (err error) {
	q.scope, err = newClusterScope(d.Env, q.Cloud, q.ClusterID, q.Name)
	if jsondoc.AsObject(q.ClusterID) != nil && q.scope.byName {
		if q.Name = cmp.Or(q.Name, registeredName(q.ClusterID)); q.Name == "" {
			err = errors.Join(err, schema.OptionErrorf("cluster_id", "is a result that names no ACK cluster"))
		}
	}
	return err
}

func (q *clusterQuery) String() string { return "clusters in " + q.scope.Region }

func (q *clusterQuery) List(ctx context.Context) ([]reconcile.Observation, error) {
	if q.scope.byName {
		listed, err := q.scope.described(ctx, q.Name)
		return reconcile.Observations(listed, clusterObservation), err
	}
	observed, err := q.scope.read(ctx)
	if err != nil || q.scope.missing() || q.Name != "" && observed.Object["name"] != q.Name {
		return nil, err
	}
	return []reconcile.Observation{observed}, nil
}
