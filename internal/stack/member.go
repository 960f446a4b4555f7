package stack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Member is one stack of a fleet. Between its plan and its turn it holds only plain data, so that thousands fit in memory.
type Member struct {
	// ID names the stack. If it is empty, planning sets it to the cluster's place and name.
	ID string
	// Position is the stack's place in the task, for errors in its options.
	Position string
	// Project is what the options say before they are decoded. It only sets the order of reading.
	Project string
	// Bind is called once for the plan, and once more if the stack is applied.
	Bind    func() (*Stack, error)
	Options reconcile.Options
	// Reviewed keeps the stack within its first plan.
	Reviewed bool

	Outcome Outcome
	// PlanID is empty if the stack could not be planned.
	PlanID string
	Err    error
	// Invalid tells that Err is about the stack's options.
	Invalid bool
	// Skipped tells that the stack has work to do, and was not started.
	Skipped bool

	plan reconcile.Plan // only the targets that have steps
	// settled tells that applying the stack would neither write nor wait.
	settled bool
	// owns holds what no other stack may name, and uses the names of the parts outside its cluster, which others may share.
	owns []claim
	uses []string
}

// claim is something that belongs to one stack. One thing can have several keys.
type claim struct{ key, what string }

// HasSteps tells whether the stack's plan has anything for a reviewer to read.
func (m *Member) HasSteps() bool { return m.plan.NeedsReview() }

// Satisfies tells whether the stack's plan has that id or nothing to do.
func (m *Member) Satisfies(id string) bool { return m.PlanID == id || !m.HasSteps() }

// preview plans the stack as check mode does, which waits for no busy cluster.
func (m *Member) preview(ctx context.Context) (err error) {
	defer reconcile.Recover(&err)
	s, err := m.Bind()
	if m.Invalid = err != nil; m.Invalid {
		return err
	}
	m.ID = cmp.Or(m.ID, s.id())
	o := m.Options
	o.Mode = reconcile.ModeCheck
	plan, err := s.Plan(ctx, o)
	if err == nil {
		m.PlanID, m.plan = plan.ID(), plan.WithSteps()
	}
	if err == nil && !o.ExpectDrift { // a drift check has nothing to rehearse
		err = s.Apply(ctx)
	}
	m.Outcome, m.settled = s.Outcome(), len(m.plan.Targets) == 0 && !slices.ContainsFunc(s.Parts, (*Part).mayWait)
	m.owns, m.uses = s.claims(), lo.FlatMap(lo.Reject(s.Parts, func(p *Part, _ int) bool { return p.held() || p == s.cluster }), func(p *Part, _ int) []string { return p.resourceNames() })
	return err
}

// apply plans the stack again from fresh reads, and carries that out. shared names the resources that other stacks change too.
func (m *Member) apply(ctx context.Context, shared []string) (err error) {
	defer reconcile.Recover(&err)
	s, err := m.Bind()
	if err != nil {
		return err
	}
	plan, err := s.Plan(ctx, m.Options)
	if err == nil && m.Reviewed {
		err = m.checkReviewed(plan.WithSteps(), shared)
		s.restrict()
	}
	if err == nil {
		err = s.Apply(ctx)
	}
	m.Outcome = s.Outcome()
	return err
}

// checkReviewed refuses a plan that has changed while the stack waited for its turn. Other stacks may have done some of the work on what they share.
func (m *Member) checkReviewed(now reconcile.Plan, shared []string) error {
	isShared := func(t reconcile.TargetPlan, _ int) bool { return slices.Contains(shared, t.Name) }
	sharedNow, ownNow := lo.FilterReject(now.Targets, isShared)
	sharedThen, ownThen := lo.FilterReject(m.plan.Targets, isShared)
	wasReviewed := func(t reconcile.TargetPlan) bool { return slices.ContainsFunc(sharedThen, t.Within) }
	if (reconcile.Plan{Targets: ownNow}).Satisfies(reconcile.Plan{Targets: ownThen}.ID()) && lo.EveryBy(sharedNow, wasReviewed) {
		return nil
	}
	return fmt.Errorf("its plan changed while it waited for its turn, so it was left as it is. Plan again, and review this:\n%s", strings.TrimSpace(now.Details()))
}

// mayWait tells that a real run waits for the part, even if that has no steps.
func (p *Part) mayWait() bool {
	return len(p.binding.Conditions) > 0 || slices.ContainsFunc(p.plan.Targets, func(t reconcile.TargetPlan) bool { return t.Phase.Changing() })
}

// id is the provider, the place and the name of the cluster, or without one of the first part.
func (s *Stack) id() string {
	if len(s.Parts) == 0 {
		return ""
	}
	first := cmp.Or(s.cluster, s.Parts[0])
	ref := s.ref(first)
	link := schema.LinkParts(jsondoc.Text(first.binding.Resource.NameFacts()["name"]))
	role := lo.Ternary(first == s.cluster, "", string(first.role))
	return strings.Join(lo.Compact([]string{s.request.Provider.Name, cmp.Or(ref.Project, link["projects"]), ref.Location, role, cmp.Or(ref.Name, ref.ID)}), "/")
}

// claims returns the cluster, by its name and by the cloud's id, and the contexts that the stack keeps in kubeconfig files.
func (s *Stack) claims() (claims []claim) {
	if s.cluster == nil {
		return nil
	}
	cluster := "the " + s.cluster.binding.Resource.String()
	claims = append(claims, claim{cluster, cluster})
	if uid := s.cluster.observed.UID; uid != "" {
		claims = append(claims, claim{s.request.Provider.Name + " " + uid, cluster})
	}
	for _, p := range s.Parts {
		for _, target := range p.binding.Targets {
			if entry, isContext := target.Dependent.(interface{ Destination() string }); isContext && target.State == reconcile.StatePresent {
				claims = append(claims, claim{entry.Destination(), entry.Destination()})
			}
		}
	}
	return claims
}

// RequireKubeconfigFile refuses a kubeconfig that would only be returned.
func (s *Stack) RequireKubeconfigFile() error {
	if slices.ContainsFunc(s.parts(roleKubeconfig), func(p *Part) bool { return p.kubeconfig != nil && p.kubeconfig.Path == "" }) {
		return schema.OptionErrorf(s.request.Prefix+"kubeconfig.path", "is required in a fleet, whose result holds no credential")
	}
	return nil
}
