package onprem

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

func (a *adminCluster) installable(ctx context.Context, _ jsondoc.Object) (versionCatalog, error) {
	return a.versions(ctx, nil)
}

// route keeps every user cluster within reach. While a stack is planned, that stack's user cluster moves too.
func (a *adminCluster) route(ctx context.Context, live jsondoc.Object, minimum string) (*route, *progress, error) {
	r := &route{admin: newProgress(live, minimum)}
	users, err := a.users(ctx, live)
	if cloud.KindOf(err) == cloud.Denied {
		a.Warn(fmt.Sprintf("only the server can tell whether the upgrades of %s leave a user cluster too far behind: %v", a.id(), err))
	} else if err != nil {
		return nil, nil, err
	}
	s, unenrolled := lo.Ternary(reconcile.Forecasting(ctx), a.stacked, nil), a.awaitsEnrolment(users)
	for _, user := range slices.DeleteFunc(users, neverInstalled) {
		if s != nil && sameResource(user["name"], s.path()) && s.minimum(user) != "" {
			r.user = newProgress(user, s.minimum(user))
		} else {
			r.others = append(r.others, r.bystander(user))
		}
	}
	if err := a.readOffers(ctx, r.admin, r.user == nil); err != nil {
		return nil, nil, err
	}
	if r.user != nil {
		if err := s.readOffers(ctx, r.user, false); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", s, err)
		}
		// The API may name no version to a user cluster that its admin cluster does not run yet.
		later := lo.FilterSliceToMap(r.admin.known.all(), func(version string) (string, jsondoc.Object, bool) {
			return version, nil, !semver.AtLeast(r.admin.at, version)
		})
		r.user.known = lo.Assign(later, r.user.known)
		r.user.next = lo.Assign(lo.PickBy(later, func(version string, _ jsondoc.Object) bool { return r.user.canUpgradeTo(version) }), r.user.next)
		s.joint = r
	}
	r.walk()
	if held, _ := r.obstacle(r.admin); held && unenrolled && !r.unsettled && !semver.IsAlias(minimum) && r.heldByUnknown(r.admin) {
		return nil, nil, errEnrollFirst("the stack's cluster")
	}
	return r, r.admin, nil
}

// installable returns the versions that a new cluster under the same admin cluster could have.
func (c *cluster) installable(ctx context.Context, like jsondoc.Object) (versionCatalog, error) {
	if admin, planned := c.adminVersion(ctx); planned && admin.then != admin.now {
		all, err := c.admin.installable(ctx, nil)
		future := &route{admin: &progress{live: c.admin.NameFacts(), at: admin.then}}
		return future.offers(nil, all), err
	}
	if p, _ := c.predictedAdmin(ctx); c.adminMissing || p.Then.Predicted {
		return c.versions(ctx, nil)
	}
	return c.versions(ctx, url.Values{"createConfig.adminClusterMembership": {jsondoc.Text(like[adminField])}})
}

// route is the one that the stack's admin cluster has planned, if that is upgraded too.
func (c *cluster) route(ctx context.Context, live jsondoc.Object, minimum string) (*route, *progress, error) {
	if admin, planned := c.adminVersion(ctx); planned && admin.then != admin.now {
		if joint := c.admin.stacked.joint; joint != nil {
			return joint, joint.user, nil
		}
	}
	r := &route{user: newProgress(live, minimum)}
	if err := c.readOffers(ctx, r.user, true); err != nil {
		return nil, nil, err
	}
	start := *r.user
	r.walk()
	admin := jsondoc.Text(live["adminClusterName"])
	held, _ := r.obstacle(r.user)
	if p, _ := c.predictedAdmin(ctx); held && p.Then.Predicted && !semver.IsAlias(minimum) {
		return nil, nil, errEnrollFirst("the admin cluster")
	}
	if held && c.enrolling && !semver.IsAlias(minimum) {
		return nil, nil, schema.OptionErrorf(versionOption, "needs other upgrades first, which could not be planned before this run enrolled the cluster. Run the task again")
	}
	if !held || !isLinkTo(admin, adminClusters) {
		return r, r.user, nil
	}
	// The admin cluster may be on its way already. If it cannot be read, the API's word stands.
	if observed, _ := c.adminAt(admin).read(ctx); observed.Phase == reconcile.Busy {
		r = &route{user: &start}
		r.admin = r.bystander(observed.Object)
		r.walk()
	}
	return r, r.user, nil
}
