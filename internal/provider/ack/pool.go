package ack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// NodePool is the module ali_cs_node_pool.
var NodePool = ansible.Resource[poolOptions]{
	Name: "ali_cs_node_pool", Timeout: 90 * time.Minute, Body: poolSchema, Bind: bindPool,
}.Module()

type poolOptions struct {
	NodePoolID  any           `option:"nodepool_id"`
	UpdateNodes bool          `option:"update_nodes" default:"true"`
	Force       bool          `option:"force" default:"false"`
	Parent      parentOptions `option:",squash"`
}

func bindPool(t *ansible.Task, o *poolOptions, want jsondoc.Object) (ansible.Binding, error) {
	h, badParent := o.Parent.bind(t)
	id, badID := readID("nodepool_id", o.NodePoolID)
	p := &pool{home: h, options: o, poolID: id, poolName: jsondoc.GetAs[string](want, "name"), given: id != ""}
	problems := []error{badID, checkName(p.poolName, id, "nodepool_id"), badParent}
	if most := jsondoc.Get(want, "auto_scaling.max_instances"); most != nil && jsondoc.Number(jsondoc.Get(want, "auto_scaling.min_instances")) > jsondoc.Number(most) {
		problems = append(problems, schema.OptionErrorf("auto_scaling.min_instances", "is above max_instances"))
	}
	return ansible.Binding{Resource: p}, errors.Join(problems...)
}

type pool struct {
	*home
	options          *poolOptions
	poolID, poolName string
	given            bool // the task named the id
}

var poolPhases = map[string]reconcile.Phase{
	"initial": reconcile.Creating,
	"active":  reconcile.Ready,

	"scaling": reconcile.Busy, "removing": reconcile.Busy, "updating": reconcile.Busy, "upgrading": reconcile.Busy,

	"failed":   reconcile.Failed,
	"deleting": reconcile.Deleting,
	"deleted":  reconcile.Absent,
}

func (p *pool) String() string {
	if p.given {
		return fmt.Sprintf("node pool %s of %s", p.poolID, p.home)
	}
	return fmt.Sprintf("node pool %s of %s", p.poolName, p.home)
}

// poolsNamed matches here, because whether ACK's own filter is exact is not documented.
func (h *home) poolsNamed(ctx context.Context, name string) ([]jsondoc.Object, error) {
	listed, err := h.NodePools(ctx, h.id)
	return slices.DeleteFunc(listed, func(p jsondoc.Object) bool { return name != "" && jsondoc.Get(p, "nodepool_info.name") != name }), err
}

func (p *pool) Observe(ctx context.Context) (reconcile.Observation, error) {
	if parent, err := p.recent(ctx); err != nil || p.missing() {
		return parent, err
	}
	if p.poolID == "" {
		matches, err := p.poolsNamed(ctx, p.poolName)
		if err != nil {
			return reconcile.Observed(nil, err, "", nil)
		}
		if p.poolID, err = only(matches, "nodepool_info.nodepool_id", "nodepool_id"); p.poolID == "" {
			return reconcile.Observation{Phase: reconcile.Absent}, err
		}
	}
	detail, err := p.NodePool(ctx, p.id, p.poolID)
	have, err := reconcile.Observed(detail, err, "status.state", poolPhases)
	if have.Derived = (jsondoc.Object{"name": jsondoc.Get(detail, "nodepool_info.name")}); have.Phase == reconcile.Absent && !p.given {
		p.poolID = ""
	}
	return have, err
}

func (p *pool) Resolve(_ context.Context, want jsondoc.Object, have reconcile.Observation) (jsondoc.Object, error) {
	const size = "scaling_group.desired_size"
	if jsondoc.Effective(want, have.Object, "auto_scaling.enable") == true && jsondoc.Get(want, size) != nil {
		p.warn(size + " is not enforced while auto_scaling is on")
		jsondoc.Remove(want, size)
	}
	return nil, nil
}

func (p *pool) PlanCreate(_ context.Context, _, body jsondoc.Object) ([]reconcile.Step, error) {
	if p.given {
		return nil, errors.New("it does not exist, and ACK chooses ids itself; to create a pool, give name without nodepool_id")
	}
	var problems []error
	for _, path := range []string{"scaling_group.instance_types", "scaling_group.vswitch_ids"} {
		if jsondoc.IsZero(jsondoc.Get(body, path)) {
			problems = append(problems, schema.OptionErrorf(path, "is required to create a pool"))
		}
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	if jsondoc.Get(body, "scaling_group.instance_charge_type") == nil {
		jsondoc.Put(body, "scaling_group.instance_charge_type", "PostPaid")
	}
	jsondoc.Put(body, "nodepool_info.name", p.poolName)
	steps := []reconcile.Step{{Name: "create", Preview: body, Lag: lag, Start: p.atRest(func(ctx context.Context) (alibaba.Started, error) {
		started, err := p.CreateNodePool(ctx, p.id, body)
		p.poolID = started.NodePoolID
		return started, err
	})}}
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
		steps[i] = reconcile.Step{Name: call.Name, Changes: call.Changes, Start: p.atRest(func(ctx context.Context) (alibaba.Started, error) {
			return p.ModifyNodePool(ctx, p.id, p.poolID, call.Body)
		})}
	}
	return steps, nil
}

func (p *pool) PlanDelete(_ context.Context, have reconcile.Observation) ([]reconcile.Step, error) {
	if live := have.Derived["name"]; p.poolName != "" && live != p.poolName {
		return nil, schema.OptionErrorf("name", "is %s, but that pool is named %s; nothing was deleted", p.poolName, live)
	}
	if nodes := jsondoc.Number(jsondoc.Get(have.Object, "status.total_nodes")); nodes > 0 && !p.options.Force {
		return nil, fmt.Errorf("it has %v nodes; give force: true to delete them with it, or scale it to 0 first", nodes)
	}
	return []reconcile.Step{{Name: "delete", Start: p.atRest(func(ctx context.Context) (alibaba.Started, error) {
		return p.DeleteNodePool(ctx, p.id, p.poolID, p.options.Force)
	})}}, nil
}
