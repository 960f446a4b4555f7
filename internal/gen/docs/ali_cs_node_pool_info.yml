---
summary: List the node pools of an ACK cluster
description:
  - Returns the node pools of a Container Service for Kubernetes cluster. A cluster that does not exist gives an empty list and a warning.
fragments: [alicloud, profile, reading]
includes: [ack_parent]
options:
  name: Returns only pools of exactly this name.
  nodepool_id: Returns only this pool.
examples: |
  - name: List a cluster's pools
    cloudkube.clusters.ali_cs_node_pool_info:
      alicloud_region: cn-hangzhou
      cluster_name: shop
    register: pools
returns:
  resources: {type: list, elements: dict, returned: success, description: [The pools as the API spells them.]}
