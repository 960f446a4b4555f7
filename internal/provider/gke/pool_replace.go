package gke

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// replacedName returns the name of the pool that replaces refers to, which must be in the same cluster.
func (o *poolSpec) replacedName() (string, error) {
	if o.Replaces == "" {
		return "", nil
	}
	ref := provider.Ref{Name: o.Replaces}
	if strings.Contains(o.Replaces, "/") {
		ref, _ = parseRef(o.Replaces)
		if s := o.Parent.scope; ref.ClusterName != o.Parent.name || ref.Location != s.Location || google.ProjectsDiffer(ref.Project, s.Project) {
			return "", schema.OptionErrorf("replaces", "needs a pool of the same cluster, not %.200q", o.Replaces)
		}
	}
	return ref.Name, options.CheckName("replaces", "resource_name", ref.Name)
}

// Name implements provider.ReplaceablePool.
func (p *pool) Name() string { return p.id }

// NodeLabels implements provider.ReplaceablePool.
func (p *pool) NodeLabels(reconcile.Observation) kube.PoolLabels {
	return kube.PoolLabels{"cloud.google.com/gke-nodepool": p.id}
}

// NodeTemplate implements provider.ReplaceablePool.
func (p *pool) NodeTemplate(observed reconcile.Observation) kube.NodeTemplate {
	labels := lo.Assign(jsondoc.GetAs[jsondoc.Object](observed.Object, "config.labels"), jsondoc.GetAs[jsondoc.Object](p.desired, "config.labels"))
	return kube.NodeTemplate{
		Labels: lo.MapValues(labels, func(value any, _ string) string { return jsondoc.Text(value) }),
		Taints: lo.Map(jsondoc.Objects(jsondoc.Effective(p.desired, observed.Object, "config.taints")), func(taint jsondoc.Object, _ int) kube.Taint {
			return kube.Taint{Key: jsondoc.Text(taint["key"]), Value: jsondoc.Text(taint["value"]), Effect: lo.PascalCase(jsondoc.Text(taint["effect"]))}
		}),
	}
}

// Size implements provider.ReplaceablePool.
func (p *pool) Size(ctx context.Context, observed reconcile.Observation) (int, bool, error) {
	if observed.Predicted {
		return integer(observed.Object["initialNodeCount"]) * max(1, len(jsondoc.AsList(observed.Object["locations"]))), true, nil
	}
	nodes := p.newCensus()
	sizes, known := nodes.of(ctx, observed.Object)
	return sizes.total(), known, nodes.err
}

// Autoscaling implements provider.ReplaceablePool.
func (*pool) Autoscaling(observed reconcile.Observation) jsondoc.Object {
	settings := jsondoc.AsObject(observed.Object["autoscaling"])
	return lo.Ternary(settings["enabled"] == true, settings, nil)
}

// SetAutoscaling implements provider.ReplaceablePool.
func (p *pool) SetAutoscaling(observed reconcile.Observation, settings jsondoc.Object) reconcile.StartFunc {
	return func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		parent, err := p.parent(ctx)
		if err != nil {
			return nil, cloud.BeforeSend("check the cluster", err)
		}
		update := jsondoc.Object{"desiredNodePoolAutoscaling": lo.Assign(settings, jsondoc.Object{"enabled": settings != nil})}
		start, err := p.updateAutoscaling(update, observed.Object, parent)
		if err != nil {
			return nil, err
		}
		return start(ctx, requestID)
	}
}

// IssueKubeconfig implements provider.ReplaceablePool. A forecast's endpoints do not count, because the route is needed now.
func (p *pool) IssueKubeconfig(ctx context.Context, endpoint string) (kube.Context, error) {
	parent, err := p.observe(ctx, p.Path("clusters", p.cluster))
	if err != nil {
		return kube.Context{}, err
	}
	source, _ := (&cluster{locationScope: p.locationScope, id: p.cluster}).KubeconfigSource(parent, kube.Access{Endpoint: endpoint})
	if source.Server == "" {
		return kube.Context{}, schema.OptionErrorf("drain.endpoint", "the cluster's %s endpoint is turned off", cmp.Or(endpoint, "default"))
	}
	return source.Issue(ctx)
}

// inheritSize starts a pool that the task gives no size at that of the pool which it replaces, within its own limits.
func (p *pool) inheritSize(ctx context.Context, create *reconcile.Step, body, parent jsondoc.Object) error {
	nodes, err := p.replaces.InheritedSize(ctx)
	if err != nil || nodes == 0 || body["initialNodeCount"] != nil {
		return err
	}
	zones := cmp.Or(len(jsondoc.AsList(body["locations"])), len(jsondoc.AsList(parent["locations"])), 1)
	perZone := func(total int) int { return (total + zones - 1) / zones }
	count := perZone(nodes)
	if limits, maximum := jsondoc.AsObject(body["autoscaling"]), maximumOf(body); maximum.applies {
		count = max(count, integer(limits["minNodeCount"]), perZone(integer(limits["totalMinNodeCount"])))
		count = min(count, lo.Ternary(maximum.total, maximum.nodes/zones, maximum.nodes))
	}
	body["initialNodeCount"], create.Name = number(count), fmt.Sprintf("create, at the size of %s", p.replaces.Name())
	return nil
}
