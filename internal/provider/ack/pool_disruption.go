package ack

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const driftPath = "management.drift_enabled"

// AssessDisruption implements reconcile.DisruptionAssessor.
func (p *pool) AssessDisruption(_ context.Context, changes []schema.Change, desired jsondoc.Object, observed reconcile.Observation) error {
	for i, change := range changes {
		if change.Field.Disrupts == schema.ByNodes || change.Disruptive {
			changes[i].Effect = lo.Ternary(nodeCount(observed.Object) > 0, p.effectOf(change, changes, desired, observed.Object), "")
			changes[i].Disruptive = changes[i].Effect != ""
		}
	}
	return nil
}

// effectOf says what one of the changes does to the pool's nodes, or returns "".
func (p *pool) effectOf(change schema.Change, changes []schema.Change, desired, live jsondoc.Object) string {
	nodes := nodeCount(live)
	surplus := func(limit string) int { return nodes - int(jsondoc.Number(jsondoc.Effective(desired, live, limit))) }
	switch change.Path {
	case sizePath:
		if surplus(sizePath) > 0 {
			return fmt.Sprintf("removes %d of its %d nodes", surplus(sizePath), nodes)
		}
	case autoscaledPath, minimumPath, maximumPath:
		// Each of them sends the maximum along, so the minimum counts where it changes alone.
		blamed := change.Path != minimumPath || !schema.HasPath(changes, autoscaledPath) && !schema.HasPath(changes, maximumPath)
		if blamed && jsondoc.Effective(desired, live, autoscaledPath) == true && surplus(maximumPath) > 0 {
			return fmt.Sprintf("removes the %d of its %d nodes that are above the maximum", surplus(maximumPath), nodes)
		}
	case taintsPath:
		// Every taint is sent again, and ACK does not show whether the nodes have an older one yet.
		if keys := evictingTaints(change.After); keys != "" && p.options.UpdateNodes {
			return fmt.Sprintf("evicts from its %d nodes the pods that do not tolerate %s; update_nodes: false leaves those nodes alone", nodes, keys)
		}
	case versionPath:
		if older := p.olderNodes[p.poolID]; len(older) > 0 && kubeletVersion(live) == p.controlPlaneVersion() {
			return fmt.Sprintf("upgrades %d of its %d nodes: %s", len(older), nodes, strings.Join(older, ", "))
		}
		return fmt.Sprintf("upgrades its %d nodes", nodes)
	case rollPath:
		return p.outdated.effect(nodes)
	case unconfiguredPath:
		return fmt.Sprintf("restarts the kubelet or the runtime on the %d of its %d nodes that lack node_config", len(p.unconfigured), nodes)
	case driftPath:
		if change.After == true && jsondoc.Get(live, autoModePath) == true {
			return fmt.Sprintf("replaces those of its %d nodes that differ from the pool", nodes)
		}
	default:
		if change.Field.Disrupts == schema.Restarts {
			// What was sent before is only recorded.
			return lo.Ternary(p.receipts.wasSent(change.Field), "", fmt.Sprintf("restarts the kubelet or the runtime on its %d nodes", nodes))
		}
		if rotates(live) {
			return fmt.Sprintf("replaces its %d nodes, because the pool is in auto mode", nodes)
		}
	}
	return ""
}

func evictingTaints(taints any) string {
	return strings.Join(lo.FilterMap(jsondoc.Objects(taints), func(taint jsondoc.Object, _ int) (string, bool) {
		return jsondoc.Text(taint["key"]), taint["effect"] == "NoExecute"
	}), ", ")
}

// rotates tells whether ACK replaces the pool's nodes when they no longer match its settings.
func rotates(live jsondoc.Object) bool {
	return jsondoc.Get(live, autoModePath) == true && jsondoc.Get(live, driftPath) != false
}

// warnOfReach says what a user may not expect of a change.
func (p *pool) warnOfReach(change schema.Change, live jsondoc.Object) {
	switch path := change.Path; {
	case change.Disruptive && (path == sizePath || strings.HasPrefix(path, "auto_scaling.")):
		p.warn("ACK chooses the nodes that a smaller pool loses, and may not drain them; to have them drained, remove them with ali_cs_node first")
		p.warnOfSubscription(live)
	case path == labelsPath:
		if keys := evictingTaints(jsondoc.Effective(p.given, live, taintsPath)); keys != "" && p.options.UpdateNodes && nodeCount(live) > 0 {
			p.warn("update_nodes may also put the pool's NoExecute taints on nodes that lack them, which evicts pods: " + keys)
		}
	case change.Disruptive || path == sizePath || path == taintsPath:
	case slices.Contains(rolledPaths, path): // the nodes that differ are counted, or rolled
	case strings.HasPrefix(path, "scaling_group.") || strings.HasPrefix(path, "kubernetes_config."):
		p.warn(path + " reaches new nodes only; those that run keep their setting")
	}
}

// warnOfSubscription is for a pool that is about to lose nodes.
func (s *clusterScope) warnOfSubscription(live jsondoc.Object) {
	if jsondoc.Get(live, chargePath) == prePaid && nodeCount(live) > 0 {
		s.warn(fmt.Sprintf("the nodes of the pool %s are on a subscription, so ACK does not release those that go, and they are still billed; release them in ECS",
			jsondoc.Get(live, poolNamePath)))
	}
}

// warnOfAttached is for a pool that is about to be deleted.
func (p *pool) warnOfAttached(ctx context.Context, live jsondoc.Object) error {
	if nodeCount(live) == 0 {
		return nil
	}
	nodes, err := p.Nodes(ctx, p.id, jsondoc.Object{"nodepool_id": p.poolID})
	if err != nil {
		return p.doWithout(ctx, err)
	}
	p.noteAttached(ctx, live, nodes)
	return nil
}
