package alibaba

import (
	"context"
	"net/http"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
)

var (
	describePermissions = Action{"DescribeUserPermission", http.MethodGet, "/permissions/users/%s"}
	// updatePermissions is not exported, because without a mode it replaces the user's grants on every cluster.
	updatePermissions = Action{"UpdateUserPermissions", http.MethodPost, "/permissions/users/%s/update"}
)

// Grant is one role of a RAM user or RAM role.
type Grant struct {
	// ClusterID is empty in a grant on all clusters, and Namespace in one on all namespaces.
	ClusterID, Namespace string
	Role                 string
	// Custom tells that Role is a ClusterRole, and not one of ACK's own roles.
	Custom  bool
	RAMRole bool
	// Owner marks the admin right that a cluster's creator has.
	Owner bool
}

// Scope returns what a request calls the grant's role_type.
func (g Grant) Scope() string {
	if g.ClusterID == "" {
		return "all-clusters"
	}
	return lo.Ternary(g.Namespace == "", "cluster", "namespace")
}

// Grants lists a user's grants on those clusters, in any region, that the caller administers.
func (c *Client) Grants(ctx context.Context, uid string) ([]Grant, error) {
	listed, err := c.List(ctx, describePermissions.Request(nil, uid), "")
	return lo.Map(listed, func(entry jsondoc.Object, _ int) Grant { return readGrant(entry) }), err
}

// readGrant translates the reply's spelling: there role_type holds the predefined role, and resource_id the namespace too.
func readGrant(entry jsondoc.Object) Grant {
	isSet := func(key string) bool { return jsondoc.Text(entry[key]) == "1" || entry[key] == true }
	g := Grant{Role: jsondoc.Text(entry["role_type"]), RAMRole: isSet("is_ram_role"), Owner: isSet("is_owner")}
	if g.Custom = g.Role == "custom"; g.Custom {
		g.Role = jsondoc.Text(entry["role_name"])
	}
	if resource := jsondoc.Text(entry["resource_id"]); resource != "all-clusters" {
		g.ClusterID, g.Namespace, _ = strings.Cut(resource, "/")
	}
	return g
}

// AddGrant is the request that adds one grant, and leaves the user's others.
func AddGrant(uid string, g Grant) Request { return changeGrant(uid, g, "patch") }

// RemoveGrant is the request that removes one grant, and leaves the user's others.
func RemoveGrant(uid string, g Grant) Request { return changeGrant(uid, g, "delete") }

func changeGrant(uid string, g Grant, mode string) Request {
	entry := jsondoc.Object{"cluster": g.ClusterID, "role_type": g.Scope(), "role_name": g.Role, "is_custom": g.Custom, "is_ram_role": g.RAMRole}
	if g.Namespace != "" {
		entry["namespace"] = g.Namespace
	}
	r := updatePermissions.Request([]any{entry}, uid)
	r.query["mode"] = mode
	return r
}
