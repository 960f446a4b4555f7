---
# What the discovery document cannot say about a cluster. The rules are in schema/rule.go.
# Calls are made in the order of their lines.

# Set by the cloud, or by the module from its own options.
name: {mode: output}
conditions: {mode: output}
etag: {mode: output}
labelFingerprint: {mode: output}
maintenancePolicy.resourceVersion: {mode: output}
masterAuth.clientKey: {secret: true}

# Used at creation and never compared.
initialClusterVersion: {mode: initial, format: version}
initialNodeCount: {mode: initial, min: 0}
nodeConfig: {mode: initial, conflicts: nodePools}
nodePools: {mode: initial, conflicts: initialNodeCount}
nodePools.name: {required: true}
rollbackSafeUpgrade: {mode: initial}  # travels with each upgrade
ipAllocationPolicy.createSubnetwork: {mode: initial}
ipAllocationPolicy.subnetworkName: {mode: initial}
ipAllocationPolicy.nodeIpv4Cidr: {mode: initial, format: cidr_or_len}
ipAllocationPolicy.nodeIpv4CidrBlock: {mode: initial, format: cidr_or_len}

# Fixed at creation.
alphaClusterFeatureGates: {mode: immutable, set: true}
autopilot.enabled: {mode: immutable}
clusterIpv4Cidr: {mode: immutable, format: cidr_or_len, zero_is_auto: true, conflicts: ipAllocationPolicy.clusterIpv4CidrBlock}
confidentialNodes: {mode: immutable}
controlPlaneEndpointsConfig.ipEndpointsConfig.privateEndpointSubnetwork: {mode: immutable, format: link, zero_is_auto: true}
defaultMaxPodsConstraint: {mode: immutable}
description: {mode: immutable}
enableKubernetesAlpha: {mode: immutable}
enableTpu: {mode: immutable}
ipAllocationPolicy.clusterIpv4Cidr: &range {mode: immutable, format: cidr_or_len, zero_is_auto: true}
ipAllocationPolicy.clusterIpv4CidrBlock: *range
ipAllocationPolicy.servicesIpv4Cidr: *range
ipAllocationPolicy.servicesIpv4CidrBlock: *range
ipAllocationPolicy.tpuIpv4CidrBlock: *range
ipAllocationPolicy.clusterSecondaryRangeName: {mode: immutable, zero_is_auto: true}
ipAllocationPolicy.servicesSecondaryRangeName: {mode: immutable, zero_is_auto: true}
ipAllocationPolicy.ipv6AccessType: {mode: immutable, zero_is_auto: true}
ipAllocationPolicy.podCidrOverprovisionConfig: {mode: immutable}
ipAllocationPolicy.useIpAliases: {mode: immutable, zero_is_auto: true}
ipAllocationPolicy.useRoutes: {mode: immutable, zero_is_auto: true}
masterAuth: {mode: immutable}
masterAuth.username:
  refuse: &basic_auth >-
    GKE removed basic authentication in Kubernetes 1.19 and refuses it;
    take username and password out, and grant access through IAM
masterAuth.password: {secret: true, refuse: *basic_auth}
network: {mode: immutable, format: link_path, zero_is_auto: true}
networkConfig.datapathProvider: {mode: immutable, default: LEGACY_DATAPATH, zero_is_auto: true}
networkConfig.dataplaneV2Config: {mode: immutable}
privateClusterConfig.masterIpv4CidrBlock: {mode: immutable, format: cidr, zero_is_auto: true}
privateClusterConfig.privateEndpointSubnetwork: {mode: immutable, format: link, zero_is_auto: true}
scheduleUpgradeConfig: {mode: immutable}
subnetwork: {mode: immutable, format: link_path, zero_is_auto: true}
userManagedKeysConfig.aggregationCa: {mode: immutable}
userManagedKeysConfig.clusterCa: {mode: immutable}
userManagedKeysConfig.etcdApiCa: {mode: immutable}
userManagedKeysConfig.etcdPeerCa: {mode: immutable}

# The default pool is removed first, so that later calls have fewer nodes to touch.
removeDefaultNodePool: {virtual: bool, zero_is_auto: true, create: later, via: removeDefaultPool, as: remove, disrupts: always, deletes: true}

