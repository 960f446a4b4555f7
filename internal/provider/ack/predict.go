package ack

import (
	"cmp"
	"context"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// unknownEndpoint stands for an address that ACK is yet to choose.
const unknownEndpoint = "https://not-known-yet.invalid"

// Predict implements reconcile.Predictor. Its parts depend on the cluster's version and its endpoints.
func (c *cluster) Predict(_ context.Context, observed reconcile.Observation, changes []schema.Change) (reconcile.Observation, error) {
	then := jsondoc.Clone(observed.Object)
	public, private := endpoints(then)
	for _, change := range changes {
		switch change.Path {
		case "endpoint_public_access":
			public = lo.Ternary(change.After == true, unknownEndpoint, "")
		case "kubernetes_version":
			then["current_version"] = lo.Ternary[any](observed.Predicted, then["kubernetes_version"], c.upgrade.target)
		}
	}
	then["master_url"] = jsondoc.Format(jsondoc.Object{"api_server_endpoint": public, "intranet_api_server_endpoint": cmp.Or(private, unknownEndpoint)})
	observed.Object = then
	return observed, nil
}

// adoptForecast makes the scope see its cluster as the forecast has it, and tells whether it has one.
func (s *clusterScope) adoptForecast(ctx context.Context) bool {
	p, known := reconcile.PredictionOf(ctx, func(c *cluster) bool { return c.is(s) })
	if s.forecast = nil; known {
		s.id, s.last, s.forecast = p.Resource.id, p.ForParts(), &p
		s.tornDown = p.Then.Phase == reconcile.Absent
	}
	return known
}

// unborn tells that the cluster exists only in the forecast.
func (s *clusterScope) unborn() bool { return s.last.Predicted }

// willUpgrade tells that the forecast has the cluster on another version than ACK knows.
func (s *clusterScope) willUpgrade() bool {
	return s.forecast != nil && !s.unborn() && s.last.Object["current_version"] != s.forecast.Now.Object["current_version"]
}

// catalogueTarget describes the cluster to the catalogue's calls: by its id, or by what it will be.
func (s *clusterScope) catalogueTarget(ctx context.Context) (jsondoc.Object, error) {
	if !s.unborn() && !s.willUpgrade() {
		return jsondoc.Object{"cluster_id": s.id}, nil
	}
	return s.describeToCatalogue(ctx, s.last.Object, jsondoc.Text(s.last.Object["current_version"]))
}

// predictInstance returns the add-on as the creation of its cluster will install it: because that lists it, or by default.
func (a *addon) predictInstance(ctx context.Context) (reconcile.Observation, error) {
	requested := jsondoc.Find(jsondoc.Objects(a.last.Object["addons"]), "name", cmp.Or(networkAddons[a.addonName], a.addonName))
	entry, err := a.entryOrLatest(ctx, jsondoc.Text(requested["version"]))
	byDefault := entry["install_by_default"] == true && networkAddons[a.addonName] == ""
	if err != nil || entry == nil || requested["disabled"] == true || requested == nil && !byDefault {
		return reconcile.Observation{Phase: reconcile.Absent}, err
	}
	return reconcile.Observation{
		Phase: reconcile.Ready, Predicted: true, Derived: jsondoc.Object{"config": jsondoc.Clone(jsondoc.AsObject(requested["config"]))},
		Object: jsondoc.Object{"name": a.addonName, "version": entry["version"], "config": jsondoc.Format(jsondoc.Clone(jsondoc.AsObject(requested["config"])))},
	}, nil
}

// predictNested returns the pool as the creation of its cluster will make it, if that lists it.
func (p *pool) predictNested() reconcile.Observation {
	nested := jsondoc.Find(jsondoc.Objects(p.last.Object["nodepools"]), poolNamePath, p.options.name)
	if nested == nil {
		return reconcile.Observation{Phase: reconcile.Absent}
	}
	live := jsondoc.AsObject(jsondoc.Overlay(nested, jsondoc.MustParseYAML(serverDefaults)["NodePool"]))
	return reconcile.Observation{Phase: reconcile.Ready, Predicted: true, Object: live, Derived: jsondoc.Object{"name": p.options.name}}
}

// describeToCatalogue returns the query that stands for a cluster of that version, or for "" of the newest.
func (s *clusterScope) describeToCatalogue(ctx context.Context, cluster jsondoc.Object, version string) (jsondoc.Object, error) {
	if version == "" {
		versions, err := s.offered(ctx, cluster, "")
		if err != nil {
			return nil, err
		}
		version = semver.Newest(versions)
	}
	return jsondoc.Object{
		"region_id": s.Region, "cluster_type": cluster["cluster_type"], "cluster_version": version,
		"profile": cmp.Or(jsondoc.Text(cluster["profile"]), "Default"), "cluster_spec": cmp.Or(jsondoc.Text(cluster["cluster_spec"]), basicSpec),
	}, nil
}
