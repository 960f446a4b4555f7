package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Kubeconfig is the module cluster_kubeconfig.
var Kubeconfig = ansible.Tool[kubeconfigOptions]{Name: "cluster_kubeconfig", Bind: bindKubeconfig}.Module()

type kubeconfigOptions struct {
	Cluster    any          `option:"cluster" aliases:"name,cluster_id"`
	Provider   string       `option:"provider" enum:"gke,bare_metal,ack"`
	Endpoint   string       `option:"endpoint" enum:"public,private,dns"`
	ExecPlugin bool         `option:"exec_plugin" default:"false"`
	Duration   int          `option:"duration" default:"60" validate:"min=15,max=4320"`
	Path       string       `option:"path" format:"path"`
	Context    string       `option:"context"`
	State      string       `option:"state" enum:"present,absent" default:"present"`
	Place      placeOptions `option:",squash"`
}

type kubeconfigTask struct {
	*ansible.Task
	cluster ansible.Managed
	entry   *kube.KubeconfigEntry
}

func bindKubeconfig(t *ansible.Task, o *kubeconfigOptions) (ansible.Work, error) {
	r := readReference(o.Cluster)
	entry := &kube.KubeconfigEntry{
		Option: "path", Path: o.Path, Context: o.Context, Guarded: o.Context == "", Warn: t.Warn,
		Access: kube.Access{Endpoint: o.Endpoint, Plugin: o.ExecPlugin, Lifetime: time.Duration(o.Duration) * time.Minute},
	}
	if r.name != "" {
		entry.Context = cmp.Or(o.Context, path.Base(r.name))
	}
	k := kubeconfigTask{Task: t, entry: entry}
	var badPath, badCluster error
	if o.Path != "" {
		badPath = entry.Check()
	}
	if k.cluster, badCluster = o.openCluster(t, r); badCluster == nil {
		entry.Cluster, _ = k.cluster.(kube.KubeconfigIssuer)
	}
	switch {
	case o.State == "present":
		return k.issue, errors.Join(badCluster, badPath)
	case o.Path == "":
		return nil, schema.OptionErrorf("path", "is required with state: absent")
	case entry.Context == "":
		return nil, schema.OptionErrorf("context", "is required with state: absent, unless cluster has the cluster's name")
	case o.Context != "":
		entry.Cluster = nil
	}
	// A removal needs no credentials. Without them, the context goes by its name alone.
	return func(ctx context.Context, s reconcile.Session) (ansible.Result, error) {
		return t.Keep(ctx, s, entry, reconcile.Observation{Phase: reconcile.Absent})
	}, badPath
}

func (o *kubeconfigOptions) openCluster(t *ansible.Task, r reference) (ansible.Managed, error) {
	provider, err := o.Place.providerOf(r, o.Provider)
	if err != nil {
		return nil, err
	}
	return o.Place.open(t, clusterModules[provider], r, r.asCluster(provider))
}

func (k kubeconfigTask) issue(ctx context.Context, s reconcile.Session) (ansible.Result, error) {
	have, err := observe(ctx, s, k.cluster)
	if k.Check && reconcile.Excuse(err, k.Warn) {
		return ansible.Result{"changed": k.entry.Path != ""}, nil
	}
	if err != nil {
		return nil, err
	}
	k.entry.Context = cmp.Or(k.entry.Context, jsondoc.Text(have.Object["name"]))
	route, err := k.entry.Cluster.KubeconfigSource(have, k.entry.Access)
	if err == nil && route.Server == "" {
		err = fmt.Errorf("the %s has no endpoint yet (%s)", k.cluster, have.Reason)
	}
	if err != nil {
		return nil, err
	}

	result := ansible.Result{}
	if k.entry.Path != "" {
		result, err = k.Keep(ctx, s, k.entry, have)
		route.Expiry = k.entry.Expiry
	} else {
		route.Name = k.entry.Context
		if err = reconcile.Retry(ctx, s, func(ctx context.Context) error { return route.Issue(ctx, &route.Context) }); err == nil {
			result["kubeconfig"] = route.Mapping()
		}
	}
	result["context"], result["server"], result["expiry"] = k.entry.Context, route.Server, nil
	if !route.Expiry.IsZero() {
		result["expiry"] = route.Expiry.UTC().Format(time.RFC3339)
	}
	return result, err
}
