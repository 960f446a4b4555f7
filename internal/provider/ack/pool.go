package ack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// NodePool is a node pool of an ACK cluster.
var NodePool = &provider.Kind{
	Module: "ali_cs_node_pool", Noun: "node pool", Provider: Provider, Role: provider.RoleNodePool, Timeout: 90 * time.Minute,
	Address:    provider.Address{Name: "name", ID: "nodepool_id", ClusterName: "cluster_name", ClusterID: "cluster_id", Location: "alicloud_region"},
	ResultKeys: []string{"status"},
	Fields:     sync.OnceValue(specOfNodePool.Build),
	NewSpec:    func() provider.Spec { return &poolSpec{} },
	NewQuery:   func() provider.Query { return &poolQuery{} },
}

type poolSpec struct {
	NodePoolID  any           `option:"nodepool_id"`
	UpdateNodes bool          `option:"update_nodes" default:"true"`
	Force       bool          `option:"force" default:"false"`
	Parent      parentOptions `option:",squash"`
	id, name    string
}

func (o *poolSpec) Validate(r *provider.Request) (err error) {
	o.name = jsondoc.GetAs[string](r.Fields, "name")
	o.id, err = readID("nodepool_id", o.NodePoolID)
	return errors.Join(err, checkName(o.name, o.id, "nodepool_id"), o.Parent.validate(r.Env), r.ValidateRange("auto_scaling.min_instances", "auto_scaling.max_instances"))
}

func (o *poolSpec) Bind(r *provider.Request) provider.Binding {
	return r.Single(&pool{clusterScope: o.Parent.scope, options: o, poolID: o.id})
}

type pool struct {
	*clusterScope
	options *poolSpec
	poolID  string // from the task, or once it has been looked up
}

var poolPhases = map[string]reconcile.Phase{
	"initial": reconcile.Creating,
	"active":  reconcile.Ready,

	"scaling": reconcile.Busy, "removing": reconcile.Busy, "updating": reconcile.Busy, "upgrading": reconcile.Busy,

	"failed":   reconcile.Failed,
	"deleting": reconcile.Deleting,
	"deleted":  reconcile.Absent,
}

func poolObservation(object jsondoc.Object, err error) (reconcile.Observation, error) {
	return reconcile.NewObservation(object, err, "status.state", poolPhases)
}

func (p *pool) String() string {
	return fmt.Sprintf("node pool %s of %s", cmp.Or(p.options.id, p.options.name), p.clusterScope)
}

func (p *pool) NameFacts() jsondoc.Object {
	info := jsondoc.Object{"name": p.options.name, "nodepool_id": p.poolID, "region_id": p.Region}
	return jsondoc.Object{"nodepool_info": lo.OmitByValues(info, []any{""})}
}

// poolsNamed filters the list itself, because whether ACK's own filter is exact is not documented.
func (s *clusterScope) poolsNamed(ctx context.Context, name string) ([]jsondoc.Object, error) {
	listed, err := s.List(ctx, alibaba.ListNodePools.Request(nil, s.id), "nodepools")
	return slices.DeleteFunc(listed, func(p jsondoc.Object) bool { return name != "" && jsondoc.Get(p, "nodepool_info.name") != name }), err
}

func (p *pool) Observe(ctx context.Context) (reconcile.Observation, error) {
	if parent, err := p.readCached(ctx); err != nil || p.missing() {
		return parent, err
	}
	if p.poolID, p.newPoolID = cmp.Or(p.poolID, p.newPoolID), ""; p.poolID == "" {
		matches, err := p.poolsNamed(ctx, p.options.name)
		if err != nil {
			return poolObservation(nil, err)
		}
		if p.poolID, err = uniqueID(matches, "nodepool_info.nodepool_id", "nodepool_id"); p.poolID == "" {
			return reconcile.Observation{Phase: reconcile.Absent}, err
		}
	}
	detail, err := p.Get(ctx, alibaba.DescribeNodePool.Request(nil, p.id, p.poolID))
	observed, err := poolObservation(detail, err)
	if observed.Derived = (jsondoc.Object{"name": jsondoc.Get(detail, "nodepool_info.name")}); observed.Phase == reconcile.Absent && p.options.id == "" {
		p.poolID = ""
	}
	return observed, err
}

func (p *pool) Resolve(_ context.Context, desired jsondoc.Object, observed reconcile.Observation) (jsondoc.Object, error) {
	const size = "scaling_group.desired_size"
	if jsondoc.Effective(desired, observed.Object, "auto_scaling.enable") == true && jsondoc.Get(desired, size) != nil {
		p.warn(size + " is not enforced while auto_scaling is on")
		jsondoc.Remove(desired, size)
	}
	return nil, nil
}

func (p *pool) PlanCreate(_ context.Context, _, body jsondoc.Object) ([]reconcile.Step, error) {
	if p.options.id != "" {
		return nil, errors.New("it does not exist, and ACK chooses ids itself; to create a pool, give name without nodepool_id")
	}
	if err := NodePool.Fields().CheckCreatable(body, "is required to create a pool"); err != nil {
		return nil, err
	}
	if jsondoc.Get(body, "scaling_group.instance_charge_type") == nil {
		jsondoc.Put(body, "scaling_group.instance_charge_type", "PostPaid")
	}
	jsondoc.Put(body, "nodepool_info.name", p.options.name)
	steps := []reconcile.Step{{ID: "create", Name: "create", Preview: body, ReadLag: readLag, Start: p.startWhenIdle(alibaba.CreateNodePool.Request(body, p.id))}}
	if p.missing() {
		return steps, p.errMissing()
	}
	return steps, nil
}

func (p *pool) PlanUpdate(_ context.Context, _ reconcile.Observation, calls []schema.Call) ([]reconcile.Step, error) {
	steps := make([]reconcile.Step, len(calls))
	for i, call := range calls {
		for _, change := range call.Changes {
			switch path := change.Path; {
			case path == "kubernetes_config.labels" || path == "kubernetes_config.taints":
				call.Body["update_nodes"] = p.options.UpdateNodes
			case strings.HasPrefix(path, "scaling_group.") && path != "scaling_group.desired_size", strings.HasPrefix(path, "kubernetes_config."):
				p.warn(path + " reaches new nodes only; those that run keep their setting")
			}
		}
		steps[i] = reconcile.StepFor(call, p.startWhenIdle(alibaba.ModifyNodePool.Request(call.Body, p.id, p.poolID)))
	}
	return steps, nil
}

func (p *pool) PlanDelete(_ context.Context, observed reconcile.Observation) ([]reconcile.Step, error) {
	if live := observed.Derived["name"]; p.options.name != "" && live != p.options.name {
		return nil, schema.OptionErrorf("name", "is %s, but that pool is named %s; nothing was deleted", p.options.name, live)
	}
	if nodes := jsondoc.Number(jsondoc.Get(observed.Object, "status.total_nodes")); nodes > 0 && !p.options.Force {
		return nil, fmt.Errorf("it has %v nodes; give force: true to delete them with it, or scale it to 0 first", nodes)
	}
	request := alibaba.DeleteNodePool.Request(jsondoc.Object{"force": p.options.Force}, p.id, p.poolID)
	return []reconcile.Step{{ID: "delete", Name: "delete", Start: p.startWhenIdle(request)}}, nil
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
	listed = slices.DeleteFunc(listed, func(p jsondoc.Object) bool { return q.ID != "" && jsondoc.Get(p, "nodepool_info.nodepool_id") != q.ID })
	return reconcile.Observations(listed, poolObservation), err
}
