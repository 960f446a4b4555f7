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

// CheckPods reports at once all that would stop the drain of the nodes, as far as that is known without the successor's nodes.
func (d *Drainer) CheckPods(ctx context.Context, nodes Nodes, around Surroundings) error {
	pods, refusals, err := d.podsToEvict(ctx, nodes...)
	if err != nil {
		return err
	}
	others, err := d.otherNodes(ctx, around)
	if err != nil {
		return err
	}
	others = slices.DeleteFunc(others, around.Successor.Labels.mark)
	d.warnOfSideEffects(pods, others)
	refusals = append(refusals, misfits(pods, others, func(p pod) string {
		if blamed, pinned := p.pinnedTo(d.Pool, nodes); pinned {
			return fmt.Sprintf("they can run only on this pool, because they need %s; let them select a label that both pools have", blamed)
		}
		if _, found := around.mayFit(p); found {
			return ""
		}
		return around.misfit(p, around.Successor)
	}).lines()...)
	// The evictions of an earlier run may have used a budget up for the moment.
	if !nodes.Interrupted() || len(nodes.noted(runningNote)) == 0 {
		budgets, err := d.budgets(ctx)
		if err != nil {
			return err
		}
		refusals = append(refusals, checkBudgets(budgets, pods, d.Env.Warn)...)
	}
	return refuse(refusals)
}

func (d *Drainer) warnOfSideEffects(pods []pod, others Nodes) {
	if jobs := lo.Filter(pods, func(p pod, _ int) bool { return p.active() && p.controller().Kind == "Job" }); len(jobs) > 0 {
		d.Env.Warn("the drain evicts pods of Jobs, which lose their work, and fail if they may not retry: " + namePods(jobs))
	}
	if cordoned := others.Cordoned(); len(cordoned) > 0 {
		d.Env.Warn("a replacement that has not ended has these nodes cordoned: " + some(cordoned.names(), 5, ", "))
	}
}

func refuse(refusals []string) error {
	if len(refusals) == 0 {
		return nil
	}
	return errors.New("it cannot be drained:\n- " + some(refusals, 20, "\n- "))
}
