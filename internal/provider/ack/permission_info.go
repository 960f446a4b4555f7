package ack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
)

type permissionQuery struct {
	User   userOption    `option:",squash"`
	Parent parentOptions `option:",squash"`
	// everywhere tells that the task names no cluster.
	everywhere bool
}

func (q *permissionQuery) Validate(d options.Decoded) (err error) {
	if q.everywhere = q.Parent.ClusterID == nil && q.Parent.ClusterName == "" && !d.Empty["cluster_name"]; q.everywhere {
		q.Parent.scope, err = newClusterScope(d.Env, q.Parent.Cloud, nil, "")
	} else {
		err = q.Parent.validate(d.Env)
	}
	return errors.Join(q.User.validate(), err)
}

func (q *permissionQuery) String() string {
	if q.everywhere {
		return "grants of " + q.User.id
	}
	return fmt.Sprintf("grants of %s on %s", q.User.id, q.Parent.scope)
}

// grants lists those that reach the task's cluster, as a grant on all clusters does, in a fixed order.
func (q *permissionQuery) grants(ctx context.Context) ([]alibaba.Grant, error) {
	s := q.Parent.scope
	if !q.everywhere {
		if found, err := s.existsOrWarn(ctx); !found {
			return nil, err
		}
	}
	grants, err := s.Grants(ctx, q.User.id)
	slices.SortStableFunc(grants, func(a, b alibaba.Grant) int {
		return cmp.Or(cmp.Compare(a.ClusterID, b.ClusterID), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Role, b.Role))
	})
	return slices.DeleteFunc(grants, func(g alibaba.Grant) bool { return !q.everywhere && g.ClusterID != "" && g.ClusterID != s.id }), err
}

func (q *permissionQuery) List(ctx context.Context) ([]reconcile.Observation, error) {
	grants, err := q.grants(ctx)
	return lo.Map(grants, func(g alibaba.Grant, _ int) reconcile.Observation {
		facts := lo.Assign(grantFacts(q.User.id, g), jsondoc.Object{"role_type": g.Scope()})
		if g.Namespace == "" {
			delete(facts, "namespace") // so that a task can take the entry, since it refuses a null
		}
		return reconcile.Observation{Phase: reconcile.Ready, Object: facts}
	}), err
}

// Export makes a task of each grant that the user has on the cluster itself.
func (q *permissionQuery) Export(ctx context.Context) ([]provider.ExportedTask, error) {
	s := q.Parent.scope
	if err := s.mustExist(false)(ctx); err != nil {
		return nil, err
	}
	grants, err := q.grants(ctx)
	var tasks []provider.ExportedTask
	for _, g := range grants {
		switch {
		case g.Owner: // it comes with the cluster
		case g.ClusterID == "":
			s.warn(fmt.Sprintf("%s has the %s on all clusters, which no task manages, so that is left out", q.User.id, describeRole(g)))
		default:
			given := lo.PickByKeys(grantFacts(q.User.id, g), []string{"role_name", "namespace", "is_custom", "is_ram_role"})
			given = lo.OmitBy(given, func(_ string, value any) bool { return jsondoc.IsZero(value) })
			tasks = append(tasks, provider.ExportedTask{Kind: Permission, Ref: s.ref(q.User.id), Options: given})
		}
	}
	return tasks, err
}
