---
# What the discovery document cannot say about a node pool. The rules are in schema/rule.go.
# Calls are made in the order of their lines.

name: {mode: output}

# Used at creation only.
initialNodeCount: {mode: initial}
networkConfig.createPodRange: {mode: initial}

# Fixed at creation.
autopilotConfig: {mode: immutable}
bestEffortProvisioning: {mode: immutable}
maxPodsConstraint: {mode: immutable, known_as: [max_pods_per_node]}
placementPolicy: {mode: immutable}
config.advancedMachineFeatures: {mode: immutable}
config.bootDiskKmsKey: {mode: immutable}
config.enableConfidentialStorage: {mode: immutable}
config.ephemeralStorageLocalSsdConfig: {mode: immutable}
config.gpuDirectConfig: {mode: immutable}
config.localNvmeSsdBlockConfig: {mode: immutable}
config.localSsdCount: {mode: immutable}
config.localSsdEncryptionMode: {mode: immutable}
config.metadata: {mode: immutable}
config.minCpuPlatform: {mode: immutable}
config.nodeGroup: {mode: immutable}
config.oauthScopes: {mode: immutable}
config.preemptible: {mode: immutable}
config.reservationAffinity: {mode: immutable}
config.sandboxConfig: {mode: immutable}
config.secondaryBootDiskUpdateStrategy: {mode: immutable}
config.secondaryBootDisks: {mode: immutable}
config.serviceAccount: {mode: immutable}
config.shieldedInstanceConfig: {mode: immutable}
config.soleTenantConfig: {mode: immutable}
config.spot: {mode: immutable}
networkConfig.acceleratorNetworkProfile: {mode: immutable}
networkConfig.additionalNodeNetworkConfigs: {mode: immutable}
networkConfig.additionalPodNetworkConfigs: {mode: immutable}
networkConfig.datapathProvider:
  mode: immutable
  zero_is_auto: true
  instead: this module starts no migration of the dataplane, so give the live value, or migrate the pool with Google's tools first
networkConfig.network: {mode: immutable}
networkConfig.podCidrOverprovisionConfig: {mode: immutable}
networkConfig.podIpv4CidrBlock: {mode: immutable}
networkConfig.podRange: {mode: immutable}
networkConfig.subnetwork: {mode: immutable}

# How nodes are replaced is settled before any call that replaces them.
upgradeSettings: {via: update, as: upgradeSettings}
nodeDrainConfig: {via: update, as: nodeDrainConfig}
management: {via: setManagement, as: management}

# The autoscaler is off before the size is set.
autoscaling: {via: updateCluster, as: desiredNodePoolAutoscaling}
autoscaling.enabled: {disrupts: by_nodes}
autoscaling.maxNodeCount: {disrupts: by_nodes}
autoscaling.totalMaxNodeCount: {disrupts: by_nodes}
locations: {via: update, as: locations, send: grow_first, disrupts: on_shrink, aliases: [nodeLocations, node_locations]}
nodeCount: {virtual: int, min: 0, via: setSize, as: nodeCount, disrupts: on_shrink}

config.labels: {via: update, as: labels.labels}
config.taints: {via: update, as: taints.taints, disrupts: on_eviction}
config.taintConfig: {via: update, as: taintConfig}
config.tags: {via: update, as: tags.tags}
config.resourceManagerTags: {via: update, as: resourceManagerTags}

# Newer settings can need the newer version.
version: {via: upgrade, as: nodeVersion, disrupts: always}

config.machineType: {via: update, as: machineType, group: machines and disks, disrupts: always}
config.diskType: {via: update, as: diskType, group: machines and disks, disrupts: always}
config.diskSizeGb: {via: update, as: diskSizeGb, as_text: true, group: machines and disks, disrupts: always}
config.bootDisk: {via: update, as: bootDisk, group: machines and disks, disrupts: always}
config.storagePools: {via: update, as: storagePools, group: machines and disks, disrupts: always, never_empty: true}

config.nodeImageConfig.image:
  {via: update, as: image, group: the node image, disrupts: always, with: [config.imageType, config.nodeImageConfig.imageProject]}
config.nodeImageConfig.imageProject:
  {via: update, as: imageProject, group: the node image, disrupts: always, with: [config.imageType, config.nodeImageConfig.image]}
config.imageType: {via: update, as: imageType, group: the node image, disrupts: always}

config.accelerators: {via: update, as: accelerators, disrupts: always, never_empty: true, known_as: [guest_accelerator]}
config.confidentialNodes: {via: update, as: confidentialNodes, disrupts: always}
config.consolidationDelay: {via: update, as: consolidationDelay, disrupts: always}
config.containerdConfig: {via: update, as: containerdConfig, disrupts: always}
config.fastSocket: {via: update, as: fastSocket, disrupts: always, late_when: {key: enabled, is: true}}  # needs gVNIC
config.flexStart: {via: update, as: flexStart, disrupts: always}
config.gcfsConfig: {via: update, as: gcfsConfig, disrupts: always}
config.gvnic: {via: update, as: gvnic, disrupts: always}
config.kubeletConfig: {via: update, as: kubeletConfig, group: kubelet and Linux settings, disrupts: always}
config.linuxNodeConfig: {via: update, as: linuxNodeConfig, group: kubelet and Linux settings, disrupts: always}
config.loggingConfig: {via: update, as: loggingConfig, disrupts: always}
config.maxRunDuration: {via: update, as: maxRunDuration, disrupts: always}
config.resourceLabels: {via: update, as: resourceLabels.labels, disrupts: always}
config.windowsNodeConfig: {via: update, as: windowsNodeConfig, disrupts: always}
config.workloadMetadataConfig: {via: update, as: workloadMetadataConfig, disrupts: always}
networkConfig.enablePrivateNodes: {via: update, as: nodeNetworkConfig.enablePrivateNodes, group: network_config, disrupts: always}
networkConfig.networkPerformanceConfig: {via: update, as: nodeNetworkConfig.networkPerformanceConfig, group: network_config, disrupts: always}
queuedProvisioning: {via: update, as: queuedProvisioning, disrupts: always}
maintenancePolicy: {via: update, as: maintenancePolicy}
