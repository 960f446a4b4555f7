---
# make generate takes sdk.gen.json from Alibaba's SDK. This adds what the SDK cannot say.
# A member is a kind, a type, or either of them in a list or under the key *.
sdk: sdk.gen.json

# The SDK has one type for all numbers, leaves the values of maps open, and holds a config as JSON text.
Addon: {config: document}
Config: {custom_config: document}
InstancePatterns: {max_memory_size: float, memory: float, min_memory_size: float}
KubeletConfig:
  evictionHard: {"*": string}
  evictionSoft: {"*": string}
  evictionSoftGracePeriod: {"*": string}
  featureGates: {"*": bool}
  kubeReserved: {"*": string}
  systemReserved: {"*": string}
OsConfig: {sysctl: {"*": string}}
ReservedMemory: {limits: {"*": string}}

# These come from other calls than the creation and the update, or stand for several of them.
Cluster: {nodepools: [NodePool], node_pool_versions: {"*": string}}
LoadBalancersConfig: {endpoint: string}
NodeConfig: {containerd_config: ContainerdConfig, node_os_config: OsConfig}

NodeSet: {instance_ids: [string]}
AddonSet: {addons: [DesiredAddon]}
DesiredAddon: {cleanup_cloud_resources: bool, config: document, name: string, version: string}
