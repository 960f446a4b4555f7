package gce

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const (
	modePath = "autoscalingPolicy.mode"
	minPath  = "autoscalingPolicy.minNodes"
	maxPath  = "autoscalingPolicy.maxNodes"
)

func number(group jsondoc.Object, path string) int {
	return int(jsondoc.Number(jsondoc.Get(group, path)))
}

func autoscaled(desired, observed jsondoc.Object) bool {
	mode := jsondoc.Effective(desired, observed, modePath)
	return mode == "ON" || mode == "ONLY_SCALE_OUT"
}

func scalesIn(group jsondoc.Object) bool { return jsondoc.Get(group, modePath) == "ON" }

// removable counts the nodes that a group's autoscaler may take: those above its maximum, and the empty ones above its minimum.
func removable(group jsondoc.Object, empty int) (surplus, idle int) {
	if !scalesIn(group) {
		return 0, 0
	}
	size := number(group, "size")
	return max(0, size-number(group, maxPath)), min(empty, max(0, size-number(group, minPath)))
}

// AssessDisruption counts a policy as disruptive if it leaves the autoscaler more of today's nodes to remove.
func (g *group) AssessDisruption(ctx context.Context, changes []schema.Change, desired jsondoc.Object, observed reconcile.Observation) error {
	live := observed.Object
	after := lo.Assign(live, jsondoc.Object{"autoscalingPolicy": lo.Assign(jsondoc.AsObject(live["autoscalingPolicy"]), jsondoc.AsObject(desired["autoscalingPolicy"]))})
	exposes := func(empty int) (aboveMax, aboveMin bool, count int) {
		surplusBefore, idleBefore := removable(live, empty)
		surplus, idle := removable(after, empty)
		return surplus > surplusBefore, idle > idleBefore, max(surplus, idle)
	}
	empty := number(live, "size") // the worst case, which also stands for a caller who may not list nodes
	if aboveMax, aboveMin, _ := exposes(empty); !aboveMax && !aboveMin {
		return nil
	}
	if nodes, err := g.nodes(ctx, g.name); err == nil {
		empty = lo.CountBy(nodes, func(node jsondoc.Object) bool { return jsondoc.IsZero(node["instances"]) })
	} else if cloud.KindOf(err) != cloud.Denied {
		return err
	}
	aboveMax, aboveMin, count := exposes(empty)
	causes := map[string]bool{modePath: aboveMax || aboveMin, maxPath: aboveMax, minPath: aboveMin}
	for i, change := range changes {
		if causes[change.Field.Path()] {
			changes[i].Disruptive, changes[i].Effect = true, fmt.Sprintf("the autoscaler may remove %d of the %d nodes", count, number(live, "size"))
		}
	}
	return nil
}
