package onprem

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// A user cluster's adminMembership is its admin cluster's ownMembership.
const (
	adminMembership = "adminClusterMembership"
	ownMembership   = "fleet.membership"
)

// membership returns the membership at a path, with the project's number.
func (s *Service) membership(cluster object, path string) string {
	return withProject(doc.String(cluster, path), s.projects.Number)
}

// withMembership returns the resources of a kind that have a membership at a path.
func (s *Service) withMembership(k *kind, path, membership string) []*resource {
	if membership == "" {
		return nil
	}
	return slices.DeleteFunc(s.under("", k), func(res *resource) bool { return s.membership(res.doc, path) != membership })
}

// enrolledAdmin returns the admin cluster resource that has a membership, or nil.
func (s *Service) enrolledAdmin(membership string) *resource {
	if found := s.withMembership(admins, ownMembership, membership); len(found) > 0 {
		return found[0]
	}
	return nil
}

// adminBehind returns the admin cluster that has a membership, enrolled or not, or nil.
func (s *Service) adminBehind(membership string) object {
	if res := s.enrolledAdmin(membership); res != nil {
		return res.doc
	}
	return s.unenrolledAdmins[membership]
}

// usersAt returns the enrolled user clusters of the admin cluster that has a membership.
func (s *Service) usersAt(membership string) []*resource {
	return s.withMembership(clusters, adminMembership, membership)
}

// usersOf returns the enrolled user clusters that a resource manages.
func (s *Service) usersOf(res *resource) []*resource {
	if res.kind != admins {
		return nil
	}
	return s.usersAt(s.membership(res.doc, ownMembership))
}

func (s *Service) adminRuns(localName string) bool {
	all := slices.Collect(maps.Values(s.unenrolledAdmins))
	for _, res := range s.under("", admins) {
		all = append(all, res.doc)
	}
	return slices.ContainsFunc(all, func(admin object) bool { return admin["localName"] == localName && doc.Has(admin, "status.version") })
}

func (s *Service) enrollAdmin(r *request) (any, error) {
	r.id = doc.String(r.body, admins.idParameter)
	membership := s.membership(r.body, "membership")
	if err := cmp.Or(checkMembership("membership", membership), s.checkVacant(r)); err != nil {
		return nil, err
	}
	if res := s.enrolledAdmin(membership); res != nil {
		return nil, gapi.Exists(res.name)
	}
	found := s.unenrolledAdmins[membership]
	if found == nil {
		return nil, gapi.NotFound("No admin cluster has the membership %q.", membership)
	}
	version := doc.String(found, "status.version")
	if compareVersions(version, oldestAdmin) < 0 {
		return nil, gapi.Precondition("The admin cluster runs %s, and enrollment needs %s or later.", version, oldestAdmin)
	}
	found["bareMetalVersion"] = version // They differ after a failed upgrade.
	delete(s.unenrolledAdmins, membership)
	return s.startEnrolment(r, s.adopt(r, admins, r.name(), found)), nil
}

// sampleAdmin returns a small valid admin cluster at the newest version.
func sampleAdmin() object {
	admin := object{}
	doc.Default(admin, object{
		"bareMetalVersion": versions[len(versions)-1], podRanges: []any{"10.240.0.0/13"}, serviceRanges: []any{"172.26.0.0/16"},
		controlPlaneConfig + ".nodeConfigs":      []any{object{"nodeIp": "10.200.0.2"}},
		"loadBalancer.vipConfig.controlPlaneVip": "10.200.0.5", "loadBalancer.portConfig.controlPlaneLoadBalancerPort": 443,
		"storage.lvpShareConfig.lvpConfig": object{"path": "/mnt/share", "storageClass": "share"},
		"storage.lvpNodeMountsConfig":      object{"path": "/mnt/disks", "storageClass": "disks"},
	})
	return admin
}

// AddAdmin starts an admin cluster, enrolled or not. Its fields are a merge patch on a small valid cluster.
func (s *Service) AddAdmin(name string, enrolled bool, fields object, now time.Time) error {
	if s.resources[name] != nil || !admins.idPattern.MatchString(gapi.LastSegment(name)) {
		return fmt.Errorf("the name %s is malformed or taken", name)
	}
	document := sampleAdmin()
	doc.Patch(document, doc.Clone(fields))
	s.normalise(admins, document)
	res := s.newResource(admins, name, document, now)
	membership := s.membership(res.doc, ownMembership)
	if s.adminBehind(membership) != nil {
		return fmt.Errorf("the membership %s is taken", membership)
	}
	if err := cmp.Or(checkReadable(doc.String(document, "bareMetalVersion")), checkMembership(ownMembership, membership), validate(admins, document)); err != nil {
		return err
	}
	doc.Set(res.doc, ownMembership, membership)
	s.resources[name] = res
	s.markRunning(&operation{Job: core.Job{Start: now, End: now}, name: s.newHash()[:13], target: res, kind: "CREATE"})
	if !enrolled {
		s.forget(res, true)
	}
	return nil
}
