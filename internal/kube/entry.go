package kube

import (
	"context"
	"fmt"
	"time"

	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// The endpoints that a kubeconfig can lead to. The empty one is the cluster's usual one.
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

// KubeconfigSource is a context less its credential, and the call that completes it.
// Its Server is empty while the cluster has no endpoint.
type KubeconfigSource struct {
	Context
	Issue func(ctx context.Context, c *Context) error
}

// KubeconfigIssuer is a cluster.
type KubeconfigIssuer interface {
	// KubeconfigSource sends nothing. For an absent cluster, only the context's Resource counts.
	KubeconfigSource(have reconcile.Observation, access Access) (KubeconfigSource, error)
}

// KubeconfigEntry is the companion that keeps one context in a kubeconfig file.
type KubeconfigEntry struct {
	Option, Path, Context string
	// Guarded keeps the entry from replacing a context of that name which leads to something else.
	Guarded bool
	// Cluster can be nil for a removal, which then takes any context that this collection wrote.
	Cluster KubeconfigIssuer
	Access  Access
	Warn    func(string)
	// Expiry is that of the context's credential, once it has been read or written.
	Expiry time.Time
}

func (k *KubeconfigEntry) String() string { return k.Option }

// Check reports a file that cannot be merged into, so that a task fails before it touches the cloud.
func (k *KubeconfigEntry) Check() error {
	if _, err := ReadContext(k.Path, k.Context); err != nil {
		return schema.OptionErrorf(k.Option, "%v", err)
	}
	return nil
}

// Plan implements reconcile.Companion.
func (k *KubeconfigEntry) Plan(_ context.Context, have reconcile.Observation) ([]reconcile.Step, error) {
	stored, err := ReadContext(k.Path, k.Context)
	var route KubeconfigSource
	if err == nil && k.Cluster != nil {
		route, err = k.Cluster.KubeconfigSource(have, k.Access)
	}
	own := stored != nil && stored.Resource != "" && (k.Cluster == nil || stored.Resource == route.Resource)
	route.Name = k.Context
	switch absent := have.Phase == reconcile.Absent; {
	case err != nil:
		return nil, err
	case absent && own:
		return k.step("remove", "present", "absent", func(context.Context) error { return RemoveContext(k.Path, k.Context) }), nil
	case absent && stored != nil:
		k.Warn(fmt.Sprintf("%s: the context %s was not written for this cluster, and stays", k.Option, k.Context))
		return nil, nil
	case absent:
		return nil, nil
	case stored != nil && !own && k.Guarded:
		return nil, fmt.Errorf("it has a context %s that leads elsewhere; give context, to pick another name or to replace that one", k.Context)
	case route.Server == "" && !have.Predicted:
		k.Warn(k.Option + " was not written, because the cluster has no endpoint yet")
		return nil, nil
	case stored != nil && stored.Serves(route.Context, time.Now()):
		k.Expiry = stored.Expiry
		return nil, nil
	case stored != nil && !own:
		k.Warn(fmt.Sprintf("%s: the context %s was not written for this cluster, and is replaced", k.Option, k.Context))
	}
	return k.step("write", map[bool]string{true: "absent", false: "outdated"}[stored == nil], "present", func(ctx context.Context) error {
		if err := route.Issue(ctx, &route.Context); err != nil {
			return err
		}
		k.Expiry = route.Expiry
		return WriteContext(k.Path, route.Context)
	}), nil
}

func (k *KubeconfigEntry) step(verb, before, after string, do func(context.Context) error) []reconcile.Step {
	return []reconcile.Step{{
		Name:    verb + " the kubeconfig context " + k.Context,
		Changes: []schema.Change{{Path: k.Option, Before: before, After: after}},
		Start:   reconcile.Synchronous(do),
	}}
}

// TokenSource is the route into a Google cluster: with the caller's access token, or through the exec plugin.
func TokenSource(c Context, access Access, identity string, token func(context.Context) (string, time.Time, error)) KubeconfigSource {
	if c.Plugin = access.Plugin; !c.Plugin {
		c.Identity = identity
	}
	return KubeconfigSource{Context: c, Issue: func(ctx context.Context, c *Context) (err error) {
		if !c.Plugin {
			c.Token, c.Expiry, err = token(ctx)
		}
		return err
	}}
}
