---
# How values are read and compared, wherever their type occurs. The rules are in schema/rule.go.

# Google documents no drain for these, and does not rule one out.
BareMetalNodePoolConfig.kubeletConfig: {disrupts: always}
BareMetalNodePoolConfig.operatingSystem: {default: LINUX, disrupts: always}

BareMetalNodePoolConfig.labels: {labels: true}
BareMetalNodePoolConfig.nodeConfigs: {keys: [nodeIp], named_by: nodeIp, disrupts: on_shrink, to_create: true, never_empty: true}
BareMetalNodePoolConfig.taints: {keys: [key, effect], whole: true, disrupts: on_eviction}
BareMetalNodeConfig.labels: {labels: true, disrupts: never}
BareMetalNodeConfig.nodeIp: {required: true, format: ip}
BareMetalKubeletConfig.registryBurst: {min: 0, default: 10}
BareMetalKubeletConfig.registryPullQps: {min: 0}
NodeTaint.key: {required: true}
NodeTaint.effect: {required: true}

BareMetalMetalLbConfig.addressPools: {keys: [pool], never_empty: true}
BareMetalBgpLbConfig.addressPools: {keys: [pool], never_empty: true}
BareMetalBgpLbConfig.asn: {min: 1, disrupts: always}
BareMetalBgpLbConfig.bgpPeerConfigs: {keys: [ipAddress], never_empty: true, disrupts: always}
BareMetalBgpPeerConfig.asn: {min: 1}
BareMetalBgpPeerConfig.controlPlaneNodes: {set: true}
BareMetalBgpPeerConfig.ipAddress: {required: true, format: ip}
BareMetalLoadBalancerAddressPool.addresses: {set: true, format: address_range}
BareMetalLoadBalancerAddressPool.pool: {required: true}
BareMetalApiServerArgument.argument: {required: true}
BareMetalApiServerArgument.value: {required: true}
ClusterUser.username: {required: true}
Authorization.adminUsers: {keys: [username], named_by: username}
BinaryAuthorization.evaluationMode: {default: DISABLED}

BareMetalLvpShareConfig.lvpConfig: {to_create: true}
BareMetalLvpShareConfig.sharedPathPvCount: {zero_is_auto: true}
BareMetalLvpConfig.path: {to_create: true}
BareMetalLvpConfig.storageClass: {to_create: true}
