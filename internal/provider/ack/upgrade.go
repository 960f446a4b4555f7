package ack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// bareVersion drops the v with which older clusters report their version.
func bareVersion(version any) string { return strings.TrimPrefix(jsondoc.Text(version), "v") }

// trails compares two versions without their builds, which a kubelet need not report.
func trails(version, other string) bool { return compareVersions(version, other) < 0 }

// warnOfOvershoot says which version stands in for an exact one that is not on offer.
func (c *cluster) warnOfOvershoot(taken, minimum string) {
	if semver.Overshoots(taken, minimum) {
		c.warn(fmt.Sprintf("kubernetes_version: ACK does not offer %s, so %s is taken", minimum, taken))
	}
}

// versionEntries reads what ACK says of the version running, or for "" of all versions, for a cluster of this type.
func (s *clusterScope) versionEntries(ctx context.Context, cluster jsondoc.Object, running string) ([]jsondoc.Object, error) {
	query := jsondoc.Object{"Region": s.Region, "ClusterType": cmp.Or(jsondoc.Text(cluster["cluster_type"]), managedType), "Profile": jsondoc.Text(cluster["profile"])}
	if running != "" {
		query["KubernetesVersion"], query["QueryUpgradableVersion"] = running, true
	}
	entries, err := s.List(ctx, alibaba.DescribeVersions.Request(query), "")
	if err != nil {
		return nil, fmt.Errorf("read the versions on offer: %w", err)
	}
	return entries, nil
}

// offered lists the versions that a cluster of this type can be upgraded to from running, or for "" be created with.
func (s *clusterScope) offered(ctx context.Context, cluster jsondoc.Object, running string) ([]string, error) {
	entries, err := s.versionEntries(ctx, cluster, running)
	var versions []string
	for _, entry := range entries {
		switch {
		case running == "" && entry["creatable"] == true:
			versions = append(versions, jsondoc.Text(entry["version"]))
		case running != "" && bareVersion(entry["version"]) == bareVersion(running):
			versions = append(versions, jsondoc.Strings(entry["upgradable_versions"])...)
		}
	}
	return versions, err
}

func (c *cluster) resolveAlias(ctx context.Context, desired, cluster jsondoc.Object) error {
	if !semver.IsAlias(desired["kubernetes_version"]) {
		return nil
	}
	versions, err := c.offered(ctx, cluster, "")
	desired["kubernetes_version"] = semver.Newest(versions)
	return err
}

func (c *cluster) resolveCreationVersion(ctx context.Context, body jsondoc.Object) error {
	minimum := jsondoc.GetAs[string](body, "kubernetes_version")
	if minimum == "" || semver.IsAlias(minimum) {
		delete(body, "kubernetes_version") // ACK's default is its newest
		return nil
	}
	versions, err := c.offered(ctx, body, "")
	if body["kubernetes_version"] = semver.Select(versions, minimum, ""); err == nil && body["kubernetes_version"] == "" {
		return schema.OptionErrorf("kubernetes_version", "ACK offers nothing that matches %s; it has %s", minimum, strings.Join(versions, ", "))
	}
	c.warnOfOvershoot(jsondoc.Text(body["kubernetes_version"]), minimum)
	return err
}

// upgradePath takes, from each version, the furthest upgrade that ACK allows towards the minimum.
func upgradePath(running, minimum string, upgradesFrom func(running string) ([]string, error)) (path []string, err error) {
	_, lastMinor := semver.MajorMinor(minimum)
	first := running
	for !semver.AtLeast(running, minimum) {
		versions, err := upgradesFrom(running)
		if err != nil {
			return nil, err
		}
		intermediate := slices.DeleteFunc(slices.Clone(versions), func(v string) bool {
			_, minor := semver.MajorMinor(v)
			return minor >= lastMinor || semver.AtLeast(running, v)
		})
		next := cmp.Or(semver.Select(versions, minimum, ""), semver.Newest(intermediate))
		if next == "" {
			offer := lo.Ternary(len(versions) == 0, "there is no newer version", fmt.Sprintf("the next versions are %q", versions))
			return nil, schema.OptionErrorf("kubernetes_version", "ACK offers no way from %s to %s; after %s %s", first, minimum, running, offer)
		}
		path, running = append(path, next), next
	}
	return path, nil
}
