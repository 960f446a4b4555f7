package onprem

import (
	"cmp"
	"maps"
	"slices"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// dependency is something that must reach a target version before a cluster can move.
type dependency struct {
	kind *kind
	// name is empty for a user cluster that is not enrolled.
	name, membership, current, target string
}

func (d dependency) refusal(version string) error {
	if d.kind == admins {
		return gapi.Precondition("Version %s is newer than the admin cluster's %s: upgrade the admin cluster first.", version, d.current)
	}
	return gapi.Precondition("Version %s is too far ahead of %s, which runs %s: upgrade that to %s first.",
		version, cmp.Or(d.name, "a user cluster that is not enrolled"), d.current, d.target)
}

// listed returns the dependencies that the API can name, as it shows them.
func listed(dependencies []dependency) []object {
	var list []object
	for _, d := range dependencies {
		if d.name == "" {
			continue
		}
		entry := object{"resourceName": d.name, "membership": d.membership, "currentVersion": d.current, "targetVersion": d.target}
		maps.DeleteFunc(entry, func(_ string, value any) bool { return value == "" })
		list = append(list, entry)
	}
	return list
}

// skew is how many minors may lie between a version and what it manages.
func skew(version string) int {
	if parseVersion(version)[0] >= 29 {
		return 2
	}
	return 1
}

// dependencies returns what keeps a cluster from a version.
func (s *Service) dependencies(k *kind, cluster object, version string) []dependency {
	if k == admins {
		return s.trailing(clusters, s.managedBy(cluster), version)
	}
	membership := s.membership(cluster, adminMembership)
	above := dependency{admins, doc.String(cluster, "adminClusterName"), membership, s.adminVersion, version}
	var found []dependency
	if admin := s.adminBehind(membership); admin != nil {
		above.current = doc.String(admin, "status.version")
		var own []object
		if res := s.resources[doc.String(cluster, "name")]; res != nil {
			for _, pool := range s.poolsOf(res) {
				own = append(own, pool.doc)
			}
		}
		found = s.trailing(pools, own, version)
	}
	if admin := s.enrolledAdmin(membership); admin != nil {
		above.name = withProject(admin.name, s.projects.Number)
	}
	if above.name+membership != "" && compareVersions(version, above.current) > 0 {
		found = slices.Insert(found, 0, above)
	}
	return found
}

// trailing returns the managed clusters or pools that a version would leave too far behind.
func (s *Service) trailing(k *kind, managed []object, version string) []dependency {
	near := func(other string) bool { return minorsApart(other, version) <= skew(version) }
	var found []dependency
	for _, each := range managed {
		if current := doc.String(each, "status.version"); current != "" && !near(current) {
			name := withProject(doc.String(each, "name"), s.projects.Number)
			found = append(found, dependency{k, name, s.membership(each, ownMembership), current, versions[slices.IndexFunc(versions, near)]})
		}
	}
	return found
}

// managedBy returns an admin cluster's user clusters. Of one that is not enrolled, it gives only the version.
func (s *Service) managedBy(admin object) []object {
	membership := s.membership(admin, ownMembership)
	if membership == "" {
		return nil
	}
	var managed []object
	for _, user := range s.usersAt(membership) {
		managed = append(managed, user.doc)
	}
	for _, name := range slices.Sorted(maps.Keys(s.unenrolled)) {
		if user := s.unenrolled[name].cluster; s.membership(user, adminMembership) == membership {
			version := cmp.Or(doc.String(user, "status.version"), doc.String(user, "bareMetalVersion"))
			managed = append(managed, object{"status": object{"version": version}})
		}
	}
	return managed
}

// checkNotTooOld refuses a version that a user cluster's admin cluster has left behind.
func (s *Service) checkNotTooOld(cluster object, version string) error {
	above := doc.String(s.adminBehind(s.membership(cluster, adminMembership)), "status.version")
	// A cluster that already trails must be able to catch up.
	if above == "" || doc.Has(cluster, "status.version") || minorsApart(version, above) <= skew(above) {
		return nil
	}
	return gapi.Precondition("Version %s is too far behind the admin cluster's %s.", version, above)
}

// checkRelativesReady refuses a new version while one that it is measured against may change, or is missing.
func (s *Service) checkRelativesReady(k *kind, cluster object) error {
	if k == admins {
		for _, user := range s.usersAt(s.membership(cluster, ownMembership)) {
			if s.running(user.name) != nil {
				return busyWith(user)
			}
		}
		return nil
	}
	admin := s.enrolledAdmin(s.membership(cluster, adminMembership))
	if admin == nil {
		return nil
	}
	if err := s.checkIdle(admin); err != nil {
		return err
	}
	if !doc.Has(admin.doc, "status.version") {
		return gapi.Precondition("Admin cluster %s is not installed.", admin.name)
	}
	return nil
}
