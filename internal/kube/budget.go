package kube

import (
	"context"
	"fmt"

	"github.com/samber/lo"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// budget is a PodDisruptionBudget.
type budget struct {
	Metadata metadata
	Spec     struct{ Selector *metav1.LabelSelector }
	Status   struct {
		ObservedGeneration                                               int64
		DisruptionsAllowed, CurrentHealthy, DesiredHealthy, ExpectedPods int
	}
}

func (s *Session) budgets(ctx context.Context) ([]budget, error) {
	return list[budget](ctx, s, ObjectRef{GroupVersion: "policy/v1", Resource: "poddisruptionbudgets"}, nil)
}

func (b budget) String() string { return "the PodDisruptionBudget " + b.Metadata.String() }

// covered returns those of the pods whose eviction the budget decides on.
func (b budget) covered(pods []pod) []pod {
	selector, err := metav1.LabelSelectorAsSelector(b.Spec.Selector)
	return lo.Filter(pods, func(p pod, _ int) bool {
		return err == nil && p.active() && p.Status.Phase != "Pending" && p.Metadata.Namespace == b.Metadata.Namespace && selector.Matches(labels.Set(p.Metadata.Labels))
	})
}

// checkBudgets refuses the budgets that would allow no eviction even with all of their pods healthy.
// One that only lacks healthy pods may get them on the new nodes, and draws a warning.
func checkBudgets(budgets []budget, pods []pod, warn func(string)) (refusals []string) {
	first := map[string]budget{}
	for _, b := range budgets {
		covered, status := b.covered(pods), b.Status
		for _, p := range covered {
			if other, twice := first[p.Metadata.UID]; twice {
				refusals = append(refusals, fmt.Sprintf("the pod %s is under both %s and %s, and Kubernetes evicts no such pod", p, other, b))
			}
			first[p.Metadata.UID] = b
		}
		switch held := lo.Filter(covered, func(p pod, _ int) bool { return p.ready() }); {
		case len(held) == 0 || status.DisruptionsAllowed > 0 || status.ObservedGeneration < b.Metadata.Generation:
		case status.DesiredHealthy >= status.ExpectedPods:
			refusals = append(refusals, fmt.Sprintf("%s allows no eviction of %s, because it needs %d healthy pods of %d; relax it, or add a replica",
				b, namePods(held), status.DesiredHealthy, status.ExpectedPods))
		default:
			warn(fmt.Sprintf("%s allows no eviction while only %d of its %d pods are healthy, so the drain may have to wait", b, status.CurrentHealthy, status.ExpectedPods))
		}
	}
	return refusals
}
