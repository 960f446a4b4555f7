package stack

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// binder collects the errors of all parts.
type binder struct {
	*Stack
	errs []error
	// clusterFailed tells that the options which name the cluster may be unusable.
	clusterFailed bool
}

// Bind validates and binds every part, and reports all bad options together. It sends no request.
func Bind(r Request) (*Stack, error) {
	b := &binder{Stack: &Stack{request: r}}
	b.request.Env.MaxConnections = max(1, r.Env.MaxConnections)
	if r.Cluster != nil || r.Pinned != nil {
		b.bindCluster()
	}
	for _, kind := range r.Kinds.Listed() {
		b.bindList(kind.InStack.Option, kind.Role)
	}
	b.bindReplaced()
	b.bindAddons()
	if r.Kubeconfig != nil && b.requireCluster("kubeconfig") {
		b.bindKubeconfig()
	}
	if b.checkPurge(); len(b.Parts) == 0 {
		r.Env.Warn("the stack has no parts, so nothing was read or changed")
	}
	return b.Stack, options.Join(b.errs...)
}

func (b *binder) refuse(option, format string, args ...any) {
	b.errs = append(b.errs, schema.OptionErrorf(b.request.Prefix+option, format, args...))
}

func (b *binder) requireCluster(option string) bool {
	if b.cluster == nil {
		b.refuse(option, "needs cluster, with at least its name")
	}
	return b.cluster != nil
}

// newPart returns a part that is not bound yet, and the layer of its own options.
func (b *binder) newPart(kind *provider.Kind, option, path string, args jsondoc.Object) (*Part, layer) {
	p := &Part{Resource: string(kind.Role), Option: option, role: kind.Role, kind: kind, prefix: b.request.Prefix + path + "."}
	lifted, err := kind.LiftForProvider(args)
	// Nulls are checked here, because merging the layers drops them.
	b.errs = append(b.errs, schema.Below(p.prefix, err), schema.Below(p.prefix, kind.CheckNulls(args)))
	for key := range lifted {
		if f := kind.Schema().Member(key); f != nil && f.Option == "expect_plan" {
			b.refuse(path+".expect_plan", "belongs beside the parts, because the stack has one plan")
		}
	}
	b.Parts = append(b.Parts, p)
	return p, layer{args: lifted, prefix: p.prefix, own: true}
}

// bind binds a part to its kind, with the layers above what the whole stack shares.
func (b *binder) bind(p *Part, kind *provider.Kind, layers ...layer) (provider.Binding, bool) {
	r, env := b.request, b.request.Env
	env.Warn = p.warn(r.Env.Warn)
	args, origins := merge(kind.Schema(), slices.Concat([]layer{{args: r.Overrides}}, layers, []layer{{args: r.Shared}})...)
	binding, err := kind.Bind(args, env)
	b.errs = append(b.errs, b.locate(err, p, origins, b.clusterFailed)...)
	p.spared = origins["allow_disruption"].own && len(binding.Targets) > 0 && !binding.Targets[0].AllowDisruption
	return binding, err == nil
}

func (b *binder) bindCluster() {
	r := b.request
	kind := r.Kinds.Find(r.Provider, provider.RoleCluster)
	p, own := b.newPart(kind, "cluster", "cluster", r.Cluster)
	pinned := layer{own: true}
	if r.Pinned != nil {
		if pinned.args = kind.Address.Options(*r.Pinned); r.Overrides == nil {
			b.checkPinned(kind, own, pinned)
		}
	}
	// The stack's own place is the last resort, since a cloud may have an option of its own for it.
	layers := []layer{pinned, own, {args: r.Shared}, {args: kind.Address.Options(provider.Ref{Location: r.Location})}}
	args, _ := merge(kind.Schema(), layers...)
	b.cluster, b.teardown = p, isAbsent(args["state"])
	b.inherited = lo.Map(layers, func(l layer, _ int) layer { return b.passedOn(l) })
	b.checkStates()
	b.limits = layer{prefix: p.prefix, args: lo.PickBy(own.args, func(key string, _ any) bool {
		return slices.Contains([]string{"management_policies", "allow_disruption"}, schema.SnakeCase(key))
	})}
	var bound bool
	if p.binding, bound = b.bind(p, kind, layers...); bound {
		b.address = r.Kinds.ParseRef(p.binding.Resource.NameFacts())
		return
	}
	b.clusterFailed = true
	b.address = provider.Ref{Name: "unknown", Location: jsondoc.Text(lo.Ternary(args["zone"] != nil, args["zone"], args[kind.Address.Location]))}
}

func isAbsent(state any) bool {
	return strings.EqualFold(strings.TrimSpace(jsondoc.Text(state)), string(reconcile.StateAbsent))
}

// insideCluster returns the layers of a pool, the add-ons or the kubeconfig, around its own.
func (b *binder) insideCluster(address jsondoc.Object, own ...layer) []layer {
	// The project or region is inherited as the cluster gave it, so that all parts share one client.
	named := layer{args: lo.OmitBy(address, func(option string, _ any) bool { return b.isCloudOption(option) }), own: true, derived: true}
	forced := layer{args: jsondoc.Object{"state": lo.Ternary[any](b.teardown, string(reconcile.StateAbsent), nil)}}
	if b.request.Pinned != nil {
		return slices.Concat([]layer{forced, named, b.inherited[0]}, own, b.inherited)
	}
	return slices.Concat([]layer{forced}, own, []layer{named}, b.inherited)
}

