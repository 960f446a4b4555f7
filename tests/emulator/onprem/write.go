package onprem

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
	"cloudkube/clusters/tests/emulator/schema"
)

// checkIdle refuses a write while the resource, its cluster or one of its pools is changing.
func (s *Service) checkIdle(res *resource) error {
	for _, other := range append(s.poolsOf(res), res, s.resources[res.cluster()]) {
		transient := slices.Contains([]string{"PROVISIONING", "RECONCILING", "STOPPING"}, doc.String(other.doc, "state"))
		if transient || doc.Bool(other.doc, "reconciling") || s.running(other.name) != nil {
			return busyWith(other)
		}
	}
	return nil
}

func (res *resource) checkEtag(etag string) error {
	if etag != "" && etag != res.etag() {
		return gapi.Aborted("The etag does not match the current one of " + res.name + ".")
	}
	return nil
}

// checkVacant refuses an id that is malformed or taken, and a pool whose cluster is not ready for it.
func (s *Service) checkVacant(r *request) error {
	if !r.kind.idPattern.MatchString(r.id) || gapi.IsUUID(r.id) {
		return gapi.Invalid("%s %q must match %s and not be a UUID.", r.kind.idParameter, r.id, r.kind.idPattern)
	}
	if s.resources[r.name()] != nil {
		return gapi.Exists(r.name())
	}
	if r.kind != pools {
		// Admin and user clusters share a location's ids.
		for _, k := range []*kind{admins, clusters} {
			if name := r.parent + "/" + k.collection + "/" + r.id; s.resources[name] != nil {
				return gapi.Exists(name)
			}
		}
		return nil
	}
	cluster, err := s.find(r.parent)
	if err != nil {
		return err
	}
	switch state := s.Get(cluster.name)["state"]; {
	case s.running(cluster.name) != nil:
		return s.checkIdle(cluster)
	case state != "RUNNING":
		return gapi.Precondition("Cluster %s is %s, not RUNNING.", cluster.name, state)
	}
	return nil
}

// takeIdentity removes the name and etag from a body, and checks the name against the URL's.
func (s *Service) takeIdentity(r *request) error {
	name := doc.String(r.body, "name")
	delete(r.body, "name")
	delete(r.body, "etag")
	if name != "" && withProject(name, s.projects.ID) != r.name() {
		return gapi.Invalid("name is immutable and must be %s.", r.name())
	}
	return nil
}

func (s *Service) create(r *request) (any, error) {
	r.id = cmp.Or(r.id, r.query.Get(r.kind.idParameter))
	if err := cmp.Or(s.checkVacant(r), s.takeIdentity(r)); err != nil {
		return nil, err
	}
	s.normalise(r.kind, r.body)
	if err := validate(r.kind, r.body); err != nil {
		return nil, err
	}
	if r.kind != pools {
		if err := s.checkNewVersion(r.kind, r.body, doc.String(r.body, "bareMetalVersion")); err != nil {
			return nil, err
		}
		doc.Default(r.body, object{adminUsers: []any{object{"username": r.Principal}}})
	}
	if err := s.checkNotInstalled(r); err != nil {
		return nil, err
	}
	res := s.newResource(r.kind, r.name(), r.body, r.Now)
	op := &operation{target: res, kind: "CREATE", verb: "create", nodes: len(machines(res.doc))}
	op.undo = func() { delete(s.resources, res.name) }
	op.succeed = func() { s.markRunning(op) }
	op.fail = func() {
		if op.Fault.Kind == core.FaultPreflight && !r.flag("allowPreflightFailure") {
			op.undo()
		}
		markFailed(op, "ERROR")
	}
	reply := s.start(r, op)
	if !op.dryRun {
		res.recordOnly = r.kind != pools && op.Fault.Kind == core.FaultPreflight
		s.resources[res.name] = res
	}
	return reply, nil
}

func (s *Service) newResource(k *kind, name string, document object, now time.Time) *resource {
	res := &resource{name: name, kind: k, doc: doc.Clone(document), strayPools: map[string]object{}, dead: map[string]bool{}}
	doc.Patch(res.doc, object{
		"name": name, "uid": gapi.UUID(s.newHash()), "state": "PROVISIONING", "createTime": timestamp(now), "updateTime": timestamp(now),
	})
	if k != pools {
		s.register(res)
	}
	return res
}

func markFailed(op *operation, state string) {
	op.target.doc["state"] = state
	doc.Set(op.target.doc, "status.errorMessage", op.message)
	doc.Set(op.target.doc, "status.conditions", conditions("STATE_FALSE", op))
	noteFailedChecks(op)
}

