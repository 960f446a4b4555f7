package compute

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

type operation struct {
	core.Job
	target                   ID
	name, id, targetID, verb string
	requestID, user          string
}

// effect is what a write does at the time that its operation succeeds.
type effect func(at time.Time)

// planner checks a write.
type planner func(*request, *resource) (effect, error)

// change makes a handler of a call that changes an existing resource.
func (s *Service) change(verb string, plan planner) func(*request) (any, error) {
	return func(r *request) (any, error) {
		res, err := s.findIdle(r.id)
		if err != nil {
			return nil, err
		}
		apply, err := plan(r, res)
		if err != nil {
			return nil, err
		}
		return s.start(r, res, verb, apply, func() {}), nil
	}
}

// insert stores a resource at once. It goes again unless its operation succeeds.
func (s *Service) insert(r *request, res *resource) object {
	doc.Patch(res.doc, object{
		"kind": "compute#" + strings.TrimSuffix(r.id.collection, "s"), "id": s.newID(), "status": "READY",
		"creationTimestamp": timestamp(r.Now), "selfLink": r.id.link(), r.id.scopeKind(): gapi.ComputeRoot + r.id.scope(),
	})
	s.resources[r.id] = res
	return s.start(r, res, "insert", func(time.Time) {}, func() { delete(s.resources, r.id) })
}

func (s *Service) start(r *request, res *resource, verb string, apply effect, undo func()) object {
	op := &operation{
		target: r.id, id: s.newID(), targetID: doc.String(res.doc, "id"), verb: verb,
		requestID: r.query.Get("requestId"), user: r.Principal,
	}
	hash := doc.Hash(op.id)
	op.name = fmt.Sprintf("operation-%d-%s-%s-%s", r.Now.UnixMilli(), hash[:13], hash[13:21], hash[21:29])
	op.Job = r.StartJob(s.OperationTime, func() {
		res.nextTemplate = ""
		if op.Fault.Kind == core.FaultOperationError || op.Fault.Kind == core.FaultIgnore {
			undo()
			return
		}
		apply(op.End)
		res.scaleAt = op.End.Add(s.OperationTime)
	})
	s.operations = append(s.operations, op)
	return op.document(r.Now)
}

func (s *Service) running(id ID) *operation {
	for _, op := range s.operations {
		if !op.Done && op.target == id {
			return op
		}
	}
	return nil
}

func (op *operation) document(now time.Time) object {
	scope := gapi.ComputeRoot + op.target.scope()
	document := object{
		"kind": "compute#operation", "name": op.name, "id": op.id, "user": op.user,
		"operationType": "compute." + op.target.collection + "." + op.verb,
		"targetLink":    op.target.link(), "targetId": op.targetID, "status": "RUNNING", "progress": op.Steps(now, 100),
		"insertTime": timestamp(op.Start), "startTime": timestamp(op.Start),
		"selfLink": scope + "/operations/" + op.name, op.target.scopeKind(): scope,
	}
	if op.requestID != "" {
		document["clientOperationId"] = op.requestID
	}
	if !op.Done {
		return document
	}
	document["status"], document["endTime"] = "DONE", timestamp(op.End)
	if op.Fault.Kind == core.FaultOperationError {
		status, code, message := http.StatusServiceUnavailable, "INTERNAL_ERROR", "Internal error. Please try again."
		if op.target.collection == groups && (op.verb == "insert" || op.verb == "addNodes") {
			status, code, message = http.StatusForbidden, "QUOTA_EXCEEDED", "Quota 'CPUS' exceeded in region "+gapi.RegionOf(op.target.location)+"."
		}
		document["error"] = object{"errors": []any{object{"code": code, "message": cmp.Or(op.Fault.Message, message)}}}
		document["httpErrorStatusCode"], document["httpErrorMessage"] = status, strings.ToUpper(http.StatusText(status))
	}
	return document
}

func (s *Service) getOperation(r *request) (any, error) {
	for _, op := range s.operations {
		if op.name == r.id.name && op.target.scope() == r.id.scope() {
			return op.document(r.Now), nil
		}
	}
	return nil, notFound(r.id.path())
}

func (s *Service) listOperations(r *request) (any, error) {
	var items []object
	for _, op := range s.operations {
		if op.target.scope() == r.id.scope() {
			items = append(items, op.document(r.Now))
		}
	}
	reply, err := r.page("Operation", items)
	if err != nil {
		return nil, err
	}
	reply["kind"] = "compute#operationList"
	return reply, nil
}
