package gke

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// plannedUpgrade holds the versions that the last planned upgrade leads to.
type plannedUpgrade struct {
	master string
	pools  map[string]string
}

// Predict implements reconcile.Predictor.
func (c *cluster) Predict(ctx context.Context, observed reconcile.Observation, changes []schema.Change) (_ reconcile.Observation, err error) {
	if observed.Object = jsondoc.Clone(observed.Object); observed.Predicted {
		err = c.predictCreation(ctx, observed.Object)
	} else {
		observed.Object = c.predictUpdate(observed.Object, changes)
	}
	if slices.ContainsFunc(changes, schema.Change.DeletesOther) {
		observed.Object = withoutDefaultPool(observed.Object)
	}
	observed.Derived = deriveCluster(observed.Object)
	return observed, err
}

func (c *cluster) predictUpdate(live jsondoc.Object, changes []schema.Change) jsondoc.Object {
	changed := func(path string) bool {
		return slices.ContainsFunc(changes, func(change schema.Change) bool { return isAt(change, path) })
	}
	then := merged(Cluster.Fields(), lo.PickBy(c.desired, func(name string, _ any) bool { return changed(name) }), live)
	for _, pool := range poolsOf(then) {
		if changed("locations") {
			pool["locations"] = then["locations"]
		}
		if version := c.upgrade.pools[jsondoc.Text(pool["name"])]; changed("masterVersion") && c.upgradesPools && version != "" {
			pool["version"] = version
		}
		for path, setting := range inheritedSettings {
			if changed(path) && reaches(schema.Change{Field: Cluster.Fields().Find(path)}, live, then, pool) && jsondoc.Get(pool, setting.pool) != nil {
				jsondoc.Put(pool, setting.pool, jsondoc.Get(then, path))
			}
		}
	}
	if changed("masterVersion") {
		then["currentMasterVersion"] = c.upgrade.master
	}
	return then
}

// moved returns the sizes that a pool will have once the cluster has moved it to its predicted zones. A new zone starts like the others.
func (s zoneSizes) moved(pool jsondoc.Object) zoneSizes {
	zones := jsondoc.Strings(pool["locations"])
	if len(s) == 0 || len(s) != len(jsondoc.AsList(pool["instanceGroupUrls"])) || len(zones) == 0 {
		return s
	}
	return lo.Map(zones, func(zone string, _ int) zoneSize { return zoneSize{zone, lo.FirstOr(s.in([]string{zone}), s[0]).nodes} })
}

// predictCreation adds to the body of a creation what GKE chooses, as far as pools depend on it.
func (c *cluster) predictCreation(ctx context.Context, body jsondoc.Object) error {
	if body["locations"] == nil && c.isZonal() {
		body["locations"] = []any{c.Location}
	}
	err := c.predictVersion(ctx, body)
	if jsondoc.IsZero(body["nodePools"]) {
		body["nodePools"] = []any{jsondoc.Object{"name": defaultPool, "config": jsondoc.AsObject(body["nodeConfig"]), "initialNodeCount": body["initialNodeCount"]}}
	}
	body["nodePools"] = lo.Map(poolsOf(body), func(pool jsondoc.Object, _ int) any {
		defaults := jsondoc.Overlay(jsondoc.Object{"version": body["currentMasterVersion"], "status": "RUNNING"}, poolDefaults(pool, body))
		return jsondoc.Overlay(pool, defaults)
	})
	return err
}

// predictVersion works out a new cluster's channel and version. Without a channel, it joins REGULAR, or else the most mature one that has its version.
func (c *cluster) predictVersion(ctx context.Context, body jsondoc.Object) error {
	requested := jsondoc.Text(body["initialClusterVersion"])
	channels := []string{"STABLE", "REGULAR", "RAPID"}
	if channel := jsondoc.GetAs[string](body, channelPath); channel != "" || requested == "" || semver.IsAlias(requested) {
		channels = []string{cmp.Or(channel, "REGULAR")}
	}
	for _, channel := range channels {
		offered, err := c.catalog(ctx, channel)
		if err != nil {
			return unlessDenied(err)
		}
		version := offered.preferred
		if requested == semver.Latest {
			version = semver.Newest(offered.valid)
		} else if requested != "" && !semver.IsAlias(requested) {
			version = offered.pick(requested)
		}
		if version != "" {
			body["currentMasterVersion"] = version
			jsondoc.Put(body, channelPath, channel)
			return nil
		}
	}
	body["currentMasterVersion"] = requested // GKE judges a version that its list lacks
	return nil
}

// predictedCluster returns the forecast for the cluster that holds the pool.
func (p *pool) predictedCluster(ctx context.Context) (reconcile.Prediction[*cluster], bool) {
	return reconcile.PredictionOf(ctx, func(c *cluster) bool { return c.Holds(p) })
}

// observeIn takes the pool from its cluster's document, which holds all of it.
func (p *pool) observeIn(ctx context.Context, parent reconcile.Observation) (reconcile.Observation, error) {
	live := findPool(parent.Object, p.id)
	switch {
	case isAutopilot(parent.Object):
		return reconcile.Observation{}, errors.New("its cluster is an Autopilot one, where GKE manages the pools; take the pool out")
	case live == nil:
		return reconcile.Observation{Phase: reconcile.Absent}, nil
	}
	observed, err := observation(jsondoc.Clone(live), nil)
	if observed.Predicted = parent.Predicted; !observed.Phase.Changing() {
		return observed, err
	}
	// The document would never show the end of the work. It is brought up to date, since planning compares the two.
	if observed, err = p.observe(ctx, p.Path(p.segments()...)); observed.Object != nil {
		clear(live)
		maps.Copy(live, jsondoc.Clone(observed.Object))
	}
	return observed, err
}

// groupPrefixes returns how the names of a pool's VMs start, which is like those of its instance groups.
func groupPrefixes(pool jsondoc.Object) []string {
	return lo.FilterMap(jsondoc.Strings(pool["instanceGroupUrls"]), func(link string, _ int) (string, bool) {
		parts := schema.LinkParts(link)
		return strings.TrimSuffix(parts["instanceGroupManagers"], "grp"), slices.Contains(jsondoc.Strings(pool["locations"]), parts["zones"])
	})
}