func noteFailedChecks(op *operation) {
	if op.Fault.Kind == core.FaultPreflight && op.target.kind != pools {
		op.target.doc["validationCheck"] = op.validationCheck()
	}
}

func (s *Service) patch(r *request) (any, error) {
	res := s.resources[r.name()]
	if res == nil {
		if r.flag("allowMissing") {
			return s.create(r)
		}
		return nil, notFound(r.name())
	}
	etag, _ := sent(r.Call, "etag").(string)
	if err := cmp.Or(s.takeIdentity(r), s.checkIdle(res), res.checkEtag(etag)); err != nil {
		return nil, err
	}
	paths, err := r.maskedPaths(s.accepted())
	if err != nil {
		return nil, err
	}
	overwrite := func(document object) object {
		for _, path := range paths {
			doc.Set(document, path, doc.Get(r.body, path))
		}
		s.normalise(r.kind, document)
		return document
	}
	next := overwrite(doc.Clone(res.doc))
	if err := cmp.Or(s.checkNotStalled(res, next), validate(r.kind, next)); err != nil {
		return nil, err
	}
	op := &operation{target: res, kind: "UPDATE", verb: "update", nodes: len(machines(next))}
	op.fail = func() { noteFailedChecks(op) }
	op.succeed = func() {
		s.judge(res, func() {
			res.dead = res.deadIn(overwrite(res.doc))
			s.markRunning(op)
		})
	}
	if r.kind != pools {
		if err := s.planClusterChange(op, next, slices.Contains(paths, "bareMetalVersion")); err != nil {
			return nil, err
		}
	}
	return s.start(r, op), nil
}

// maskedPaths returns the writable paths that a patch overwrites: without a mask, those of the body's values.
func (r *request) maskedPaths(accepted *schema.Schema) ([]string, error) {
	mask := r.query.Get("updateMask")
	if mask == "" {
		types().OmitZeros(r.kind.typeName, r.body)
		return leaves(r.kind.typeName, r.body), nil
	}
	names := strings.Split(mask, ",")
	if mask == "*" {
		names = nil
		for name := range accepted.Types[r.kind.typeName] {
			names = append(names, name)
		}
	}
	var paths []string
	for _, name := range names {
		path, field, known := accepted.Resolve(r.kind.typeName, name)
		if !known {
			return nil, gapi.Invalid("Invalid update mask: %q is not a field of %s.", name, r.kind.typeName)
		}
		if !field.ReadOnly && path != "name" && path != "etag" {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

// leaves returns the paths of a message's scalars, lists and maps.
func leaves(typeName string, message object) []string {
	var paths []string
	for key := range message {
		ref := types().Types[typeName][key].Ref
		if ref == "" {
			paths = append(paths, key)
			continue
		}
		for _, path := range leaves(ref, doc.Child(message, key)) {
			paths = append(paths, key+"."+path)
		}
	}
	return paths
}

// remove makes the handler of a delete or an unenroll.
func (s *Service) remove(verb string) func(*request) (any, error) {
	return func(r *request) (any, error) {
		res, err := s.find(r.name())
		if err != nil {
			if r.flag("allowMissing") {
				return object{"done": true, "response": emptyResponse()}, nil
			}
			return nil, err
		}
		if err := cmp.Or(s.checkIdle(res), res.checkEtag(r.query.Get("etag"))); err != nil {
			return nil, err
		}
		if len(s.poolsOf(res)) > 0 && !r.flag("force") {
			return nil, gapi.Precondition("Cluster %s has node pools: remove them first, or set force.", res.name)
		}
		if users := s.usersOf(res); len(users) > 0 {
			return nil, gapi.Precondition("Admin cluster %s has enrolled user clusters, such as %s: delete or unenroll them first.", res.name, users[0].name)
		}
		if err := checkDeletable(res); err != nil && verb == "delete" && !s.AdminUnreachable {
			return nil, err
		}
		if r.flag("validateOnly") {
			return object{}, nil
		}
		op := &operation{target: res, kind: "DELETE", verb: verb, ignoreErrors: r.flag("ignoreErrors")}
		if verb == "delete" && s.DeadBlocksDeletion && !op.ignoreErrors {
			op.obstacle = s.resetFailure(res)
		}
		op.succeed = func() {
			if verb == "delete" {
				s.recordDeletion(res)
			}
			s.forget(res, verb == "unenroll")
		}
		op.fail = func() {
			if op.ignoreErrors && !op.cancelled {
				s.forget(res, true)
			}
		}
		return s.start(r, op), nil
	}
}
