// Package compute emulates Compute Engine's sole-tenant node groups and node templates.
package compute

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

//go:generate go run ../schema/prune compute/v1/compute-api.json compute.gen.json NodeGroup NodeGroupNode NodeTemplate NodeType NodeGroupsAddNodesRequest NodeGroupsDeleteNodesRequest NodeGroupsSetNodeTemplateRequest NodeGroupsPerformMaintenanceRequest NodeGroupsSimulateMaintenanceEventRequest ZoneSetPolicyRequest RegionSetPolicyRequest TestPermissionsRequest Operation

//go:embed compute.gen.json
var prunedDiscovery []byte

var types = sync.OnceValue(func() *schema.Schema { return schema.MustLoad(prunedDiscovery, nil, nil) })

type object = doc.Object

// The collections.
const (
	groups    = "nodeGroups"
	templates = "nodeTemplates"
)

// Config is what a Service needs from the rest of the emulator.
type Config struct {
	OperationTime time.Duration
	Authenticate  func(*core.Call) error
	Projects      *projects.Service
	// Tenants names the VMs that other services run on a group.
	Tenants func(project, zone, group string) []string
	// ShareByProjectID reads shared projects back as ids.
	ShareByProjectID bool
	// UnconfirmedPatch is the fate of a patch to a field that may be create-only.
	UnconfirmedPatch PatchFate
}

// Service holds the groups, templates and operations of every project. It implements core.API.
type Service struct {
	Config
	Disruptions core.Ledger
	// MergeProjectMaps makes a patch keep the shared projects that it does not name. Reset turns it off.
	MergeProjectMaps bool
	// EchoWindowOffsets makes a window's start read back as it was sent. Reset turns it off.
	EchoWindowOffsets bool

	// widened is the schema with the fields that edits have added, or nil.
	widened    *schema.Schema
	zonesOut   map[string]bool
	resources  map[ID]*resource
	operations []*operation
	// serial makes ids differ between resources.
	serial int
}

// ID names a group or a template.
type ID struct{ project, location, collection, name string }

// GroupID names a node group.
func GroupID(project, zone, name string) ID { return ID{project, zone, groups, name} }

// TemplateID names a node template.
func TemplateID(project, region, name string) ID { return ID{project, region, templates, name} }

// scopeKind is "zone" or "region".
func (id ID) scopeKind() string {
	if gapi.RegionOf(id.location) == id.location {
		return "region"
	}
	return "zone"
}

func (id ID) scope() string {
	return "projects/" + id.project + "/" + id.scopeKind() + "s/" + id.location
}

func (id ID) path() string { return id.scope() + "/" + id.collection + "/" + id.name }

func (id ID) link() string { return gapi.ComputeRoot + id.path() }

type resource struct {
	ID
	doc    object
	policy object

	// The rest is for groups.
	nodes []*node
	// nextTemplate is the one that a running operation moves to.
	nextTemplate string
	// added counts the nodes ever made, so that no name returns.
	added int
	// scaleAt is when the autoscaler next looks at the group, if ever.
	scaleAt time.Time
	// rivalNodes is how many nodes another client adds just before the next addNodes.
	rivalNodes int
}

// New returns a service with no resources.
func New(config Config) *Service {
	s := &Service{Config: config}
	s.Reset()
	return s
}

// Reset implements core.API.
func (s *Service) Reset() {
	s.resources, s.zonesOut, s.operations = map[ID]*resource{}, map[string]bool{}, nil
	s.widened, s.MergeProjectMaps, s.EchoWindowOffsets = nil, false, false
}

// Advance implements core.API.
func (s *Service) Advance(now time.Time) {
	for _, op := range s.operations {
		op.Advance(now)
	}
	for id, g := range s.resources {
		if id.collection == groups {
			s.autoscale(g, now)
			s.seatTenants(g)
		}
	}
}

// FinishOperations ends every operation now.
func (s *Service) FinishOperations(now time.Time) {
	for _, op := range s.operations {
		op.Stop(now)
	}
}

// Get returns what a GET would, or nil.
func (s *Service) Get(id ID) doc.Object {
	res := s.resources[id]
	if res == nil {
		return nil
	}
	view := doc.Clone(res.doc)
	if op := s.running(id); op != nil {
		view["status"] = cmp.Or(map[string]any{"insert": "CREATING", "delete": "DELETING"}[op.verb], view["status"])
	}
	if id.collection == groups {
		view["size"], view["fingerprint"] = float64(len(res.nodes)), res.fingerprint()
	}
	return view
}

// Edit changes a resource outside the API, without validation. Requests may then carry the fields that it adds.
func (s *Service) Edit(id ID, edit func(object)) error {
	res, err := s.stored(id)
	if err == nil {
		edit(res.doc)
		res.doc = doc.Clone(res.doc)
		s.widened = s.accepted().Admitting(map[string]string{groups: "NodeGroup", templates: "NodeTemplate"}[id.collection], res.doc)
	}
	return err
}

// accepted is the schema of requests.
func (s *Service) accepted() *schema.Schema { return cmp.Or(s.widened, types()) }

func (s *Service) stored(id ID) (*resource, error) {
	if res := s.resources[id]; res != nil {
		return res, nil
	}
	return nil, fmt.Errorf("no resource %s", id.path())
}

func (s *Service) find(id ID) (*resource, error) {
	if res := s.resources[id]; res != nil {
		return res, nil
	}
	return nil, notFound(id.path())
}

// findIdle is find for a write: a resource runs one operation at a time.
func (s *Service) findIdle(id ID) (*resource, error) {
	if s.running(id) != nil {
		return nil, notReady("The resource '" + id.path() + "' is not ready")
	}
	return s.find(id)
}

func (s *Service) sortedIDs() []ID {
	return slices.SortedFunc(maps.Keys(s.resources), func(a, b ID) int { return strings.Compare(a.path(), b.path()) })
}

func (s *Service) newID() string {
	s.serial++
	return fmt.Sprint(7_000_000_000_000_000_000 + int64(s.serial)*1_000_003)
}

func timestamp(t time.Time) string {
	return t.In(time.FixedZone("PDT", -7*60*60)).Format("2006-01-02T15:04:05.000-07:00")
}
