package kubetest

import (
	"net/http"
	"slices"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
)

// The annotations that steer a pod.
const (
	// ReadyAfter is a Go duration, or "never" for a pod that runs and is not Ready.
	ReadyAfter = "emulator/ready-after"
	// StopAfter is how long a deleted pod lingers: a Go duration, or "never".
	StopAfter = "emulator/stop-after"
	// Phase is Succeeded or Failed. The pod ends so when it would have turned Ready.
	Phase = "emulator/phase"
)

const (
	// podTime is how long a pod takes to start, and to stop.
	podTime = 100 * time.Millisecond
	never   = 100 * 365 * 24 * time.Hour

	running   = "Running"
	succeeded = "Succeeded"
	failed    = "Failed"
)

// pod is what the kubelet knows of a pod.
type pod struct {
	doc object
	// written is set once this version of the document has been answered.
	written bool
	// admitted is when it was first seen on a Ready node, and deleted when it was first seen deleted.
	admitted, deleted time.Time
}

func (p *pod) annotation(key string) string {
	value, _ := doc.Child(p.doc, "metadata.annotations")[key].(string)
	return value
}

func (p *pod) delay(key string) time.Duration {
	if p.annotation(key) == "never" {
		return never
	}
	if d, err := time.ParseDuration(p.annotation(key)); err == nil {
		return d
	}
	return podTime
}

func (p *pod) phase() string { return doc.String(p.doc, "status.phase") }

func ended(phase string) bool { return phase == succeeded || phase == failed }

func (p *pod) path() string {
	return "/api/v1/namespaces/" + doc.String(p.doc, "metadata.namespace") + "/pods/" + doc.String(p.doc, "metadata.name")
}

// start returns the write that a live pod needs now, and when to look again. Either may be zero.
func (p *pod) start(now time.Time) (*write, time.Time) {
	if p.admitted.IsZero() {
		p.admitted = now
	}
	runs, ready := p.admitted.Add(podTime), p.admitted.Add(p.delay(ReadyAfter))
	switch {
	case ended(p.phase()):
		return nil, time.Time{}
	case now.Before(runs) && runs.Before(ready):
		return nil, runs
	case now.Before(runs) && now.Before(ready):
		return nil, ready
	case now.Before(ready):
		return p.report(running, false, now), ready
	case ended(p.annotation(Phase)):
		return p.report(p.annotation(Phase), false, now), time.Time{}
	default:
		return p.report(running, true, now), time.Time{}
	}
}

// stop is start for a deleted pod.
func (p *pod) stop(now time.Time) (*write, time.Time) {
	if p.deleted.IsZero() {
		p.deleted = now
	}
	if end := p.deleted.Add(p.delay(StopAfter)); now.Before(end) {
		return p.report(p.phase(), false, now), end
	}
	return p.finish(now), time.Time{}
}

// finish ends a pod and then removes it. A Job waits for that last phase.
func (p *pod) finish(now time.Time) *write {
	if !ended(p.phase()) {
		return p.report(failed, false, now)
	}
	return &write{p, http.MethodDelete, p.path(), object{"gracePeriodSeconds": 0, "preconditions": object{"uid": doc.Get(p.doc, "metadata.uid")}}}
}

// report returns nil if the pod's status says so already.
func (p *pod) report(phase string, ready bool, now time.Time) *write {
	if p.phase() == phase && isReady(p.doc) == ready {
		return nil
	}
	own := []object{condition("Initialized", true, now), condition("ContainersReady", ready, now), condition("Ready", ready, now)}
	others := slices.DeleteFunc(doc.List[object](p.doc, "status.conditions"), func(old object) bool {
		return slices.ContainsFunc(own, func(c object) bool { return c["type"] == old["type"] })
	})
	status := object{"phase": phase, "conditions": append(own, others...), "containerStatuses": p.containerStatuses(phase, ready)}
	if !doc.Has(p.doc, "status.startTime") {
		status["startTime"] = timestamp(now)
	}
	return &write{p, http.MethodPatch, p.path() + "/status", object{
		"metadata": object{"resourceVersion": doc.Get(p.doc, "metadata.resourceVersion")}, "status": status,
	}}
}

func (p *pod) containerStatuses(phase string, ready bool) []object {
	state := object{"running": object{}}
	switch phase {
	case succeeded:
		state = object{"terminated": object{"exitCode": 0, "reason": "Completed"}}
	case failed:
		state = object{"terminated": object{"exitCode": 1, "reason": "Error"}}
	}
	var statuses []object
	for _, container := range doc.List[object](p.doc, "spec.containers") {
		statuses = append(statuses, object{"name": container["name"], "image": container["image"], "ready": ready, "state": state})
	}
	return statuses
}