releaseChannel: {via: update, as: desiredReleaseChannel}
gkeAutoUpgradeConfig: {via: update, as: gkeAutoUpgradeConfig}
masterVersion: {virtual: string, format: version, zero_is_auto: true, via: upgrade, as: desiredMasterVersion}

# Several add-ons need Workload Identity.
workloadIdentityConfig: {via: update, as: desiredWorkloadIdentityConfig, late_when: {key: workloadPool, is: ""}}

addonsConfig: {via: update, as: desiredAddonsConfig, send: named}
addonsConfig.cloudRunConfig: {default: {disabled: true}, whole: true}
addonsConfig.dnsCacheConfig: {disrupts: always}
addonsConfig.gcePersistentDiskCsiDriverConfig: {create: ignored}
addonsConfig.kubernetesDashboard: {default: {disabled: true}}
addonsConfig.networkPolicyConfig: {default: {disabled: true}}
addonsConfig.rayOperatorConfig:
  drop_when: [{key: enabled, is: false, drop: [rayClusterLoggingConfig, rayClusterMonitoringConfig]}]

# Nodes can enforce network policy only while its add-on is there.
networkPolicy:
  via: setNetworkPolicy
  as: networkPolicy
  disrupts: always
  early_when: {key: enabled, is: false}
  drop_when: [{key: enabled, is: false, drop: [provider]}]

# The two services rewrite the two configs, so they go first.
loggingService:
  via: update
  as: desiredLoggingService
  group: logging_service and monitoring_service
  with: [monitoringService]
  format: lower
  zero_is_auto: true
  retired: {logging.googleapis.com: logging.googleapis.com/kubernetes}
monitoringService:
  via: update
  as: desiredMonitoringService
  group: logging_service and monitoring_service
  with: [loggingService]
  format: lower
  zero_is_auto: true
  retired: {monitoring.googleapis.com: monitoring.googleapis.com/kubernetes}
loggingConfig: {via: update, as: desiredLoggingConfig}
loggingConfig.componentConfig.enableComponents: {set: true}
monitoringConfig: {via: update, as: desiredMonitoringConfig}
monitoringConfig.componentConfig.enableComponents: {set: true}

resourceLabels:
  via: setResourceLabels
  as: resourceLabels
  labels: true
  key_format: gcp_label_key
  format: gcp_label_value
  cloud_adds: [goog-*]

locations: {via: update, as: desiredLocations, send: grow_first, set: true, format: lower, zero_is_auto: true,
            disrupts: on_shrink, aliases: [nodeLocations, node_locations]}

# The public endpoint can be off only while authorized networks are on.
masterAuthorizedNetworksConfig:
  via: update
  as: desiredMasterAuthorizedNetworksConfig
  late_when: {key: enabled, is: false}
  conflicts: controlPlaneEndpointsConfig.ipEndpointsConfig.authorizedNetworksConfig
controlPlaneEndpointsConfig: {via: update, as: desiredControlPlaneEndpointsConfig}
controlPlaneEndpointsConfig.ipEndpointsConfig:
  drop_when: [{key: enabled, is: false, drop: [authorizedNetworksConfig, enablePublicEndpoint, globalAccess, privateEndpointSubnetwork]}]
controlPlaneEndpointsConfig.ipEndpointsConfig.enabled: {default: true}
controlPlaneEndpointsConfig.ipEndpointsConfig.enablePublicEndpoint: {default: true}
privateClusterConfig.enablePrivateEndpoint: {via: update, as: desiredEnablePrivateEndpoint}
privateClusterConfig.enablePrivateNodes: {via: update, as: desiredDefaultEnablePrivateNodes}
privateClusterConfig.masterGlobalAccessConfig: {via: update, as: desiredPrivateClusterConfig.masterGlobalAccessConfig}

ipAllocationPolicy.stackType: {via: update, as: desiredStackType, default: IPV4, zero_is_auto: true}
ipAllocationPolicy.autoIpamConfig: {via: update, as: desiredAutoIpamConfig}
ipAllocationPolicy.networkTierConfig: {via: update, as: desiredNetworkTierConfig}
ipAllocationPolicy.additionalIpRangesConfigs: {via: update, as: desiredAdditionalIpRangesConfig.additionalIpRangesConfigs,
                                               create: later, keys: [subnetwork, podIpv4RangeNames]}
