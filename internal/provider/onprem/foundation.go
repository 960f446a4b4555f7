package onprem

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// stackedCluster is what an admin cluster knows of the user cluster in its stack.
type stackedCluster struct {
	*cluster
	target reconcile.Target
	// These are settled while the stack is planned. Applying it goes by the live offers, one turn at a time.
	implied string // the admin cluster's minimum, where only the user cluster has one
	joint   *route
}

// Carry implements provider.Carrier.
func (a *adminCluster) Carry(target reconcile.Target) {
	if c, isCluster := target.Resource.(*cluster); isCluster {
		a.stacked, c.admin = &stackedCluster{cluster: c, target: target}, a
	}
}

// minimum returns the version that the stack will give the user cluster, which live can show to be absent, or "".
func (s *stackedCluster) minimum(live jsondoc.Object) string {
	switch t := s.target; {
	case t.State == reconcile.StateAbsent:
	case live != nil && t.Policies.Update:
		return jsondoc.Text(t.Desired[versionField])
	case live == nil && t.Policies.Create && !s.options.Common.Enroll:
		return jsondoc.Text(t.Schema.WithInitial(t.Desired, t.Initial)[versionField])
	}
	return ""
}

// followCluster gives an admin cluster without a version the minimum of its stack's user cluster, which cannot be the newer of the two.
// An alias names no version, and so moves no admin cluster.
func (a *adminCluster) followCluster(ctx context.Context, desired, live jsondoc.Object) error {
	s := a.stacked
	if s == nil || desired[versionField] != nil {
		return nil
	}
	if reconcile.Forecasting(ctx) && (live != nil || !a.options.Common.Enroll) {
		user, err := s.read(ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", s, err)
		}
		minimum := s.minimum(user.Object)
		if s.implied = ""; semver.Valid(minimum) && !semver.AtLeast(runningVersion(live), minimum) && (live == nil || user.Object == nil || manages(live, user.Object)) {
			s.implied = minimum
		}
	}
	if s.implied != "" {
		desired[versionField] = s.implied
	}
	return nil
}

// blameCluster moves an error about a version that followCluster gave to the option that the task has.
func (a *adminCluster) blameCluster(err error) error {
	if invalid, ok := errors.AsType[*schema.OptionError](err); ok && invalid.Path == versionOption && a.stacked != nil && a.stacked.implied != "" {
		return fmt.Errorf("cluster.%s needs it at %s or newer: %s", versionOption, a.stacked.implied, invalid.Message)
	}
	return err
}

func (a *adminCluster) membershipToEnroll() string {
	if a.options.Membership == "" && a.stacked != nil && isLinkTo(jsondoc.Text(a.stacked.task[adminField]), memberships) {
		return jsondoc.Text(a.stacked.task[adminField])
	}
	return a.options.Membership
}

// checkNotNeeded refuses to unenroll an admin cluster under which its stack creates a user cluster.
func (a *adminCluster) checkNotNeeded(ctx context.Context) error {
	if p, known := reconcile.PredictionOf(ctx, func(c *cluster) bool { return c.admin == a }); known && p.Then.Predicted {
		return fmt.Errorf("the stack's %s needs it", p.Resource)
	}
	return nil
}

// clusterLeaves tells whether the forecast has a user cluster removed.
func clusterLeaves(ctx context.Context, name string) bool {
	return slices.ContainsFunc(reconcile.Predictions[*cluster](ctx), func(p reconcile.Prediction[*cluster]) bool {
		return sameResource(p.Resource.path(), name) && (p.Then.Phase == reconcile.Absent || p.Then.Phase == reconcile.Deleting)
	})
}

func (c *cluster) predictedAdmin(ctx context.Context) (reconcile.Prediction[*adminCluster], bool) {
	return reconcile.PredictionOf(ctx, func(a *adminCluster) bool { return a == c.admin })
}

// versionChange is the version that a cluster runs, or "" if it does not exist, and the one that it will run.
type versionChange struct{ now, then string }

// adminVersion returns the forecast for the stack's admin cluster. There is none for one that is yet to be enrolled.
func (c *cluster) adminVersion(ctx context.Context) (version versionChange, known bool) {
	p, _ := c.predictedAdmin(ctx)
	version = versionChange{runningVersion(p.Now.Object), runningVersion(p.Then.Object)}
	if i := slices.Index(schema.Paths(p.Changes), versionOption); i >= 0 && !p.Then.Predicted {
		version.then = jsondoc.Text(p.Changes[i].After)
	}
	return version, version.then != ""
}

// stacksMembership returns the membership of the stack's admin cluster, and refuses a task or a live cluster that names another.
func (c *cluster) stacksMembership(ctx context.Context, given string, live jsondoc.Object) (membership string, err error) {
	p, planned := c.predictedAdmin(ctx)
	if !planned {
		if p.Then, err = c.admin.read(ctx); err != nil {
			return "", fmt.Errorf("%s: %w", c.admin, err)
		}
	}
	if isLinkTo(given, adminClusters) {
		if !sameResource(given, c.admin.path()) {
			return "", schema.OptionErrorf(adminOption, "is %s, but the stack has the %s; take the option out", given, c.admin)
		}
		given = ""
	}
	switch membership = membershipOf(p.Then.Object); {
	case p.Then.Object == nil && live == nil && given == "":
		return "", fmt.Errorf("the stack's %s does not exist, and this task does not create it", c.admin)
	case p.Then.Object == nil:
		return given, nil
	case p.Then.Predicted && c.admin.options.Common.Enroll:
		membership = c.admin.membershipToEnroll()
	case p.Then.Predicted && live != nil:
		return "", fmt.Errorf("it runs under %v, and the stack would create another admin cluster. To adopt that one, give admin_cluster enroll: true and its membership", live[adminField])
	case membership == "" && schema.LinkParts(given)[memberships] == c.admin.id():
		membership = given // whether it will be global or regional shows only once it exists
	}
	membership = cmp.Or(membership, c.admin.likelyMembership())
	switch {
	case given != "" && !sameResource(given, membership):
		return "", schema.OptionErrorf(adminOption, "is %s, but the stack's admin_cluster has %s; take the option out", given, membership)
	case live != nil && !sameResource(live[adminField], membership):
		return "", fmt.Errorf("it runs under %v, not under the stack's admin_cluster, which has %s", live[adminField], membership)
	}
	return membership, nil
}

// checkUnderStacksAdmin keeps a teardown from going on to an admin cluster that is not this cluster's.
func (c *cluster) checkUnderStacksAdmin(ctx context.Context, live jsondoc.Object) (err error) {
	if c.admin != nil && reconcile.Forecasting(ctx) {
		_, err = c.stacksMembership(ctx, "", live)
	}
	return err
}
