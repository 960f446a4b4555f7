package emulator

import (
	"time"

	"cloudkube/clusters/tests/emulator/onprem"
)

// BareMetalCluster returns what a GET with allowMissing would, or nil if the cluster is absent.
func (s *Server) BareMetalCluster(project, location, name string) map[string]any {
	return locked(s, func(time.Time) map[string]any { return s.onprem.Get(onprem.ClusterName(project, location, name)) })
}

// BareMetalNodePool returns what a GET of the pool would, or nil if it is absent.
func (s *Server) BareMetalNodePool(project, location, cluster, name string) map[string]any {
	return locked(s, func(time.Time) map[string]any {
		return s.onprem.Get(onprem.PoolName(onprem.ClusterName(project, location, cluster), name))
	})
}

// EditBareMetalCluster changes a stored cluster with no validation. The etag
// follows. The edit must not call the Server.
func (s *Server) EditBareMetalCluster(project, location, name string, edit func(cluster map[string]any)) {
	must(locked(s, func(time.Time) error { return s.onprem.Edit(onprem.ClusterName(project, location, name), edit) }))
}

// SetAdminVersion sets the version of every admin cluster. It starts as the newest.
func (s *Server) SetAdminVersion(version string) {
	must(locked(s, func(time.Time) error { return s.onprem.SetAdminVersion(version) }))
}

// AddUnenrolledCluster starts a cluster on premises that can be enrolled. The
// document is not validated. Its pools, if any, are the list "bareMetalNodePools".
func (s *Server) AddUnenrolledCluster(localName string, cluster map[string]any) {
	must(locked(s, func(time.Time) error { return s.onprem.AddUnenrolled(localName, cluster) }))
}

// RunsOnPremises reports whether a bare metal cluster is installed, enrolled or not.
func (s *Server) RunsOnPremises(localName string) bool {
	return locked(s, func(time.Time) bool { return s.onprem.RunsOnPremises(localName) })
}
