package kube

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/samber/lo"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// A drain notes on the nodes themselves what a later run needs to resume or undo it. The notes go with the nodes.
const (
	cordonedNote    = "cloudkube.clusters/cordoned"    // the drain made the node unschedulable, and no one else
	autoscalingNote = "cloudkube.clusters/autoscaling" // the pool's autoscaling before the drain stopped it
	runningNote     = "cloudkube.clusters/running"     // how many pods each controller had running before this node's evictions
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

// Node is a Kubernetes node.
type Node struct {
	Metadata metadata
	Spec     struct {
		Unschedulable bool
		Taints        []taint
	}
	Status struct{ Conditions conditions }
}

// Nodes are sorted by name.
type Nodes []Node

// PoolLabels holds the labels by which a cloud marks the nodes of one pool. A node has at least one of them.
type PoolLabels map[string]string

func (p PoolLabels) mark(node Node) bool {
	return lo.SomeBy(lo.Entries(p), func(label lo.Entry[string, string]) bool { return node.Metadata.Labels[label.Key] == label.Value })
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

func (n Nodes) names() []string {
	return lo.Map(n, func(node Node, _ int) string { return node.Metadata.Name })
}

func (n Nodes) noted(notes ...string) Nodes {
	return lo.Filter(n, func(node Node, _ int) bool {
		return slices.ContainsFunc(notes, func(note string) bool { return node.Metadata.Annotations[note] != "" })
	})
}

// Schedulable returns the nodes that are not cordoned.
func (n Nodes) Schedulable() Nodes {
	return lo.Reject(n, func(node Node, _ int) bool { return node.Spec.Unschedulable })
}

// Cordoned returns the nodes that a drain has cordoned.
func (n Nodes) Cordoned() Nodes { return n.noted(cordonedNote) }

// Touched returns the nodes on which a drain has left a note.
func (n Nodes) Touched() Nodes { return n.noted(cordonedNote, autoscalingNote, runningNote) }

// Autoscaling returns what NoteAutoscaling has noted, or nil.
func (n Nodes) Autoscaling() jsondoc.Object {
	return jsondoc.AsObject(jsondoc.ParseOrNil([]byte(lo.FirstOrEmpty(n.noted(autoscalingNote)).Metadata.Annotations[autoscalingNote])))
}

// NotReady says how the nodes fall short of that many Ready ones, or returns "".
func (n Nodes) NotReady(wanted int) string {
	ready, others := lo.FilterReject(n, func(node Node, _ int) bool { return node.Status.Conditions.ready() })
	if len(ready) >= wanted {
		return ""
	}
	count := fmt.Sprintf("%d of %d nodes are Ready", len(ready), wanted)
	if len(others) == 0 {
		return count + "; the others have not joined the cluster"
	}
	status := others[0].Status.Conditions.of("Ready")
	return strings.Join(lo.Compact([]string{fmt.Sprintf("%s; %s is not", count, others[0].Metadata.Name), status.Reason, status.Message}), ": ")
}

// patchNodes goes on past a node that fails, so that as many as possible are changed. A nil note is removed.
func (s *Session) patchNodes(ctx context.Context, nodes Nodes, notes, spec jsondoc.Object) (err error) {
	for _, name := range nodes.names() {
		failure := s.patch(ctx, nodeRef(name), jsondoc.Object{"metadata": jsondoc.Object{"annotations": notes}, "spec": lo.Assign(spec)})
		if failure != nil && cloud.KindOf(failure) != cloud.NotFound && err == nil {
			err = fmt.Errorf("node %s: %w", name, failure)
		}
		if errors.Is(failure, context.Canceled) || cloud.KindOf(failure) == cloud.Unreachable {
			break
		}
	}
	return err
}

// NoteAutoscaling keeps a pool's autoscaling on its nodes, for a later run that has to put it back.
func (s *Session) NoteAutoscaling(ctx context.Context, nodes Nodes, autoscaling jsondoc.Object) error {
	return s.patchNodes(ctx, nodes, jsondoc.Object{autoscalingNote: jsondoc.Format(autoscaling)}, nil)
}

// Cordon makes the nodes unschedulable. Those that someone else has cordoned are left as they are.
func (s *Session) Cordon(ctx context.Context, nodes Nodes) error {
	return s.patchNodes(ctx, nodes.Schedulable(), jsondoc.Object{cordonedNote: "true", runningNote: nil}, jsondoc.Object{"unschedulable": true})
}

// Uncordon undoes Cordon.
func (s *Session) Uncordon(ctx context.Context, nodes Nodes) error {
	return s.patchNodes(ctx, nodes.Cordoned(), jsondoc.Object{cordonedNote: nil, runningNote: nil}, jsondoc.Object{"unschedulable": nil})
}

// RemoveNotes removes what Uncordon leaves of a drain's notes.
func (s *Session) RemoveNotes(ctx context.Context, nodes Nodes) error {
	return s.patchNodes(ctx, nodes.Touched(), jsondoc.Object{autoscalingNote: nil, runningNote: nil}, nil)
}
