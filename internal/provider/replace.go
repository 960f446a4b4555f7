package provider

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// ReplaceablePool is a node pool that another can succeed.
type ReplaceablePool interface {
	Managed
	// Name is what the task calls the pool.
	Name() string
	NodeLabels(observed reconcile.Observation) kube.PoolLabels
	// NodeTemplate describes the pool's nodes as the task will leave them. observed is empty for a pool that is yet to be created.
	NodeTemplate(observed reconcile.Observation) kube.NodeTemplate
	// Size returns how many nodes the cloud has for the pool, if the caller may read that.
	Size(ctx context.Context, observed reconcile.Observation) (nodes int, known bool, err error)
	// Autoscaling returns the settings that SetAutoscaling takes, or nil while the autoscaler is off.
	Autoscaling(observed reconcile.Observation) jsondoc.Object
	// SetAutoscaling turns the autoscaler on, or off for nil. The pool keeps its nodes.
	SetAutoscaling(observed reconcile.Observation, settings jsondoc.Object) reconcile.StartFunc
	// IssueKubeconfig returns a context for the pool's cluster, with a new credential.
	IssueKubeconfig(ctx context.Context, endpoint string) (kube.Context, error)
}

// replacedID is the id of the old pool's target, and the option that its change is reported under.
const replacedID = "replaces"

// ValidateReplacement checks the options replaces and drain of the pool with that name.
func (r *Request) ValidateReplacement(name, replaces string, drain *kube.DrainOptions) error {
	switch {
	case replaces != "" && replaces == name:
		return schema.OptionErrorf("replaces", "names the pool itself; give the new pool another name")
	case replaces == "" && drain != nil && r.Absent():
		return schema.OptionErrorf("drain", "works only with replaces, and state: absent would delete the pool without a drain; take it out")
	case r.Empty["replaces"]:
		r.Warn("replaces is empty, so no pool is replaced")
	case replaces == "" && drain != nil:
		r.Warn("drain has no effect without replaces")
	}
	return nil
}

// Replace makes the binding drain and delete the old pool once its own pool is there.
func (r *Request) Replace(b *Binding, successor, old ReplaceablePool, drain *kube.DrainOptions) *Replacement {
	options := lo.FromPtr(drain)
	session := &kube.Session{Env: r.Env, Option: "drain.endpoint", Issue: func(ctx context.Context) (kube.Context, error) {
		return old.IssueKubeconfig(ctx, options.Endpoint)
	}}
	target := r.Target(replacedID)
	if target.Policies.Delete && !target.Policies.Create {
		target.Policies.Delete, target.Policies.NoDelete = false, "management_policies lacks Create, which a replacement needs"
	}
	replacement := &Replacement{
		ReplaceablePool: old, successor: successor, drainer: kube.NewDrainer(session, options),
		forbidden: !target.Policies.Delete || !target.AllowDisruption,
	}
	target.Resource, target.State, target.Needs = replacement, reconcile.StateAbsent, []string{b.Targets[0].ID}
	target.Schema = &schema.Field{Option: replacedID}
	b.replaced, b.Replaces = &target, replacement
	return replacement
}

// SplitReplaced takes the old pool out of the binding and returns a binding of its own, so that a stack can give it its turn.
func (b *Binding) SplitReplaced() Binding {
	old := Binding{State: reconcile.StateAbsent, Policies: b.replaced.Policies, Resource: b.Replaces.ReplaceablePool, Timeout: b.Timeout}
	if i := slices.IndexFunc(b.Targets, func(t reconcile.Target) bool { return t.ID == replacedID }); i >= 0 {
		target := b.Targets[i]
		target.Needs, target.Schema = nil, b.Targets[0].Schema
		old.Targets, b.Targets = []reconcile.Target{target}, slices.Delete(b.Targets, i, i+1)
	}
	return old
}

// ReplaceAdvice is the way to change what a pool fixes at its creation.
func ReplaceAdvice(name string) string {
	return fmt.Sprintf("To change that without downtime, give the task a new name and replaces: %s. It then creates that pool, drains this one and deletes it", name)
}

// InheritedSize returns how many nodes the old pool has, for a successor that is about to be created. It is zero if that is gone.
func (r *Replacement) InheritedSize(ctx context.Context) (int, error) {
	observed, err := r.Observe(ctx)
	switch {
	case err != nil:
		return 0, fmt.Errorf("the pool that it replaces: %w", err)
	case observed.Phase == reconcile.Absent:
		r.drainer.Env.Warn(fmt.Sprintf("replaces has no effect, because there is no %s", r))
		return 0, nil
	}
	if size, known, err := r.Size(ctx, observed); known || err != nil {
		return size, err
	}
	nodes, err := r.drainer.Nodes(ctx, r.NodeLabels(observed))
	return len(nodes), err
}
