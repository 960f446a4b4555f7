package onprem

import (
	"context"
	"fmt"

	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// A user cluster names its admin cluster by that one's fleet membership.
const (
	adminOption    = "admin_cluster_membership"
	adminField     = "adminClusterMembership"
	memberships    = "memberships"
	membershipForm = "projects/PROJECT/locations/LOCATION/memberships/NAME"
)

func membershipOf(live jsondoc.Object) string { return jsondoc.GetAs[string](live, "fleet.membership") }

// isLinkTo tells whether link is the full name of something in a collection of a location.
func isLinkTo(link, collection string) bool {
	parts := schema.LinkParts(link)
	return len(parts) == 3 && parts["projects"] != "" && parts["locations"] != "" && parts[collection] != ""
}

// sameResource compares two full names, either of which can have the project's number.
func sameResource(a, b any) bool {
	left, right := schema.LinkParts(jsondoc.Text(a)), schema.LinkParts(jsondoc.Text(b))
	for key, value := range left {
		if key == "projects" && google.ProjectsDiffer(value, right[key]) || key != "projects" && value != right[key] {
			return false
		}
	}
	return len(left) > 0 && len(left) == len(right)
}

func manages(admin, user jsondoc.Object) bool {
	if membership := membershipOf(admin); membership != "" {
		return sameResource(membership, user[adminField])
	}
	return sameResource(admin["name"], user["adminClusterName"])
}

// likelyMembership stands in, in a plan, for the membership of an admin cluster that is yet to be created.
func (r resourceRef) likelyMembership() string { return r.Path(memberships, r.id()) }

// adminAt addresses an admin cluster by its full name, with r's credentials.
func (r resourceRef) adminAt(name string) resourceRef {
	parts := schema.LinkParts(name)
	r.Client, r.Location, r.segments = r.In(parts["projects"]), parts["locations"], []string{adminClusters, parts[adminClusters]}
	return r
}

// toMembership returns the membership that the option stands for. It can hold an admin cluster's own name, which takes a read.
func (c *cluster) toMembership(ctx context.Context, given string) (string, error) {
	if !isLinkTo(given, adminClusters) {
		return given, nil
	}
	admin := c.adminAt(given)
	observed, err := admin.read(ctx)
	switch {
	case err != nil:
		return "", fmt.Errorf("the admin cluster %s: %w", given, err)
	case observed.Object == nil:
		c.adminMissing = true
		return admin.likelyMembership(), fmt.Errorf("the admin cluster %s %w", given, reconcile.ErrDependencyMissing)
	case membershipOf(observed.Object) == "":
		return "", schema.OptionErrorf(adminOption, "names %s, which has no fleet membership yet (%s)", given, observed.Reason)
	}
	return membershipOf(observed.Object), nil
}

// resolveAdmin leaves a membership in desired, unless the live cluster already has that one.
func (c *cluster) resolveAdmin(ctx context.Context, desired, live jsondoc.Object) (err error) {
	given := jsondoc.GetAs[string](desired, adminField)
	switch {
	case c.admin != nil:
		given, err = c.stacksMembership(ctx, given, live)
	case sameResource(given, live["adminClusterName"]):
		given = jsondoc.Text(live[adminField])
	default:
		given, err = c.toMembership(ctx, given)
	}
	if sameResource(given, live[adminField]) {
		delete(desired, adminField)
	} else if given != "" {
		desired[adminField] = given
	}
	return err
}
