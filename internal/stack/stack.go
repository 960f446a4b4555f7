// Package stack treats a cluster and its parts as one: it binds them, plans them all, and applies them in a safe order.
// Each part is its own module's job, which the package reconcile carries out.
package stack

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Spec holds the options of each part, as its own module takes them.
type Spec struct {
	// Listed holds the options that the kinds' StackRules name.
	Listed         jsondoc.Object
	Cluster        map[string]any `option:"cluster"`
	PurgeNodePools bool           `option:"purge_node_pools" default:"false"`
	Addons         any            `option:"addons"`
	AddonOptions   map[string]any `option:"addon_options"`
	Kubeconfig     map[string]any `option:"kubeconfig"`
}

// Declarations declares the options of Spec.Listed.
func Declarations(kinds provider.Registry) []reflect.StructField {
	return lo.Map(kinds.Listed(), func(kind *provider.Kind, _ int) reflect.StructField {
		rules := kind.InStack
		return reflect.StructField{
			Type: lo.Ternary(rules.Single, reflect.TypeFor[map[string]any](), reflect.TypeFor[[]map[string]any]()),
			Tag:  reflect.StructTag(fmt.Sprintf(`option:%q aliases:%q keeps_nulls:"%t"`, rules.Option, rules.Alias, len(kind.NotNull) > 0)),
		}
	})
}

// poolsOption lists the node pools of every provider.
const poolsOption = "node_pools"

// entries returns the options of each part that an option lists.
func (s Spec) entries(option string) []jsondoc.Object {
	if single := jsondoc.AsObject(s.Listed[option]); single != nil {
		return []jsondoc.Object{single}
	}
	return lo.Map(jsondoc.AsList(s.Listed[option]), func(entry any, _ int) jsondoc.Object { return jsondoc.AsObject(entry) })
}

// Request is a Spec with what the task says around it.
type Request struct {
	Spec
	Kinds    provider.Registry
	Provider *provider.Provider
	// Prefix is the path of the Spec in the task.
	Prefix string
	// Shared holds, by their own names, the options that reach every part which has them.
	Shared jsondoc.Object
	// Location is the cluster's. Zone and Region, which can be empty, place the parts that no cluster holds.
	Location, Zone, Region string
	// Pinned, if set, names the cluster. Without Overrides, a cluster that names another is refused.
	Pinned *provider.Ref
	// Overrides win over every part's own options.
	Overrides jsondoc.Object
	Env       cloud.Env
}

// roleKubeconfig is the role of the one part that has no kind.
const roleKubeconfig provider.Role = "kubeconfig"

// Part is one module's share of a stack.
type Part struct {
	// Resource names the part in a result, such as cluster or node_pool/web.
	Resource string
	// Option is the stack's option that lists the part, replaces for a pool that another succeeds, or "" for a pool that a read found.
	Option string
	// Skipped tells that the part was not applied.
	Skipped  bool
	Err      error
	Warnings []string

	mu         sync.Mutex // for Warnings, since parts share clients
	role       provider.Role
	kind       *provider.Kind
	prefix     string // of its options in the task
	binding    provider.Binding
	options    reconcile.Options
	reconciler *reconcile.Reconciler // nil until it is planned
	plan       reconcile.Plan
	observed   reconcile.Observation // of its resource, when it was planned
	kubeconfig *kubeconfig
	successor  *Part // the pool that replaces this one, if any
	spared     bool  // its own options forbid disruption
}

// Stack is a bound Request.
type Stack struct {
	// Parts are in the order of the Spec, followed by the pools that a read found.
	Parts []*Part
	// Unlisted names the pools that exist and that the task does not list.
	Unlisted []string

	request Request
	cluster *Part // can be nil
	// inherited holds the options that the cluster passes on, and address those that name it.
	inherited []layer
	address   provider.Ref
	// limits holds the cluster's own options that also bind a purge, whose pools have none of their own.
	limits   layer
	teardown bool
	stages   []stage
}

func (s *Stack) parts(role provider.Role, tests ...func(*Part) bool) []*Part {
	return lo.Filter(s.Parts, func(p *Part, _ int) bool {
		return p.role == role && lo.EveryBy(tests, func(test func(*Part) bool) bool { return test(p) })
	})
}

// tier returns the parts of the kinds that stand in it.
func (s *Stack) tier(tier provider.Tier, tests ...func(*Part) bool) []*Part {
	return lo.FlatMap(s.request.Kinds, func(kind *provider.Kind, _ int) []*Part {
		return s.parts(kind.Role, append(tests, func(p *Part) bool { return p.kind == kind && kind.InStack.Tier == tier })...)
	})
}

// held tells that the part is inside the cluster.
func (p *Part) held() bool {
	return p.kind == nil || p.role == provider.RoleNodePool || p.role == provider.RoleAddons || p.kind.InStack.Tier == provider.Member
}

func (p *Part) failed() bool { return p.Err != nil }

func (p *Part) planned() bool { return p.reconciler != nil }

func (p *Part) goesWithCluster() bool { return p.kind.InStack.GoesWithCluster }

func (p *Part) present() bool { return p.binding.State == reconcile.StatePresent }

func (p *Part) absent() bool { return p.binding.State == reconcile.StateAbsent }

func (p *Part) hasSteps() bool { return len(p.plan.Steps()) > 0 }

// changesResource leaves out the steps of a dependent, such as a Secret.
func (p *Part) changesResource() bool {
	return slices.ContainsFunc(p.plan.Targets, func(t reconcile.TargetPlan) bool { return !t.Dependent && len(t.Steps) > 0 })
}

func (p *Part) disturbsNodes() bool {
	return slices.ContainsFunc(p.plan.Steps(), func(step reconcile.PlannedStep) bool { return step.Disruptive })
}

func (p *Part) removesNodes() bool {
	return slices.ContainsFunc(p.plan.Steps(), func(step reconcile.PlannedStep) bool {
		return step.Disruptive && slices.ContainsFunc(step.Changes, schema.Change.RemovesNodes)
	})
}

func not(test func(*Part) bool) func(*Part) bool { return func(p *Part) bool { return !test(p) } }

// Outcome is what the part's job did, or in check mode would do.
func (p *Part) Outcome() reconcile.Result {
	if p.reconciler == nil {
		return reconcile.Result{}
	}
	outcome := p.reconciler.Result()
	outcome.Changed = outcome.Changed && !p.binding.ServerDryRun
	if p.Skipped && p.hasSteps() {
		outcome.Objects = nil // they may be predictions
	}
	return outcome
}

// Facts is what the part's own module would say of its resources.
func (p *Part) Facts() jsondoc.Object {
	if p.kubeconfig != nil {
		return lo.Assign(p.kubeconfig.facts)
	}
	return p.kind.Facts(p.binding, p.Outcome())
}

// Validating tells that the server only checks the steps of every part.
func (s *Stack) Validating() bool { return s.cluster != nil && s.cluster.binding.ServerDryRun }

// warn returns a function that adds a warning to the part's result, and to the task's.
func (p *Part) warn(task func(string)) func(string) {
	return func(text string) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.Warnings = lo.Uniq(append(p.Warnings, text))
		task(text)
	}
}
