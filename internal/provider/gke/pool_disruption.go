package gke

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// AssessDisruption judges each change by the nodes that the pool has in each zone.
func (p *pool) AssessDisruption(ctx context.Context, changes []schema.Change, desired jsondoc.Object, observed reconcile.Observation) error {
	live, nodes := observed.Object, p.newCensus()
	if p.sizes != nil {
		nodes.sizes[jsondoc.Text(live["name"])] = p.sizes
	}
	after := merged(NodePool.Fields(), desired, live)
	p.sparesNodes = false
	for i := range changes {
		switch change := &changes[i]; {
		case isAt(*change, "nodeCount") && p.sizes != nil:
			change.Disruptive, change.Effect = resizing(p.sizes, lo.Without(jsondoc.Strings(live["locations"]), jsondoc.Strings(after["locations"])...), integer(change.After))
		case isAt(*change, "locations") && change.Disruptive:
			sizes, known := nodes.of(ctx, live)
			lost := sizes.in(lo.Without(jsondoc.Strings(live["locations"]), jsondoc.Strings(after["locations"])...))
			change.Disruptive, change.Effect = removal(lost.total(), lost, known)
		case isAt(*change, "autoscaling") && change.Field.Disrupts == schema.ByNodes:
			if was, is := maximumOf(live), maximumOf(after); !jsondoc.IsZero(change.After) && is.mayBeBelow(was) {
				sizes, known := nodes.of(ctx, live)
				change.Disruptive, change.Effect = removal(lo.Ternary(is.surplus(sizes) > was.surplus(sizes), is.surplus(sizes), 0), sizes, known)
			}
		case change.Disruptive && !isAt(*change, "nodeCount"):
			change.Disruptive = nodes.hasNodes(ctx, live)
			p.sparesNodes = !change.Disruptive
			if change.Disruptive && change.Field.Disrupts == schema.OnEviction {
				change.Effect = "evicts the pods that do not tolerate the new NoExecute taint"
			}
		}
	}
	return nodes.err
}

// resizing judges a new size for each zone. The zones that the task drops are gone by then.
func resizing(sizes zoneSizes, dropped []string, count int) (disruptive bool, effect string) {
	switch lost := sizes.above(count) - sizes.in(dropped).above(count); {
	case sizes.even():
		return lost > 0, ""
	case lost == 0:
		return false, sizes.String()
	default:
		return removal(lost, sizes, true)
	}
}

func removal(lost int, sizes zoneSizes, known bool) (disruptive bool, effect string) {
	switch {
	case !known:
		return true, uncounted
	case lost == 0:
		return false, ""
	}
	return true, fmt.Sprintf("%s (%s)", removes(lost), sizes)
}

// maximum is the autoscaler's upper limit on a pool.
type maximum struct {
	applies, total bool
	nodes          int
}

func maximumOf(pool jsondoc.Object) maximum {
	limits := jsondoc.AsObject(pool["autoscaling"])
	total := integer(limits["totalMaxNodeCount"])
	return maximum{applies: limits["enabled"] == true, total: total > 0, nodes: max(total, integer(limits["maxNodeCount"]))}
}

func (m maximum) mayBeBelow(other maximum) bool {
	return m.applies && (!other.applies || m.total && !other.total || m.nodes < other.nodes)
}

func (m maximum) surplus(sizes zoneSizes) int {
	switch {
	case !m.applies:
		return 0
	case m.total:
		return max(0, sizes.total()-m.nodes)
	}
	return sizes.above(m.nodes)
}
