package onprem

import (
	"cmp"
	"fmt"
	"slices"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// versions are those on offer, oldest first.
var versions = []string{
	"1.12.3", "1.12.9", "1.13.10", "1.14.11", "1.15.11", "1.16.2", "1.16.8",
	"1.28.100-gke.100", "1.28.200-gke.50", "1.29.100-gke.100", "1.29.200-gke.50",
	"1.30.100-gke.100", "1.30.200-gke.50", "1.31.100-gke.100", "1.31.200-gke.50",
	"1.32.100-gke.100", "1.32.200-gke.50", "1.33.100-gke.100", "1.33.200-gke.50",
	"1.34.100-gke.100", "1.34.200-gke.50",
}

// oldestAdmin is the first version of an admin cluster that the API can manage.
const oldestAdmin = "1.13.0"

// The parameters of queryVersionConfig.
const (
	forMembership = "createConfig.adminClusterMembership"
	forAdmin      = "createConfig.adminClusterName"
	forUpgrade    = "upgradeConfig.clusterName"
)

// parseVersion returns the minor, patch and build that it can read: a test may have stored any text.
func parseVersion(version string) []int {
	parts := make([]int, 3)
	_, _ = fmt.Sscanf(version, "1.%d.%d-gke.%d", &parts[0], &parts[1], &parts[2])
	return parts
}

func compareVersions(a, b string) int { return slices.Compare(parseVersion(a), parseVersion(b)) }

func checkReadable(version string) error {
	if parseVersion(version)[0] == 0 {
		return fmt.Errorf("%q is not a version such as %s", version, versions[len(versions)-1])
	}
	return nil
}

// minorsApart counts the minor releases from one version up to another. 1.28 follows 1.16.
func minorsApart(from, to string) int {
	release := func(version string) int {
		minor := parseVersion(version)[0]
		if minor >= 28 {
			return minor - 11
		}
		return minor
	}
	return release(to) - release(from)
}

// offered reports whether the API installs a version on a kind of cluster.
func offered(k *kind, version string) bool {
	return slices.Contains(versions, version) && (k != admins || compareVersions(version, oldestAdmin) >= 0)
}

// SetAdminVersion sets the version behind every membership that belongs to no known admin cluster.
func (s *Service) SetAdminVersion(version string) error {
	if err := checkReadable(version); err != nil {
		return err
	}
	s.adminVersion = version
	return nil
}

// BlockVersion gives a version a dependency that the API does not name, or takes it away.
func (s *Service) BlockVersion(version string, blocked bool) error {
	if !slices.Contains(versions, version) {
		return fmt.Errorf("version %q is not on offer", version)
	}
	s.blocked[version] = blocked
	return nil
}

// checkNewVersion checks a version that a cluster is to be installed at or upgraded to.
func (s *Service) checkNewVersion(k *kind, cluster object, version string) error {
	if !offered(k, version) {
		return gapi.Invalid("bareMetalVersion %q is not supported.", version)
	}
	if err := s.checkRelativesReady(k, cluster); err != nil {
		return err
	}
	if waiting := s.dependencies(k, cluster, version); len(waiting) > 0 {
		return waiting[0].refusal(version)
	}
	if s.blocked[version] {
		return gapi.Precondition("Version %s has dependencies: upgrade the admin cluster's other user clusters first.", version)
	}
	return s.checkNotTooOld(cluster, version)
}

func checkUpgrade(k *kind, from, to string) error {
	minor := parseVersion(from)[0]
	furthest := minor + 1
	switch {
	case minor == 16:
		furthest = 28
	case minor >= 31 && k == clusters:
		furthest = minor + 2
	}
	if compareVersions(to, from) <= 0 {
		return gapi.Invalid("Cannot downgrade from %s to %s.", from, to)
	}
	if parseVersion(to)[0] > furthest {
		return gapi.Invalid("Cannot upgrade from %s past 1.%d in one step.", from, furthest)
	}
	return nil
}

// queried returns the cluster that a version query is about. Of one to be created, only its admin cluster is known.
func (s *Service) queried(r *request) (object, error) {
	membership, admin := withProject(r.query.Get(forMembership), s.projects.Number), r.query.Get(forAdmin)
	if name := r.query.Get(forUpgrade); name != "" {
		if membership+admin != "" {
			return nil, gapi.Invalid("Only one of createConfig and upgradeConfig can be set.")
		}
		res, err := s.find(withProject(name, s.projects.ID))
		if err != nil {
			return nil, err
		}
		if res.kind != r.kind {
			return nil, gapi.Invalid("%s %q is not one of the %s.", forUpgrade, name, r.kind.collection)
		}
		return res.doc, nil
	}
	if membership != "" {
		return object{adminMembership: membership, "adminClusterName": cmp.Or(admin, adminName(r.parent, membership))},
			checkMembership(adminMembership, membership)
	}
	if res := s.resources[withProject(admin, s.projects.ID)]; res != nil && res.kind == admins {
		membership = s.membership(res.doc, ownMembership)
	}
	return object{adminMembership: membership, "adminClusterName": admin}, nil
}

func (s *Service) queryVersions(r *request) (any, error) {
	cluster, err := s.queried(r)
	if err != nil {
		return nil, err
	}
	running := doc.String(cluster, "status.version")
	var offers []object
	for _, version := range slices.Backward(versions) {
		if !offered(r.kind, version) || running != "" && checkUpgrade(r.kind, running, version) != nil || s.checkNotTooOld(cluster, version) != nil {
			continue
		}
		offer, waiting := object{"version": version}, s.dependencies(r.kind, cluster, version)
		if len(waiting) > 0 || s.blocked[version] {
			offer["hasDependencies"] = true
		}
		doc.Set(offer, "dependencies", listed(waiting))
		offers = append(offers, offer)
	}
	reply := object{}
	doc.Set(reply, "versions", offers)
	return reply, nil
}
