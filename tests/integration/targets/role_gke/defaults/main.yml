---
role_gke_up: [cluster, node_pool/web, node_pool/jobs, kubeconfig]
role_gke_down: [cluster, node_pool/web, node_pool/jobs, node_pool/default-pool, kubeconfig]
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
