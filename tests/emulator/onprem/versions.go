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

// SetAdminVersion sets the version of every admin cluster.
func (s *Service) SetAdminVersion(version string) error {
	if parseVersion(version)[0] == 0 {
		return fmt.Errorf("%q is not a version such as %s", version, versions[len(versions)-1])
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

func (s *Service) checkNewVersion(version string) error {
	if !slices.Contains(versions, version) {
		return gapi.Invalid("bareMetalVersion %q is not supported.", version)
	}
	if compareVersions(version, s.adminVersion) > 0 {
		return gapi.Precondition("Version %s is newer than the admin cluster's %s: upgrade the admin cluster first.", version, s.adminVersion)
	}
	if s.blocked[version] {
		return gapi.Precondition("Version %s has dependencies: upgrade the admin cluster's other user clusters first.", version)
	}
	return nil
}

func checkUpgrade(from, to string) error {
	minor := parseVersion(from)[0]
	furthest := minor + 1
	switch {
	case minor == 16:
		furthest = 28
	case minor >= 31:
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

func (s *Service) queryVersions(r *request) (any, error) {
	membership, admin, running := withProject(r.query.Get(forMembership), s.projects.Number), r.query.Get(forAdmin), ""
	if name := r.query.Get(forUpgrade); name != "" {
		if membership+admin != "" {
			return nil, gapi.Invalid("Only one of createConfig and upgradeConfig can be set.")
		}
		res, err := s.find(withProject(name, s.projects.ID))
		if err != nil {
			return nil, err
		}
		membership, running = doc.String(res.doc, "adminClusterMembership"), doc.String(res.doc, "status.version")
	}
	if membership != "" {
		if err := checkMembership(membership); err != nil {
			return nil, err
		}
		admin = cmp.Or(admin, adminName(r.parent, membership))
	}
	var offers []object
	for _, version := range slices.Backward(versions) {
		if running != "" && checkUpgrade(running, version) != nil {
			continue
		}
		offer := object{"version": version}
		if s.blocked[version] {
			offer["hasDependencies"] = true
		}
		if admin != "" && compareVersions(version, s.adminVersion) > 0 {
			dependency := object{"resourceName": admin, "currentVersion": s.adminVersion, "targetVersion": version}
			if membership != "" {
				dependency["membership"] = membership
			}
			offer["hasDependencies"], offer["dependencies"] = true, []any{dependency}
		}
		offers = append(offers, offer)
	}
	reply := object{}
	doc.Set(reply, "versions", offers)
	return reply, nil
}
