package modules

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/registry"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/stack"
)

const stackName = "cluster_stack"

var stackDecoder = newDecoder(0, func() (*stackSpec, []any) { return &stackSpec{}, nil })

func stackModule() ansible.Module { return stackDecoder.module(ansible.Module{Name: stackName}) }

type stackSpec struct {
	Provider  providerName    `option:"provider"`
	Parts     partsSpec       `option:",squash"`
	Location  string          `option:"location" format:"lower"`
	Zone      string          `option:"zone" format:"link_name"`
	Review    provider.Review `option:",squash"`
	Lifecycle stackLifecycle  `option:",squash"`
}

// partsSpec is the tagged struct of a stack's parts.
type partsSpec struct {
	Fixed  stack.Spec  `option:",squash"`
	Listed listedParts `option:",remain"`
}

func (s partsSpec) spec() stack.Spec {
	s.Fixed.Listed = s.Listed
	return s.Fixed
}

// listedParts holds the options that the registry's kinds add to a stack.
type listedParts map[string]any

func (listedParts) Declarations() []reflect.StructField { return stack.Declarations(registry.Kinds) }

// stackLifecycle declares the lifecycle options that reach every part. The parts read them.
type stackLifecycle struct {
	State           reconcile.State `option:"state" enum:"present,absent" default:"present"`
	Wait            bool            `option:"wait" default:"true"`
	PurgeLabels     bool            `option:"purge_labels" default:"true"`
	AllowDisruption bool            `option:"allow_disruption" default:"true"`
	Policies        []string        `option:"management_policies" enum:"*,Observe,Create,Update,Delete,LateInitialize" default:"*"`
	DeletionPolicy  string          `option:"deletion_policy" enum:"delete,unenroll,orphan" default:"delete"`
	Enroll          bool            `option:"enroll" default:"false"`
	IgnoreErrors    bool            `option:"ignore_errors" default:"false"`
	ValidateOnly    bool            `option:"validate_only" default:"false"`
}

// reportsBadOptions makes the module's run see the errors of its own options, to which it adds those of its parts.
func (*stackSpec) reportsBadOptions() {}

func (s *stackSpec) run(ctx context.Context, t *crossCloudTask) (ansible.Result, error) {
	bound, err := s.bind(t)
	if err != nil {
		return nil, err
	}
	plan, err := bound.Plan(ctx, t.options)
	planID := lo.Ternary(err == nil, plan.ID(), "")
	if expected := s.Review.ExpectPlan; err == nil && expected != "" {
		err = bound.Expect(expected)
	}
	if err == nil {
		err = bound.Apply(ctx)
	}
	return reportStack(t.Task, bound, planID), err
}

func (s *stackSpec) bind(t *crossCloudTask) (*stack.Stack, error) {
	errs := slices.Concat(t.decoded.Errors, []error{provider.CheckReview(t.args)})
	p, err := s.provider(t)
	if err != nil {
		return nil, options.Join(append(errs, err)...)
	}
	lifecycle, clusterOptions := options.Of(s.Lifecycle), registry.Kinds.Find(p, provider.RoleCluster).Schema()
	shared := lo.OmitByKeys(t.shared, []string{"wait_timeout"})
	for key, value := range t.args {
		if f := t.schema.Member(key); f != nil && (lifecycle.Member(key) != nil || f.Option == "wait_timeout") {
			shared[f.Option] = value
		}
	}
	refuseIfUnknown := func(option string, given bool) {
		if given && clusterOptions.Member(option) == nil {
			errs = append(errs, schema.OptionErrorf(option, "does not apply to %s", p.Name))
		}
	}
	refuseIfUnknown("enroll", s.Lifecycle.Enroll)
	refuseIfUnknown("ignore_errors", s.Lifecycle.IgnoreErrors)
	refuseIfUnknown("validate_only", s.Lifecycle.ValidateOnly)
	// region is an alias of another cloud's option, which module_defaults may set for other tasks.
	region := strings.TrimSpace(jsondoc.Text(t.args["region"]))
	bound, err := stack.Bind(stack.Request{
		Spec: s.Parts.spec(), Kinds: registry.Kinds, Provider: p, Shared: shared, Env: t.Env(),
		Location: cmp.Or(s.Location, s.Zone, region), Zone: s.Zone, Region: region,
	})
	return bound, options.Join(append(errs, options.Split(err)...)...)
}

// provider is the option, or else what the place tells. Parts without a cluster go with the first provider.
func (s *stackSpec) provider(t *crossCloudTask) (*provider.Provider, error) {
	all := registry.Kinds.ClusterProviders()
	if i := slices.Index(s.Provider.Choices(), string(s.Provider)); i >= 0 {
		return all[i], nil
	}
	// A foundation, such as an admin cluster, is of one provider only.
	for _, kind := range registry.Kinds {
		if kind.InStack.Tier == provider.Foundation && s.Parts.Listed[kind.InStack.Option] != nil && t.args["provider"] == nil {
			return kind.Provider, nil
		}
	}
	if s.Parts.Fixed.Cluster == nil && t.args["provider"] == nil {
		return all[0], nil
	}
	likely := t.likelyProviders(all, false)
	clouds := lo.UniqBy(likely, func(p *provider.Provider) *provider.Cloud { return p.Cloud })
	// A deletion is never aimed by a guess, which could hit a namesake.
	deletes := s.Lifecycle.State == reconcile.StateAbsent || s.Parts.Fixed.Cluster["state"] != nil || s.Parts.Fixed.PurgeNodePools
	if t.args["provider"] != nil || len(clouds) != 1 || deletes && len(likely) > 1 {
		return nil, schema.OmittedError("provider", "is required: "+strings.Join(s.Provider.Choices(), ", "))
	}
	return likely[0], nil
}
