package onprem

import (
	"cmp"
	"errors"
	"slices"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// installation is a cluster as it runs on premises, with its pools by id.
type installation struct {
	cluster object
	pools   map[string]object
}

// AddUnenrolled starts a cluster that the API does not know. Its pools are the list "bareMetalNodePools".
func (s *Service) AddUnenrolled(localName string, cluster object) error {
	if localName == "" || s.RunsOnPremises(localName) {
		return errors.New("an unenrolled cluster needs a local name that is not taken")
	}
	found := &installation{cluster: object{}, pools: map[string]object{}}
	doc.Patch(found.cluster, doc.Clone(cluster))
	for _, pool := range doc.List[object](found.cluster, pools.collection) {
		found.pools[gapi.LastSegment(doc.String(pool, "name"))] = pool
	}
	delete(found.cluster, pools.collection)
	doc.Default(found.cluster, object{"bareMetalVersion": s.adminVersion})
	s.unenrolled[localName] = found
	return nil
}

// RunsOnPremises reports whether an admin or user cluster is installed, enrolled or not.
func (s *Service) RunsOnPremises(localName string) bool {
	return s.adminRuns(localName) || s.unenrolled[localName] != nil || slices.ContainsFunc(s.under("", clusters), func(res *resource) bool {
		return res.doc["localName"] == localName && !res.recordOnly
	})
}

// checkNotInstalled refuses a create that would collide with something on premises.
func (s *Service) checkNotInstalled(r *request) error {
	var taken bool
	switch r.kind {
	case pools:
		taken = s.resources[r.parent].strayPools[r.id] != nil
	case clusters:
		taken = s.unenrolled[r.id] != nil
	case admins:
		membership := s.newMembership(r.name())
		if s.enrolledAdmin(membership) != nil {
			return gapi.Exists(membership)
		}
		taken = s.unenrolledAdmins[membership] != nil
	}
	if taken {
		return gapi.Precondition("%q already runs on premises: enroll it.", r.id)
	}
	return nil
}

// forget drops a resource and its pools from the API.
func (s *Service) forget(res *resource, keepRunning bool) {
	for _, pool := range s.poolsOf(res) {
		s.forget(pool, keepRunning)
	}
	delete(s.resources, res.name)
	switch {
	case !keepRunning || res.recordOnly:
	case res.kind == admins:
		if doc.Has(res.doc, "status.version") {
			s.unenrolledAdmins[s.membership(res.doc, ownMembership)] = res.doc
		}
	case res.kind == pools:
		s.resources[res.cluster()].strayPools[gapi.LastSegment(res.name)] = res.doc
	default:
		s.unenrolled[doc.String(res.doc, "localName")] = &installation{res.doc, res.strayPools}
	}
}

func (s *Service) enrollCluster(r *request) (any, error) {
	r.id = doc.String(r.body, clusters.idParameter)
	membership, localName := doc.String(r.body, "adminClusterMembership"), cmp.Or(doc.String(r.body, "localName"), r.id)
	if err := cmp.Or(checkMembership(adminMembership, membership), s.checkVacant(r)); err != nil {
		return nil, err
	}
	found, namespace := s.unenrolled[localName], doc.String(r.body, "localNamespace")
	if found == nil || namespace != "" && cmp.Or(doc.String(found.cluster, "localNamespace"), namespace) != namespace {
		return nil, gapi.NotFound("The admin cluster has no unenrolled user cluster %q.", localName)
	}
	delete(s.unenrolled, localName)
	doc.Patch(found.cluster, object{"adminClusterMembership": membership, "localName": localName})
	doc.Default(found.cluster, object{"localNamespace": namespace})
	res := s.adopt(r, clusters, r.name(), found.cluster)
	for id, pool := range found.pools {
		s.adopt(r, pools, PoolName(res.name, id), pool)
	}
	return s.startEnrolment(r, res), nil
}

func (s *Service) enrollPool(r *request) (any, error) {
	r.id = doc.String(r.body, pools.idParameter)
	if err := s.checkVacant(r); err != nil {
		return nil, err
	}
	strays := s.resources[r.parent].strayPools
	pool := strays[r.id]
	if pool == nil {
		return nil, gapi.NotFound("The cluster has no unenrolled node pool %q.", r.id)
	}
	if validateOnly(r.Call) {
		return s.startEnrolment(r, s.newResource(pools, r.name(), pool, r.Now)), nil
	}
	delete(strays, r.id)
	return s.startEnrolment(r, s.adopt(r, pools, r.name(), pool)), nil
}

func (s *Service) adopt(r *request, k *kind, name string, document object) *resource {
	s.normalise(k, document)
	s.resources[name] = s.newResource(k, name, document, r.Now)
	return s.resources[name]
}

func (s *Service) startEnrolment(r *request, res *resource) object {
	op := &operation{target: res, kind: "CREATE", verb: "enroll"}
	op.succeed = func() { s.markRunning(op) }
	op.undo = func() { s.forget(res, true) }
	op.fail = op.undo
	return s.start(r, op)
}
