package provider

import (
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Lifecycle holds the options that every resource module has.
type Lifecycle struct {
	State           reconcile.State     `option:"state" enum:"present,absent" default:"present"`
	Wait            bool                `option:"wait" default:"true"`
	WaitTimeout     *int                `option:"wait_timeout" unit:"seconds" validate:"omitnil,min=1"`
	PurgeLabels     bool                `option:"purge_labels" default:"true"`
	AllowDisruption bool                `option:"allow_disruption" default:"true"`
	Policies        []string            `option:"management_policies" enum:"*,Observe,Create,Update,Delete,LateInitialize" default:"*"`
	DeletionPolicy  string              `option:"deletion_policy" enum:"delete,orphan" default:"delete"`
	Review          Review              `option:",squash"`
	ForProvider     any                 `option:"for_provider"`
	InitProvider    any                 `option:"init_provider"`
	Profile         *options.ProfileRef `option:"provider_config_ref"`
	Secret          *kube.SecretRef     `option:"write_connection_secret_to_ref"`
}

// Review is the option that ties a task to a plan that someone has read.
type Review struct {
	ExpectPlan string `option:"expect_plan" format:"lower"`
}

// CheckReview refuses an expect_plan that is empty or null. A variable that was not set gives that, and must not turn the check off.
func CheckReview(args jsondoc.Object) error {
	for key, value := range args {
		if schema.SnakeCase(key) == "expect_plan" && strings.TrimSpace(jsondoc.Text(value)) == "" {
			return schema.OptionErrorf("expect_plan", "is empty; give the plan_id of a run in check mode, or omit the option")
		}
	}
	return nil
}

// Request is a resource module's decoded task. Its Fields are the desired ones.
type Request struct {
	options.Decoded
	Lifecycle
	// Initial holds the fields from init_provider.
	Initial  jsondoc.Object
	kind     *Kind
	policies reconcile.ManagementPolicies
}

// Binding is the job that a task asks for.
type Binding struct {
	reconcile.Job
	State    reconcile.State
	Policies reconcile.ManagementPolicies
	// Resource is nil for a module that manages several.
	Resource   Managed
	Connection kube.ConnectionSource
	// Nodes is set for a part that stands for some of the cluster's nodes.
	Nodes NodeSet
	// PartName names the part in a stack, where its Resource has no name or there are several.
	PartName string
	// ServerDryRun has the server validate the steps, in place of taking them.
	ServerDryRun bool
	// Timeout is wait_timeout. A Spec sets it only to add to the default.
	Timeout time.Duration
	// Replaces, if set, is the pool that this one succeeds, and replaced is its target.
	Replaces *Replacement
	replaced *reconcile.Target
	// AddFacts, if set, adds to the result, which holds the fields of Resource.
	AddFacts func(facts jsondoc.Object, outcome reconcile.Result)
}

// Bind decodes a task's args, validates them, and only then binds them. It sends no request.
func (k *Kind) Bind(args jsondoc.Object, env cloud.Env) (Binding, error) {
	spec, r := k.NewSpec(), &Request{kind: k}
	args, liftErr := k.LiftForProvider(args)
	r.Decoded = options.Decode(k.Schema(), args, env, spec, &r.Lifecycle)

	var policiesErr, initialErr, secretErr error
	var secret *kube.Secret
	if r.policies, policiesErr = reconcile.ParsePolicies(r.Policies); policiesErr != nil {
		policiesErr = schema.OptionErrorf("management_policies", "%v", policiesErr)
	}
	if r.DeletionPolicy == "orphan" {
		r.policies.Delete, r.policies.NoDelete = false, "deletion_policy is orphan"
	}
	if r.InitProvider != nil {
		r.Initial, initialErr = options.DecodeFields(k.Fields(), "init_provider", r.InitProvider, env)
	}
	if r.Secret != nil {
		secret, secretErr = kube.NewSecret(*r.Secret, r.Env)
	}
	if err := options.Join(append(r.Errors, liftErr, policiesErr, initialErr, spec.Validate(r), secretErr, CheckReview(args), k.CheckNulls(args))...); err != nil {
		return Binding{}, err
	}

	b := spec.Bind(r)
	b.Timeout, b.ExpectPlan = options.Seconds(r.WaitTimeout, k.Timeout+b.Timeout), r.Review.ExpectPlan
	b.State, b.Policies = r.State, r.policies
	if secret != nil {
		secret.Source = b.Connection
		b.Targets = append(b.Targets, r.Dependent("connection_secret", secret, b.Targets))
	}
	if b.replaced != nil {
		b.Targets = append(b.Targets, *b.replaced)
	}
	for i := range b.Conditions {
		if b.Conditions[i].NoWait = !r.policies.AllowWrites(r.State); !r.policies.Observe {
			b.Conditions[i].Trigger = reconcile.Never
		}
	}
	if !r.policies.Observe {
		env.Warn("management_policies is empty, so nothing was read or changed")
		b.Targets, b.Checks = nil, nil
	}
	return b, nil
}

// LiftForProvider moves the options below for_provider, where a Crossplane spec has them, up beside the others.
func (k *Kind) LiftForProvider(args jsondoc.Object) (lifted jsondoc.Object, err error) {
	const option = "for_provider"
	lifted = maps.Clone(args)
	for key, value := range args {
		if value == nil || k.Schema().Member(key) != k.Schema().Member(option) {
			continue
		}
		if jsondoc.AsObject(value) == nil {
			err = schema.OptionErrorf(option, "needs a mapping of options")
		}
		for name, member := range jsondoc.AsObject(value) {
			if f := k.Fields().Child(name); f != nil && f.Rename != "" {
				name = f.Option // here the API's name means the cloud's field, even if an option has that name too
			}
			if args[name] != nil && member != nil && !jsondoc.Equal(args[name], member) {
				err = schema.OptionErrorf(name, "is given twice with different values, in the task and in %s", option)
			}
			if member != nil {
				lifted[name] = member
			}
		}
	}
	return lifted, err
}

// ReconcileOptions adapts a task's options to the binding.
func (b Binding) ReconcileOptions(o reconcile.Options) reconcile.Options {
	if o.Timeout = b.Timeout; b.ServerDryRun && o.Mode == reconcile.ModeApply {
		o.Mode = reconcile.ModeServerDryRun
	}
	return o
}

// Absent tells whether the task has state: absent.
func (r *Request) Absent() bool { return r.State == reconcile.StateAbsent }

// ValidateFields applies a check to the desired fields, and to those that a creation would use.
func (r *Request) ValidateFields(check func(desired jsondoc.Object) error) error {
	if r.Initial == nil {
		return check(r.Fields)
	}
	return errors.Join(check(r.kind.Fields().WithInitial(r.Fields, r.Initial)), check(r.Fields))
}

// ValidateRange checks that a minimum is not above its maximum. The paths are in the API's spelling.
func (r *Request) ValidateRange(minPath, maxPath string) error {
	return r.ValidateFields(func(desired jsondoc.Object) error {
		if maximum := jsondoc.Get(desired, maxPath); maximum != nil && jsondoc.Number(jsondoc.Get(desired, minPath)) > jsondoc.Number(maximum) {
			return schema.OptionErrorf(r.kind.Fields().Find(minPath).OptionPath(), "is above %s", r.kind.Fields().Find(maxPath).Option)
		}
		return nil
	})
}

// Target returns a target that follows the task's lifecycle options. The caller adds what it is about.
func (r *Request) Target(id string) reconcile.Target {
	return reconcile.Target{
		ID: id, State: r.State, Policies: r.policies,
		Differ: schema.Differ{KeepLabels: !r.PurgeLabels}, AllowDisruption: r.AllowDisruption, NoWait: !r.Wait,
	}
}

// Single is the Binding of a module that manages one resource.
func (r *Request) Single(resource Managed) Binding {
	target := r.Target(string(r.kind.Role))
	target.Resource, target.Schema, target.Desired, target.Initial = resource, r.kind.Fields(), r.Fields, r.Initial
	return Binding{Job: reconcile.Job{Targets: []reconcile.Target{target}}, Resource: resource, Connection: resource}
}

// Dependent returns a target that is applied after the resources among owners, and follows the first of them.
func (r *Request) Dependent(id string, dependent reconcile.Dependent, owners []reconcile.Target) reconcile.Target {
	target := reconcile.Target{ID: id, State: r.State, Policies: r.policies, Dependent: dependent}
	if !r.Absent() {
		// As in Crossplane, a resource that is only observed still gets its kubeconfig and its Secret.
		target.Policies = reconcile.FullControl
	}
	target.Needs = lo.FilterMap(owners, func(owner reconcile.Target, _ int) (string, bool) { return owner.ID, owner.Resource != nil })
	return target
}
