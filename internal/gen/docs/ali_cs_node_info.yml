---
summary: List the nodes of an ACK cluster
description:
  - Returns the nodes of a Container Service for Kubernetes cluster, those that its pools made and those that were attached.
fragments: [alicloud, profile, reading]
includes: [ack_parent]
options:
  nodepool_name: Returns only the nodes of the pool with this exact name. A pool that does not exist gives none, with a warning.
  nodepool_id: Returns only the nodes of the pool with this id. It also takes the registered result of M(cloudkube.clusters.ali_cs_node_pool).
  state: Returns only the nodes that are joining (C(initial)), have joined (C(running)), failed to join, or are being removed.
  instance_ids: Returns only the nodes with these ECS ids, and those of I(node_names). An empty list gives none.
  node_names: Returns only the nodes with these names in Kubernetes, and those of I(instance_ids). An empty list gives none.
examples: |
  - name: Find the nodes of a pool that failed to join
    cloudkube.clusters.ali_cs_node_info:
      alicloud_region: cn-hangzhou
      cluster_name: shop
      nodepool_name: web
      state: failed
    register: failed_nodes
returns:
  resources:
    type: list
    elements: dict
    returned: success
    description:
      - >-
        The nodes as ACK reports them. Each has C(instance_id), C(node_name) (also as C(name)), C(nodepool_id), C(state),
        C(node_status), C(instance_charge_type) and C(error_message), among others.
