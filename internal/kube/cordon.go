package kube

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// A drain notes on the nodes themselves what a later run needs to resume or undo it. The notes go with the nodes.
const (
	cordonedNote    = "cloudkube.clusters/cordoned"    // the drain made the node unschedulable
	autoscalingNote = "cloudkube.clusters/autoscaling" // the pool's autoscaling before the drain stopped it
	runningNote     = "cloudkube.clusters/running"     // how many pods each controller had running before this node's evictions
)

func (n Nodes) noted(notes ...string) Nodes {
	return lo.Filter(n, func(node Node, _ int) bool {
		return slices.ContainsFunc(notes, func(note string) bool { return node.Metadata.Annotations[note] != "" })
	})
}

// Annotated returns the nodes whose notes tell of a drain that has not ended. The running counts outlast a failed one.
func (n Nodes) Annotated() Nodes { return n.noted(cordonedNote, autoscalingNote) }

// Cordoned returns the nodes that a drain has cordoned, and that no one has uncordoned since, even to cordon them again.
func (n Nodes) Cordoned() Nodes {
	return lo.Filter(n.noted(cordonedNote), func(node Node, _ int) bool {
		return node.Spec.Unschedulable && !slices.ContainsFunc(node.Metadata.ManagedFields, func(m managedFields) bool {
			return m.FieldsV1.Spec.Unschedulable != nil && m.Manager != userAgent
		})
	})
}

// abandoned tells that someone has lifted every cordon of a drain, so that its notes are void.
func (n Nodes) abandoned() bool { return len(n.noted(cordonedNote)) > 0 && len(n.Cordoned()) == 0 }

// Interrupted tells that a drain of the nodes has begun, and was neither undone nor given up.
func (n Nodes) Interrupted() bool { return len(n.Annotated()) > 0 && !n.abandoned() }

// Autoscaling returns what NoteAutoscaling has noted for an interrupted drain, or nil.
func (n Nodes) Autoscaling() jsondoc.Object {
	if !n.Interrupted() {
		return nil
	}
	return jsondoc.AsObject(jsondoc.ParseOrNil([]byte(lo.FirstOrEmpty(n.noted(autoscalingNote)).Metadata.Annotations[autoscalingNote])))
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
	if err := s.removeVoidNotes(ctx, nodes); err != nil {
		return err
	}
	return s.patchNodes(ctx, nodes, jsondoc.Object{autoscalingNote: jsondoc.Format(autoscaling)}, nil)
}

// Cordon makes the nodes unschedulable. Those that someone else has cordoned are left as they are.
func (s *Session) Cordon(ctx context.Context, nodes Nodes) error {
	if err := s.removeVoidNotes(ctx, nodes); err != nil {
		return err
	}
	return s.patchNodes(ctx, nodes.Schedulable(), jsondoc.Object{cordonedNote: "true"}, jsondoc.Object{"unschedulable": true})
}

// Uncordon undoes Cordon.
func (s *Session) Uncordon(ctx context.Context, nodes Nodes) error {
	return s.patchNodes(ctx, nodes.Cordoned(), jsondoc.Object{cordonedNote: nil}, jsondoc.Object{"unschedulable": nil})
}

// EndDrain removes the notes that Uncordon leaves, except the running counts: a rerun must not take a workload that this drain has harmed as it finds it.
func (s *Session) EndDrain(ctx context.Context, nodes Nodes) error {
	return s.patchNodes(ctx, nodes.Annotated(), jsondoc.Object{cordonedNote: nil, autoscalingNote: nil}, nil)
}

// RemoveNotes removes all of a drain's notes.
func (s *Session) RemoveNotes(ctx context.Context, nodes Nodes) error {
	return s.patchNodes(ctx, nodes.noted(cordonedNote, autoscalingNote, runningNote), jsondoc.Object{cordonedNote: nil, autoscalingNote: nil, runningNote: nil}, nil)
}

func (s *Session) removeVoidNotes(ctx context.Context, nodes Nodes) error {
	if !nodes.abandoned() {
		return nil
	}
	return s.RemoveNotes(ctx, nodes)
}
