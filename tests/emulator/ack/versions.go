package ack

import (
	"fmt"
	"slices"
	"time"
)

var (
	runtimes = []string{"containerd", "Sandboxed-Container.runv", "docker"}
	// runtimeVersions are containerd's. A pool gets the first, so that there are newer ones.
	runtimeVersions = []string{"1.6.36", "1.6.38", "2.1.5"}
)

// versions are the Kubernetes versions on offer, oldest first.
var versions = []string{"1.30.1-aliyun.1", "1.31.1-aliyun.1", "1.32.1-aliyun.1", "1.32.7-aliyun.1", "1.33.3-aliyun.1", "1.34.1-aliyun.1"}

// parseVersion reads what it can: a test may have stored any text.
func parseVersion(version string) (minor, patch int) {
	_, _ = fmt.Sscanf(version, "1.%d.%d", &minor, &patch)
	return minor, patch
}

func older(a, b string) bool {
	aMinor, aPatch := parseVersion(a)
	bMinor, bPatch := parseVersion(b)
	return aMinor < bMinor || aMinor == bMinor && aPatch < bPatch
}

// upgradeTargets are the newer versions of the same minor and of the next.
func upgradeTargets(from string) []string {
	current, _ := parseVersion(from)
	return slices.DeleteFunc(slices.Clone(versions), func(version string) bool {
		minor, _ := parseVersion(version)
		return !older(from, version) || minor > current+1
	})
}

// expiry is a made-up date for a minor version, far enough off to stay in the future.
func expiry(version string) string {
	minor, _ := parseVersion(version)
	return time.Date(2040, time.January, 30, 0, 0, 0, 0, time.UTC).AddDate(0, 4*(minor-30), 0).Format(time.RFC3339)
}

func listVersions(r *request) (any, error) {
	if err := r.requireQuery("Region", "ClusterType"); err != nil {
		return nil, err
	}
	var offered []object
	for _, version := range runtimeVersions {
		offered = append(offered, object{"name": runtimes[0], "version": version})
	}
	views, only := []object{}, r.query.Get("KubernetesVersion")
	for _, version := range slices.Backward(versions) {
		if only != "" && only != version {
			continue
		}
		view := object{
			"version": version, "creatable": true, "expiration_date": expiry(version),
			"runtimes": offered, "images": imageViews(),
		}
		if only != "" && r.flag("QueryUpgradableVersion") {
			view["upgradable_versions"] = upgradeTargets(version)
		}
		views = append(views, view)
	}
	return views, nil
}
