package kube

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
)

const (
	mirrorAnnotation = "kubernetes.io/config.mirror"
	daemonSetKind    = "DaemonSet"
)

type pod struct {
	Metadata metadata
	Spec     struct {
		NodeName     string
		NodeSelector map[string]string
		Affinity     struct {
			NodeAffinity struct {
				Required struct{ NodeSelectorTerms []nodeSelectorTerm } `json:"requiredDuringSchedulingIgnoredDuringExecution"`
			}
		}
		Tolerations []toleration
		Volumes     []volume
		Containers  []struct {
			Resources struct{ Requests map[string]resource.Quantity }
		}
	}
	Status struct {
		Phase             string
		Conditions        conditions
		ContainerStatuses []containerStatus
	}
}

type volume struct{ EmptyDir *struct{} }

type containerStatus struct {
	State struct {
		Waiting struct{ Reason, Message string }
	}
}

func podRef(namespace, name string) ObjectRef {
	return ObjectRef{GroupVersion: "v1", Resource: "pods", Namespace: namespace, Name: name}
}

func (p pod) String() string { return p.Metadata.String() }

func (p pod) finished() bool { return p.Status.Phase == "Succeeded" || p.Status.Phase == "Failed" }

func (p pod) terminating() bool { return p.Metadata.DeletionTimestamp != "" }

func (p pod) active() bool { return !p.finished() && !p.terminating() }

func (p pod) ready() bool { return p.active() && p.Status.Conditions.ready() }

// controller has no Kind for a pod that nothing manages.
func (p pod) controller() metav1.OwnerReference {
	return lo.FindOrElse(p.Metadata.OwnerReferences, metav1.OwnerReference{}, func(owner metav1.OwnerReference) bool { return lo.FromPtr(owner.Controller) })
}

// moves tells whether something will start the pod again on another node.
func (p pod) moves() bool {
	return p.active() && p.controller().Kind != "" && p.controller().Kind != daemonSetKind
}

func (p pod) unschedulable() bool {
	return p.Status.Conditions.of("PodScheduled").Reason == "Unschedulable"
}

// describeStart says how far a pod has come, and what holds it.
func (p pod) describeStart() string {
	state := lo.Ternary(p.Status.Phase == "Running", "not ready", p.Status.Phase)
	causes := lo.Map(p.Status.ContainerStatuses, func(c containerStatus, _ int) string { return cmp.Or(c.State.Waiting.Message, c.State.Waiting.Reason) })
	return strings.TrimSuffix(fmt.Sprintf("%s is %s: %s", p, state, cmp.Or(append(causes, p.Status.Conditions.of("PodScheduled").Message)...)), ": ")
}

// podsToEvict lists the pods on the nodes that kubectl drain --ignore-daemonsets would evict, and says why it would refuse any of them.
func (d *Drainer) podsToEvict(ctx context.Context, nodes ...Node) (pods []pod, refusals []string, err error) {
	for _, node := range nodes {
		onNode, err := list[pod](ctx, d.Session, podRef("", ""), url.Values{"fieldSelector": {fields.OneTermEqualSelector("spec.nodeName", node.Metadata.Name).String()}})
		if err != nil {
			return nil, nil, err
		}
		for _, p := range onNode {
			stays, refusal, err := d.judge(ctx, p)
			if err != nil {
				return nil, nil, err
			}
			if !stays {
				pods = append(pods, p)
			}
			if refusal != "" {
				refusals = append(refusals, fmt.Sprintf("the pod %s %s", p, refusal))
			}
		}
	}
	return pods, refusals, nil
}

// judge tells whether a pod stays on its node until that is deleted, or else which option its eviction needs.
func (d *Drainer) judge(ctx context.Context, p pod) (stays bool, refusal string, err error) {
	controller := p.controller()
	if controller.Kind == daemonSetKind && controller.APIVersion == "apps/v1" && !p.finished() {
		if stays, err = d.daemonSetExists(ctx, p.Metadata.Namespace, controller.Name); stays || err != nil {
			return stays, "", err
		}
		if !d.Options.Force {
			return false, "belongs to a DaemonSet that is gone; drain.force: true deletes it for good", nil
		}
	}
	switch {
	case lo.HasKey(p.Metadata.Annotations, mirrorAnnotation):
		return true, "", nil
	case p.finished():
		return false, "", nil
	}
	var reasons []string
	if !d.Options.DeleteEmptyDirData && slices.ContainsFunc(p.Spec.Volumes, func(v volume) bool { return v.EmptyDir != nil }) {
		reasons = append(reasons, "has an emptyDir volume; drain.delete_emptydir_data: true gives up its data")
	}
	if !d.Options.Force && controller.Kind == "" {
		reasons = append(reasons, "has no controller to start it again; drain.force: true deletes it for good")
	}
	return false, strings.Join(reasons, ". It also "), nil
}

func (d *Drainer) daemonSetExists(ctx context.Context, namespace, name string) (exists bool, err error) {
	ref := ObjectRef{GroupVersion: "apps/v1", Resource: "daemonsets", Namespace: namespace, Name: name}
	if !d.daemonSets[ref] {
		exists, err = d.get(ctx, ref, nil)
		d.daemonSets[ref] = exists
	}
	return d.daemonSets[ref], err
}

// some joins the first few of many lines, so that a message stays readable.
func some(lines []string, most int, separator string) string {
	if len(lines) > most {
		lines = append(slices.Clone(lines[:most]), fmt.Sprintf("and %d more", len(lines)-most))
	}
	return strings.Join(lines, separator)
}

func namePods(pods []pod) string {
	return some(lo.Map(pods, func(p pod, _ int) string { return p.String() }), 5, ", ")
}
