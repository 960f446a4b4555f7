package onprem

import (
	"context"
	"net/url"
	"slices"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// errEnrollFirst is for upgrades in which both clusters of a stack must move, while one of them cannot be read yet.
func errEnrollFirst(needs string) error {
	return schema.OptionErrorf(versionOption, "needs %s upgraded first, which can be planned only once that is enrolled. "+
		"Run the task without versions, and then with them", needs)
}

// checkEnrolment refuses a stack that enrolls its cluster, if it is already clear that the upgrades after that cannot be made in the same run.
func (c *cluster) checkEnrolment(ctx context.Context, desired jsondoc.Object) error {
	if c.admin == nil || !reconcile.Forecasting(ctx) {
		return nil
	}
	c.enrolling = true
	minimum, adminMinimum := jsondoc.Text(desired[versionField]), jsondoc.Text(c.admin.task[versionField])
	if !c.admin.stacked.target.Policies.Update || !semver.Valid(minimum) {
		minimum = ""
	}
	admin, known := c.adminVersion(ctx)
	if !known && (minimum != "" || semver.Valid(adminMinimum)) {
		// A new user cluster is offered no version above its admin cluster's, enrolled or not. If this read fails, the run will tell.
		offered, _ := c.versions(ctx, url.Values{"createConfig.adminClusterMembership": {jsondoc.Text(desired[adminField])}})
		admin.now = semver.Newest(offered.ready())
		admin.then = admin.now
		if semver.IsAlias(adminMinimum) || admin.now == "" {
			return nil
		}
		if semver.Valid(adminMinimum) && !semver.AtLeast(admin.now, adminMinimum) {
			admin.then = adminMinimum
		}
	}
	tooNew := minimum != "" && !semver.AtLeast(admin.then, minimum) && (admin.then == admin.now || release(admin.then) < release(minimum))
	if tooNew || admin.then != admin.now && !semver.AtLeast(admin.now, oldestManaged(admin.then)) {
		return schema.OptionErrorf("enroll", "the task's versions need both clusters upgraded, which can be planned only once both are enrolled. "+
			"The admin cluster runs %s. Run the task without versions, and then with them", admin.now)
	}
	return nil
}

// awaitsEnrolment tells that the stack is yet to enroll its user cluster, which may then be what holds the admin cluster back.
func (a *adminCluster) awaitsEnrolment(users []jsondoc.Object) bool {
	s := a.stacked
	return s != nil && s.options.Common.Enroll && s.target.State == reconcile.StatePresent &&
		!slices.ContainsFunc(users, func(user jsondoc.Object) bool { return sameResource(user["name"], s.path()) })
}
