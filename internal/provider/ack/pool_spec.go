package ack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
)

// NodePool is a node pool of an ACK cluster.
var NodePool = &provider.Kind{
	Module: "ali_cs_node_pool", Noun: "node pool", Provider: Provider, Role: provider.RoleNodePool, Timeout: 90 * time.Minute,
	Address:    provider.Address{Name: "name", ID: "nodepool_id", ClusterName: "cluster_name", ClusterID: "cluster_id", Location: "alicloud_region"},
	ResultKeys: []string{"status"},
	Fields:     sync.OnceValue(specOfNodePool.Build),
	NewSpec:    func() provider.Spec { return &poolSpec{} },
	NewQuery:   func() provider.Query { return &poolQuery{} },
	InStack:    provider.StackRules{Option: "node_pools", GoesWithCluster: true, Removal: jsondoc.Object{"force": true}},
}

type poolSpec struct {
	NodePoolID         any                `option:"nodepool_id"`
	UpdateNodes        bool               `option:"update_nodes" default:"true"`
	RollingPolicy      *rollingPolicy     `option:"rolling_policy"`
	IgnoreWarningCheck *bool              `option:"ignore_warning_check"`
	Force              bool               `option:"force" default:"false"`
	Replaces           any                `option:"replaces"`
	Drain              *kube.DrainOptions `option:"drain"`
	Parent             parentOptions      `option:",squash"`
	id, name           string
	replaced           *poolSpec // what Replaces names, or nil
	keepsSize          bool      // the task enforces a desired size
}

func (o *poolSpec) Validate(r *provider.Request) (err error) {
	o.name = jsondoc.GetAs[string](r.Fields, "name")
	o.id, err = readID("nodepool_id", o.NodePoolID)
	if o.id == "" && r.Absent() {
		o.name = cmp.Or(o.name, jsondoc.GetAs[string](o.NodePoolID, poolNamePath)) // the result of a deletion has no id
	}
	var replacesErr error
	if o.replaced, replacesErr = o.replacedPool(); replacesErr == nil {
		old := lo.FromPtr(o.replaced)
		replacesErr = r.ValidateReplacement(o.name, cmp.Or(old.name, old.id), o.Drain)
	}
	return errors.Join(err, replacesErr, checkName(o.name, o.id, "nodepool_id"), o.Parent.validate(r.Env), o.RollingPolicy.validate(),
		r.ValidateRange("auto_scaling.min_instances", "auto_scaling.max_instances"))
}

func (o *poolSpec) Bind(r *provider.Request) provider.Binding {
	p := &pool{clusterScope: o.Parent.scope, options: o, poolID: o.id}
	b := r.Single(p)
	o.keepsSize = jsondoc.Get(r.Fields, sizePath) != nil && b.Targets[0].Policies.Update
	if b.Targets[0].ReplaceAdvice = provider.ReplaceAdvice(p.Name()); o.replaced != nil && !r.Absent() {
		scope := *p.clusterScope // its own, so that it never takes the id from the new pool's creation
		p.replaces = r.Replace(&b, p, &pool{clusterScope: &scope, options: o.replaced, poolID: o.replaced.id, successor: p}, o.Drain)
	}
	if s := o.Parent.scope; r.Absent() && o.Parent.ClusterName != "" {
		// A name can be misspelt. An id draws a warning of its own, and a deletion's result needs none.
		b.Checks = append(b.Checks, func(context.Context) error {
			if s.missing() && !s.written && s.forecast == nil {
				s.warn(fmt.Sprintf("the %s was not found, so nothing was deleted", s))
			}
			return nil
		})
	}
	return b
}

type poolQuery struct {
	Name   string        `option:"name" format:"trimmed"`
	ID     string        `option:"nodepool_id" format:"trimmed"`
	Parent parentOptions `option:",squash"`
}

func (q *poolQuery) Validate(d options.Decoded) error { return q.Parent.validate(d.Env) }

func (q *poolQuery) String() string { return "node pools of " + q.Parent.scope.String() }

func (q *poolQuery) List(ctx context.Context) ([]reconcile.Observation, error) {
	if found, err := q.Parent.scope.existsOrWarn(ctx); !found {
		return nil, err
	}
	listed, err := q.Parent.scope.poolsNamed(ctx, q.Name)
	listed = slices.DeleteFunc(listed, func(p jsondoc.Object) bool { return q.ID != "" && jsondoc.Get(p, poolIDPath) != q.ID })
	return reconcile.Observations(listed, poolObservation), err
}
