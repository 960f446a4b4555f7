---
cluster_export_cases:
  - {kind: gcp_container_cluster, location: us-central1-a, pool: gcp_container_node_pool}
  - {kind: gcp_gkeonprem_bare_metal_cluster, location: europe-west1, pool: gcp_gkeonprem_bare_metal_node_pool}
  - {kind: ali_cs_cluster, location: "{{ setup_cloud_ack_region }}", pool: ali_cs_node_pool}
