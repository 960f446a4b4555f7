package modules

import (
	"cmp"
	"context"
	"path"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/registry"
	"cloudkube/clusters/internal/reconcile"
)

func kubeconfigModule() ansible.Module {
	return crossCloudModule(ansible.Module{Name: "cluster_kubeconfig", Timeout: defaultReadTimeout}, func() (crossCloudSpec, []any) { return &kubeconfigSpec{}, nil })
}

type kubeconfigSpec struct {
	Cluster  any                    `option:"cluster" aliases:"name,cluster_id,cluster_name"`
	Provider providerName           `option:"provider"`
	Wanted   kube.KubeconfigOptions `option:",squash"`
	Location string                 `option:"location" aliases:"zone" format:"lower"`
}

func (s *kubeconfigSpec) run(ctx context.Context, t *crossCloudTask) (ansible.Result, error) {
	entry := s.Wanted.Entry(t.Warn)
	var cluster provider.Managed
	ref, clusterErr := t.clusterRef(s.Cluster, s.Provider, s.Location, s.Wanted.State == reconcile.StateAbsent)
	if clusterErr == nil {
		cluster, clusterErr = t.open(registry.Kinds.Find(ref.Provider, provider.RoleCluster), ref)
		entry.Cluster, _ = cluster.(kube.KubeconfigIssuer)
	}
	if ref.Name != "" {
		entry.Context = cmp.Or(s.Wanted.Context, path.Base(ref.Name))
	}
	if s.Wanted.State == reconcile.StateAbsent {
		return s.remove(ctx, t, entry, ref, clusterErr)
	}
	if err := options.Join(clusterErr, entry.Validate()); err != nil {
		return nil, err
	}
	return issueKubeconfig(ctx, t, cluster, entry)
}

func issueKubeconfig(ctx context.Context, t *crossCloudTask, cluster provider.Managed, entry *kube.KubeconfigEntry) (ansible.Result, error) {
	observed, err := t.observe(ctx, cluster)
	if err != nil {
		err = t.options.WarnInCheckMode(err)
		return ansible.Result{"changed": err == nil && entry.Path != ""}, err
	}
	source, err := entry.Source(observed)
	if err != nil {
		return nil, err
	}
	result := ansible.Result{}
	if entry.Path != "" {
		result, err = t.reconcile(ctx, reconcile.StatePresent, withOwner{entry, observed})
	}
	facts, issueErr := entry.Facts(ctx, source, t.options)
	return lo.Assign(result, facts), cmp.Or(err, issueErr)
}

// withOwner is a Dependent of a resource that has been read already, and is no target.
type withOwner struct {
	reconcile.Dependent
	owner reconcile.Observation
}

func (d withOwner) Plan(ctx context.Context, _ reconcile.Observation) ([]reconcile.Step, error) {
	return d.Dependent.Plan(ctx, d.owner)
}
