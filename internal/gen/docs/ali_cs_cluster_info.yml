---
summary: List ACK clusters
description:
  - Returns the Container Service for Kubernetes clusters of one region, from all pages.
fragments: [alicloud, profile, reading]
options:
  name: Returns only clusters of exactly this name.
  cluster_id: Returns only this cluster, in full detail.
examples: |
  - name: List a region's clusters
    cloudkube.clusters.ali_cs_cluster_info:
      alicloud_region: cn-hangzhou
    register: clusters
returns:
  resources: {type: list, elements: dict, returned: success, description: [The clusters as the API spells them.]}
