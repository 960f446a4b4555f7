package compute

import (
	"slices"
	"time"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

// grace is how long a node from addNodes can be taken back, if no VM has used it.
const grace = 10 * time.Minute

func (n *node) spare(at time.Time) bool {
	return !n.addedAt.IsZero() && !n.used && at.Sub(n.addedAt) <= grace
}

func (s *Service) recordRemoval(g *resource, nodes []*node, at time.Time, cause string) {
	lost := slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return n.spare(at) })
	s.Disruptions.Record(g.path(), core.Removed, len(lost), cause)
}

// scaleIn is how many of a group's nodes its autoscaler may remove: those
// above maxNodes once they are empty, and the empty ones above minNodes.
type scaleIn struct{ surplus, idle int }

func (res *resource) scaleIn() scaleIn {
	if mode(res.doc) != "ON" {
		return scaleIn{}
	}
	above := func(limit string) int { return max(0, len(res.nodes)-doc.Int(res.doc, "autoscalingPolicy."+limit)) }
	return scaleIn{surplus: above("maxNodes"), idle: min(above("minNodes"), len(res.nodes)-res.occupied())}
}

// removalOrder returns the empty nodes and then the others, each newest first.
func (res *resource) removalOrder() []*node {
	var empty, occupied []*node
	for _, n := range slices.Backward(res.nodes) {
		if n.empty() {
			empty = append(empty, n)
		} else {
			occupied = append(occupied, n)
		}
	}
	return slices.Concat(empty, occupied)
}

// recordScaleIn records the nodes that a patch has newly left to the autoscaler.
func (s *Service) recordScaleIn(g *resource, before scaleIn, at time.Time) {
	after := g.scaleIn()
	var exposed []*node
	for i, n := range g.removalOrder() {
		if before.surplus <= i && i < after.surplus || before.idle <= i && i < after.idle {
			exposed = append(exposed, n)
		}
	}
	s.recordRemoval(g, exposed, at, "autoscalingPolicy")
}