ipAllocationPolicy.additionalIpRangesConfigs.podIpv4RangeNames: {set: true}
ipAllocationPolicy.additionalIpRangesConfigs.status: {default: ACTIVE}
ipAllocationPolicy.additionalIpRangesConfigs.subnetwork: {format: link_path}
ipAllocationPolicy.additionalPodRangesConfig: {mode: immutable, create: later}
ipAllocationPolicy.additionalPodRangesConfig.podRangeNames:
  via: update
  as: additionalPodRangesConfig.podRangeNames
  removed_as: removedAdditionalPodRangesConfig.podRangeNames
  send: added
  set: true

networkConfig.ambientNetworkingConfig: {via: update, as: desiredAmbientNetworkingConfig}
networkConfig.defaultEnablePrivateNodes: {via: update, as: desiredDefaultEnablePrivateNodes}
networkConfig.defaultSnatStatus: {via: update, as: desiredDefaultSnatStatus}
networkConfig.disableL4LbFirewallReconciliation: {via: update, as: desiredDisableL4LbFirewallReconciliation}
networkConfig.dnsConfig: {via: update, as: desiredDnsConfig}
networkConfig.enableCiliumClusterwideNetworkPolicy: {via: update, as: desiredEnableCiliumClusterwideNetworkPolicy}
networkConfig.enableFqdnNetworkPolicy: {via: update, as: desiredEnableFqdnNetworkPolicy}
networkConfig.enableIntraNodeVisibility: {via: update, as: desiredIntraNodeVisibilityConfig.enabled, disrupts: always}
networkConfig.enableL4ilbSubsetting: {via: update, as: desiredL4ilbSubsettingConfig.enabled, add_only: true}
networkConfig.enableMultiNetworking: {via: update, as: desiredEnableMultiNetworking}
networkConfig.gatewayApiConfig: {via: update, as: desiredGatewayApiConfig}
networkConfig.gatewayApiConfig.channel: {default: CHANNEL_DISABLED}
networkConfig.inTransitEncryptionConfig: {via: update, as: desiredInTransitEncryptionConfig, default: IN_TRANSIT_ENCRYPTION_DISABLED, zero_is_auto: true}
networkConfig.networkPerformanceConfig: {via: update, as: desiredNetworkPerformanceConfig}
networkConfig.privateIpv6GoogleAccess: {via: update, as: desiredPrivateIpv6GoogleAccess, default: PRIVATE_IPV6_GOOGLE_ACCESS_DISABLED, zero_is_auto: true}
networkConfig.serviceExternalIpsConfig: {via: update, as: desiredServiceExternalIpsConfig}

autopilot.clusterPolicyConfig: {via: update, as: desiredAutopilotClusterPolicyConfig}
autopilot.privilegedAdmissionConfig: {via: update, as: desiredPrivilegedAdmissionConfig}
autopilot.privilegedAdmissionConfig.allowlistPaths: {set: true}
autopilot.workloadPolicyConfig: {via: update, as: desiredAutopilotWorkloadPolicyConfig}

autoscaling:
  via: update
  as: desiredClusterAutoscaling
  drop_when: [{key: enableNodeAutoprovisioning, is: false, drop: [resourceLimits, autoprovisioningLocations]}]
autoscaling.autoprovisioningLocations: {set: true, format: lower}
autoscaling.autoprovisioningRestrictionConfig.authorizedServiceAccounts: {set: true}
autoscaling.autoscalingProfile: {default: BALANCED}
autoscaling.resourceLimits: {keys: [resourceType]}

nodePoolAutoConfig.linuxNodeConfig: {via: update, as: desiredNodePoolAutoConfigLinuxNodeConfig, create: later}
nodePoolAutoConfig.networkTags: {via: update, as: desiredNodePoolAutoConfigNetworkTags}
nodePoolAutoConfig.nodeKubeletConfig: {via: update, as: desiredNodePoolAutoConfigKubeletConfig}
nodePoolAutoConfig.resourceManagerTags: {via: update, as: desiredNodePoolAutoConfigResourceManagerTags}
nodePoolDefaults.nodeConfigDefaults.containerdConfig: {via: update, as: desiredContainerdConfig}
nodePoolDefaults.nodeConfigDefaults.gcfsConfig: {via: update, as: desiredGcfsConfig}
nodePoolDefaults.nodeConfigDefaults.loggingConfig: {via: update, as: desiredNodePoolLoggingConfig}
nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig: {via: update, as: desiredNodeKubeletConfig}

