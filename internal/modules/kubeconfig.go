package modules

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"time"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/registry"
	"cloudkube/clusters/internal/reconcile"
)

func kubeconfigModule() ansible.Module {
	return crossCloudModule("cluster_kubeconfig", false, func() (crossCloudSpec, []any) { return &kubeconfigSpec{}, nil })
}

type kubeconfigSpec struct {
	Cluster      any             `option:"cluster" aliases:"name,cluster_id,cluster_name"`
	Provider     providerName    `option:"provider"`
	Endpoint     string          `option:"endpoint" enum:"public,private,dns"`
	ExecPlugin   bool            `option:"exec_plugin" default:"false"`
	Duration     int             `option:"duration" unit:"minutes" default:"60" validate:"min=15,max=4320"`
	Path         string          `option:"path" format:"path" output:"true"`
	ForceRenewal bool            `option:"force_renewal" default:"false"`
	Context      string          `option:"context"`
	State        reconcile.State `option:"state" enum:"present,absent" default:"present"`
	Location     string          `option:"location" aliases:"zone" format:"lower"`
}

func (s *kubeconfigSpec) run(ctx context.Context, t *crossCloudTask) (ansible.Result, error) {
	entry := &kube.KubeconfigEntry{
		Option: "path", Path: s.Path, Context: s.Context, KeepForeign: s.Context == "", ForceRenewal: s.ForceRenewal, Warn: t.Warn,
		Access: kube.Access{Endpoint: s.Endpoint, Plugin: s.ExecPlugin, Lifetime: time.Duration(s.Duration) * time.Minute},
	}
	var cluster provider.Managed
	ref, clusterErr := t.clusterRef(s.Cluster, s.Provider, s.Location, s.State == reconcile.StateAbsent)
	if clusterErr == nil {
		cluster, clusterErr = t.open(registry.Kinds.Find(ref.Provider, provider.RoleCluster), ref)
		entry.Cluster, _ = cluster.(kube.KubeconfigIssuer)
	}
	if ref.Name != "" {
		entry.Context = cmp.Or(s.Context, path.Base(ref.Name))
	}
	if s.State == reconcile.StateAbsent {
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
		err = t.reconcile.WarnInCheckMode(err)
		return ansible.Result{"changed": err == nil && entry.Path != ""}, err
	}
	entry.Context = cmp.Or(entry.Context, jsondoc.Text(observed.Object["name"]))
	source, err := entry.Cluster.KubeconfigSource(observed, entry.Access)
	if err == nil && source.Server == "" {
		err = fmt.Errorf("the %s has no endpoint yet (%s)", cluster, observed.Reason)
	}
	if err != nil {
		return nil, err
	}

	result, issued := ansible.Result{}, source.Context
	if entry.Path != "" {
		result, err = t.reconcileFile(ctx, reconcile.StatePresent, withOwner{entry, observed})
		issued.Expiry, issued.Server = entry.Expiry, entry.Server
	} else if issued, err = reconcile.Retry(ctx, t.reconcile, source.Issue); err == nil {
		issued.Name = entry.Context
		result["kubeconfig"] = issued.Mapping()
	}
	result["context"], result["server"], result["expiry"] = entry.Context, cmp.Or(issued.Server, source.Server), nil
	if !issued.Expiry.IsZero() {
		result["expiry"] = issued.Expiry.UTC().Format(time.RFC3339)
	}
	return result, err
}

// withOwner is a Dependent of a resource that has been read already, and is no target.
type withOwner struct {
	reconcile.Dependent
	owner reconcile.Observation
}

func (d withOwner) Plan(ctx context.Context, _ reconcile.Observation) ([]reconcile.Step, error) {
	return d.Dependent.Plan(ctx, d.owner)
}
