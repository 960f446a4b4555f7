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
// follows. It can set any state, and add fields that the discovery document
// lacks, which requests may then carry. The edit must not call the Server.
func (s *Server) EditBareMetalCluster(project, location, name string, edit func(cluster map[string]any)) {
	must(locked(s, func(time.Time) error { return s.onprem.Edit(onprem.ClusterName(project, location, name), edit) }))
}

// EditBareMetalNodePool is EditBareMetalCluster for a pool.
func (s *Server) EditBareMetalNodePool(project, location, cluster, name string, edit func(pool map[string]any)) {
	must(locked(s, func(time.Time) error {
		return s.onprem.Edit(onprem.PoolName(onprem.ClusterName(project, location, cluster), name), edit)
	}))
}

// KillMachine stops a machine of a pool. The pool stays RECONCILING, and takes no patch but one that removes the machine.
func (s *Server) KillMachine(project, location, cluster, pool, address string) {
	must(locked(s, func(time.Time) error {
		return s.onprem.KillMachine(onprem.PoolName(onprem.ClusterName(project, location, cluster), pool), address)
	}))
}

// BlockDeletionOnDeadMachines fails the deletion of a pool with a dead machine, or of its cluster, unless it has ignoreErrors. It lasts until Reset.
func (s *Server) BlockDeletionOnDeadMachines() {
	s.core.Do(func(time.Time) { s.onprem.DeadBlocksDeletion = true })
}

// SetAdminUnreachable cuts off every admin cluster, or brings them back.
// Meanwhile the only write that succeeds is a removal with ignoreErrors.
func (s *Server) SetAdminUnreachable(unreachable bool) {
	s.core.Do(func(time.Time) { s.onprem.AdminUnreachable = unreachable })
}

// BlockBareMetalVersion makes a version show hasDependencies without a list of them, and refuses its use.
func (s *Server) BlockBareMetalVersion(version string, blocked bool) {
	must(locked(s, func(time.Time) error { return s.onprem.BlockVersion(version, blocked) }))
}

// AddPreflightWarning adds a STATE_WARNING result to all later preflight checks, until Reset. It fails none.
func (s *Server) AddPreflightWarning(reason string) {
	s.core.Do(func(time.Time) { s.onprem.PreflightWarnings = append(s.onprem.PreflightWarnings, reason) })
}

// FillBareMetalDefaults makes clusters and pools show the documented default of each field that is unset or zero, until Reset.
func (s *Server) FillBareMetalDefaults() { s.core.Do(func(time.Time) { s.onprem.FillDefaults() }) }

// SetAdminVersion sets the version behind every membership that belongs to no known admin cluster. It starts as the newest.
func (s *Server) SetAdminVersion(version string) {
	must(locked(s, func(time.Time) error { return s.onprem.SetAdminVersion(version) }))
}

// AddUnenrolledCluster starts a cluster on premises that can be enrolled. The
// document is not validated. Its pools, if any, are the list "bareMetalNodePools".
func (s *Server) AddUnenrolledCluster(localName string, cluster map[string]any) {
	must(locked(s, func(time.Time) error { return s.onprem.AddUnenrolled(localName, cluster) }))
}

// RunsOnPremises reports whether a bare metal admin or user cluster is installed, enrolled or not.
func (s *Server) RunsOnPremises(localName string) bool {
	return locked(s, func(time.Time) bool { return s.onprem.RunsOnPremises(localName) })
}
