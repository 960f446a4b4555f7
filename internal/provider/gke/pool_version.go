package gke

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// nodeCatalog holds the versions for a cluster's pools: its channel's first, and then all that GKE has for nodes.
func (p *pool) nodeCatalog(ctx context.Context, parent jsondoc.Object) (versionCatalog, error) {
	catalog, err := p.catalog(ctx, jsondoc.GetAs[string](parent, channelPath))
	if err != nil {
		return catalog, err
	}
	master := jsondoc.Text(parent["currentMasterVersion"])
	return versionCatalog{
		valid:     append(slices.Clone(lo.Ternary(inChannel(parent), catalog.valid, p.offered.ValidNodeVersions)), master),
		onRequest: slices.Concat(catalog.onRequest, p.offered.ValidNodeVersions),
		preferred: master,
	}, nil
}

// newestForNodes is what an alias stands for: the control plane's version or, while an upgrade soaks, the minor that it acts as.
func newestForNodes(parent jsondoc.Object) string {
	if emulated := emulatedVersion(parent); emulated != "" {
		return emulated
	}
	return jsondoc.Text(parent["currentMasterVersion"])
}

// nodeVersion picks a version that meets a pool's minimum and is not newer than the control plane, as GKE's own pick could be.
// If the minimum itself is newer, that is recorded as an obstacle.
func (p *pool) nodeVersion(ctx context.Context, t *transition, minimum string, parent jsondoc.Object) (string, error) {
	master := jsondoc.Text(parent["currentMasterVersion"])
	if semver.IsAlias(minimum) {
		minimum = newestForNodes(parent)
	}
	if emulated := emulatedVersion(parent); emulated != "" && semver.Compare(semver.Series(minimum), emulated) > 0 {
		return "", soakError("version", minimum, parent)
	}
	if minimum == master {
		return master, nil
	}
	offered, err := p.nodeCatalog(ctx, parent)
	if err != nil {
		return "", err
	}
	if semver.AtLeast(master, minimum) {
		newer := func(version string) bool { return !semver.AtLeast(master, version) }
		offered.valid, offered.onRequest = slices.DeleteFunc(offered.valid, newer), slices.DeleteFunc(offered.onRequest, newer)
	}
	version := offered.pick(minimum)
	_, masterMinor := semver.MajorMinor(master)
	switch _, minor := semver.MajorMinor(version); {
	case version == "":
		return "", schema.OptionErrorf("version", "GKE offers nothing for nodes that matches %s; it has %s", minimum, offered.summary())
	case p.exact && semver.Overshoots(version, minimum):
		return "", schema.OptionErrorf("version", "with allow_downgrade it is exact, and GKE does not offer %s for nodes; the nearest newer one is %s", minimum, version)
	case masterMinor-minor > maxSkew:
		return "", schema.OptionErrorf("version", "%s is more than %d minor versions behind the control plane, which runs %s; give a newer one", minimum, maxSkew, master)
	case !semver.AtLeast(master, minimum):
		t.await("does so", "version", "%s is newer than the control plane, which runs %s; raise the cluster's master_version first", minimum, master)
		return minimum, nil
	}
	return version, nil
}
