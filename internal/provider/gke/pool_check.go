package gke

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"cloudkube/clusters/internal/jsondoc"
)

const (
	autoUpgradePath  = "management.autoUpgrade"
	metadataModePath = "config.workloadMetadataConfig.mode"
)

// diskPerformance names the members of a boot disk that only Hyperdisk has.
var diskPerformance = []string{"provisionedIops", "provisionedThroughput"}

// checkPool holds GKE's rules for a pool by itself.
func checkPool(t *transition) {
	checkAutoscaling(t)
	checkPoolValues(t)
	if imageType := jsondoc.GetAs[string](t.after, imageTypePath); imageType != "" && !isCustomType(imageType) && hasNewCustomImage(t.desired, t.live) {
		t.refuse(imageTypePath, "must be a custom type, such as CUSTOM_CONTAINERD, for the image in config.node_image_config")
	}
	diskType := cmp.Or(jsondoc.GetAs[string](t.after, "config.bootDisk.diskType"), jsondoc.GetAs[string](t.after, "config.diskType"))
	for _, member := range diskPerformance {
		path := "config.bootDisk." + member
		if jsondoc.Number(jsondoc.Get(t.desired, path)) > 0 && t.touches("config.bootDisk") && diskType != "" && !strings.HasPrefix(diskType, "hyperdisk") {
			t.refuse(path, "is for Hyperdisk, and the disk type is %s; take it out, or give disk_type: hyperdisk-balanced", diskType)
		}
	}
}

func checkAutoscaling(t *transition) {
	if !t.touches("autoscaling") {
		return
	}
	count := func(name string) float64 { return jsondoc.Number(jsondoc.Get(t.after, "autoscaling."+name)) }
	low, high := "minNodeCount", "maxNodeCount"
	if count("totalMinNodeCount") > 0 || count("totalMaxNodeCount") > 0 {
		low, high = "totalMinNodeCount", "totalMaxNodeCount"
	}
	switch enabled := t.on("autoscaling.enabled"); {
	case !enabled && t.on("autoscaling.autoprovisioned"):
		t.refuse("autoscaling.autoprovisioned", "needs enabled: true")
	case enabled && count(high) < max(1, count(low)):
		t.refuse("autoscaling."+high, "would be %.0f with a minimum of %.0f; give a maximum of at least 1 that is not below the minimum", count(high), count(low))
	}
}

func usesWorkloadIdentity(pool jsondoc.Object) bool {
	return jsondoc.Get(pool, metadataModePath) == "GKE_METADATA"
}

func refusesUpgrades(pool jsondoc.Object) bool {
	return pool["management"] != nil && !jsondoc.GetAs[bool](pool, autoUpgradePath)
}

// checkPoolInCluster holds the rules that depend on the pool's cluster.
func checkPoolInCluster(t *transition, parent jsondoc.Object) {
	if t.touches(metadataModePath) && usesWorkloadIdentity(t.after) && jsondoc.IsZero(jsondoc.Get(parent, workloadPoolPath)) {
		t.await("does so", metadataModePath, "GKE_METADATA needs Workload Identity; give the cluster workload_identity_config.workload_pool")
	}
	if t.touches(autoUpgradePath) && refusesUpgrades(t.after) && inChannel(parent) {
		t.await("takes the cluster out of its channel", autoUpgradePath, "cannot be false while the cluster is in the release channel %s; "+
			"hold upgrades back with a maintenance exclusion, or set the cluster's channel to UNSPECIFIED", jsondoc.Get(parent, channelPath))
	}
}

// checkImageType refuses a type that GKE does not list. It lists no custom ones.
func (p *pool) checkImageType(ctx context.Context, t *transition) error {
	wanted := jsondoc.GetAs[string](t.after, imageTypePath)
	if !t.touches(imageTypePath) || wanted == "" || isCustomType(wanted) {
		return nil
	}
	offered, err := p.versions(ctx)
	if err == nil && len(offered.ValidImageTypes) > 0 && !slices.Contains(offered.ValidImageTypes, wanted) {
		t.refuse(imageTypePath, "GKE offers %s, not %.80q", strings.Join(offered.ValidImageTypes, ", "), wanted)
	}
	return cmp.Or(t.mistakes(), unlessDenied(err))
}
