---
role_ack_up: [cluster, node_pool/web, addons, kubeconfig]
role_ack_down: [addons, cluster, node_pool/web, kubeconfig]
role_ack_secrets:
  - "{{ setup_cloud_environment.ALIBABA_CLOUD_ACCESS_KEY_SECRET }}"
  # How each kind of private key starts in a kubeconfig.
  - LS0tLS1CRUdJTiBQUklWQVRF
  - LS0tLS1CRUdJTiBFQyBQUklW
  - LS0tLS1CRUdJTiBSU0EgUFJJ
role_ack_spec:
  alicloud_region: "{{ setup_cloud_ack_region }}"
  alicloud_access_key: "{{ setup_cloud_environment.ALIBABA_CLOUD_ACCESS_KEY_ID }}"
  alicloud_secret_key: "{{ setup_cloud_environment.ALIBABA_CLOUD_ACCESS_KEY_SECRET }}"
  cluster: "{{ setup_cloud_ack_cluster | combine({'name': setup_cloud_prefix, 'endpoint_public_access': true}) }}"
  node_pools:
    - name: web
      scaling_group:
        instance_types: ["{{ setup_cloud_ack_instance_type }}"]
        vswitch_ids: ["{{ setup_cloud_ack_vswitch }}"]
        desired_size: 1
  # ACK cannot uninstall coredns.
  addons:
    - name: coredns
    - name: nginx-ingress-controller
  kubeconfig:
    path: "{{ output_dir }}/{{ setup_cloud_prefix }}.kubeconfig"
