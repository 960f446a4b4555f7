package gce

import (
	"context"
	"errors"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/reconcile"
)

// allZones is how the other Google modules spell every location.
const allZones = "-"

type groupQuery struct {
	Zone         string `option:"zone" format:"link_name" profile:"zone,location"`
	IncludeNodes bool   `option:"include_nodes" default:"false"`
	query        `option:",squash"`
}

func (q *groupQuery) Validate(d options.Decoded) (err error) {
	if q.Zone != "" && q.Zone != allZones {
		return q.validate(d, "zone", q.Zone, "nodeGroups")
	}
	if d.Empty["zone"] {
		d.Warn("zone is empty, so it is read as not set, and all zones are listed")
	}
	q.Scope, err = q.Cloud.NewScope(d, allZones)
	q.Collection, q.resource = "zones", "nodeGroups"
	return errors.Join(q.readFilters(), err)
}

func (q *groupQuery) groups(ctx context.Context) ([]reconcile.Observation, error) {
	if q.Location != allZones {
		return q.query.List(ctx)
	}
	objects, unreachable, err := q.everywhere(ctx, q.parameters)
	if len(unreachable) > 0 {
		q.Warn("the list may be incomplete, because these zones did not answer: " + strings.Join(unreachable, ", "))
	}
	return q.named(objects), err
}

func (q *groupQuery) List(ctx context.Context) ([]reconcile.Observation, error) {
	found, err := q.groups(ctx)
	if !q.IncludeNodes {
		return found, err
	}
	for _, group := range found {
		zone := q.collection
		if zone.Location == allZones {
			zone.Location = locationOf(group.Object)
		}
		nodes, err := zone.nodes(ctx, jsondoc.Text(group.Object["name"]))
		if err != nil && cloud.KindOf(err) != cloud.NotFound {
			return nil, err
		}
		group.Object["nodes"] = append([]jsondoc.Object{}, nodes...)
	}
	return found, err
}
