package emulator

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
	"cloudkube/clusters/tests/emulator/onprem"
)

// AddAdminCluster starts an enrolled admin cluster. The fields, which may be nil, are a merge patch on a small valid one
// at the newest version. Its membership is projects/PROJECT/locations/global/memberships/NAME, unless they set fleet.membership.
func (s *Server) AddAdminCluster(project, location, name string, fields map[string]any) {
	must(s.addAdminCluster(adminBody{adminRef{project, location, name}, true, fields}))
}

// AddUnenrolledAdminCluster is AddAdminCluster for one that only runs on premises, and can be enrolled in any region.
func (s *Server) AddUnenrolledAdminCluster(project, name string, fields map[string]any) {
	must(s.addAdminCluster(adminBody{adminRef{Project: project, Name: name}, false, fields}))
}

// BareMetalAdminCluster returns what a GET with allowMissing would, or nil if the admin cluster is not enrolled.
func (s *Server) BareMetalAdminCluster(project, location, name string) map[string]any {
	return locked(s, func(time.Time) map[string]any { return s.onprem.Get(adminRef{project, location, name}.name()) })
}

// EditBareMetalAdminCluster is EditBareMetalCluster for an admin cluster. Its user clusters are measured against status.version.
func (s *Server) EditBareMetalAdminCluster(project, location, name string, edit func(cluster map[string]any)) {
	must(locked(s, func(time.Time) error { return s.onprem.Edit(adminRef{project, location, name}.name(), edit) }))
}

type adminRef struct{ Project, Location, Name string }

func (r adminRef) name() string {
	return onprem.AdminClusterName(cmp.Or(r.Project, Project), r.Location, r.Name)
}

type adminBody struct {
	adminRef
	Enrolled bool
	Cluster  doc.Object
}

type adminEditBody struct {
	adminRef
	Patch doc.Object
}

func (s *Server) addAdminCluster(b adminBody) error {
	if b.Enrolled && (b.Location == "" || gapi.RegionOf(b.Location) != b.Location) {
		return fmt.Errorf("location %q is not a region", b.Location)
	}
	return locked(s, func(now time.Time) error { return s.onprem.AddAdmin(b.name(), b.Enrolled, b.Cluster, now) })
}

func (s *Server) controlAdminClusters(handle addControl) {
	handle(http.MethodPost, "admin-cluster", command(s.addAdminCluster))
	handle(http.MethodPost, "edit-admin-cluster", command(func(b adminEditBody) error {
		return locked(s, func(time.Time) error { return s.onprem.Edit(b.name(), func(o doc.Object) { doc.Patch(o, b.Patch) }) })
	}))
	handle(http.MethodGet, "admin-cluster", func(r *http.Request) (any, error) {
		query := r.URL.Query()
		cluster := s.BareMetalAdminCluster(query.Get("project"), query.Get("location"), query.Get("name"))
		return doc.Object{"cluster": cluster, "runs": s.RunsOnPremises(cmp.Or(doc.String(cluster, "localName"), query.Get("name")))}, nil
	})
}
