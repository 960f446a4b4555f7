package registry

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/ack"
	"cloudkube/clusters/internal/provider/gce"
	"cloudkube/clusters/internal/provider/gke"
	"cloudkube/clusters/internal/provider/onprem"
)

func TestReferences(t *testing.T) {
	const id, metal = "0123456789abcdef0123456789abcdef", "projects/p/locations/us-west1/bareMetalClusters/site"
	for _, c := range []struct {
		given any
		ref   provider.Ref
	}{
		{" shop ", provider.Ref{Name: "shop"}},
		{jsondoc.Object{"name": "shop"}, provider.Ref{Name: "shop"}},
		{nil, provider.Ref{}},
		{"projects/p/locations/l/clusters/shop", provider.Ref{Provider: gke.Provider, Role: provider.RoleCluster, Name: "shop", Project: "p", Location: "l"}},
		{
			jsondoc.Object{"name": "web", "selfLink": "https://container.googleapis.com/v1/projects/p/zones/z/clusters/shop/nodePools/web"},
			provider.Ref{Provider: gke.Provider, Role: provider.RoleNodePool, Name: "web", ClusterName: "shop", Project: "p", Location: "z"},
		},
		{"projects/p/regions/r/nodeTemplates/t", provider.Ref{Provider: gce.Provider, Role: provider.RoleNodeTemplate, Name: "t", Project: "p", Location: "r"}},
		{jsondoc.Object{"name": metal}, provider.Ref{Provider: onprem.Provider, Role: provider.RoleCluster, Name: metal, Location: "us-west1"}},
		{"c" + id, provider.Ref{Provider: ack.Provider, Role: provider.RoleCluster, ID: "c" + id}},
		{"x" + id, provider.Ref{Name: "x" + id}},
		{jsondoc.Object{"name": "shop", "region_id": "cn-hangzhou"}, provider.Ref{Provider: ack.Provider, Role: provider.RoleCluster, Name: "shop", Location: "cn-hangzhou"}},
		{jsondoc.Object{"nodepool_info": jsondoc.Object{"nodepool_id": "np" + id}}, provider.Ref{Provider: ack.Provider, Role: provider.RoleNodePool, ID: "np" + id}},
	} {
		require.Equal(t, c.ref, Kinds.ParseRef(c.given), c.given)
	}
}

func TestEveryKindIsComplete(t *testing.T) {
	require.Equal(t, []*provider.Provider{gke.Provider, onprem.Provider, ack.Provider}, Kinds.ClusterProviders(), "the first of a cloud is its default")
	for _, kind := range Kinds {
		require.Same(t, kind, Kinds.Find(kind.Provider, kind.Role), "%s shares its role with another kind", kind.Module)
		require.NotEmpty(t, kind.Noun, kind.Module)
		require.Positive(t, kind.Timeout, kind.Module)
		everything := provider.Ref{Name: "a", ID: "a", Project: "a", Location: "a", ClusterName: "a"}
		for option := range kind.Address.Options(everything) {
			require.NotNil(t, kind.Schema().Member(option), "%s has no option %s", kind.Module, option)
		}
	}
	for _, p := range Kinds.ClusterProviders() {
		require.NotNil(t, p.NewClusterLister, p.Name)
		require.NotNil(t, Kinds.Find(p, provider.RoleNodePool), p.Name)
	}
}
