---
summary: List the node pools of a GKE bare metal cluster
description:
  - Returns the node pools of a bare metal user cluster, from all pages. A cluster that does not exist gives an empty list and a warning.
fragments: [gcp, profile, reading]
options:
  bare_metal_cluster: The cluster that holds the pools.
  location: The region of the cluster's record. It is required unless I(bare_metal_cluster) has it.
  name: Returns only the pool of this id.
examples: |
  - name: List a cluster's pools
    cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool_info:
      bare_metal_cluster: my-project/europe-west1/factory
    register: pools
returns:
  resources: {type: list, elements: dict, returned: success, description: [The pools as the API spells them.]}
