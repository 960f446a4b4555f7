package gke

import (
	"cmp"
	"slices"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

// The tables below decide what each write does to running nodes. A setting that
// reaches nodes, and whose effect Google does not document, counts as recreating them.

// clusterRules are the members of ClusterUpdate that can disrupt nodes.
var clusterRules = map[string]rule{
	"desiredAddonsConfig":                      recreates(addonSettings...),
	"desiredClusterAutoscaling":                either(recreates(where(autoprovisioned, ofCluster(olderReadonlyPort))), exceedsLimits),
	"desiredContainerdConfig":                  recreates(ofCluster(nodeDefaults + "containerdConfig")),
	"desiredDatapathProvider":                  recreates(func(p poolState) any { return p.c.datapath() }),
	"desiredDefaultEnablePrivateNodes":         recreates(where(onAutopilot, ofCluster(privateNodes))),
	"desiredEmulatedVersion":                   upgrades,
	"desiredEnableMultiNetworking":             recreates(ofCluster("networkConfig.enableMultiNetworking")),
	"desiredGcfsConfig":                        recreates(imageStreaming),
	"desiredImage":                             recreates(image),
	"desiredImageProject":                      recreates(image),
	"desiredImageType":                         recreates(imageType),
	"desiredInTransitEncryptionConfig":         recreates(ofCluster("networkConfig.inTransitEncryptionConfig")),
	"desiredIntraNodeVisibilityConfig":         recreates(ofCluster("networkConfig.enableIntraNodeVisibility")),
	"desiredLocations":                         shrinks,
	"desiredMasterVersion":                     followsControlPlane,
	"desiredNetworkPerformanceConfig":          recreates(bandwidthTier),
	"desiredNodeCreationConfig":                recreates(ofCluster("nodeCreationConfig.nodeCreationMode")),
	"desiredNodePoolAutoConfigKubeletConfig":   recreates(where(autoprovisioned, ofCluster("nodePoolAutoConfig.nodeKubeletConfig"))),
	"desiredNodePoolAutoConfigLinuxNodeConfig": recreates(where(autoprovisioned, ofCluster("nodePoolAutoConfig.linuxNodeConfig"))),
	"desiredNodePoolAutoscaling":               scalesIn,
	"desiredNodePoolLoggingConfig":             recreates(loggingVariant),
	"desiredNodeVersion":                       upgrades,
	"desiredPrivateIpv6GoogleAccess":           recreates(ofCluster("networkConfig.privateIpv6GoogleAccess")),
	"desiredShieldedNodes":                     recreates(ofCluster("shieldedNodes.enabled")),
	"desiredStackType":                         recreates(ofCluster("ipAllocationPolicy.stackType")),
}

// calmClusterMembers reach only the control plane, system pods or future pools, or change nodes in place.
var calmClusterMembers = []string{
	"additionalPodRangesConfig", "desiredAdditionalIpRangesConfig", "desiredAmbientNetworkingConfig",
	"desiredAnonymousAuthenticationConfig", "desiredAuthenticatorGroupsConfig", "desiredAutoIpamConfig",
	"desiredAutopilotClusterPolicyConfig", "desiredAutopilotWorkloadPolicyConfig", "desiredBinaryAuthorization",
	"desiredCompliancePostureConfig", "desiredControlPlaneEgress", "desiredControlPlaneEndpointsConfig",
	"desiredCostManagementConfig", "desiredDatabaseEncryption", "desiredDefaultSnatStatus",
	"desiredDisableL4LbFirewallReconciliation", "desiredDnsConfig", "desiredEnableCiliumClusterwideNetworkPolicy",
	"desiredEnableFqdnNetworkPolicy", "desiredEnablePrivateEndpoint", "desiredEnterpriseConfig", "desiredFleet",
	"desiredGatewayApiConfig", "desiredIdentityServiceConfig", "desiredK8sBetaApis", "desiredL4ilbSubsettingConfig",
	"desiredLoggingConfig", "desiredLoggingService", "desiredManagedMachineLearningDiagnosticsConfig",
	"desiredManagedOpentelemetryConfig", "desiredMasterAuthorizedNetworksConfig", "desiredMeshCertificates",
	"desiredMonitoringConfig", "desiredMonitoringService", "desiredNetworkTierConfig", "desiredNodeKubeletConfig",
	"desiredNodePoolAutoConfigNetworkTags", "desiredNodePoolAutoConfigResourceManagerTags", "desiredNodePoolId",
	"desiredNotificationConfig", "desiredParentProductConfig", "desiredPodAutoscaling", "desiredPrivateClusterConfig",
	"desiredPrivilegedAdmissionConfig", "desiredRbacBindingConfig", "desiredReleaseChannel",
	"desiredResourceUsageExportConfig", "desiredRollbackSafeUpgrade", "desiredSecretManagerConfig",
	"desiredSecretSyncConfig", "desiredSecurityPostureConfig", "desiredServiceExternalIpsConfig",
	"desiredUserManagedKeysConfig", "desiredVerticalPodAutoscaling", "desiredWorkloadIdentityConfig", "enableK8sBetaApis",
	"etag", "gkeAutoUpgradeConfig", "removedAdditionalPodRangesConfig", "userManagedKeysConfig",
}

// addonSettings are the add-ons that are built into nodes.
var addonSettings = []setting{
	ofCluster("addonsConfig.dnsCacheConfig.enabled"),
	where(func(p poolState) bool { return doc.Bool(p.c.doc, lustre+".enabled") }, ofCluster(lustre)),
}

// poolRules are the members of UpdateNodePoolRequest that can disrupt nodes.
var poolRules = map[string]rule{
	"accelerators":           recreates(ofPool("config.accelerators")),
	"bootDisk":               recreates(ofPool("config.bootDisk")),
	"confidentialNodes":      recreates(ofPool("config.confidentialNodes")),
	"consolidationDelay":     recreates(ofPool("config.consolidationDelay")),
	"containerdConfig":       recreates(ofPool("config.containerdConfig")),
	"diskSizeGb":             recreates(ofPool("config.diskSizeGb")),
	"diskType":               recreates(ofPool("config.diskType")),
	"fastSocket":             recreates(ofPool("config.fastSocket")),
	"flexStart":              recreates(ofPool("config.flexStart")),
	"gcfsConfig":             recreates(imageStreaming),
	"gvnic":                  recreates(ofPool("config.gvnic")),
	"image":                  recreates(image),
	"imageProject":           recreates(image),
	"imageType":              recreates(imageType),
	"kubeletConfig":          recreates(ofPool("config.kubeletConfig")),
	"linuxNodeConfig":        recreates(ofPool("config.linuxNodeConfig")),
	"locations":              shrinks,
	"loggingConfig":          recreates(loggingVariant),
	"machineType":            recreates(ofPool("config.machineType")),
	"maxRunDuration":         recreates(ofPool("config.maxRunDuration")),
	"nodeNetworkConfig":      recreates(ofPool("networkConfig.enablePrivateNodes"), bandwidthTier, poolDatapath),
	"nodeVersion":            upgrades,
	"queuedProvisioning":     recreates(ofPool("queuedProvisioning")),
	"resourceLabels":         recreates(ofPool("config.resourceLabels")),
	"storagePools":           recreates(ofPool("config.storagePools")),
	"taints":                 evicts,
	"windowsNodeConfig":      recreates(ofPool("config.windowsNodeConfig")),
	"workloadMetadataConfig": recreates(ofPool("config.workloadMetadataConfig")),
}

// calmPoolMembers change running nodes in place, or do not reach them.
var calmPoolMembers = []string{
	"labels", "maintenancePolicy", "nodeDrainConfig", "resourceManagerTags", "tags", "taintConfig", "upgradeSettings",
}

// callRules are the other calls that can disrupt nodes. One that stands for a member of ClusterUpdate has its rule.
var callRules = map[string]rule{
	"completeControlPlaneUpgrade": upgrades,
	"setAutoscaling":              scalesIn,
	"setNetworkPolicy":            recreates(ofCluster("networkPolicy.enabled")),
	"setSize":                     shrinks,
	"startIpRotation":             recreates(func(p poolState) any { return p.c.rotatingIP }),
}

// calmCalls leave nodes running.
var calmCalls = []string{
	"completeIpRotation", "setLegacyAbac", "setMaintenancePolicy", "setManagement", "setMasterAuth", "setResourceLabels",
}

const (
	lustre            = "addonsConfig.lustreCsiDriverConfig"
	olderReadonlyPort = "autoscaling.autoprovisioningNodePoolDefaults.insecureKubeletReadonlyPortEnabled"
)

var (
	image          = ofPool("config.nodeImageConfig")
	imageType      = ofPool("config.imageType")
	imageStreaming = inherited("config.gcfsConfig", nodeDefaults+"gcfsConfig", "enabled")
	loggingVariant = inherited("config.loggingConfig", nodeDefaults+"loggingConfig", "variantConfig.variant")
	bandwidthTier  = inherited("networkConfig.networkPerformanceConfig", "networkConfig.networkPerformanceConfig", "totalEgressBandwidthTier")
)

func poolDatapath(p poolState) any {
	return cmp.Or(doc.String(p.pool, datapathProvider), p.c.datapath())
}

// ruleOf takes a cause that no table has for one that recreates every node.
func ruleOf(cause string) rule {
	for _, table := range []map[string]rule{clusterRules, poolRules, callRules} {
		if r := table[cause]; r != nil {
			return r
		}
	}
	calm := slices.Contains(slices.Concat(calmClusterMembers, calmPoolMembers, calmCalls), cause)
	return func(was, _ poolState) (core.Effect, int) { return recreatedIf(!calm, was) }
}
