package ack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/reconcile"
)

type nodeQuery struct {
	InstanceIDs []string      `option:"instance_ids" aliases:"instances,instance_id" format:"lower"`
	NodeNames   []string      `option:"node_names" aliases:"node_name" format:"lower"`
	State       string        `option:"state" enum:"all,initial,running,failed,removing" default:"all"`
	Pool        poolOptions   `option:",squash"`
	Parent      parentOptions `option:",squash"`
}

func (q *nodeQuery) Validate(d options.Decoded) error {
	return errors.Join(q.Parent.validate(d.Env), q.Pool.validate(d), checkNodeNames(q.InstanceIDs, q.NodeNames))
}

func (q *nodeQuery) String() string { return "nodes of " + q.Parent.scope.String() }

func (q *nodeQuery) List(ctx context.Context) ([]reconcile.Observation, error) {
	s, filter := q.Parent.scope, jsondoc.Object{"state": q.State}
	if found, err := s.existsOrWarn(ctx); !found {
		return nil, err
	}
	if q.Pool.given() {
		pools, err := s.poolsNamed(ctx, "")
		live, notUnique := q.Pool.find(pools)
		if err := errors.Join(err, notUnique); err != nil {
			return nil, err
		}
		if filter["nodepool_id"] = jsondoc.Get(live, poolIDPath); live == nil {
			s.warn(fmt.Sprintf("the %s of %s was not found", &q.Pool, s))
			return nil, nil
		}
	}
	nodes, err := s.Nodes(ctx, s.id, filter)
	nodes = lo.FilterMap(nodes, func(node jsondoc.Object, _ int) (jsondoc.Object, bool) {
		return lo.Assign(node, jsondoc.Object{"name": node["node_name"]}), q.selects(node)
	})
	return reconcile.Observations(nodes, nodeObservation), err
}

// selects reads an empty list as no node, because the result is often what a later task removes.
func (q *nodeQuery) selects(node jsondoc.Object) bool {
	return q.InstanceIDs == nil && q.NodeNames == nil ||
		slices.Contains(q.InstanceIDs, jsondoc.Text(node["instance_id"])) || slices.Contains(q.NodeNames, strings.ToLower(jsondoc.Text(node["node_name"])))
}
