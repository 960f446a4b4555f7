---
gcp_container_cluster_name: "{{ setup_cloud_prefix }}"
gcp_container_cluster_runs: [check, apply, check, apply]
gcp_container_cluster_kubeconfig: "{{ output_dir }}/kubeconfig"
