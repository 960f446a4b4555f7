package gke

import (
	"fmt"
	"time"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// GKE's bounds on an upgrade in two steps.
const (
	firstSoakingVersion = "1.33"
	shortestSoak        = 6 * time.Hour
	longestSoak         = 7 * 24 * time.Hour
)

// emulatedVersion returns the older minor version that the control plane acts as while an upgrade soaks, or "".
func emulatedVersion(cluster jsondoc.Object) string {
	emulated := jsondoc.Text(cluster["currentEmulatedVersion"])
	if emulated == "" || semver.AtLeast(emulated, semver.Series(jsondoc.Text(cluster["currentMasterVersion"]))) {
		return ""
	}
	return semver.Series(emulated)
}

func describeSoak(cluster jsondoc.Object) string {
	return fmt.Sprintf("the control plane's upgrade to %s is in its soak, during which it acts as %s", cluster["currentMasterVersion"], emulatedVersion(cluster))
}

func soakError(option, version string, cluster jsondoc.Object) error {
	return schema.OptionErrorf(option, "%s must wait, because %s. Run the task after the soak, or end it with "+
		"cluster_upgrade and state: completed", version, describeSoak(cluster))
}

// addSoak makes the last upgrade of a task one that can be rolled back, if the task asks for that and GKE offers it.
func (c *cluster) addSoak(update jsondoc.Object, from, to string) error {
	const option = "rollback_safe_upgrade"
	given := jsondoc.GetAs[string](c.desired, "rollbackSafeUpgrade.controlPlaneSoakDuration")
	switch length, _ := time.ParseDuration(given); {
	case length == 0:
	case semver.Series(from) == semver.Series(to) || !semver.AtLeast(to, firstSoakingVersion):
		c.Warn(fmt.Sprintf("%s is only for a minor upgrade to %s or later, so the one to %s has no soak", option, firstSoakingVersion, to))
	case length < shortestSoak || length > longestSoak:
		return schema.OptionErrorf(option+".control_plane_soak_duration", "must be between 6 hours and 7 days, not %s", given)
	default:
		update["desiredRollbackSafeUpgrade"] = c.desired["rollbackSafeUpgrade"]
	}
	return nil
}
