package provider

import (
	"cmp"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// Ref is what a name, a path, an id or a registered result says of a resource. What it does not say is empty.
type Ref struct {
	Provider          *Provider
	Role              Role
	Name, ID          string
	Project, Location string
	// ClusterName and ClusterID are those of the cluster that holds the resource.
	ClusterName, ClusterID string
}

// CheckKind refuses, in the name of an option, a reference to another kind of resource, which would otherwise find a namesake.
func (r Ref) CheckKind(option string, kind *Kind) error {
	if r.Provider == nil || r.Provider == kind.Provider && r.Role == kind.Role {
		return nil
	}
	return schema.OptionErrorf(option, "needs a %s of %s, not a %s of %s", kind.Role, kind.Provider.Name, r.Role, r.Provider.Name)
}

// Inside returns r as a part of a cluster. What r itself says wins.
func (r Ref) Inside(cluster Ref) Ref {
	r.Project, r.Location = cmp.Or(r.Project, cluster.Project), cmp.Or(r.Location, cluster.Location)
	r.ClusterName, r.ClusterID = cmp.Or(r.ClusterName, cluster.Name), cmp.Or(r.ClusterID, cluster.ID)
	return r
}

// Address holds, for each part of a Ref, the option that takes it in a kind's module, or "" if none does.
type Address struct {
	Name, ID, Project, Location, ClusterName, ClusterID string
}

// Options returns the options that name ref to the kind's module.
func (a Address) Options(ref Ref) jsondoc.Object {
	if ref.ClusterID != "" && a.ClusterID != "" {
		ref.ClusterName = "" // a module takes only one of the two
	}
	named := jsondoc.Object{
		a.Name: ref.Name, a.ID: ref.ID, a.Project: ref.Project, a.Location: ref.Location, a.ClusterName: ref.ClusterName, a.ClusterID: ref.ClusterID,
	}
	return lo.OmitBy(named, func(option string, value any) bool { return option == "" || value == "" })
}

// BindRef is Bind for a module that works across clouds. Of its shared options, only those that this kind has are used.
// args overrides them, and ref overrides both.
func (k *Kind) BindRef(ref Ref, args, shared jsondoc.Object, env cloud.Env) (Binding, error) {
	own := lo.PickByKeys(shared, lo.Map(k.Schema().Fields, func(f *schema.Field, _ int) string { return f.Option }))
	return k.Bind(lo.Assign(own, args, k.Address.Options(ref)), env)
}
