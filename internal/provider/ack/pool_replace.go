package ack

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// replacedPool reads the option replaces: a name, an id or a registered result. It returns nil if that is not given.
func (o *poolSpec) replacedPool() (*poolSpec, error) {
	given, id := o.Replaces, jsondoc.GetAs[string](o.Replaces, poolIDPath)
	if jsondoc.Get(given, "nodepool_info") != nil {
		given = cmp.Or(jsondoc.GetAs[string](given, poolNamePath), id)
	}
	decoded := NodePool.Fields().Decode(jsondoc.Object{"name": given}, nil)
	old := &poolSpec{Force: true, id: id, name: jsondoc.GetAs[string](decoded.Value, "name")}
	switch {
	case len(decoded.Errors) > 0 || old.name != "" && checkName(old.name, "", "") != nil || id != "" && !isID(id):
		return nil, schema.OptionErrorf("replaces", "needs a pool's name, its id, or the registered result of an ACK pool")
	case old.name == "":
		return nil, nil
	case isID(old.name):
		old.id, old.name = old.name, ""
	}
	return old, nil
}

// Name implements provider.ReplaceablePool.
func (p *pool) Name() string { return cmp.Or(p.options.name, p.options.id) }

// NodeLabels implements provider.ReplaceablePool.
func (*pool) NodeLabels(observed reconcile.Observation) kube.PoolLabels {
	return poolLabels(observed.UID)
}

// NodeTemplate implements provider.ReplaceablePool.
func (p *pool) NodeTemplate(observed reconcile.Observation) kube.NodeTemplate {
	labels := slices.Concat(jsondoc.Objects(jsondoc.Get(observed.Object, labelsPath)), jsondoc.Objects(jsondoc.Get(p.given, labelsPath)))
	return kube.NodeTemplate{
		Labels: lo.Associate(labels, func(label jsondoc.Object) (string, string) {
			return jsondoc.Text(label["key"]), jsondoc.Text(label["value"])
		}),
		Taints: lo.Map(jsondoc.Objects(jsondoc.Effective(p.given, observed.Object, taintsPath)), func(taint jsondoc.Object, _ int) kube.Taint {
			return kube.Taint{Key: jsondoc.Text(taint["key"]), Value: jsondoc.Text(taint["value"]), Effect: cmp.Or(jsondoc.Text(taint["effect"]), "NoSchedule")}
		}),
	}
}

// Size implements provider.ReplaceablePool. Nodes that ACK has yet to deliver count too.
func (p *pool) Size(_ context.Context, observed reconcile.Observation) (int, bool, error) {
	least := lo.Ternary(p.Autoscaling(observed) != nil, minimumPath, sizePath)
	return max(nodeCount(observed.Object), int(jsondoc.Number(jsondoc.Get(observed.Object, least)))), true, nil
}

// Autoscaling implements provider.ReplaceablePool.
func (*pool) Autoscaling(observed reconcile.Observation) jsondoc.Object {
	settings := lo.PickByKeys(jsondoc.AsObject(observed.Object["auto_scaling"]), []string{"enable", "min_instances", "max_instances", "type"})
	return lo.Ternary(settings["enable"] == true, settings, nil)
}

// SetAutoscaling implements provider.ReplaceablePool. The limits are always sent along, or ACK would read them as zero.
func (p *pool) SetAutoscaling(observed reconcile.Observation, settings jsondoc.Object) reconcile.StartFunc {
	body := jsondoc.Object{"auto_scaling": lo.Assign(p.Autoscaling(observed), settings, jsondoc.Object{"enable": settings != nil})}
	return p.modify(body, observed.Object)
}

// inheritSize starts a pool that the task gives no size at that of the pool which it replaces, within its own limits.
// ACK takes no size beside autoscaling, so that is left to the update which follows the creation.
func (p *pool) inheritSize(ctx context.Context, create *reconcile.Step, body jsondoc.Object) error {
	nodes, err := p.replaces.InheritedSize(ctx)
	if err != nil || jsondoc.Get(body, sizePath) != nil {
		return err
	}
	if nodes == 0 {
		if jsondoc.Get(body, autoscaledPath) != true {
			p.warn(fmt.Sprintf("the new pool %s gets no nodes; give %s or auto_scaling", p.Name(), sizePath))
		}
		return nil
	}
	create.Name = fmt.Sprintf("create, at the size of %s", p.replaces.Name())
	if jsondoc.Get(body, autoscaledPath) == true {
		limit := func(path string) int { return int(jsondoc.Number(jsondoc.Get(body, path))) }
		if size := jsondoc.Get(p.given, sizePath); size != nil {
			nodes, create.Name = int(jsondoc.Number(size)), "create"
		}
		nodes = min(max(nodes, limit(minimumPath)), limit(maximumPath))
		create.Name, create.NeedsFollowUp = create.Name+", before its autoscaler starts", true
		jsondoc.Remove(body, "auto_scaling")
		jsondoc.Remove(body, "scaling_group.scaling_policy")
	}
	jsondoc.Put(body, sizePath, number(nodes))
	return nil
}
