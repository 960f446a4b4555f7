package kube

import (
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

// Successor is the pool that is to take the pods.
type Successor struct {
	Name     string
	Pool     PoolLabels
	Template NodeTemplate
	// Former is the template of the pool that is drained.
	Former NodeTemplate
}

// misfit judges a pod by the template alone. Only a label that either pool's settings name is known to be there or not.
func (s Successor) misfit(p pod) string {
	node := Node{Metadata: nodeMetadata{metadata: metadata{Labels: s.Template.Labels}}}
	if blamed, found := p.unmet(func(r requirement) bool {
		return (lo.HasKey(s.Template.Labels, r.Key) || lo.HasKey(s.Former.Labels, r.Key)) && !r.metBy(node)
	}); found {
		return fmt.Sprintf("they need %s; give the pool %s such a label", blamed, s.Name)
	}
	if blamed, found := p.untolerated(s.Template.Taints); found {
		return fmt.Sprintf("they do not tolerate the taint %s of the pool %s", blamed, s.Name)
	}
	return ""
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

// otherNodes lists the nodes outside the pool.
func (d *Drainer) otherNodes(ctx context.Context) (Nodes, error) {
	all, err := list[Node](ctx, d.Session, nodeRef(""), nil)
	return slices.DeleteFunc(all, d.Pool.mark), err
}

// CheckPlacement finds the pods on the nodes that fit no node outside the pool, once the successor has its nodes.
func (d *Drainer) CheckPlacement(ctx context.Context, nodes Nodes, successor Successor) (Misfits, error) {
	pods, _, err := d.podsToEvict(ctx, nodes...)
	if err != nil {
		return nil, err
	}
	others, err := d.otherNodes(ctx)
	return misfits(pods, others, func(p pod) string {
		if node, found := lo.Find(others, successor.Pool.mark); found {
			return p.misfit(node)
		}
		return fmt.Sprintf("the pool %s has no nodes; give it a size", successor.Name)
	}), err
}
