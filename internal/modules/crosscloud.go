package modules

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/registry"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// defaultReadTimeout is wait_timeout for the modules that start no work in a cloud.
const defaultReadTimeout = 10 * time.Minute

// crossCloudSpec is the tagged struct of the own options of a module that works on every cloud.
type crossCloudSpec interface {
	run(ctx context.Context, t *crossCloudTask) (ansible.Result, error)
}

// crossCloudTask is such a module's task, once its options are decoded.
type crossCloudTask struct {
	*ansible.Task
	schema  *schema.Field
	args    jsondoc.Object
	decoded options.Decoded
	options reconcile.Options
	clouds  map[*provider.Cloud]provider.CloudOptions
	// shared holds the args that are passed on to the kinds: credentials, endpoints and the profile.
	shared jsondoc.Object
	// region is the task's own value for region, which is one cloud's alias but means a location on any.
	region string
}

type crossCloudOptions struct {
	WaitTimeout *int                `option:"wait_timeout" aliases:"timeout" unit:"seconds" validate:"omitnil,min=1"`
	Profile     *options.ProfileRef `option:"provider_config_ref"`
}

// decoder reads the options of a module that works on every cloud: those of each cloud, and of the structs from newSpec.
type decoder[S crossCloudSpec] struct {
	newSpec func() (S, []any)
	timeout time.Duration // the default of wait_timeout, or zero if each part has its own
	schema  func() *schema.Field
}

func newDecoder[S crossCloudSpec](timeout time.Duration, newSpec func() (S, []any)) *decoder[S] {
	d := &decoder[S]{newSpec: newSpec, timeout: timeout}
	d.schema = sync.OnceValue(func() *schema.Field {
		_, all := d.structs(&crossCloudTask{}, &crossCloudOptions{})
		return options.Schema(nil, all...)
	})
	return d
}

func (d *decoder[S]) structs(t *crossCloudTask, common *crossCloudOptions) (S, []any) {
	spec, all := d.newSpec()
	t.clouds = map[*provider.Cloud]provider.CloudOptions{}
	for _, c := range registry.Kinds.Clouds() {
		t.clouds[c] = c.NewOptions()
		all = append(all, t.clouds[c])
	}
	return spec, slices.Concat([]any{spec}, all, []any{common})
}

// decode leaves the errors in the task's decoded.
func (d *decoder[S]) decode(task *ansible.Task, args jsondoc.Object) (S, *crossCloudTask) {
	t, common := &crossCloudTask{Task: task, schema: d.schema(), args: args}, &crossCloudOptions{}
	spec, all := d.structs(t, common)
	t.decoded = options.Decode(t.schema, args, task.Env(), all...)
	t.options = task.ReconcileOptions(options.Seconds(common.WaitTimeout, d.timeout))
	t.shared = jsondoc.Object{"wait_timeout": strconv.Itoa(int(t.options.Timeout.Seconds()))}
	for key, value := range args {
		f := t.schema.Member(key)
		if f == nil {
			continue
		}
		if options.ProfileKeys(f) != nil || f.Option == options.ProfileOption {
			t.shared[f.Option] = value
		}
		if slices.Contains(f.Aliases, "region") {
			t.region = strings.ToLower(strings.TrimSpace(jsondoc.Text(value)))
		}
	}
	return spec, t
}

func (t *crossCloudTask) badOptions() error { return options.Join(t.decoded.Errors...) }

// module completes a module, whose task the spec runs.
func (d *decoder[S]) module(m ansible.Module) ansible.Module {
	m.Schema, m.Timeout = d.schema, d.timeout
	m.ActionGroups = lo.Map(registry.Kinds.Clouds(), func(c *provider.Cloud, _ int) string { return c.ActionGroup })
	m.Run = func(ctx context.Context, task *ansible.Task, args jsondoc.Object) (ansible.Result, error) {
		spec, t := d.decode(task, args)
		if _, itself := any(spec).(interface{ reportsBadOptions() }); !itself && t.badOptions() != nil {
			return nil, t.badOptions()
		}
		return spec.run(ctx, t)
	}
	return m
}

// crossCloudModule is for a module whose options nothing else decodes.
func crossCloudModule(m ansible.Module, newSpec func() (crossCloudSpec, []any)) ansible.Module {
	return newDecoder(m.Timeout, newSpec).module(m)
}

// providerName is the option provider.
type providerName string

func (providerName) Choices() []string {
	return lo.Map(registry.Kinds.ClusterProviders(), func(p *provider.Provider, _ int) string { return p.Name })
}