anonymousAuthenticationConfig: {via: update, as: desiredAnonymousAuthenticationConfig}
authenticatorGroupsConfig:
  via: update
  as: desiredAuthenticatorGroupsConfig
  drop_when: [{key: enabled, is: false, drop: [securityGroup]}]
binaryAuthorization: {via: update, as: desiredBinaryAuthorization}
compliancePostureConfig: {via: update, as: desiredCompliancePostureConfig}
compliancePostureConfig.complianceStandards: {keys: [standard]}
controlPlaneEgress: {via: update, as: desiredControlPlaneEgress}
costManagementConfig: {via: update, as: desiredCostManagementConfig}
databaseEncryption:
  via: update
  as: desiredDatabaseEncryption
  drop_when: [{key: state, is: DECRYPTED, drop: [keyName]}]
databaseEncryption.keyName: {format: link_path}
databaseEncryption.state: {default: DECRYPTED, same: [ENCRYPTED, ALL_OBJECTS_ENCRYPTION_ENABLED]}
enableK8sBetaApis.enabledApis: {via: update, as: desiredK8sBetaApis.enabledApis, send: added, set: true, add_only: true}
enterpriseConfig: {via: update, as: desiredEnterpriseConfig}
fleet: {via: update, as: desiredFleet, drop_when: [{key: project, is: "", drop: [membershipType]}]}
identityServiceConfig: {via: update, as: desiredIdentityServiceConfig}
legacyAbac.enabled: {via: setLegacyAbac, as: enabled}
managedMachineLearningDiagnosticsConfig: {via: update, as: desiredManagedMachineLearningDiagnosticsConfig}
managedOpentelemetryConfig: {via: update, as: desiredManagedOpentelemetryConfig}
meshCertificates: {via: update, as: desiredMeshCertificates}
nodeCreationConfig: {via: update, as: desiredNodeCreationConfig}
notificationConfig: {via: update, as: desiredNotificationConfig}
notificationConfig.pubsub: {drop_when: [{key: enabled, is: false, drop: [topic, filter]}]}
notificationConfig.pubsub.filter.eventType: {set: true}
notificationConfig.pubsub.topic: {format: link_path}
parentProductConfig: {via: update, as: desiredParentProductConfig}
podAutoscaling: {via: update, as: desiredPodAutoscaling}
rbacBindingConfig: {via: update, as: desiredRbacBindingConfig}
resourceUsageExportConfig: {via: update, as: desiredResourceUsageExportConfig}
secretManagerConfig: {via: update, as: desiredSecretManagerConfig, drop_when: [{key: enabled, is: false, drop: [rotationConfig]}]}
secretSyncConfig: {via: update, as: desiredSecretSyncConfig, drop_when: [{key: enabled, is: false, drop: [rotationConfig]}]}
securityPostureConfig: {via: update, as: desiredSecurityPostureConfig}
shieldedNodes: {via: update, as: desiredShieldedNodes, disrupts: always}
userManagedKeysConfig: {via: update, as: desiredUserManagedKeysConfig}
userManagedKeysConfig.serviceAccountSigningKeys: {set: true}
userManagedKeysConfig.serviceAccountVerificationKeys: {set: true}
verticalPodAutoscaling: {via: update, as: desiredVerticalPodAutoscaling}

# Which exclusions are valid depends on the version, so this follows any upgrade.
maintenancePolicy: {via: setMaintenancePolicy, as: maintenancePolicy}
maintenancePolicy.window: {one_of: [[dailyMaintenanceWindow], [recurringWindow], [recurringMaintenanceWindow]]}
maintenancePolicy.window.dailyMaintenanceWindow.startTime: {format: time_of_day}
maintenancePolicy.window.recurringMaintenanceWindow.recurrence: {format: recurrence}
maintenancePolicy.window.recurringWindow.recurrence: {format: recurrence}
