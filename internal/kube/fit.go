package kube

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// NodeTemplate holds the labels and taints that a pool's settings give its nodes. The cloud adds others.
type NodeTemplate struct {
	Labels map[string]string
	Taints []Taint
}

// OtherPool is a pool beside the one that is drained.
type OtherPool struct {
	Name     string
	Labels   PoolLabels
	Template NodeTemplate
}

// Surroundings says where the pods of a drained pool can go. Nodes of pools that it does not name count as they are.
type Surroundings struct {
	// Former is the template of the pool that is drained.
	Former    NodeTemplate
	Successor OtherPool
	// Coming holds the pools that may get nodes which Kubernetes does not show yet, and Leaving those that lose all of theirs.
	Coming, Leaving []OtherPool
}

// misfit judges a pod by a pool's template alone. Only a label that it or the drained pool's names is known to be there or not.
func (s Surroundings) misfit(p pod, pool OtherPool) string {
	node := Node{Metadata: nodeMetadata{metadata: metadata{Labels: lo.Assign(pool.Template.Labels, pool.Labels)}}}
	if blamed, found := p.unmet(func(r requirement) bool {
		return (node.Metadata.Labels[r.Key] != "" || lo.HasKey(s.Former.Labels, r.Key) && !lo.HasKey(pool.Labels, r.Key)) && !r.metBy(node)
	}); found {
		return fmt.Sprintf("they need %s; give the pool %s such a label", blamed, pool.Name)
	}
	if blamed, found := p.untolerated(pool.Template.Taints); found {
		return fmt.Sprintf("they do not tolerate the taint %s of the pool %s", blamed, pool.Name)
	}
	return ""
}

// mayFit finds a pool whose coming nodes might take the pod.
func (s Surroundings) mayFit(p pod) (OtherPool, bool) {
	return lo.Find(s.Coming, func(pool OtherPool) bool { return s.misfit(p, pool) == "" })
}

// Misfits holds, by the reason, the pods that no node outside their pool can take.
type Misfits map[string][]pod

func (m Misfits) lines() []string {
	return lo.Map(slices.Sorted(maps.Keys(m)), func(reason string, _ int) string {
		return fmt.Sprintf("no other node fits the pods %s: %s", namePods(m[reason]), reason)
	})
}

func (m Misfits) String() string { return some(m.lines(), 5, "; ") }

// NeedDevices tells that a pod asks for a device such as a GPU, which a node offers only once its driver is installed.
func (m Misfits) NeedDevices() bool {
	return slices.ContainsFunc(lo.Flatten(lo.Values(m)), func(p pod) bool {
		return lo.SomeBy(lo.Keys(p.requests()), func(name string) bool { return strings.Contains(name, "/") })
	})
}

// misfits finds the pods that fit none of the nodes, and for which explain has a reason.
func misfits(pods []pod, nodes Nodes, explain func(pod) string) Misfits {
	found := Misfits{}
	for _, p := range pods {
		if !p.moves() || slices.ContainsFunc(nodes, func(node Node) bool { return p.misfit(node) == "" }) {
			continue
		}
		if reason := explain(p); reason != "" {
			found[reason] = append(found[reason], p)
		}
	}
	return found
}

// otherNodes lists the nodes that stay.
func (d *Drainer) otherNodes(ctx context.Context, around Surroundings) (Nodes, error) {
	all, err := list[Node](ctx, d.Session, nodeRef(""), nil)
	return slices.DeleteFunc(all, func(node Node) bool {
		return d.Pool.mark(node) || slices.ContainsFunc(around.Leaving, func(pool OtherPool) bool { return pool.Labels.mark(node) })
	}), err
}

// CheckPlacement finds the pods on the nodes that fit no node which stays, once the successor has its nodes.
func (d *Drainer) CheckPlacement(ctx context.Context, nodes Nodes, around Surroundings) (Misfits, error) {
	pods, _, err := d.podsToEvict(ctx, nodes...)
	if err != nil {
		return nil, err
	}
	others, err := d.otherNodes(ctx, around)
	if err != nil {
		return nil, err
	}
	return misfits(pods, others, func(p pod) string {
		if pool, found := around.mayFit(p); found {
			d.Env.Warn(fmt.Sprintf("some pods can go only to the pool %s, which has no nodes yet. They are down until its autoscaler adds one, if one can hold them", pool.Name))
			return ""
		}
		if node, found := lo.Find(others, around.Successor.Labels.mark); found {
			return p.misfit(node)
		}
		return cmp.Or(around.misfit(p, around.Successor), fmt.Sprintf("the pool %s has no nodes; give it a size", around.Successor.Name))
	}), nil
}
