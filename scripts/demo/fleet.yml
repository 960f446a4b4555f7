---
# The fleet of the demo's last steps. It holds the options of cluster_fleet.
cluster:
  deletion_protection: true
stacks:
  - provider: gke
    location: us-central1-a
    cluster: {name: canary, master_version: "1.32", resource_labels: {ring: "0"}}
    node_pools: [{name: canary, node_count: 1}]
  - provider: gke
    location: europe-west1-b
    cluster: {name: shop, master_version: "1.32", resource_labels: {ring: "1"}}
    node_pools: [{name: shop, node_count: 2}]
  - provider: ack
    alicloud_region: cn-hangzhou
    cluster:
      name: shop
      kubernetes_version: "1.32"
      tags: {ring: "1"}
      zone_ids: [cn-hangzhou-j]
      service_cidr: 172.21.0.0/20
      container_cidr: 172.20.0.0/16
      endpoint_public_access: true
      addons: [{name: flannel}]
