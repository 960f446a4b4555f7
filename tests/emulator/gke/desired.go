package gke

import (
	"maps"
	"slices"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// effect applies the value of one ClusterUpdate field. It must not keep or change the value.
type effect func(c *cluster, value any) error

const nodeDefaults = "nodePoolDefaults.nodeConfigDefaults."

// clusterUpdates covers ClusterUpdate but for etag and the fields that act on a pool.
// A block is replaced whole unless the service is known to merge it, since that
// is the outcome a client must be safe against.
var clusterUpdates = map[string]effect{
	"additionalPodRangesConfig":        addPodRanges,
	"removedAdditionalPodRangesConfig": removePodRanges,
	"enableK8sBetaApis":                addBetaAPIs,
	"gkeAutoUpgradeConfig":             replace("gkeAutoUpgradeConfig"),
	"userManagedKeysConfig":            updateUserManagedKeys,

	"desiredAdditionalIpRangesConfig":                member("additionalIpRangesConfigs", "ipAllocationPolicy.additionalIpRangesConfigs"),
	"desiredAddonsConfig":                            updateAddons,
	"desiredAmbientNetworkingConfig":                 replace("networkConfig.ambientNetworkingConfig"),
	"desiredAnonymousAuthenticationConfig":           replace("anonymousAuthenticationConfig"),
	"desiredAuthenticatorGroupsConfig":               updateGroups,
	"desiredAutoIpamConfig":                          replace("ipAllocationPolicy.autoIpamConfig"),
	"desiredAutopilotClusterPolicyConfig":            replace("autopilot.clusterPolicyConfig"),
	"desiredAutopilotWorkloadPolicyConfig":           replace("autopilot.workloadPolicyConfig"),
	"desiredBinaryAuthorization":                     replace("binaryAuthorization"),
	"desiredClusterAutoscaling":                      updateClusterAutoscaling,
	"desiredCompliancePostureConfig":                 replace("compliancePostureConfig"),
	"desiredContainerdConfig":                        replace(nodeDefaults + "containerdConfig"),
	"desiredControlPlaneEgress":                      replace("controlPlaneEgress"),
	"desiredControlPlaneEndpointsConfig":             updateEndpoints,
	"desiredCostManagementConfig":                    replace("costManagementConfig"),
	"desiredDatabaseEncryption":                      updateEncryption,
	"desiredDatapathProvider":                        updateDatapath,
	"desiredDefaultEnablePrivateNodes":               updatePrivateNodes,
	"desiredDefaultSnatStatus":                       replace("networkConfig.defaultSnatStatus"),
	"desiredDisableL4LbFirewallReconciliation":       replace("networkConfig.disableL4LbFirewallReconciliation"),
	"desiredDnsConfig":                               updateDNS,
	"desiredEmulatedVersion":                         updateEmulatedVersion,
	"desiredEnableCiliumClusterwideNetworkPolicy":    replace("networkConfig.enableCiliumClusterwideNetworkPolicy"),
	"desiredEnableFqdnNetworkPolicy":                 replace("networkConfig.enableFqdnNetworkPolicy"),
	"desiredEnableMultiNetworking":                   replace("networkConfig.enableMultiNetworking"),
	"desiredEnablePrivateEndpoint":                   updatePrivateEndpoint,
	"desiredEnterpriseConfig":                        updateTier,
	"desiredFleet":                                   updateFleet,
	"desiredGatewayApiConfig":                        replace("networkConfig.gatewayApiConfig"),
	"desiredGcfsConfig":                              updateImageStreaming,
	"desiredIdentityServiceConfig":                   replace("identityServiceConfig"),
	"desiredInTransitEncryptionConfig":               replace("networkConfig.inTransitEncryptionConfig"),
	"desiredIntraNodeVisibilityConfig":               member("enabled", "networkConfig.enableIntraNodeVisibility"),
	"desiredK8sBetaApis":                             addBetaAPIs,
	"desiredL4ilbSubsettingConfig":                   updateSubsetting,
	"desiredLocations":                               updateLocations,
	"desiredLoggingConfig":                           logging.setConfig,
	"desiredLoggingService":                          logging.setService,
	"desiredManagedMachineLearningDiagnosticsConfig": replace("managedMachineLearningDiagnosticsConfig"),
	"desiredManagedOpentelemetryConfig":              replace("managedOpentelemetryConfig"),
	"desiredMasterAuthorizedNetworksConfig":          updateAuthorizedNetworks,
	"desiredMasterVersion":                           upgradeMaster,
	"desiredMeshCertificates":                        replace("meshCertificates"),
	"desiredMonitoringConfig":                        monitoring.setConfig,
	"desiredMonitoringService":                       monitoring.setService,
	"desiredNetworkPerformanceConfig":                replace("networkConfig.networkPerformanceConfig"),
	"desiredNetworkTierConfig":                       updateNetworkTier,
	"desiredNodeCreationConfig":                      replace("nodeCreationConfig"),
	"desiredNodeKubeletConfig":                       replace(nodeDefaults + "nodeKubeletConfig"),
	"desiredNodePoolAutoConfigKubeletConfig":         replace("nodePoolAutoConfig.nodeKubeletConfig"),
	"desiredNodePoolAutoConfigLinuxNodeConfig":       replace("nodePoolAutoConfig.linuxNodeConfig"),
	"desiredNodePoolAutoConfigNetworkTags":           replace("nodePoolAutoConfig.networkTags"),
	"desiredNodePoolAutoConfigResourceManagerTags":   replace("nodePoolAutoConfig.resourceManagerTags"),
	"desiredNodePoolLoggingConfig":                   replace(nodeDefaults + "loggingConfig"),
	"desiredNotificationConfig":                      replace("notificationConfig"),
	"desiredParentProductConfig":                     replace("parentProductConfig"),
	"desiredPodAutoscaling":                          replace("podAutoscaling"),
	"desiredPrivateClusterConfig":                    updatePrivateClusterConfig,
	"desiredPrivateIpv6GoogleAccess":                 replace("networkConfig.privateIpv6GoogleAccess"),
	"desiredPrivilegedAdmissionConfig":               updateAllowlists,
	"desiredRbacBindingConfig":                       merge("rbacBindingConfig"),
	"desiredReleaseChannel":                          setReleaseChannel,
	"desiredResourceUsageExportConfig":               updateUsageExport,
	"desiredRollbackSafeUpgrade":                     refuseSoak,
	"desiredSecretManagerConfig":                     replace("secretManagerConfig"),
	"desiredSecretSyncConfig":                        replace("secretSyncConfig"),
	"desiredSecurityPostureConfig":                   merge("securityPostureConfig"),
	"desiredServiceExternalIpsConfig":                replace("networkConfig.serviceExternalIpsConfig"),
	"desiredShieldedNodes":                           replace("shieldedNodes"),
	"desiredStackType":                               replace("ipAllocationPolicy.stackType"),
	"desiredUserManagedKeysConfig":                   updateUserManagedKeys,
	"desiredVerticalPodAutoscaling":                  replace("verticalPodAutoscaling"),
	"desiredWorkloadIdentityConfig":                  replace("workloadIdentityConfig"),
}

func asObject(value any) object {
	o, _ := value.(object)
	return o
}

func replace(path string) effect {
	return func(c *cluster, value any) error {
		doc.Set(c.doc, path, value)
		return nil
	}
}

// member stores one member of the value at path.
func member(key, path string) effect {
	return func(c *cluster, value any) error { return replace(path)(c, asObject(value)[key]) }
}

// merge replaces the members that are sent and keeps the others.
func merge(path string) effect {
	return func(c *cluster, value any) error {
		setMembers(doc.Ensure(c.doc, path), value)
		return nil
	}
}

func setMembers(target object, value any) { maps.Copy(target, doc.Clone(asObject(value))) }

func updateAddons(c *cluster, value any) error {
	if doc.Bool(asObject(value), "networkPolicyConfig.disabled") && !doc.Bool(c.doc, policyAddonOff) {
		if doc.Bool(c.doc, "networkPolicy.enabled") {
			return gapi.Invalid("The network policy addon cannot be removed until network policy has been disabled on the nodes.")
		}
		if c.policyOnNodes {
			return gapi.Invalid("Node pool %q requires recreation before the network policy addon can be removed.", c.outdated[0])
		}
	}
	setMembers(doc.Ensure(c.doc, "addonsConfig"), value)
	c.normaliseAddons()
	return nil
}

func updateClusterAutoscaling(c *cluster, value any) error {
	before, desired := doc.Child(c.doc, "autoscaling"), doc.Clone(asObject(value))
	types().OmitZeros("ClusterAutoscaling", desired)
	kept := object{"autoscalingProfile": before["autoscalingProfile"]}
	if c.autopilot() {
		if doc.Has(desired, "resourceLimits") || len(doc.Child(desired, "autoprovisioningNodePoolDefaults")) > 0 {
			return gapi.Invalid("Overriding Autopilot autoscaling settings is not allowed.")
		}
		doc.Set(desired, "autoprovisioningNodePoolDefaults", before["autoprovisioningNodePoolDefaults"])
		desired["enableNodeAutoprovisioning"] = asObject(value)["enableNodeAutoprovisioning"] != false
	}
	if doc.Bool(desired, "enableNodeAutoprovisioning") { // Limits can be replaced but not cleared.
		kept["resourceLimits"] = before["resourceLimits"]
	}
	doc.Default(desired, kept)
	c.doc["autoscaling"] = desired
	c.normaliseAutoscaling()
	return nil
}

func updateGroups(c *cluster, value any) error {
	doc.Set(c.doc, "authenticatorGroupsConfig", value)
	c.normaliseGroups()
	return nil
}

func updateAllowlists(c *cluster, value any) error {
	doc.Set(c.doc, privilegedAdmission, value)
	c.normaliseAllowlists()
	return nil
}

// updateDNS keeps the stored spelling of cluster scope, which an absent scope also means.
func updateDNS(c *cluster, value any) error {
	const path = "networkConfig.dnsConfig"
	before, desired := doc.Child(c.doc, path), doc.Clone(asObject(value))
	if before["clusterDns"] == desired["clusterDns"] && before["clusterDnsScope"] != "VPC_SCOPE" && desired["clusterDnsScope"] != "VPC_SCOPE" {
		doc.Set(desired, "clusterDnsScope", before["clusterDnsScope"])
	}
	return replace(path)(c, desired)
}

func updateImageStreaming(c *cluster, value any) error {
	for _, name := range c.followsGcfs {
		doc.Set(findPool(c.doc, name), "config.gcfsConfig", value)
	}
	return replace(nodeDefaults+"gcfsConfig")(c, value)
}

func updateNetworkTier(c *cluster, value any) error {
	if tier := doc.String(asObject(value), "networkTier"); tier == "" || tier == "NETWORK_TIER_UNSPECIFIED" {
		return nil
	}
	return replace("ipAllocationPolicy.networkTierConfig")(c, value)
}

// updateUsageExport takes an empty block as the only way to stop the export.
func updateUsageExport(c *cluster, value any) error {
	desired := doc.Clone(asObject(value))
	types().OmitZeros("ResourceUsageExportConfig", desired)
	if len(desired) > 0 && !doc.Has(desired, "bigqueryDestination.datasetId") {
		return gapi.Invalid("resource_usage_export_config needs a BigQuery dataset unless it is empty.")
	}
	return replace("resourceUsageExportConfig")(c, desired)
}

func updateEncryption(c *cluster, value any) error {
	before := doc.Child(c.doc, "databaseEncryption")
	doc.Set(c.doc, "databaseEncryption", value)
	return c.normaliseEncryption(before)
}

func updatePrivateEndpoint(c *cluster, value any) error {
	return updateIPEndpoints(c, "enablePublicEndpoint", value != true)
}

func updateTier(c *cluster, value any) error {
	doc.Set(c.doc, "enterpriseConfig", value)
	c.normaliseTier()
	return nil
}

func updateSubsetting(c *cluster, value any) error {
	const path = "networkConfig.enableL4ilbSubsetting"
	if doc.Bool(c.doc, path) && !doc.Bool(asObject(value), "enabled") {
		return gapi.Invalid("L4 ILB subsetting cannot be disabled once it is enabled.")
	}
	return member("enabled", path)(c, value)
}

func updateLocations(c *cluster, value any) error {
	before := doc.List[string](c.doc, "locations")
	doc.Set(c.doc, "locations", value)
	after := doc.List[string](c.doc, "locations")
	if err := c.validateZones(); err != nil {
		return err
	}
	if len(without(before, after)) > 0 && len(without(after, before)) > 0 {
		return gapi.Invalid("Locations cannot be added and removed in the same request.")
	}
	for _, pool := range c.pools() {
		doc.Set(pool, "locations", value)
		c.placeGroups(pool)
	}
	return nil
}

func updateUserManagedKeys(c *cluster, value any) error {
	config := doc.Ensure(c.doc, "userManagedKeysConfig")
	for _, key := range []string{"aggregationCa", "clusterCa", "etcdApiCa", "etcdPeerCa"} {
		if ca := doc.String(asObject(value), key); ca != "" && ca != config[key] {
			return gapi.Invalid("userManagedKeysConfig.%s cannot be changed after creation.", key)
		}
	}
	setMembers(config, value)
	return nil
}

// addBetaAPIs only adds: an API that a call leaves out stays on.
func addBetaAPIs(c *cluster, value any) error {
	return addNames(c, "enableK8sBetaApis.enabledApis", doc.List[string](asObject(value), "enabledApis"))
}

const podRangeNames = "ipAllocationPolicy.additionalPodRangesConfig.podRangeNames"

func addPodRanges(c *cluster, value any) error {
	return addNames(c, podRangeNames, doc.List[string](asObject(value), "podRangeNames"))
}

func addNames(c *cluster, path string, names []string) error {
	current := doc.List[string](c.doc, path)
	if i := slices.IndexFunc(names, func(name string) bool { return slices.Contains(current, name) }); i >= 0 {
		return gapi.Invalid("%q is already in %s: send only new names.", names[i], path)
	}
	doc.Set(c.doc, path, append(current, names...))
	return nil
}

func removePodRanges(c *cluster, value any) error {
	current, names := doc.List[string](c.doc, podRangeNames), doc.List[string](asObject(value), "podRangeNames")
	if unknown := without(names, current); len(unknown) > 0 {
		return gapi.Invalid("%q is not an additional pod range of the cluster.", unknown[0])
	}
	doc.Set(c.doc, podRangeNames, without(current, names))
	return nil
}
