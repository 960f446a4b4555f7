---
# What an export leaves out.

# These repeat what newer fields say.
Redundant:
  - clusterIpv4Cidr
  - ipAllocationPolicy.clusterIpv4Cidr
  - ipAllocationPolicy.servicesIpv4Cidr
  - loggingService
  - masterAuthorizedNetworksConfig
  - monitoringService
  - privateClusterConfig.enablePrivateEndpoint
  - privateClusterConfig.enablePrivateNodes
  - privateClusterConfig.masterGlobalAccessConfig
  - privateClusterConfig.privateEndpointSubnetwork
  - removeDefaultNodePool

# GKE sets these on an Autopilot cluster, and refuses them from a user.
AutopilotManaged:
  - addonsConfig.dnsCacheConfig
  - addonsConfig.statefulHaConfig
  - autoscaling.enableNodeAutoprovisioning
  - autoscaling.resourceLimits
  - defaultMaxPodsConstraint
  - locations
  - networkPolicy
  - shieldedNodes
  - workloadIdentityConfig

# A pool's fields that default to a field of its cluster.
Inherited:
  config.confidentialNodes: confidentialNodes
  locations: locations
  maxPodsConstraint: defaultMaxPodsConstraint
  networkConfig.enablePrivateNodes: networkConfig.defaultEnablePrivateNodes
  networkConfig.network: networkConfig.network
  networkConfig.podIpv4CidrBlock: ipAllocationPolicy.clusterIpv4CidrBlock
  networkConfig.podRange: ipAllocationPolicy.clusterSecondaryRangeName
  networkConfig.subnetwork: networkConfig.subnetwork

# From here on, GKE's values for the fields that a creation omits.
Cluster:
  addonsConfig:
    dnsCacheConfig: {enabled: true}
    gcePersistentDiskCsiDriverConfig: {enabled: true}
  anonymousAuthenticationConfig: {mode: LIMITED}
  autoscaling:
    autoprovisioningNodePoolDefaults:
      imageType: COS_CONTAINERD
      management: &management {autoRepair: true, autoUpgrade: true}
      oauthScopes: &scopes
        - https://www.googleapis.com/auth/devstorage.read_only
        - https://www.googleapis.com/auth/logging.write
        - https://www.googleapis.com/auth/monitoring
        - https://www.googleapis.com/auth/service.management.readonly
        - https://www.googleapis.com/auth/servicecontrol
        - https://www.googleapis.com/auth/trace.append
      serviceAccount: default
  controlPlaneEgress: {mode: VIA_CONTROL_PLANE}
  defaultMaxPodsConstraint: {maxPodsPerNode: "110"}
  ipAllocationPolicy:
    networkTierConfig: {networkTier: NETWORK_TIER_DEFAULT}
    servicesIpv4CidrBlock: 34.118.224.0/20
    useIpAliases: true
  loggingConfig:
    componentConfig: {enableComponents: [SYSTEM_COMPONENTS, WORKLOADS]}
  monitoringConfig:
    componentConfig:
      enableComponents: [SYSTEM_COMPONENTS, CADVISOR, DAEMONSET, DCGM, DEPLOYMENT, HPA, JOBSET, KUBELET, POD, STATEFULSET, STORAGE]
    managedPrometheusConfig: {enabled: true}
  network: default
  nodeCreationConfig: {nodeCreationMode: VIA_KUBELET}
  nodePoolAutoConfig:
    nodeKubeletConfig: &kubelet {insecureKubeletReadonlyPortEnabled: false}
  nodePoolDefaults:
    nodeConfigDefaults: {nodeKubeletConfig: *kubelet}
  podAutoscaling: {hpaProfile: PERFORMANCE}
  rbacBindingConfig: {enableInsecureBindingSystemAuthenticated: true, enableInsecureBindingSystemUnauthenticated: true}
  securityPostureConfig: {mode: BASIC}
  shieldedNodes: {enabled: true}
  subnetwork: default

# Laid over Cluster.
Autopilot:
  addonsConfig:
    gcpFilestoreCsiDriverConfig: {enabled: true}
  autoscaling:
    autoprovisioningNodePoolDefaults:
      oauthScopes: [https://www.googleapis.com/auth/userinfo.email, https://www.googleapis.com/auth/cloud-platform]
  networkConfig:
    datapathProvider: ADVANCED_DATAPATH
    dnsConfig: {clusterDns: CLOUD_DNS, clusterDnsDomain: cluster.local}
    enableIntraNodeVisibility: true
  verticalPodAutoscaling: {enabled: true}

NodePool:
  config:
    diskSizeGb: 100
    diskType: pd-balanced
    imageType: COS_CONTAINERD
    kubeletConfig: {insecureKubeletReadonlyPortEnabled: false, maxParallelImagePulls: 2}
    machineType: e2-medium
    oauthScopes: *scopes
    serviceAccount: default
    shieldedInstanceConfig: {enableIntegrityMonitoring: true}
  management: *management
  upgradeSettings: {maxSurge: 1}
