package onprem

import (
	"cmp"
	"fmt"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// Google's version rules. The API tells only what a cluster's next upgrade can be, so these stand in for it on the later ones.
const (
	// lastMinorWithoutBuilds was followed by firstMinorWithBuilds, from which a full version ends in -gke.N.
	lastMinorWithoutBuilds = 16
	firstMinorWithBuilds   = 28
	// firstMinorWithWideSkew is the first whose admin clusters manage user clusters that are two minor versions behind.
	firstMinorWithWideSkew = 29
	// firstMinorWithSkips is the first from which one upgrade of a user cluster may cross two minor versions.
	firstMinorWithSkips = 31
)

// runningVersion differs from the cluster's field during an upgrade and after one that failed, when the field holds the target.
func runningVersion(live jsondoc.Object) string {
	return cmp.Or(jsondoc.GetAs[string](live, "status.version"), jsondoc.Text(live[versionField]))
}

// release numbers the minor versions without the gap after 1.16.
func release(version string) int {
	_, minor := semver.MajorMinor(version)
	if minor <= lastMinorWithoutBuilds {
		return minor + firstMinorWithBuilds - lastMinorWithoutBuilds - 1
	}
	return minor
}

func seriesOf(release int) string {
	if release < firstMinorWithBuilds {
		release -= firstMinorWithBuilds - lastMinorWithoutBuilds - 1
	}
	return fmt.Sprintf("1.%d", release)
}

// oldestManaged returns the oldest minor version that a user cluster may run under an admin cluster's version.
func oldestManaged(admin string) string {
	if release(admin) >= firstMinorWithWideSkew {
		return seriesOf(release(admin) - 2)
	}
	return seriesOf(release(admin) - 1)
}

// checkSkew refuses a new user cluster that its admin cluster could not manage.
func checkSkew(user, admin string) error {
	if semver.AtLeast(admin, user) && semver.AtLeast(user, oldestManaged(admin)) {
		return nil
	}
	return schema.OptionErrorf(versionOption, "is %s, but the admin cluster will run %s, and so manage the versions from %s up to its own", user, admin, oldestManaged(admin))
}
