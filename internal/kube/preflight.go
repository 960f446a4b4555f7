package kube

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
)

// right is a verb on a resource, in all namespaces.
type right struct{ verb, group, resource, subresource string }

var drainRights = []right{
	{"list", "", "nodes", ""}, {"patch", "", "nodes", ""}, {"list", "", "pods", ""}, {"create", "", "pods", "eviction"},
	{"list", "policy", "poddisruptionbudgets", ""},
	{"get", "apps", "daemonsets", ""}, {"get", "apps", "replicasets", ""}, {"get", "apps", "statefulsets", ""},
}

// CheckRights asks the API server whether the caller may do all that a drain does. That changes nothing.
func (d *Drainer) CheckRights(ctx context.Context) error {
	var missing []string
	for _, r := range drainRights {
		var review struct{ Status struct{ Allowed bool } }
		attributes := jsondoc.Object{"verb": r.verb, "group": r.group, "resource": r.resource, "subresource": r.subresource}
		if err := d.post(ctx, ObjectRef{GroupVersion: "authorization.k8s.io/v1", Resource: "selfsubjectaccessreviews"}, "",
			jsondoc.Object{"spec": jsondoc.Object{"resourceAttributes": attributes}}, &review); err != nil {
			return fmt.Errorf("ask Kubernetes for the caller's rights: %w", err)
		}
		if !review.Status.Allowed {
			missing = append(missing, strings.TrimSuffix(r.verb+" "+r.resource+"/"+r.subresource, "/"))
		}
	}
	if missing != nil {
		return fmt.Errorf("the drain needs these Kubernetes rights in all namespaces, which the caller lacks: %s", strings.Join(missing, ", "))
	}
	return nil
}

// CheckPods reports at once all that would stop the drain of the nodes, as far as that can be known.
func (d *Drainer) CheckPods(ctx context.Context, nodes Nodes) error {
	pods, refusals, err := d.podsToEvict(ctx, nodes...)
	if err != nil {
		return err
	}
	for _, p := range pods {
		if blamed, pinned := p.pinnedTo(d.Pool, nodes); pinned && p.moves() {
			refusals = append(refusals, fmt.Sprintf("the pod %s can run only on this pool, because it needs %s; let it select a label that both pools have", p, blamed))
		}
	}
	// The evictions of an earlier run may have used a budget up for the moment.
	if len(nodes.noted(runningNote)) == 0 {
		budgets, err := d.budgets(ctx)
		if err != nil {
			return err
		}
		refusals = append(refusals, checkBudgets(budgets, pods, d.Env.Warn)...)
	}
	return refuse(refusals)
}

// CheckPlacement says which pods on the nodes fit no node outside the pool, or returns "". It explains that by a node of the successor.
func (d *Drainer) CheckPlacement(ctx context.Context, nodes Nodes, successor PoolLabels) (string, error) {
	pods, _, err := d.podsToEvict(ctx, nodes...)
	if err != nil {
		return "", err
	}
	all, err := list[Node](ctx, d.Session, nodeRef(""), nil)
	others := slices.DeleteFunc(all, d.Pool.mark)
	return some(lo.FilterMap(pods, func(p pod, _ int) (string, bool) {
		if !p.moves() || slices.ContainsFunc(others, func(node Node) bool { return p.misfit(node) == "" }) {
			return "", false
		}
		cause := "the new pool has no nodes"
		if node, found := lo.Find(others, successor.mark); found {
			cause = p.misfit(node)
		}
		return fmt.Sprintf("the pod %s fits no other node: %s", p, cause), true
	}), 5, "; "), err
}

func refuse(refusals []string) error {
	if len(refusals) == 0 {
		return nil
	}
	return errors.New("it cannot be drained:\n- " + some(refusals, 20, "\n- "))
}
