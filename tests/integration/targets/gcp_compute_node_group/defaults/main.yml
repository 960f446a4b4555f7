---
gcp_compute_node_group_runs: [check, apply, check, apply]

gcp_compute_node_group_token: "{{ setup_cloud_environment.GCP_ACCESS_TOKEN }}"
gcp_compute_node_group_kubeconfig:
  current-context: management
  contexts:
    - name: management
      context: {cluster: management, user: management}
  clusters:
    - name: management
      cluster:
        server: https://{{ gcp_compute_node_group_cluster.endpoint }}
        certificate-authority-data: "{{ gcp_compute_node_group_cluster.masterAuth.clusterCaCertificate }}"
  users:
    - name: management
      user:
        token: "{{ gcp_compute_node_group_token }}"
