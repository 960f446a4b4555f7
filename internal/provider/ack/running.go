package ack

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/semver"
)

// meets tells whether a version is at least the minimum. A kubelet need not report its build.
func meets(version, minimum string) bool {
	return semver.AtLeast(version, minimum) || version != "" && !strings.Contains(version, "-") && !trails(version, minimum)
}

// kubeletVersion returns what ACK says of a pool, or "".
func kubeletVersion(pool jsondoc.Object) string {
	return bareVersion(jsondoc.Find(jsondoc.Objects(pool["node_components"]), "name", "kubelet")["version"])
}

// runningVersion returns the oldest version of a pool and its nodes, or "" if nothing tells.
// ACK reports one version for a pool, though an upgrade can pass over nodes. So Kubernetes is asked too, for some days after one.
func (s *clusterScope) runningVersion(ctx context.Context, pool jsondoc.Object, minimum string) (string, error) {
	id, oldest := jsondoc.GetAs[string](pool, poolIDPath), kubeletVersion(pool)
	s.olderNodes = lo.OmitByKeys(s.olderNodes, []string{id})
	if nodeCount(pool) == 0 || oldest != "" && !meets(oldest, minimum) {
		return oldest, nil
	}
	if oldest != "" {
		if lately, err := s.wasUpgradedLately(ctx); err != nil || !lately {
			return oldest, err
		}
	}
	nodes, _, err := s.kubeNodes(ctx, pool)
	for _, node := range nodes {
		version := bareVersion(node.Status.NodeInfo.KubeletVersion)
		if version != "" && (oldest == "" || trails(version, oldest)) {
			oldest = version
		}
		if version != "" && kubeletVersion(pool) != "" && trails(version, kubeletVersion(pool)) {
			s.olderNodes[id] = append(s.olderNodes[id], node.Metadata.Name)
		}
	}
	return oldest, err
}

func (s *clusterScope) wasUpgradedLately(ctx context.Context) (bool, error) {
	if s.upgradedLately == nil {
		tasks, err := s.Tasks(ctx, s.id)
		if err != nil && s.doWithout(ctx, err) != nil {
			return false, fmt.Errorf("list the cluster's tasks: %w", err)
		}
		s.upgradedLately = new(slices.ContainsFunc(tasks, isRecentUpgrade))
	}
	return *s.upgradedLately, nil
}

// kubeNodes reads a pool's nodes from Kubernetes, which alone knows the kubelet and the runtime of each.
// A controller may have no route there, or no rights. That draws a warning, and is not tried again.
func (s *clusterScope) kubeNodes(ctx context.Context, pool jsondoc.Object) (nodes kube.Nodes, known bool, err error) {
	const patience = 15 * time.Second
	if s.kubeUnreadable {
		return nil, false, s.warnOfFailedUpgrade(ctx, pool)
	}
	if time.Until(s.kubeContext.Expiry) < time.Minute {
		s.kubeContext, err = s.IssueKubeconfig(ctx, "")
	}
	if err == nil {
		limited, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		session := kube.Session{Env: s.env, Option: "the route to the cluster", Issue: func(context.Context) (kube.Context, error) { return s.kubeContext, nil }}
		if nodes, err = session.Nodes(limited, poolLabels(jsondoc.GetAs[string](pool, poolIDPath))); err == nil || ctx.Err() != nil {
			return nodes, err == nil, err
		}
	} else if err := s.doWithout(ctx, err); err != nil {
		s.kubeContext = kube.Context{}
		return nil, false, fmt.Errorf("get a credential for Kubernetes: %w", err)
	}
	s.kubeUnreadable = true
	s.warn(fmt.Sprintf("what each node runs could not be read from Kubernetes, so only what ACK says of its pool is checked: %v", err))
	return nil, false, s.warnOfFailedUpgrade(ctx, pool)
}

func poolLabels(id string) kube.PoolLabels {
	return kube.PoolLabels{"alibabacloud.com/nodepool-id": id, "node.alibabacloud.com/nodepool-id": id}
}
