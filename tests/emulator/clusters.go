package emulator

import (
	"time"

	"cloudkube/clusters/tests/emulator/gke"
)

// Cluster returns what a GET of the cluster would, or nil if it is absent.
func (s *Server) Cluster(project, location, name string) map[string]any {
	return locked(s, func(time.Time) map[string]any { return s.gke.Cluster(clusterID(project, location, name)) })
}

// NodePool returns what a GET of the pool would, or nil if it is absent.
func (s *Server) NodePool(project, location, cluster, name string) map[string]any {
	return locked(s, func(time.Time) map[string]any { return s.gke.NodePool(clusterID(project, location, cluster), name) })
}

// EditCluster changes a stored cluster as Google or a colleague would, with no
// validation. Fingerprints, etags and mirrored fields follow, and new entries
// of "nodePools" get defaults. The edit must not call the Server.
func (s *Server) EditCluster(project, location, name string, edit func(cluster map[string]any)) {
	must(locked(s, func(time.Time) error { return s.gke.Edit(clusterID(project, location, name), edit) }))
}

// PutCluster stores a document as it is, under its "name".
func (s *Server) PutCluster(project, location string, cluster map[string]any) {
	must(locked(s, func(time.Time) error { return s.gke.Put(project, location, cluster) }))
}

// SetPoolSize resizes a pool as the autoscaler would: initialNodeCount stays.
func (s *Server) SetPoolSize(project, location, cluster, pool string, perZone int) {
	must(locked(s, func(time.Time) error { return s.gke.SetPoolSize(clusterID(project, location, cluster), pool, perZone) }))
}

// StartOperation keeps a cluster busy with GKE's own work for d.
func (s *Server) StartOperation(project, location, cluster, operationType string, d time.Duration) {
	must(locked(s, func(now time.Time) error {
		return s.gke.StartOperation(clusterID(project, location, cluster), operationType, now, d)
	}))
}

// FinishOperations ends every running operation and task now, stuck ones included.
func (s *Server) FinishOperations() {
	s.core.Do(func(now time.Time) {
		s.gke.FinishOperations(now)
		s.compute.FinishOperations(now)
		s.onprem.FinishOperations(now)
		s.ack.FinishTasks(now)
	})
}

// SetMissingZones makes cluster lists report these zones as missing and leave their clusters out.
func (s *Server) SetMissingZones(zones ...string) {
	s.core.Do(func(time.Time) { s.gke.SetMissingZones(zones) })
}

func clusterID(project, location, name string) gke.ID {
	return gke.ID{Project: project, Location: location, Name: name}
}
