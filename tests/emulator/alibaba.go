package emulator

import (
	"time"

	"cloudkube/clusters/tests/emulator/ack"
	"cloudkube/clusters/tests/emulator/aliauth"
)

const (
	// AlibabaKeyID is the account owner's access key.
	AlibabaKeyID = aliauth.KeyID
	// AlibabaKeySecret is the secret of AlibabaKeyID.
	AlibabaKeySecret = aliauth.KeySecret
	// AlibabaOwner is the principal of AlibabaKeyID.
	AlibabaOwner = aliauth.Owner
	// AlibabaAccount is the account's id, as in role ARNs.
	AlibabaAccount = aliauth.Account
	// AlibabaInstanceRole is the name of the role that the metadata routes offer.
	AlibabaInstanceRole = aliauth.InstanceRole
	// AlibabaInstanceRoleARN is the principal of that role.
	AlibabaInstanceRoleARN = aliauth.InstanceRoleARN
	// AlibabaRegion is the region of Env and AddACKCluster. Any other works too.
	AlibabaRegion = ack.Region
)

// AlibabaUser returns a new key of a RAM user, who may call ACK but has RBAC
// rights only in the clusters that it creates.
func (s *Server) AlibabaUser(name string) (keyID, secret string) {
	key := locked(s, func(time.Time) aliauth.Key { return s.ram.UserKey(name) })
	return key.ID, key.Secret
}

// AlibabaSTSToken returns temporary credentials of the principal that last for Options.TokenLifetime.
func (s *Server) AlibabaSTSToken(name string) (keyID, secret, token string) {
	key := locked(s, func(now time.Time) aliauth.Key { return s.ram.TemporaryKey(name, now) })
	return key.ID, key.Secret, key.Token
}

// AllowAssumeRole lets a principal assume a role. For AssumeRoleWithOIDC, user is the provider's ARN.
func (s *Server) AllowAssumeRole(user, roleARN string) {
	s.core.Do(func(time.Time) { s.ram.AllowAssumeRole(user, roleARN) })
}

// AlibabaUID returns the principal's numeric id, which is its user name in Kubernetes.
func (s *Server) AlibabaUID(principal string) string {
	return locked(s, func(time.Time) string { return s.ram.UID(principal) })
}

// AddACKCluster adds a running cluster with the default add-ons, made by the
// owner. Unlike the API, it allows a name that is taken.
func (s *Server) AddACKCluster(name string) (id string) {
	id, err := s.addACKCluster(name)
	must(err)
	return id
}

func (s *Server) addACKCluster(name string) (id string, err error) {
	s.core.Do(func(now time.Time) { id, err = s.ack.AddCluster(name, now) })
	return id, err
}

// ACKCluster returns what DescribeClusterDetail would, or nil if the cluster is absent.
func (s *Server) ACKCluster(id string) map[string]any {
	return locked(s, func(time.Time) map[string]any { return s.ack.Cluster(id) })
}

// ACKClusters returns the detail of every cluster, oldest first.
func (s *Server) ACKClusters() []map[string]any {
	return locked(s, func(time.Time) []map[string]any { return s.ack.Clusters() })
}

// EditACKCluster changes a stored cluster with no validation. The edit must not call the Server.
func (s *Server) EditACKCluster(id string, edit func(cluster map[string]any)) {
	must(locked(s, func(time.Time) error { return s.ack.EditCluster(id, edit) }))
}

// ACKAddon returns what GetClusterAddonInstance would, never stale, or nil if the add-on is absent.
func (s *Server) ACKAddon(id, name string) map[string]any {
	return locked(s, func(time.Time) map[string]any { return s.ack.Addon(id, name) })
}

// PutACKAddon installs or replaces an add-on at once, with no validation. An empty version is the latest.
func (s *Server) PutACKAddon(id, name, version, config string) {
	must(locked(s, func(time.Time) error { return s.ack.PutAddon(id, name, version, config) }))
}

