// Package provider says what a Kind and a Provider are, and binds a task's options to a kind's resources.
// Its subpackages hold the kinds, and the subpackage registry lists them.
package provider

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
)

// Cloud is a vendor, whose providers share one set of credentials.
type Cloud struct {
	// ActionGroup names the cloud's modules in module_defaults.
	ActionGroup string
	NewOptions  func() CloudOptions
	NewFilter   func() InventoryFilter
}

// CloudOptions is the tagged struct of a cloud's credentials and endpoints.
type CloudOptions interface {
	// Scope returns the project or region that the options name, or "".
	Scope() string
}

// InventoryFilter is the tagged struct of the inventory's options that say where to look in one cloud.
type InventoryFilter interface {
	// Scopes returns the projects or regions to list.
	Scopes() []string
	Covers(location string) bool
}

// Provider is one service of a cloud, such as GKE.
type Provider struct {
	// Name is the value of the option provider, and the inventory's group.
	Name  string
	Cloud *Cloud
	// RunsOn names the provider whose kinds can be further parts of this one's stacks.
	RunsOn string
	// ParseRef recognises the provider's own paths, ids and registered results.
	ParseRef func(given any) (Ref, bool)
	// NewClusterLister, if the provider has clusters, prepares a list of one project or region. It sends nothing.
	NewClusterLister func(options CloudOptions, scope string, env cloud.Env) (ClusterLister, error)
}

// ClusterLister lists clusters for the inventory.
type ClusterLister func(ctx context.Context) (ClusterList, error)

// ClusterList is the clusters of one provider in one project or region.
type ClusterList struct {
	Clusters    []ClusterSummary
	Unreachable []string // locations that did not answer
}

// ClusterSummary is a cluster in the terms that all providers share.
type ClusterSummary struct {
	Name, ID, Project, Location string
	Version, Status, Endpoint   string
	Phase                       reconcile.Phase
	Labels                      jsondoc.Object
	// Channel is "" and NodePools nil where the list call lacks them.
	Channel   string
	NodePools []PoolVersion
}

// Registry is a list of kinds. Their providers and clouds follow from it.
type Registry []*Kind

// Providers returns each provider once, in the order of the kinds.
func (r Registry) Providers() []*Provider {
	return lo.Uniq(lo.Map(r, func(k *Kind, _ int) *Provider { return k.Provider }))
}

// ClusterProviders returns the providers that have a kind of cluster. The first of a cloud is its default.
func (r Registry) ClusterProviders() []*Provider {
	return slices.DeleteFunc(r.Providers(), func(p *Provider) bool { return r.Find(p, RoleCluster) == nil })
}

// Clouds returns each cloud once, in the order of the kinds.
func (r Registry) Clouds() []*Cloud {
	return lo.Uniq(lo.Map(r, func(k *Kind, _ int) *Cloud { return k.Provider.Cloud }))
}

// Find returns the provider's kind for a role, or nil.
func (r Registry) Find(p *Provider, role Role) *Kind {
	return lo.FindOrElse(r, nil, func(k *Kind) bool { return k.Provider == p && k.Role == role })
}

// FindPart returns the kind that plays a role in a stack of the provider, or nil.
func (r Registry) FindPart(p *Provider, role Role) *Kind {
	return lo.FindOrElse(r, nil, func(k *Kind) bool { return (k.Provider == p || k.Provider.Name == p.RunsOn) && k.Role == role })
}

// Listed returns one kind for each option of a stack that lists parts.
func (r Registry) Listed() []*Kind {
	return lo.UniqBy(lo.Filter(r, func(k *Kind, _ int) bool { return k.InStack.Option != "" }), func(k *Kind) string { return k.InStack.Option })
}

// ParseRef reads a name, a path, an id or a registered result. What no provider recognises is a bare name.
func (r Registry) ParseRef(given any) Ref {
	for _, p := range r.Providers() {
		if ref, recognised := p.ParseRef(given); recognised {
			ref.Provider = p
			return ref
		}
	}
	if result, registered := given.(jsondoc.Object); registered {
		given = result["name"]
	}
	return Ref{Name: strings.TrimSpace(jsondoc.Text(given))}
}