// clusterRef reads the options cluster, provider and location. removing is for a task that only deletes something local.
func (t *crossCloudTask) clusterRef(cluster any, name providerName, location string, removing bool) (provider.Ref, error) {
	ref := registry.Kinds.ParseRef(cluster)
	ref.Location = cmp.Or(ref.Location, location, t.region)
	candidates := slices.DeleteFunc(registry.Kinds.ClusterProviders(), func(p *provider.Provider) bool {
		return ref.Provider != nil && p != ref.Provider || name != "" && p.Name != string(name)
	})
	if ref.Provider == nil && name == "" {
		candidates = t.likelyProviders(candidates, removing)
	}
	switch {
	case ref.Name == "" && ref.ID == "":
		return ref, schema.OptionErrorf("cluster", "is required: a name, a path, an id or the registered result of a cluster")
	case ref.Provider != nil && ref.Role != provider.RoleCluster:
		return ref, schema.OptionErrorf("cluster", "needs a cluster, not a %s of %s", ref.Role, ref.Provider.Name)
	case len(candidates) == 0 && ref.Provider != nil:
		return ref, schema.OptionErrorf("provider", "is %s, but cluster belongs to %s", name, ref.Provider.Name)
	case len(candidates) == 0 || slices.ContainsFunc(candidates, func(p *provider.Provider) bool { return p.Cloud != candidates[0].Cloud }):
		return ref, schema.OmittedError("provider", "is required, because a bare name does not tell the cloud")
	}
	ref.Provider = candidates[0]
	return ref, nil
}

// likelyProviders narrows down the providers of a bare name: by a scope in the task, else by its credentials, else by any scope.
func (t *crossCloudTask) likelyProviders(all []*provider.Provider, removing bool) []*provider.Provider {
	scoped := lo.Filter(all, func(p *provider.Provider, _ int) bool { return t.clouds[p.Cloud].Scope() != "" })
	named := lo.Filter(scoped, func(p *provider.Provider, _ int) bool { return t.namesScope(p) })
	signed := lo.Filter(all, func(p *provider.Provider, _ int) bool { return t.givesCredentials(p.Cloud) })
	switch {
	case len(named) > 0:
		return named
	case len(signed) == 0 || len(signed) == len(all):
		return scoped
	case len(scoped) > 0 && !lo.Some(scoped, signed) && !removing:
		// The credentials can come from module_defaults that are meant for other tasks.
		t.Warn(fmt.Sprintf("the cluster is looked for in %s, where the environment points, so the task's credentials are not used; give provider", scoped[0].Name))
		return scoped
	}
	return signed
}

func (t *crossCloudTask) givesCredentials(c *provider.Cloud) bool {
	return slices.ContainsFunc(options.Of(c.NewOptions()).Fields, func(f *schema.Field) bool {
		return options.IsCredential(f) && !jsondoc.IsZero(t.shared[f.Option])
	})
}

// namesScope tells whether the task itself gives the provider's project or region.
func (t *crossCloudTask) namesScope(p *provider.Provider) bool {
	address := registry.Kinds.Find(p, provider.RoleCluster).Address
	// The alias region is a location on any cloud, so it does not tell which is meant.
	return t.decoded.Explicit(cmp.Or(address.Project, address.Location)) && (address.Project != "" || t.args["region"] == nil)
}

// open binds one resource, with the task's credentials.
func (t *crossCloudTask) open(kind *provider.Kind, ref provider.Ref) (provider.Managed, error) {
	binding, err := kind.BindRef(ref, nil, t.shared, t.Env())
	return binding.Resource, err
}

// observe reads a resource that must exist.
func (t *crossCloudTask) observe(ctx context.Context, resource reconcile.Resource) (reconcile.Observation, error) {
	observed, err := reconcile.Retry(ctx, t.options, resource.Observe)
	switch {
	case err != nil:
		return observed, fmt.Errorf("read %s: %w", resource, err)
	case observed.Phase == reconcile.Absent:
		return observed, fmt.Errorf("the %s %w", resource, reconcile.ErrDependencyMissing)
	}
	return observed, nil
}

// reconcile brings something that is no resource, such as a file, to a state, and returns the result that says what changed.
func (t *crossCloudTask) reconcile(ctx context.Context, state reconcile.State, file reconcile.Dependent) (ansible.Result, error) {
	target := reconcile.Target{ID: file.String(), State: state, Policies: reconcile.FullControl, Dependent: file}
	outcome, err := reconcile.Run(ctx, reconcile.Job{Targets: []reconcile.Target{target}}, t.options)
	outcome.PlanID = "" // these modules take no expect_plan
	return withDiff(t.Task, report(ansible.Result{}, outcome), outcome), err
}
