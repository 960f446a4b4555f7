package kube

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// metadata is the part of an object's metadata that a drain reads.
type metadata struct {
	Name, Namespace, UID string
	Generation           int64
	Labels, Annotations  map[string]string
	OwnerReferences      []metav1.OwnerReference
	DeletionTimestamp    string
}

func (m metadata) String() string { return strings.TrimPrefix(m.Namespace+"/"+m.Name, "/") }

type condition struct{ Type, Status, Reason, Message string }

type conditions []condition

func (c conditions) of(kind string) condition {
	return lo.FindOrElse(c, condition{}, func(each condition) bool { return each.Type == kind })
}

func (c conditions) ready() bool { return c.of("Ready").Status == "True" }

// nodeMetadata also tells who last set the node's cordon.
type nodeMetadata struct {
	metadata
	ManagedFields []managedFields
}

type managedFields struct {
	Manager  string
	FieldsV1 struct {
		Spec struct {
			Unschedulable *struct{} `json:"f:unschedulable"`
		} `json:"f:spec"`
	}
}

// Node is a Kubernetes node.
type Node struct {
	Metadata nodeMetadata
	Spec     struct {
		Unschedulable bool
		Taints        []Taint
	}
	Status struct {
		Conditions  conditions
		Allocatable map[string]resource.Quantity
		NodeInfo    struct{ KubeletVersion, ContainerRuntimeVersion string }
	}
}

// Nodes are sorted by name.
type Nodes []Node

// PoolLabels holds the labels by which a cloud marks the nodes of one pool. A node has at least one of them.
type PoolLabels map[string]string

func (p PoolLabels) mark(node Node) bool {
	return lo.SomeBy(lo.Entries(p), func(label lo.Entry[string, string]) bool {
		return label.Value != "" && node.Metadata.Labels[label.Key] == label.Value
	})
}

func nodeRef(name string) ObjectRef {
	return ObjectRef{GroupVersion: "v1", Resource: "nodes", Name: name}
}

// Nodes lists the nodes of a pool.
func (s *Session) Nodes(ctx context.Context, pool PoolLabels) (Nodes, error) {
	var nodes Nodes
	for _, key := range slices.Sorted(maps.Keys(pool)) {
		selector, err := labels.ValidatedSelectorFromSet(labels.Set{key: pool[key]})
		if err != nil {
			return nil, fmt.Errorf("select the pool's nodes: %w", err)
		}
		found, err := list[Node](ctx, s, nodeRef(""), url.Values{"labelSelector": {selector.String()}})
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, found...)
	}
	slices.SortFunc(nodes, func(a, b Node) int { return strings.Compare(a.Metadata.Name, b.Metadata.Name) })
	return slices.CompactFunc(nodes, func(a, b Node) bool { return a.Metadata.Name == b.Metadata.Name }), nil
}

// UnreadyNodes says which of the cluster's nodes are not Ready, or that all of those that the cloud counts are missing. Otherwise it returns "".
func (s *Session) UnreadyNodes(ctx context.Context, counted int) (string, error) {
	nodes, err := list[Node](ctx, s, nodeRef(""), nil)
	if err == nil && len(nodes) == 0 && counted > 0 {
		return fmt.Sprintf("Kubernetes shows no node, but the cloud counts %d", counted), nil
	}
	unready := lo.Reject(Nodes(nodes), func(node Node, _ int) bool { return node.Status.Conditions.ready() })
	if len(unready) == 0 {
		return "", err
	}
	return fmt.Sprintf("%d of %d nodes are not Ready: %s", len(unready), len(nodes), some(unready.names(), 5, ", ")), nil
}

func (n Nodes) names() []string {
	return lo.Map(n, func(node Node, _ int) string { return node.Metadata.Name })
}

// Schedulable returns the nodes that are not cordoned.
func (n Nodes) Schedulable() Nodes {
	return lo.Reject(n, func(node Node, _ int) bool { return node.Spec.Unschedulable })
}

// NotReady says how the nodes fall short of that many Ready ones, or that none takes pods. Otherwise it returns "".
func (n Nodes) NotReady(wanted int) string {
	ready, others := lo.FilterReject(n, func(node Node, _ int) bool { return node.Status.Conditions.ready() })
	switch {
	case len(ready) >= wanted && len(ready) > 0 && len(ready.Schedulable()) == 0:
		return "all of the new nodes are cordoned: " + some(ready.names(), 5, ", ")
	case len(ready) >= wanted:
		return ""
	}
	count := fmt.Sprintf("%d of %d nodes are Ready", len(ready), wanted)
	if len(others) == 0 {
		return count + "; the others have not joined the cluster"
	}
	status := others[0].Status.Conditions.of("Ready")
	return strings.Join(lo.Compact([]string{fmt.Sprintf("%s; %s is not", count, others[0].Metadata.Name), status.Reason, status.Message}), ": ")
}
