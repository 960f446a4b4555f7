package modules

import (
	"cmp"
	"context"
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

func stackModule() ansible.Module {
	m := crossCloudModule(stackName, false, func() (crossCloudSpec, []any) { return &stackSpec{}, nil })
	m.Timeout = 0 // each part has its own
	return m
}

type stackSpec struct {
	Provider  providerName    `option:"provider"`
	Parts     stack.Spec      `option:",squash"`
	Location  string          `option:"location" format:"lower"`
	Zone      string          `option:"zone" format:"link_name"`
	Review    provider.Review `option:",squash"`
	Lifecycle stackLifecycle  `option:",squash"`
}

// stackLifecycle declares the lifecycle options that reach every part. The parts read them.
type stackLifecycle struct {
	State           reconcile.State `option:"state" enum:"present,absent" default:"present"`
	Wait            bool            `option:"wait" default:"true"`
	PurgeLabels     bool            `option:"purge_labels" default:"true"`
	AllowDisruption bool            `option:"allow_disruption" default:"true"`
	Policies        []string        `option:"management_policies" enum:"*,Observe,Create,Update,Delete,LateInitialize" default:"*"`
	DeletionPolicy  string          `option:"deletion_policy" enum:"delete,unenroll,orphan" default:"delete"`
	Enroll          bool            `option:"enroll" default:"false"`
	ValidateOnly    bool            `option:"validate_only" default:"false"`
}

// reportsBadOptions makes the module's run see the errors of its own options, to which it adds those of its parts.
func (*stackSpec) reportsBadOptions() {}

func (s *stackSpec) run(ctx context.Context, t *crossCloudTask) (ansible.Result, error) {
	bound, err := s.bind(t)
	if err != nil {
		return nil, err
	}
	plan, err := bound.Plan(ctx, t.reconcile)
	planID := lo.Ternary(err == nil, plan.ID(), "")
	if expected := s.Review.ExpectPlan; err == nil && expected != "" {
		err = plan.Expect(expected)
		bound.Restrict()
	}
	if err == nil {
		err = bound.Apply(ctx)
	}
	return reportStack(t.Task, bound, planID, s.Lifecycle.ValidateOnly), err
}

func (s *stackSpec) bind(t *crossCloudTask) (*stack.Stack, error) {
	errs := append(t.decoded.Errors, s.Review.Validate(t.decoded))
	p, err := s.provider(t)
	if err != nil {
		return nil, options.Join(append(errs, err)...)
	}
	lifecycle, clusterOptions := options.Schema(nil, s.Lifecycle), registry.Kinds.Find(p, provider.RoleCluster).Schema()
	shared := lo.OmitByKeys(t.shared, []string{"wait_timeout"})
	for key, value := range t.args {
		if f := t.schema.Member(key); f != nil && (lifecycle.Member(key) != nil || f.Option == "wait_timeout") {
			shared[f.Option] = value
		}
	}
	for _, option := range lo.Keys(lo.PickByValues(map[string]bool{"enroll": s.Lifecycle.Enroll, "validate_only": s.Lifecycle.ValidateOnly}, []bool{true})) {
		if clusterOptions.Member(option) == nil {
			errs = append(errs, schema.OptionErrorf(option, "does not apply to %s", p.Name))
		}
	}
	// region is an alias of another cloud's option, which module_defaults may set for other tasks.
	region := strings.TrimSpace(jsondoc.Text(t.args["region"]))
	bound, err := stack.Bind(stack.Request{
		Spec: s.Parts, Kinds: registry.Kinds, Provider: p, Shared: shared, Env: t.Env(),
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
	if s.Parts.Cluster == nil && t.args["provider"] == nil {
		return all[0], nil
	}
	likely := t.likelyProviders(all, false)
	if t.args["provider"] != nil || len(lo.UniqBy(likely, func(p *provider.Provider) *provider.Cloud { return p.Cloud })) != 1 {
		return nil, schema.OmittedError("provider", "is required: "+strings.Join(s.Provider.Choices(), ", "))
	}
	return likely[0], nil
}

// reportStack returns the stack's result, which holds each part's own.
func reportStack(t *ansible.Task, s *stack.Stack, planID string, validating bool) ansible.Result {
	parts, listed, changed := jsondoc.Object{}, jsondoc.Object{"node_templates": []string{}, "node_groups": []string{}, "node_pools": []string{}}, false
	for _, p := range s.Parts {
		outcome := p.Outcome()
		outcome.PlanID, changed = "", changed || outcome.Changed
		result := report(p.Facts(), outcome)
		result["drift"], result["failed"] = changeList(outcome.Drift), p.Err != nil
		if p.Err != nil {
			result["msg"] = t.Printable(p.Err.Error())
		} else if p.Skipped {
			result["skipped"] = true
		}
		if len(p.Warnings) > 0 {
			result["warnings"] = lo.Map(p.Warnings, func(text string, _ int) string { return t.Printable(text) })
		}
		if parts[p.Resource] = result; listed[p.Option] != nil {
			listed[p.Option] = append(jsondoc.GetAs[[]string](listed, p.Option), p.Resource)
		}
	}
	predicted := t.CheckMode || validating
	result := ansible.Result{
		"changed": changed, "parts": parts, "listed": listed, "unlisted": append([]string{}, s.Unlisted...),
		"changes": changesByPart(s, func(o reconcile.Result) []schema.Change { return o.Changes }),
		"drift":   changesByPart(s, func(o reconcile.Result) []schema.Change { return o.Drift }),
		lo.Ternary(predicted, "steps_planned", "steps_done"): s.Steps(),
	}
	if planID != "" {
		result["plan_id"] = planID
	}
	if done := s.Done(); t.Diff && len(done.Steps()) > 0 {
		result["diff"] = jsondoc.Object{"prepared": "Plan id: " + planID + "\n\n" + done.Details() + describeUnlisted(s) + done.Count(!predicted)}
	}
	return result
}

func changesByPart(s *stack.Stack, pick func(reconcile.Result) []schema.Change) []any {
	changes := []any{}
	for _, p := range s.Ordered() {
		for _, change := range changeList(pick(p.Outcome())) {
			changes = append(changes, jsondoc.Overlay(jsondoc.Object{"resource": p.Resource}, change))
		}
	}
	return changes
}

func describeUnlisted(s *stack.Stack) string {
	if len(s.Unlisted) == 0 {
		return ""
	}
	return "Pools that the task does not list: " + strings.Join(s.Unlisted, ", ") + "\n"
}
