---
role_gke_up: [Manage the cluster, Manage the node pools, Get the kubeconfig]
role_gke_down: [Remove the kubeconfig context, Delete the node pools, Delete the cluster]
role_gke_secrets:
  - "{{ setup_cloud_environment.GCP_ACCESS_TOKEN | default('ya29.') }}"
role_gke_spec:
  access_token: "{{ setup_cloud_environment.GCP_ACCESS_TOKEN | default(none) }}"
  location: "{{ setup_cloud_zone }}"
  cluster:
    name: "{{ setup_cloud_prefix }}"
    initial_node_count: 1
  node_pools:
    - {name: web, initial_node_count: 1}
    - {name: jobs, initial_node_count: 1}
  kubeconfig:
    path: "{{ output_dir }}/{{ setup_cloud_prefix }}.kubeconfig"
