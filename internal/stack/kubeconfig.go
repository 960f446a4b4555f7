package stack

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// kubeconfig is the Dependent that keeps the stack's context in a file, or that returns it.
type kubeconfig struct {
	*kube.KubeconfigEntry
	// cluster is bound with the kubeconfig's own credentials, if it has any.
	cluster  reconcile.Resource
	observed reconcile.Observation
	facts    jsondoc.Object
}

type kubeconfigOptions struct {
	Wanted      kube.KubeconfigOptions `option:",squash"`
	WaitTimeout *int                   `option:"wait_timeout" aliases:"timeout" unit:"seconds" validate:"omitnil,min=1"`
}

func (b *binder) bindKubeconfig() {
	r := b.request
	p := &Part{Resource: string(roleKubeconfig), Option: "kubeconfig", role: roleKubeconfig, prefix: r.Prefix + "kubeconfig."}
	b.Parts = append(b.Parts, p)
	own := layer{args: r.Kubeconfig, prefix: p.prefix, own: true}
	access := b.passedOn(own)
	access.args = lo.OmitByKeys(access.args, []string{"deletion_policy", "validate_only"})
	own.args = lo.OmitByKeys(own.args, lo.Keys(access.args))

	var o kubeconfigOptions
	root := options.Of(&o)
	args, origins := merge(root, append(b.insideCluster(nil, own), layer{args: r.Shared})...)
	errs := options.Decode(root, args, r.Env, &o).Errors
	entry := o.Wanted.Entry(p.warn(r.Env.Warn))
	b.errs = append(b.errs, b.locate(errors.Join(append(errs, entry.Validate())...), p, origins, false)...)

	issuer, bound := b.bind(p, b.cluster.kind, b.insideCluster(b.cluster.kind.Address.Options(b.address), access)...)
	if !bound || b.clusterFailed {
		return
	}
	entry.Context = cmp.Or(entry.Context, b.ref(b.cluster).Name)
	entry.Cluster, _ = issuer.Resource.(kube.KubeconfigIssuer)
	p.kubeconfig = &kubeconfig{KubeconfigEntry: entry, cluster: issuer.Resource}
	p.binding = provider.Binding{State: o.Wanted.State, Policies: reconcile.FullControl, Timeout: options.Seconds(o.WaitTimeout, 10*time.Minute)}
	p.binding.Targets = []reconcile.Target{{ID: "kubeconfig", State: o.Wanted.State, Policies: reconcile.FullControl, Dependent: p.kubeconfig}}
}

func (k *kubeconfig) String() string { return "kubeconfig" }

// Plan implements reconcile.Dependent. owner tells only whether the context is wanted.
func (k *kubeconfig) Plan(ctx context.Context, owner reconcile.Observation) (_ []reconcile.Step, err error) {
	if owner.Phase == reconcile.Absent && k.Path == "" {
		return nil, nil
	}
	// An ACK cluster that is given by its id must be read for its name.
	if owner.Phase != reconcile.Absent || k.Context == "" {
		if k.observed, err = k.cluster.Observe(ctx); err != nil {
			return nil, err
		}
		k.Context = cmp.Or(k.Context, jsondoc.Text(k.observed.Object["name"]))
	}
	switch {
	case owner.Phase == reconcile.Absent && k.Context == "":
		return nil, nil
	case owner.Phase == reconcile.Absent:
		return k.KubeconfigEntry.Plan(ctx, reconcile.Observation{Phase: reconcile.Absent, Object: lo.PickByKeys(k.observed.Object, []string{"name"})})
	case k.observed.Phase == reconcile.Absent:
		return nil, schema.OptionErrorf("cluster", "the %s does not exist", k.cluster)
	case k.Path == "":
		_, err = k.Cluster.KubeconfigSource(k.observed, k.Access)
		return nil, err
	}
	return k.KubeconfigEntry.Plan(ctx, k.observed)
}

// report issues the credential, if it is to be returned, and keeps the part's facts.
func (k *kubeconfig) report(ctx context.Context, o reconcile.Options) error {
	if k.observed.Predicted || k.observed.Object == nil {
		return nil
	}
	source, err := k.Source(k.observed)
	if err == nil {
		k.facts, err = k.Facts(ctx, source, o)
	}
	return err
}
