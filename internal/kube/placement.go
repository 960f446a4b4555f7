package kube

import (
	"fmt"
	"maps"
	"slices"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
)

const (
	hostnameLabel = "kubernetes.io/hostname"
	nameField     = "metadata.name"
)

// Taint is a node's taint, in Kubernetes' spelling.
type Taint struct{ Key, Value, Effect string }

func (t Taint) String() string { return fmt.Sprintf("%s=%s:%s", t.Key, t.Value, t.Effect) }

var cordonTaint = Taint{Key: "node.kubernetes.io/unschedulable", Effect: "NoSchedule"}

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

func (p pod) tolerates(t Taint) bool {
	return t.Effect == "PreferNoSchedule" || slices.ContainsFunc(p.Spec.Tolerations, func(each toleration) bool {
		byValue := each.Operator == "" || each.Operator == "Equal"
		return (each.Effect == "" || each.Effect == t.Effect) && (each.Key == "" || each.Key == t.Key) && (!byValue || each.Value == t.Value)
	})
}

func (p pod) untolerated(taints []Taint) (Taint, bool) {
	return lo.Find(taints, func(t Taint) bool { return !p.tolerates(t) })
}

// requests adds up what the pod's main containers ask for, which is the least that it needs.
func (p pod) requests() map[string]resource.Quantity {
	total := map[string]resource.Quantity{}
	for _, container := range p.Spec.Containers {
		for name, amount := range container.Resources.Requests {
			sum := total[name]
			sum.Add(amount)
			total[name] = sum
		}
	}
	return total
}

// misfit says what would keep the pod off a node even if that were empty, or returns "".
func (p pod) misfit(node Node) string {
	name := node.Metadata.Name
	if blamed, found := p.unmet(func(r requirement) bool { return !r.metBy(node) }); found {
		return fmt.Sprintf("they need %s, which %s does not meet", blamed, name)
	}
	if node.Spec.Unschedulable && !p.tolerates(cordonTaint) {
		return name + " is cordoned"
	}
	if blamed, found := p.untolerated(node.Spec.Taints); found {
		return fmt.Sprintf("they do not tolerate the taint %s of %s", blamed, name)
	}
	requests := p.requests()
	for _, kind := range slices.Sorted(maps.Keys(requests)) {
		if wanted, offered := requests[kind], node.Status.Allocatable[kind]; wanted.Cmp(offered) > 0 {
			return fmt.Sprintf("they request %s of %s, and %s has %s", &wanted, kind, name, &offered)
		}
	}
	return ""
}
