package kube

import (
	"context"
	"fmt"
	"time"

	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// The endpoints that a kubeconfig can lead to. The empty string stands for the cluster's default.
const (
	Public  = "public"
	Private = "private"
	DNS     = "dns"
)

// Access says how a kubeconfig is to reach a cluster.
type Access struct {
	Endpoint string
	Plugin   bool // sign in through GKE's exec plugin, in place of a credential in the file
	Lifetime time.Duration
}

// KubeconfigSource holds a context's server and CA, without the user's credential.
// Its Server is empty while the cluster has no endpoint.
type KubeconfigSource struct {
	Context
	// Issue returns the context with a new credential.
	Issue func(ctx context.Context) (Context, error)
}

// KubeconfigIssuer is a cluster.
type KubeconfigIssuer interface {
	// KubeconfigSource sends nothing. For an absent cluster, only the context's Resource counts.
	KubeconfigSource(owner reconcile.Observation, access Access) (KubeconfigSource, error)
}

// KubeconfigEntry is the Dependent that keeps one context in a kubeconfig file.
type KubeconfigEntry struct {
	Option, Path, Context string
	// KeepForeign refuses to replace a context of that name which was not written for this cluster.
	KeepForeign bool
	// Cluster can be nil for a removal, which then removes any context of that name that this collection wrote.
	Cluster KubeconfigIssuer
	Access  Access
	Warn    func(string)
	// Expiry is that of the context's credential, once it has been read or written.
	Expiry time.Time
}

func (k *KubeconfigEntry) String() string { return k.Option }

// Validate reports a file that cannot be merged into, so that a task fails before it touches the cloud.
func (k *KubeconfigEntry) Validate() error {
	if k.Path == "" {
		return nil
	}
	if _, err := readContext(k.Path, k.Context); err != nil {
		return schema.OptionErrorf(k.Option, "%v", err)
	}
	return nil
}

// Plan implements reconcile.Dependent.
func (k *KubeconfigEntry) Plan(_ context.Context, owner reconcile.Observation) ([]reconcile.Step, error) {
	stored, err := readContext(k.Path, k.Context)
	var source KubeconfigSource
	if err == nil && k.Cluster != nil {
		source, err = k.Cluster.KubeconfigSource(owner, k.Access)
	}
	own := stored != nil && stored.Resource != "" && (k.Cluster == nil || stored.Resource == source.Resource)
	switch absent := owner.Phase == reconcile.Absent; {
	case err != nil:
		return nil, err
	case absent && own:
		return reconcile.DeleteStep(k.Option, "remove the kubeconfig context "+k.Context, func(ctx context.Context) error {
			return removeContext(ctx, k.Path, k.Context)
		}), nil
	case absent && stored != nil:
		k.Warn(fmt.Sprintf("%s: the context %s was not written for this cluster, and stays", k.Option, k.Context))
		return nil, nil
	case absent:
		return nil, nil
	case stored != nil && !own && k.KeepForeign:
		return nil, fmt.Errorf("it has a context %s that leads elsewhere; give context, to pick another name or to replace that one", k.Context)
	case source.Server == "" && !owner.Predicted:
		k.Warn(k.Option + " was not written, because the cluster has no endpoint yet")
		return nil, nil
	case stored != nil && stored.upToDate(source.Context, time.Now()):
		k.Expiry = stored.Expiry
		return nil, nil
	case stored != nil && !own:
		k.Warn(fmt.Sprintf("%s: the context %s was not written for this cluster, and is replaced", k.Option, k.Context))
	}
	return reconcile.WriteStep(k.Option, "the kubeconfig context "+k.Context, stored != nil, func(ctx context.Context) error {
		issued, err := source.Issue(ctx)
		if err != nil {
			return err
		}
		issued.Name, k.Expiry = k.Context, issued.Expiry
		return writeContext(ctx, k.Path, issued)
	}), nil
}

// TokenSource is the source of a context that signs in with the caller's access token, or through the exec plugin.
func TokenSource(c Context, access Access, identity string, token func(context.Context) (string, time.Time, error)) KubeconfigSource {
	if c.Plugin = access.Plugin; !c.Plugin {
		c.Identity = identity
	}
	return KubeconfigSource{Context: c, Issue: func(ctx context.Context) (issued Context, err error) {
		if issued = c; !c.Plugin {
			issued.Token, issued.Expiry, err = token(ctx)
		}
		return issued, err
	}}
}
