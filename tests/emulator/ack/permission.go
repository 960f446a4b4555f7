package ack

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/aliauth"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	allClusters = "all-clusters"
	adminRole   = "admin"
)

var (
	userID        = regexp.MustCompile(`^\d+$`)
	namespaceName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$`)
	// presetRoles gives the roles that each role_type takes.
	presetRoles = map[string][]string{
		"cluster":   {adminRole, "admin-view", "ops", "dev", "restricted"},
		"namespace": {"dev", "restricted"},
		allClusters: {adminRole, "ops", "dev", "restricted"},
	}
)

// Grant is one role of a RAM user or RAM role.
type Grant struct {
	// Cluster is empty for all clusters, and Namespace for the whole cluster.
	Cluster, Namespace, Role string
	Custom, RAMRole          bool
}

// Grants returns what a uid was granted, oldest first. A creator's own rights are not among them.
func (s *Service) Grants(uid string) []Grant { return slices.Clone(s.grants[uid]) }

// SetGrants replaces what a uid was granted, outside the API and without validation.
func (s *Service) SetGrants(uid string, grants []Grant) { s.grants[uid] = slices.Clone(grants) }

// holds reports whether a principal is an administrator of a cluster, or has one of some other preset roles there.
// The empty id stands for all clusters.
func (s *Service) holds(principal, id string, roles ...string) bool {
	if c := s.find(id); principal == aliauth.Owner || c != nil && c.creator == principal {
		return true
	}
	return slices.ContainsFunc(s.grants[s.ram.UID(principal)], func(g Grant) bool {
		return (g.Cluster == "" || g.Cluster == id) && g.Namespace == "" && !g.Custom && (g.Role == adminRole || slices.Contains(roles, g.Role))
	})
}

func isRole(principal string) bool { return strings.Contains(principal, ":role/") }

func (g Grant) view(owner bool) object {
	number := map[bool]int{true: 1}
	view := object{
		"resource_id": g.Cluster, "resource_type": "cluster", "role_type": g.Role, "role_name": "",
		"is_owner": number[owner], "is_ram_role": number[g.RAMRole],
	}
	if g.Cluster == "" {
		view["resource_id"], view["resource_type"] = allClusters, "console"
	} else if g.Namespace != "" {
		view["resource_id"], view["resource_type"] = g.Cluster+"/"+g.Namespace, "namespace"
	}
	if g.Custom {
		view["role_type"], view["role_name"] = "custom", g.Role
	}
	return view
}

func (r *request) uid() (string, error) {
	uid := r.PathValue("uid")
	if !userID.MatchString(uid) {
		return "", malformed("%q is not the numeric id of a RAM user or role.", uid)
	}
	return uid, nil
}

func (s *Service) listGrants(r *request) (any, error) {
	uid, err := r.uid()
	if err != nil {
		return nil, err
	}
	views := []object{}
	for _, c := range s.clusters {
		if s.ram.UID(c.creator) == uid && s.holds(r.Principal, c.id) {
			views = append(views, Grant{Cluster: c.id, Role: adminRole, RAMRole: isRole(c.creator)}.view(true))
		}
	}
	for _, g := range s.grants[uid] {
		if s.holds(r.Principal, g.Cluster) {
			views = append(views, g.view(false))
		}
	}
	return views, nil
}

func (s *Service) readGrant(item object) (Grant, error) {
	g := Grant{
		Cluster: doc.String(item, "cluster"), Namespace: doc.String(item, "namespace"), Role: doc.String(item, "role_name"),
		Custom: doc.Bool(item, "is_custom"), RAMRole: doc.Bool(item, "is_ram_role"),
	}
	scope := doc.String(item, "role_type")
	switch err := firstError(required(item, "role_type", "role_name"), oneOf(item, "role_type", "cluster", "namespace", allClusters)); {
	case err != nil:
		return g, err
	case (scope == allClusters) != (g.Cluster == ""):
		return g, aliapi.Invalid("cluster must be empty with the role_type all-clusters, and only then.")
	case (scope == "namespace") != (g.Namespace != ""):
		return g, aliapi.Invalid("namespace must be given with the role_type namespace, and only then.")
	case g.Cluster != "" && s.find(g.Cluster) == nil:
		return g, clusterNotFound(g.Cluster)
	case g.Custom:
		return g, matches(item, "namespace", namespaceName)
	}
	return g, firstError(matches(item, "namespace", namespaceName), oneOf(item, "role_name", presetRoles[scope]...))
}

// readGrants also holds is_ram_role to what is known of the uid: its principal, or else its other grants.
func (s *Service) readGrants(r *request, uid string) ([]Grant, error) {
	if len(r.Raw) == 0 {
		return nil, missing("body")
	}
	var given []Grant
	for _, item := range r.items {
		g, err := s.readGrant(item)
		if err != nil {
			return nil, err
		}
		given = append(given, g)
		role := slices.Concat(s.grants[uid], given)[0].RAMRole
		if principal := s.ram.Principal(uid); principal != "" {
			role = isRole(principal)
		}
		if g.RAMRole != role {
			return nil, aliapi.Invalid("is_ram_role must be %t for %s.", role, uid)
		}
	}
	return given, nil
}

// updateGrants serves UpdateUserPermissions, and GrantPermissions, which has no mode.
func (s *Service) updateGrants(r *request) (any, error) {
	uid, uidErr := r.uid()
	mode := r.query.Get("mode")
	given, err := s.readGrants(r, uid)
	if err := firstError(uidErr, oneOf(object{"mode": mode}, "mode", "apply", "patch", "delete"), err); err != nil {
		return nil, err
	}
	after, touched := s.Grants(uid), given
	if mode == "" || mode == "apply" {
		after, touched = nil, slices.Concat(given, after)
	}
	if slices.ContainsFunc(touched, func(g Grant) bool { return !s.holds(r.Principal, g.Cluster) }) {
		return nil, aliapi.Error(http.StatusForbidden, "ForbiddenGrantPermissions", "The caller is not an administrator of every cluster concerned.")
	}
	for _, g := range given {
		if mode == "delete" {
			after = without(after, g)
		} else if !slices.Contains(after, g) {
			after = append(after, g)
		}
	}
	if !r.Ignored() {
		s.grants[uid] = after
	}
	return noBody(), nil
}

func (s *Service) dropGrants(c *cluster) {
	for uid, grants := range s.grants {
		s.grants[uid] = slices.DeleteFunc(grants, func(g Grant) bool { return g.Cluster == c.id })
	}
}
