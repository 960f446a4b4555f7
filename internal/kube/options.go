package kube

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
)

// KubeconfigOptions say which kubeconfig a task wants of a cluster, and where.
type KubeconfigOptions struct {
	Endpoint     string          `option:"endpoint" enum:"public,private,dns"`
	ExecPlugin   bool            `option:"exec_plugin" default:"false"`
	Duration     int             `option:"duration" unit:"minutes" default:"60" validate:"min=15,max=4320"`
	Path         string          `option:"path" format:"path" output:"true"`
	ForceRenewal bool            `option:"force_renewal" default:"false"`
	Context      string          `option:"context"`
	State        reconcile.State `option:"state" enum:"present,absent" default:"present"`
}

// Entry returns the entry that the options ask for. The caller sets its Cluster.
func (o KubeconfigOptions) Entry(warn func(string)) *KubeconfigEntry {
	return &KubeconfigEntry{
		Option: "path", Path: o.Path, Context: o.Context, KeepForeign: o.Context == "", ForceRenewal: o.ForceRenewal, Warn: warn,
		Access: Access{Endpoint: o.Endpoint, Plugin: o.ExecPlugin, Lifetime: time.Duration(o.Duration) * time.Minute},
	}
}

// Source returns the context for a cluster that exists, and names it after the cluster unless it has a name.
func (k *KubeconfigEntry) Source(cluster reconcile.Observation) (KubeconfigSource, error) {
	k.Context = cmp.Or(k.Context, jsondoc.Text(cluster.Object["name"]))
	source, err := k.Cluster.KubeconfigSource(cluster, k.Access)
	if err == nil && source.Server == "" {
		err = fmt.Errorf("the %s has no endpoint yet (%s)", k.Cluster, cluster.Reason)
	}
	return source, err
}

// Facts describes the context in Path, once that is written. Without a Path, it issues a credential and returns the whole kubeconfig.
func (k *KubeconfigEntry) Facts(ctx context.Context, source KubeconfigSource, o reconcile.Options) (_ jsondoc.Object, err error) {
	facts, issued := jsondoc.Object{"context": k.Context, "expiry": nil}, Context{Expiry: k.Expiry, Server: k.Server}
	if k.Path == "" {
		if issued, err = reconcile.Retry(ctx, o, source.Issue); err == nil {
			issued.Name = k.Context
			facts["kubeconfig"] = issued.Mapping()
		}
	}
	if facts["server"] = cmp.Or(issued.Server, source.Server); !issued.Expiry.IsZero() {
		facts["expiry"] = issued.Expiry.UTC().Format(time.RFC3339)
	}
	return facts, err
}
