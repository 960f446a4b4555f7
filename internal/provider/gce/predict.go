package gce

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

func (c collection) sameAs(other collection) bool {
	return c.Location == other.Location && !google.ProjectsDiffer(c.Project, other.Project)
}

// predictedTemplates returns, by name, the forecast for the templates of the group's region.
func (g *group) predictedTemplates(ctx context.Context) map[string]reconcile.Observation {
	return lo.FilterSliceToMap(reconcile.Predictions[*template](ctx), func(p reconcile.Prediction[*template]) (string, reconcile.Observation, bool) {
		return p.Resource.name, p.Then, p.Resource.sameAs(g.templates())
	})
}

// observeTemplate reads a template of the group's region, or takes it from the forecast.
func (g *group) observeTemplate(ctx context.Context, name string) (reconcile.Observation, error) {
	if predicted, known := g.predictedTemplates(ctx)[name]; known {
		return predicted, nil
	}
	return g.templates().read(ctx, name)
}

// Predict implements reconcile.Predictor. Only the template matters to other resources.
func (g *group) Predict(_ context.Context, observed reconcile.Observation, changes []schema.Change) (reconcile.Observation, error) {
	if change, found := lo.Find(changes, func(c schema.Change) bool { return c.Path == "node_template" }); found && !observed.Predicted {
		observed.Object = lo.Assign(observed.Object, jsondoc.Object{"nodeTemplate": change.After})
	}
	return observed, nil
}

// withPredictedGroups replaces each live group that the forecast knows with what it will be, and adds those that will be created.
func (t *template) withPredictedGroups(ctx context.Context, groups []jsondoc.Object) []jsondoc.Object {
	for _, p := range reconcile.Predictions[*group](ctx) {
		if google.ProjectsDiffer(p.Resource.Project, t.Project) {
			continue
		}
		groups = slices.DeleteFunc(groups, func(live jsondoc.Object) bool {
			return live["name"] == p.Resource.name && locationOf(live) == p.Resource.Location
		})
		if p.Then.Object != nil {
			groups = append(groups, lo.Assign(p.Then.Object, p.Resource.NameFacts()))
		}
	}
	return groups
}

// withoutLeavingVMs takes off the nodes the VMs that the forecast's pools may give up. The apply looks again.
func withoutLeavingVMs(ctx context.Context, nodes []jsondoc.Object) []jsondoc.Object {
	leaving := lo.FlatMap(reconcile.Predictions[gcp.Tenant](ctx), func(p reconcile.Prediction[gcp.Tenant], _ int) []string { return p.Resource.Tenancy(p).Leaving })
	for _, node := range nodes {
		node["instances"] = lo.Reject(jsondoc.AsList(node["instances"]), func(link any, _ int) bool {
			return slices.ContainsFunc(leaving, func(prefix string) bool { return strings.HasPrefix(path.Base(jsondoc.Text(link)), prefix) })
		})
	}
	return nodes
}

// checkUnneeded refuses to delete a group that a pool of the forecast will run on.
func (g *group) checkUnneeded(ctx context.Context) error {
	for _, p := range reconcile.Predictions[gcp.Tenant](ctx) {
		if tenancy := p.Resource.Tenancy(p); tenancy.Group == g.name && (len(tenancy.Zones) == 0 || slices.Contains(tenancy.Zones, g.Location)) {
			return fmt.Errorf("the %s needs it; delete that too, or keep the group", p.Resource)
		}
	}
	return nil
}
