---
gcp_container_cluster_info_clusters:
  - {name: "{{ setup_cloud_prefix }}-a", location: "{{ setup_cloud_zone }}"}
  - {name: "{{ setup_cloud_prefix }}-b", location: "{{ setup_cloud_zone }}"}
  - {name: "{{ setup_cloud_prefix }}-c", location: "{{ setup_cloud_other_zone }}"}