// ACKNodePools returns what DescribeClusterNodePools would.
func (s *Server) ACKNodePools(id string) []map[string]any {
	return locked(s, func(time.Time) []map[string]any { return s.ack.Pools(id) })
}

// EditACKNodePool changes a stored pool and its nodes with no validation. The node counts
// follow a new desired_size, and stay when it is removed. The edit must not call the Server.
func (s *Server) EditACKNodePool(id, poolID string, edit func(pool map[string]any)) {
	must(locked(s, func(time.Time) error { return s.ack.EditPool(id, poolID, edit) }))
}

// ACKLeftovers returns the sorted types, such as SLB, of the resources that ACK made and kept when it deleted the cluster.
// ECS stands for nodes that were not released.
func (s *Server) ACKLeftovers(id string) []string {
	return locked(s, func(time.Time) []string { return s.ack.Leftovers(id) })
}

// EditACKAddon changes an add-on's version, config or state with no validation. The edit must not call the Server.
func (s *Server) EditACKAddon(id, name string, edit func(addon map[string]any)) {
	must(locked(s, func(time.Time) error { return s.ack.EditAddon(id, name, edit) }))
}

// ACKNodePoolPassword returns the login password that a pool gives new nodes, which the API never shows.
func (s *Server) ACKNodePoolPassword(id, poolID string) (password string) {
	var err error
	s.core.Do(func(time.Time) { password, err = s.ack.PoolPassword(id, poolID) })
	must(err)
	return password
}

// ACKRemovedNode is a node that a client's write took out of its cluster.
type ACKRemovedNode = ack.RemovedNode

// ACKRemovedNodes returns the nodes that left a cluster, oldest removal first. The cluster may be gone.
func (s *Server) ACKRemovedNodes(id string) []ACKRemovedNode {
	return locked(s, func(time.Time) []ACKRemovedNode { return s.ack.RemovedNodes(id) })
}

// ACKControlPlaneRestarts returns how many ModifyCluster calls restarted the control plane.
func (s *Server) ACKControlPlaneRestarts(id string) int {
	return locked(s, func(time.Time) int { return s.ack.Restarts(id) })
}

// ACKUnreported returns the settings of a cluster that no call reads back, such as system_events_logging.
func (s *Server) ACKUnreported(id string) map[string]any {
	return locked(s, func(time.Time) map[string]any { return s.ack.Unreported(id) })
}

// ACKLogs returns a cluster's log settings, under audit and control_plane. Its detail lacks them.
func (s *Server) ACKLogs(id string) map[string]any {
	return locked(s, func(time.Time) map[string]any { return s.ack.Logs(id) })
}

// RevokeACKKubeconfigs voids the certificates that a principal, such as AlibabaOwner, has for a cluster.
func (s *Server) RevokeACKKubeconfigs(id, principal string) {
	must(locked(s, func(time.Time) error { return s.ack.Revoke(id, principal) }))
}

// ACKCertificateValid reports whether the cluster issued a PEM client certificate and has not
// revoked it. Options.Kube knows nothing of revoking, so this is the judge.
func (s *Server) ACKCertificateValid(id string, certificate []byte) bool {
	return locked(s, func(time.Time) bool { return s.ack.CertificateValid(id, certificate) })
}

// ACKGrant is one role of a RAM user or RAM role.
type ACKGrant = ack.Grant

// ACKGrants returns what a uid was granted, oldest first. A creator's own rights are not among them.
func (s *Server) ACKGrants(uid string) []ACKGrant {
	return locked(s, func(time.Time) []ACKGrant { return s.ack.Grants(uid) })
}

// SetACKGrants replaces what a uid was granted, with no validation.
func (s *Server) SetACKGrants(uid string, grants ...ACKGrant) {
	s.core.Do(func(time.Time) { s.ack.SetGrants(uid, grants) })
}
