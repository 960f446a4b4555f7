// Package onprem emulates the bare metal admin clusters, user clusters and node pools
// of the GKE On-Prem API, and the Connect Gateway call that gives their kubeconfig.
package onprem

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
	"cloudkube/clusters/tests/emulator/projects"
	"cloudkube/clusters/tests/emulator/schema"
)

//go:generate go run ../schema/prune gkeonprem/v1/gkeonprem-api.json gkeonprem.gen.json BareMetalAdminCluster EnrollBareMetalAdminClusterRequest BareMetalCluster BareMetalNodePool EnrollBareMetalClusterRequest EnrollBareMetalNodePoolRequest CancelOperationRequest Operation

//go:embed gkeonprem.gen.json
var prunedDiscovery []byte

var types = sync.OnceValue(func() *schema.Schema { return schema.MustLoad(prunedDiscovery, nil, nil) })

type object = doc.Object

// Service holds the clusters, pools and operations of every project. It implements core.API.
type Service struct {
	Disruptions core.Ledger
	// AdminUnreachable cuts the API off from every admin cluster.
	AdminUnreachable bool
	// PreflightWarnings are the reasons of checks that warn and do not fail.
	PreflightWarnings []string
	// DeadBlocksDeletion fails a deletion that would have to reset a dead machine.
	DeadBlocksDeletion bool

	operationTime time.Duration
	authenticate  func(*core.Call) error
	projects      *projects.Service

	// resources holds clusters and pools by their full name, with the project's id.
	resources map[string]*resource
	// unenrolled holds, by local name, the user clusters that run unknown to the API.
	unenrolled map[string]*installation
	// unenrolledAdmins holds such admin clusters by membership, with the project's number.
	unenrolledAdmins map[string]object
	operations       []*operation
	// adminVersion is the version behind every membership that belongs to no known admin cluster.
	adminVersion string
	// blocked holds the versions that wait for a dependency that the API does not name.
	blocked       map[string]bool
	showsDefaults bool
	// widened is the schema with the fields that edits have added, or nil.
	widened *schema.Schema
	// serial makes uids and operation names differ.
	serial int
}

type resource struct {
	name string
	kind *kind
	doc  object
	// recordOnly marks a cluster that failed its preflight checks, so that nothing was installed.
	recordOnly bool
	// installed marks a resource whose machines have come up.
	installed bool
	// dead holds the addresses of a pool's machines that have stopped.
	dead map[string]bool
	// strayPools holds, by id, the pools of a cluster that are not enrolled.
	strayPools map[string]object
}

// New returns a service with no clusters.
func New(operationTime time.Duration, authenticate func(*core.Call) error, projects *projects.Service) *Service {
	s := &Service{operationTime: operationTime, authenticate: authenticate, projects: projects}
	s.Reset()
	return s
}

// ClusterName returns a cluster's full name.
func ClusterName(project, location, id string) string {
	return "projects/" + project + "/locations/" + location + "/" + clusters.collection + "/" + id
}

// AdminClusterName returns an admin cluster's full name.
func AdminClusterName(project, location, id string) string {
	return "projects/" + project + "/locations/" + location + "/" + admins.collection + "/" + id
}

// PoolName returns a pool's full name.
func PoolName(cluster, id string) string { return cluster + "/" + pools.collection + "/" + id }

// Reset implements core.API.
func (s *Service) Reset() {
	s.resources, s.unenrolled = map[string]*resource{}, map[string]*installation{}
	s.operations, s.adminVersion = nil, versions[len(versions)-1]
	s.unenrolledAdmins = map[string]object{}
	s.AdminUnreachable, s.DeadBlocksDeletion, s.PreflightWarnings = false, false, nil
	s.blocked, s.showsDefaults, s.widened = map[string]bool{}, false, nil
}

// Advance implements core.API.
func (s *Service) Advance(now time.Time) {
	for _, op := range s.operations {
		op.Advance(now)
	}
}

// FinishOperations ends every operation now.
func (s *Service) FinishOperations(now time.Time) {
	for _, op := range s.operations {
		op.Stop(now)
	}
}

// Get returns what a GET with allowMissing would, or nil.
func (s *Service) Get(name string) doc.Object {
	res := s.resources[name]
	if res == nil {
		return nil
	}
	view := doc.Clone(res.doc)
	view["etag"] = res.etag()
	res.showDead(view)
	if op := s.running(name); op != nil {
		view["state"], view["reconciling"] = op.state(), true
	}
	if res.kind != pools {
		s.showDrained(res, view)
	}
	if admin := s.enrolledAdmin(s.membership(view, adminMembership)); admin != nil {
		view["adminClusterName"] = withProject(admin.name, s.projects.Number)
	}
	types().OmitZeros(res.kind.typeName, view)
	return view
}

// Edit changes a resource outside the API, without validation. Requests may then carry the fields that it adds.
func (s *Service) Edit(name string, edit func(object)) error {
	res := s.resources[name]
	if res == nil {
		return fmt.Errorf("no resource %s", name)
	}
	edit(res.doc)
	res.doc = doc.Clone(res.doc)
	types().OmitZeros(res.kind.typeName, res.doc)
	res.dead, s.widened = res.deadIn(res.doc), s.accepted().Admitting(res.kind.typeName, res.doc)
	return nil
}

// accepted is the schema of requests.
func (s *Service) accepted() *schema.Schema { return cmp.Or(s.widened, types()) }

func (res *resource) etag() string { return doc.Hash(res.doc)[:32] }

// cluster returns the name of the resource's cluster, which may be its own.
func (res *resource) cluster() string {
	name, _, _ := strings.Cut(res.name, "/"+pools.collection+"/")
	return name
}

// under returns the resources of a kind whose names have this prefix, in order.
func (s *Service) under(prefix string, k *kind) []*resource {
	var found []*resource
	for _, name := range slices.Sorted(maps.Keys(s.resources)) {
		if res := s.resources[name]; res.kind == k && strings.HasPrefix(name, prefix) {
			found = append(found, res)
		}
	}
	return found
}

func (s *Service) poolsOf(res *resource) []*resource { return s.under(res.name+"/", pools) }

func (s *Service) find(name string) (*resource, error) {
	if res := s.resources[name]; res != nil {
		return res, nil
	}
	return nil, notFound(name)
}

func notFound(name string) error { return gapi.NotFound("Resource '%s' was not found", name) }

// withProject returns a full name with its project in another form.
func withProject(name string, form func(string) string) string {
	parts := strings.SplitN(name, "/", 3)
	if len(parts) == 3 {
		parts[1] = form(parts[1])
	}
	return strings.Join(parts, "/")
}

func (s *Service) newHash() string {
	s.serial++
	return doc.Hash("onprem", s.serial)
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }
