---
role_bare_metal_up: [cluster, node_pool/web, node_pool/jobs, kubeconfig]
role_bare_metal_down: [node_pool/jobs, node_pool/web, cluster, kubeconfig]
role_bare_metal_secrets:
  - "{{ setup_cloud_environment.GCP_ACCESS_TOKEN | default('ya29.') }}"
role_bare_metal_spec:
  access_token: "{{ setup_cloud_environment.GCP_ACCESS_TOKEN | default(none) }}"
  location: "{{ setup_cloud_region }}"
  cluster: "{{ setup_cloud_bare_metal_cluster | combine({'name': setup_cloud_prefix}) }}"
  node_pools:
    - {name: web, node_pool_config: {node_configs: [192.0.2.21]}}
    - {name: jobs, node_pool_config: {node_configs: [192.0.2.22]}}
  kubeconfig:
    path: "{{ output_dir }}/{{ setup_cloud_prefix }}.kubeconfig"
