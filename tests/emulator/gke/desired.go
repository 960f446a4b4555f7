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
	"desiredAuthenticatorGroupsConfig":               replace("authenticatorGroupsConfig"),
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
	"desiredDnsConfig":                               replace("networkConfig.dnsConfig"),
	"desiredEmulatedVersion":                         replace("currentEmulatedVersion"),
	"desiredEnableCiliumClusterwideNetworkPolicy":    replace("networkConfig.enableCiliumClusterwideNetworkPolicy"),
	"desiredEnableFqdnNetworkPolicy":                 replace("networkConfig.enableFqdnNetworkPolicy"),
	"desiredEnableMultiNetworking":                   replace("networkConfig.enableMultiNetworking"),
	"desiredEnablePrivateEndpoint":                   updatePrivateEndpoint,
	"desiredEnterpriseConfig":                        updateTier,
	"desiredFleet":                                   updateFleet,
	"desiredGatewayApiConfig":                        replace("networkConfig.gatewayApiConfig"),
	"desiredGcfsConfig":                              replace(nodeDefaults + "gcfsConfig"),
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
	"desiredNetworkTierConfig":                       replace("ipAllocationPolicy.networkTierConfig"),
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
	"desiredPrivilegedAdmissionConfig":               replace("autopilot.privilegedAdmissionConfig"),
	"desiredRbacBindingConfig":                       merge("rbacBindingConfig"),
	"desiredReleaseChannel":                          setReleaseChannel,
	"desiredResourceUsageExportConfig":               replace("resourceUsageExportConfig"),
	"desiredRollbackSafeUpgrade":                     replace("rollbackSafeUpgrade"),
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
	limits := doc.Get(c.doc, "autoscaling.resourceLimits")
	doc.Set(c.doc, "autoscaling", value)
	if c.autopilot() {
		doc.Default(c.doc, object{"autoscaling.enableNodeAutoprovisioning": true})
	}
	if doc.Bool(c.doc, "autoscaling.enableNodeAutoprovisioning") { // Limits can be replaced but not cleared.
		doc.Default(c.doc, object{"autoscaling.resourceLimits": limits})
	}
	c.normaliseAutoscaling()
	return nil
}

func updateEncryption(c *cluster, value any) error {
	before := doc.Child(c.doc, "databaseEncryption")
	doc.Set(c.doc, "databaseEncryption", value)
	return c.normaliseEncryption(before)
}

func updateDatapath(c *cluster, value any) error {
	current := doc.String(c.doc, "networkConfig.datapathProvider")
	if value == current || current == "" && value == "LEGACY_DATAPATH" {
		return nil
	}
	return gapi.Invalid("The datapath provider cannot be changed after creation.")
}

func updatePrivateEndpoint(c *cluster, value any) error {
	return updateIPEndpoints(c, "enablePublicEndpoint", value != true)
}

func updateAuthorizedNetworks(c *cluster, value any) error {
	return updateIPEndpoints(c, "authorizedNetworksConfig", value)
}

func updateTier(c *cluster, value any) error {
	doc.Set(c.doc, "enterpriseConfig", value)
	c.normaliseTier()
	return nil
}

func updateFleet(c *cluster, value any) error {
	current, desired := doc.String(c.doc, "fleet.project"), doc.String(asObject(value), "project")
	if current != "" && desired != "" && current != desired {
		return gapi.Invalid("Leave the fleet first: changing existing fleet host project is not supported.")
	}
	doc.Set(c.doc, "fleet", value)
	c.normaliseFleet()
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
