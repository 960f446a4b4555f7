package kube

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/samber/lo"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// workload is a controller, with how many of its pods were running and ready at one time.
type workload struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	UID       string `json:"uid"`
	Running   int    `json:"running"`
	Ready     int    `json:"ready"`
}

func (w workload) String() string { return fmt.Sprintf("the %s %s/%s", w.Kind, w.Namespace, w.Name) }

func workloadOf(p pod) workload {
	owner := p.controller()
	kind := owner.Kind
	if replicated[kind] != "" && owner.APIVersion != "apps/v1" {
		kind += "." + owner.APIVersion // an operator's kind of the same name
	}
	return workload{Kind: kind, Namespace: p.Metadata.Namespace, Name: owner.Name, UID: string(owner.UID)}
}

// replicated names the resources of the controllers that say how many pods they want.
var replicated = map[string]string{"ReplicaSet": "replicasets", "StatefulSet": "statefulsets"}

// workloadState is a workload as it is now.
type workloadState struct {
	workload
	// replicas is nil where the controller does not tell.
	replicas *int
	starting []pod
	failure  string // why the controller cannot create pods
}

// readWorkload counts a controller's pods. Those on the dead nodes only seem to run.
func (s *Session) readWorkload(ctx context.Context, w workload, dead []string) (workloadState, error) {
	state, query := workloadState{workload: w}, url.Values{}
	state.Running, state.Ready = 0, 0
	if resource := replicated[w.Kind]; resource != "" {
		var owner struct {
			Metadata metadata
			Spec     struct {
				Replicas int
				Selector *metav1.LabelSelector
			}
			Status struct{ Conditions conditions }
		}
		found, err := s.get(ctx, ObjectRef{GroupVersion: "apps/v1", Resource: resource, Namespace: w.Namespace, Name: w.Name}, &owner)
		if state.replicas = new(0); !found || owner.Metadata.UID != w.UID || owner.Metadata.DeletionTimestamp != "" {
			return state, err
		}
		state.replicas, state.failure = &owner.Spec.Replicas, owner.Status.Conditions.of("ReplicaFailure").Message
		if selector, err := metav1.LabelSelectorAsSelector(owner.Spec.Selector); err == nil {
			query.Set("labelSelector", selector.String())
		}
	}
	pods, err := list[pod](ctx, s, podRef(w.Namespace, ""), query)
	for _, p := range pods {
		if string(p.controller().UID) != w.UID || !p.active() || slices.Contains(dead, p.Spec.NodeName) {
			continue
		}
		if state.Running += lo.Ternary(p.Status.Phase == "Running", 1, 0); p.ready() {
			state.Ready++
		} else {
			state.starting = append(state.starting, p)
		}
	}
	return state, err
}

// shortOf says which successor the workload still lacks to be as it was before, or returns "".
// A controller that does not tell how many pods it wants is taken to want no more once it has had its time to start them.
func (now workloadState) shortOf(before workload, hadTime bool) string {
	wanted := lo.FromPtrOr(now.replicas, before.Running)
	switch {
	case now.Running >= min(before.Running, wanted) && now.Ready >= min(before.Ready, wanted):
		return ""
	case len(now.starting) > 0:
		return fmt.Sprintf("waiting for %s, whose pod %s", now.workload, lo.FindOrElse(now.starting, now.starting[0], pod.unschedulable).describeStart())
	case now.replicas == nil && hadTime:
		return ""
	case now.failure != "":
		return fmt.Sprintf("waiting for %s, which cannot create a pod: %s", now.workload, now.failure)
	}
	return fmt.Sprintf("waiting for %s to create a pod", now.workload)
}
