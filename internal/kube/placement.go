package kube

import (
	"fmt"
	"maps"
	"slices"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
)

const (
	hostnameLabel = "kubernetes.io/hostname"
	nameField     = "metadata.name"
)

type taint struct{ Key, Value, Effect string }

var cordonTaint = taint{Key: "node.kubernetes.io/unschedulable", Effect: "NoSchedule"}

type toleration struct{ Key, Operator, Value, Effect string }

type requirement struct {
	Key, Operator string
	Values        []string
}

// nodeSelectorTerm matches a node that meets all of its requirements.
type nodeSelectorTerm struct{ MatchExpressions, MatchFields []requirement }

var operators = map[string]selection.Operator{
	"In": selection.In, "NotIn": selection.NotIn, "Exists": selection.Exists, "DoesNotExist": selection.DoesNotExist,
	"Gt": selection.GreaterThan, "Lt": selection.LessThan,
}

func (r requirement) String() string { return fmt.Sprintf("%s %s %v", r.Key, r.Operator, r.Values) }

// metBy leaves a requirement that it cannot read to the scheduler.
func (r requirement) metBy(node Node) bool {
	if r.Key == nameField {
		return slices.Contains(r.Values, node.Metadata.Name) == (r.Operator == "In")
	}
	parsed, err := labels.NewRequirement(r.Key, operators[r.Operator], r.Values)
	return err != nil || parsed.Matches(labels.Set(node.Metadata.Labels))
}

// alternatives returns the pod's node selector and required affinity as lists of requirements. A node must meet all of one list.
func (p pod) alternatives() [][]requirement {
	selector := lo.Map(slices.Sorted(maps.Keys(p.Spec.NodeSelector)), func(key string, _ int) requirement {
		return requirement{key, "In", []string{p.Spec.NodeSelector[key]}}
	})
	terms := p.Spec.Affinity.NodeAffinity.Required.NodeSelectorTerms
	if len(terms) == 0 {
		return [][]requirement{selector}
	}
	return lo.Map(terms, func(term nodeSelectorTerm, _ int) []requirement {
		return slices.Concat(selector, term.MatchExpressions, term.MatchFields)
	})
}

// unmet finds a requirement that rules the pod out, if every alternative has one.
func (p pod) unmet(rulesOut func(requirement) bool) (blamed requirement, found bool) {
	for _, alternative := range p.alternatives() {
		if blamed, found = lo.Find(alternative, rulesOut); !found {
			break
		}
	}
	return blamed, found
}

// pinnedTo finds the requirement by which the pod names the pool or its nodes, and no others.
func (p pod) pinnedTo(pool PoolLabels, nodes Nodes) (requirement, bool) {
	own := lo.MapValues(pool, func(value, _ string) []string { return []string{value} })
	own[nameField], own[hostnameLabel] = nodes.names(), lo.Map(nodes, func(node Node, _ int) string { return node.Metadata.Labels[hostnameLabel] })
	return p.unmet(func(r requirement) bool { return r.Operator == "In" && lo.Every(own[r.Key], r.Values) })
}

func (p pod) tolerates(t taint) bool {
	return t.Effect == "PreferNoSchedule" || slices.ContainsFunc(p.Spec.Tolerations, func(each toleration) bool {
		byValue := each.Operator == "" || each.Operator == "Equal"
		return (each.Effect == "" || each.Effect == t.Effect) && (each.Key == "" || each.Key == t.Key) && (!byValue || each.Value == t.Value)
	})
}

// misfit says which label or taint keeps the pod off a node, or returns "". Room and volumes are the scheduler's to judge.
func (p pod) misfit(node Node) string {
	if blamed, found := p.unmet(func(r requirement) bool { return !r.metBy(node) }); found {
		return fmt.Sprintf("it needs %s, which %s does not meet", blamed, node.Metadata.Name)
	}
	if node.Spec.Unschedulable && !p.tolerates(cordonTaint) {
		return node.Metadata.Name + " is unschedulable"
	}
	if blamed, found := lo.Find(node.Spec.Taints, func(t taint) bool { return !p.tolerates(t) }); found {
		return fmt.Sprintf("it does not tolerate the taint %s=%s:%s of %s", blamed.Key, blamed.Value, blamed.Effect, node.Metadata.Name)
	}
	return ""
}