// bindMember binds a pool or the add-ons.
func (b *binder) bindMember(p *Part, own ...layer) (bound bool) {
	if b.teardown || p.Option == "" {
		own = append(own, layer{args: p.kind.InStack.Removal})
	}
	p.binding, bound = b.bind(p, p.kind, b.insideCluster(p.kind.Address.Options(provider.Ref{}.Inside(b.address)), own...)...)
	return bound
}

func (b *binder) bindList(option string, role provider.Role) {
	r := b.request
	kind, entries := r.Kinds.FindPart(r.Provider, role), r.entries(option)
	switch {
	case len(entries) == 0:
		return
	case kind == nil:
		b.refuse(option, "cannot be a part of a stack of %s", r.Provider.Name)
		return
	case kind.InStack.Place == nil && kind.InStack.Tier != provider.Foundation && !b.requireCluster(option):
		return
	}
	for i, args := range entries {
		p, own := b.newPart(kind, option, lo.Ternary(kind.InStack.Single, option, fmt.Sprintf("%s[%d]", option, i)), args)
		var bound bool
		switch {
		case p.held():
			bound = b.bindMember(p, own)
		case kind.InStack.Tier == provider.Foundation:
			p.binding, bound = b.bind(p, kind, b.beneathCluster(kind, own)...)
		default:
			p.binding, bound = b.bind(p, kind, slices.Concat([]layer{own, b.place(kind)}, b.inherited)...)
		}
		if bound && !kind.InStack.Single {
			b.name(p)
		}
	}
}

// place returns the zone or region of a part that no cluster holds: the stack's option of that name, or else what its other places tell.
func (b *binder) place(kind *provider.Kind) layer {
	r := b.request
	location := map[string]string{"zone": r.Zone, "region": r.Region}[kind.Address.Location]
	for _, other := range []string{r.Zone, b.address.Location, r.Location} {
		location = cmp.Or(location, kind.InStack.Place(other))
	}
	return layer{args: kind.Address.Options(provider.Ref{Location: location})}
}

// ref returns what the part's resource is called. A part that is several resources has no name.
func (s *Stack) ref(p *Part) provider.Ref {
	if p.binding.Resource == nil {
		return provider.Ref{}
	}
	ref := s.request.Kinds.ParseRef(p.binding.Resource.NameFacts())
	if ref.Name != "" {
		ref.Name = path.Base(ref.Name)
	}
	return ref
}

// name gives a bound part its Resource. Namesakes in different places are told apart by their ids or locations.
func (b *binder) name(p *Part) {
	ref := b.ref(p)
	p.Resource = fmt.Sprintf("%s/%s", p.role, cmp.Or(p.binding.PartName, ref.Name, ref.ID))
	for _, other := range b.parts(p.role, func(other *Part) bool { return other != p }) {
		switch {
		case lo.Some(other.resourceNames(), p.resourceNames()):
			option := strings.TrimSuffix(p.prefix+p.kind.Address.Name, ".")
			b.errs = append(b.errs, schema.OptionErrorf(option, "repeats %s", strings.TrimSuffix(other.prefix, ".")))
		case other.Resource == p.Resource && p.binding.PartName != "":
			p.Resource += fmt.Sprintf("@%d", len(b.parts(p.role))-1)
		case other.Resource == p.Resource:
			p.Resource += "@" + cmp.Or(ref.ID, ref.Project+"/"+ref.Location)
		}
	}
}

func (p *Part) resourceNames() []string {
	if p.binding.Resource != nil {
		return []string{p.binding.Resource.String()}
	}
	return lo.FilterMap(p.binding.Targets, func(t reconcile.Target, _ int) (string, bool) { return t.String(), t.Resource != nil })
}

func (b *binder) bindAddons() {
	r := b.request
	switch kind := r.Kinds.FindPart(r.Provider, provider.RoleAddons); {
	case jsondoc.IsZero(r.Addons) && len(r.AddonOptions) == 0:
	case kind == nil:
		b.refuse(lo.Ternary(jsondoc.IsZero(r.Addons), "addon_options", "addons"), "is for ACK only; a GKE cluster's add-ons are in %scluster.addons_config", r.Prefix)
	case jsondoc.IsZero(r.Addons):
		r.Env.Warn("addon_options has no effect, because addons lists nothing")
	case b.requireCluster("addons"):
		addons := r.Addons
		if list, isList := addons.([]any); isList && b.teardown {
			addons = reversed(list) // later ones may depend on earlier ones
		}
		p, own := b.newPart(kind, "addons", "addon_options", r.AddonOptions)
		b.bindMember(p, layer{args: jsondoc.Object{"addons": addons}, prefix: r.Prefix, own: true}, own)
	}
}

func reversed[T any](list []T) []T {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}
