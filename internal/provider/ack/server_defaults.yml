---
# ACK's values for the fields that a creation omits. An export leaves them out.

Cluster:
  cluster_domain: cluster.local
  cluster_spec: ack.standard
  cluster_type: ManagedKubernetes
  ip_stack: ipv4
  profile: Default
  proxy_mode: ipvs

NodePool:
  auto_scaling: {type: cpu}
  kubernetes_config: {cpu_policy: none, runtime: containerd}
  nodepool_info: {type: ess}
  scaling_group: {instance_charge_type: PostPaid, multi_az_policy: PRIORITY, scaling_policy: release, spot_strategy: NoSpot}
