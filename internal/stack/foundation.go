package stack

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/schema"
)

// beneathCluster returns the layers of a foundation, below its own.
func (b *binder) beneathCluster(kind *provider.Kind, own layer) []layer {
	place := provider.Ref{Project: schema.LinkParts(b.address.Name)["projects"], Location: cmp.Or(b.address.Location, b.request.Location)}
	// A longer name or a registered result has its own location.
	if name := own.args[kind.Address.Name]; jsondoc.AsObject(name) != nil || strings.Contains(jsondoc.Text(name), "/") {
		place.Location = ""
	}
	// Other clusters may stand on it too, so how this one is removed says nothing of it.
	inherited := lo.Map(b.inherited, func(l layer, _ int) layer {
		l.args = lo.OmitBy(l.args, func(key string, _ any) bool { return slices.Contains(removalOptions, schema.SnakeCase(key)) })
		return l
	})
	return slices.Concat([]layer{own}, inherited, []layer{{args: kind.Address.Options(place)}})
}

// introduceCluster shows the cluster to the foundations that are planned together with it.
func (s *Stack) introduceCluster() {
	for _, p := range s.tier(provider.Foundation) {
		if carrier, carries := p.binding.Resource.(provider.Carrier); carries && len(p.binding.Targets) > 0 && len(s.cluster.binding.Targets) > 0 {
			carrier.Carry(s.cluster.binding.Targets[0])
		}
	}
}

// turns makes a stage of each step that must alternate with another part's, as the upgrades of a cluster and its foundation do.
func (s *Stack) turns() (stages []stage) {
	for _, p := range s.Parts {
		for _, step := range p.plan.Steps() {
			if step.Turn != 0 {
				stages = append(stages, stage{parts: []*Part{p}, turn: step})
			}
		}
	}
	slices.SortFunc(stages, func(a, b stage) int { return a.turn.Turn - b.turn.Turn })
	return stages
}

// Alternates tells that parts take turns, so that a list of each one's steps does not show their order.
func (s *Stack) Alternates() bool { return slices.ContainsFunc(s.stages, stage.isTurn) }
