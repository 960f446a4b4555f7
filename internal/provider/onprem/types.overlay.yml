---
# How values are read and compared, wherever their type occurs. The rules are in schema/rule.go.

BareMetalNodePoolConfig.labels: {labels: true}
BareMetalNodePoolConfig.nodeConfigs: {keys: [nodeIp], named_by: nodeIp, disrupts: on_shrink}
BareMetalNodePoolConfig.operatingSystem: {default: LINUX}
BareMetalNodePoolConfig.taints: {keys: [key, effect], whole: true}
BareMetalNodeConfig.labels: {labels: true}
BareMetalNodeConfig.nodeIp: {required: true, format: ip}
BareMetalKubeletConfig.registryBurst: {min: 0}
BareMetalKubeletConfig.registryPullQps: {min: 0}
NodeTaint.key: {required: true}
NodeTaint.effect: {required: true}

BareMetalMetalLbConfig.addressPools: {keys: [pool]}
BareMetalBgpLbConfig.addressPools: {keys: [pool]}
BareMetalBgpLbConfig.asn: {min: 1}
BareMetalBgpLbConfig.bgpPeerConfigs: {keys: [ipAddress]}
BareMetalBgpPeerConfig.asn: {min: 1}
BareMetalBgpPeerConfig.controlPlaneNodes: {set: true}
BareMetalBgpPeerConfig.ipAddress: {required: true, format: ip}
BareMetalLoadBalancerAddressPool.addresses: {set: true, format: address_range}
BareMetalLoadBalancerAddressPool.pool: {required: true}
BareMetalApiServerArgument.argument: {required: true}
BareMetalApiServerArgument.value: {required: true}
ClusterUser.username: {required: true}
