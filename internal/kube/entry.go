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
	fmt.Stringer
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
	// Matches, if set, narrows such a removal by the full name of the context's cluster.
	Matches func(resource string) bool
	// ForceRenewal replaces a credential that has not expired, because it may have been revoked.
	ForceRenewal bool
	Access       Access
	Warn         func(string)
	// Expiry is that of the context's credential, once it has been read or written.
	Expiry time.Time
	// Server is the context's, from then on too.
	Server string
	// newCluster tells that the task creates the cluster, so a stored context is a namesake's, however alike.
	newCluster bool
	// issued is kept, so that waiting for a lock does not ask for one credential after another.
	issued *Context
}

func (k *KubeconfigEntry) String() string { return k.Option }

// Destination says what the entry writes.
func (k *KubeconfigEntry) Destination() string {
	return fmt.Sprintf("the context %s of %s", k.Context, k.Path)
}

// Validate reports a file that cannot be merged into, so that a task fails before it touches the cloud.
func (k *KubeconfigEntry) Validate() error {
	if k.Path == "" {
		return nil
	}
	if _, _, err := k.chooseFile(); err != nil {
		return schema.OptionErrorf(k.Option, "%v", err)
	}
	return nil
}

// Plan implements reconcile.Dependent.
func (k *KubeconfigEntry) Plan(_ context.Context, owner reconcile.Observation) ([]reconcile.Step, error) {
	k.newCluster = k.newCluster || owner.Predicted
	steps, err := k.plan(owner)
	for i := range steps {
		steps[i].Routine = true // each machine has a file of its own
	}
	return steps, err
}

func (k *KubeconfigEntry) plan(owner reconcile.Observation) ([]reconcile.Step, error) {
	path, hasCurrent, err := k.chooseFile()
	if err != nil {
		return nil, err
	}
	stored, err := readContext(path, k.Context)
	var source KubeconfigSource
	if err == nil && k.Cluster != nil {
		source, err = k.Cluster.KubeconfigSource(owner, k.Access)
	}
	own := stored != nil && stored.Resource != "" && (k.Cluster == nil || stored.Resource == source.Resource) &&
		(k.Matches == nil || k.Matches(stored.Resource))
	switch absent := owner.Phase == reconcile.Absent; {
	case err != nil:
		return nil, err
	case absent && own:
		return reconcile.DeleteStep(k.Option, "remove the kubeconfig context "+k.Context, func(ctx context.Context) error {
			return removeContext(ctx, path, k.Context)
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
	case stored != nil && !k.newCluster && stored.upToDate(source.Context, time.Now()) && (!k.ForceRenewal || stored.Plugin):
		k.Expiry, k.Server = stored.Expiry, stored.Server
		return nil, nil
	case stored != nil && !own:
		k.Warn(fmt.Sprintf("%s: the context %s was not written for this cluster, and is replaced", k.Option, k.Context))
	}
	return reconcile.WriteStep(k.Option, "the kubeconfig context "+k.Context, stored != nil, func(ctx context.Context) error {
		if k.issued == nil || !k.issued.upToDate(source.Context, time.Now()) {
			issued, err := source.Issue(ctx)
			if err != nil {
				return err
			}
			k.issued = &issued
		}
		k.issued.Name, k.issued.keepCurrent = k.Context, hasCurrent
		k.Expiry, k.Server = k.issued.Expiry, k.issued.Server
		return writeAndConfirm(ctx, path, *k.issued, stored)
	}), nil
}

// writeAndConfirm writes again if the write was undone. kubectl reads a file before it takes the lock,
// and then reverts whatever was written in between.
func writeAndConfirm(ctx context.Context, path string, c Context, earlier *Context) error {
	const tries, kubectlEditTime = 5, 100 * time.Millisecond
	credential := func(c *Context) string { return c.Server + c.Token + c.ClientKey }
	for range tries {
		if err := writeContext(ctx, path, c); err != nil {
			return err
		}
		time.Sleep(kubectlEditTime)
		// A third credential is a parallel task's, and as good as this one.
		stored, _ := readContext(path, c.Name)
		if stored != nil && (earlier == nil || credential(stored) == credential(&c) || credential(stored) != credential(earlier)) {
			return nil
		}
	}
	return fmt.Errorf("another program keeps undoing the change to %s", path)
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
