package provider

import (
	"slices"
	"strings"

	"cloudkube/clusters/internal/jsondoc"
)

// Registry is a list of kinds. Their providers and clouds follow from it.
type Registry []*Kind

// Providers returns each provider once, in the order of the kinds.
func (r Registry) Providers() []*Provider {
	var providers []*Provider
	for _, k := range r {
		if !slices.Contains(providers, k.Provider) {
			providers = append(providers, k.Provider)
		}
	}
	return providers
}

// ClusterProviders returns the providers that have a kind of cluster. The first of a cloud is its default.
func (r Registry) ClusterProviders() []*Provider {
	return slices.DeleteFunc(r.Providers(), func(p *Provider) bool { return r.Find(p, RoleCluster) == nil })
}

// Clouds returns each cloud once, in the order of the kinds.
func (r Registry) Clouds() []*Cloud {
	var clouds []*Cloud
	for _, k := range r {
		if !slices.Contains(clouds, k.Provider.Cloud) {
			clouds = append(clouds, k.Provider.Cloud)
		}
	}
	return clouds
}

// Find returns the provider's kind for a role, or nil.
func (r Registry) Find(p *Provider, role Role) *Kind {
	if i := slices.IndexFunc(r, func(k *Kind) bool { return k.Provider == p && k.Role == role }); i >= 0 {
		return r[i]
	}
	return nil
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
