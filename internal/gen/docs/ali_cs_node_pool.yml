---
summary: Create, change and delete an ACK node pool
description:
  - Brings a node pool of a Container Service for Kubernetes cluster to the given state, and changes an existing one in place.
  - Changes to machines, disks and the runtime reach new nodes only, and draw a warning that says so.
fragments: [alicloud, profile, lifecycle]
includes: [ack_parent, ack_nodes, orphan]
options:
  name: The pool's exact name. This or I(nodepool_id) is required; with both, the pool is renamed.
  nodepool_id: The id of an existing pool, or a registered result that holds it.
  update_nodes: >-
    Whether new labels and taints are put on the nodes that already run, too. A change of taints that leaves a C(NoExecute) one
    then counts as a disruption.
  force: For C(state=absent), whether a pool that has nodes is deleted with them. Otherwise the task fails before any write.
  auto_scaling: Lets the autoscaler size the pool within limits.
  kubernetes_config: How Kubernetes runs on the nodes.
  management: What ACK repairs, upgrades and patches by itself.
  nodepool_info: The pool's type and resource group.
  scaling_group: The pool's ECS instances, and how many there are.
examples: |
  - name: Three nodes
    cloudkube.clusters.ali_cs_node_pool:
      alicloud_region: cn-hangzhou
      cluster_name: shop
      name: web
      scaling_group:
        instance_types: [ecs.g7.xlarge]
        vswitch_ids: [vsw-example]
        desired_size: 3
      kubernetes_config:
        labels:
          tier: web
returns:
  nodepool_info:
    type: dict
    returned: unless the options were refused
    description:
      - The pool's name and C(nodepool_id). Every other section that DescribeClusterNodePoolDetail gives is returned beside it.
  status: {type: dict, returned: when the pool exists, description: [The pool's state and its counts of nodes.]}
