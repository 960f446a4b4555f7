package google

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"
	"google.golang.org/api/container/v1"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/schema"
)

// ClusterUpgradeInfo is what GKE knows of a cluster's support and upgrades.
type ClusterUpgradeInfo = container.ClusterUpgradeInfo

// FetchClusterUpgradeInfo reads that. As in Start, location is an escaped path.
func (c *Client) FetchClusterUpgradeInfo(ctx context.Context, location, cluster string) (*ClusterUpgradeInfo, error) {
	return callGKE(ctx, c, location+"/"+cloud.Path("clusters", cluster), func(api gkeLocations, name string) (*ClusterUpgradeInfo, error) {
		return api.Clusters.FetchClusterUpgradeInfo(name).Context(ctx).Do()
	})
}

// UpgradeOperation is an operation that upgrades a pool's nodes, or without a pool the cluster.
type UpgradeOperation struct {
	ID, Pool, Status      string
	ControlPlane, Aborted bool
}

// Running tells whether the operation has yet to end.
func (o UpgradeOperation) Running() bool { return o.Status != "DONE" }

// UpgradeOperations lists a cluster's, the oldest first.
func (c *Client) UpgradeOperations(ctx context.Context, location, cluster string) ([]UpgradeOperation, error) {
	reply, err := callGKE(ctx, c, location, func(api gkeLocations, name string) (*container.ListOperationsResponse, error) {
		return api.Operations.List(name).Context(ctx).Do()
	})
	if err != nil {
		return nil, err
	}
	all := lo.Compact(reply.Operations)
	slices.SortStableFunc(all, func(a, b *container.Operation) int { return strings.Compare(a.StartTime, b.StartTime) })
	return lo.FilterMap(all, func(o *container.Operation, _ int) (UpgradeOperation, bool) {
		target := schema.LinkParts(o.TargetLink)
		upgrade := UpgradeOperation{
			ID: path.Base(o.Name), Pool: target["nodePools"], Status: o.Status,
			ControlPlane: o.OperationType == "UPGRADE_MASTER", Aborted: o.Error != nil && o.Error.Code != 0 || o.StatusMessage != "",
		}
		return upgrade, target["clusters"] == cluster && slices.Contains([]string{"UPGRADE_MASTER", "UPGRADE_NODES", "AUTO_UPGRADE_NODES"}, o.OperationType)
	}), nil
}

// CancelOperation stops one of GKE's operations, and returns the wait for its end. That it then reports an error is no failure.
func (c *Client) CancelOperation(ctx context.Context, location, id string) (*cloud.Operation, error) {
	_, err := callGKE(ctx, c, location+"/"+cloud.Path("operations", id), func(api gkeLocations, name string) (*container.Empty, error) {
		return api.Operations.Cancel(name, &container.CancelOperationRequest{}).Context(ctx).Do()
	})
	if err != nil {
		return nil, err
	}
	return &cloud.Operation{ID: id, Poll: func(ctx context.Context) (cloud.Progress, error) {
		progress, err := c.pollGKE(ctx, location+"/"+cloud.Path("operations", id))
		progress.Failure = nil
		return progress, err
	}}, nil
}

// CompleteNodePoolUpgrade ends a blue-green upgrade's soak. GKE starts no operation for that, so it returns the upgrade's own.
func (c *Client) CompleteNodePoolUpgrade(ctx context.Context, location, cluster, pool, operation string) (*cloud.Operation, error) {
	_, err := callGKE(ctx, c, location+"/"+cloud.Path("clusters", cluster, "nodePools", pool), func(api gkeLocations, name string) (*container.Empty, error) {
		return api.Clusters.NodePools.CompleteUpgrade(name, &container.CompleteNodePoolUpgradeRequest{}).Context(ctx).Do()
	})
	if err != nil {
		return nil, err
	}
	return c.operation(Container, location, operation)
}

// RollbackNodePoolUpgrade undoes an upgrade that was cancelled or failed. GKE would ignore disruption budgets unless told not to.
func (c *Client) RollbackNodePoolUpgrade(ctx context.Context, location, cluster, pool string, respectPDB bool) (*cloud.Operation, error) {
	return c.startGKE(ctx, location, cloud.Path("clusters", cluster, "nodePools", pool), func(api gkeLocations, name string) (*container.Operation, error) {
		return api.Clusters.NodePools.Rollback(name, &container.RollbackNodePoolUpgradeRequest{RespectPdb: respectPDB}).Context(ctx).Do()
	})
}

// CompleteControlPlaneUpgrade takes the second step of an upgrade in two.
func (c *Client) CompleteControlPlaneUpgrade(ctx context.Context, location, cluster string) (*cloud.Operation, error) {
	return c.startGKE(ctx, location, cloud.Path("clusters", cluster), func(api gkeLocations, name string) (*container.Operation, error) {
		return api.Clusters.CompleteControlPlaneUpgrade(name, &container.CompleteControlPlaneUpgradeRequest{}).Context(ctx).Do()
	})
}
