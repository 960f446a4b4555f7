---
- name: Make the bare metal stack {{ demo_state }}
  cloudkube.clusters.cluster_stack:
    provider: bare_metal
    location: us-central1
    state: "{{ demo_state }}"
    cluster:
      name: demo
      admin_cluster_membership: projects/demo-project/locations/global/memberships/admin
      bare_metal_version: "1.33"
      annotations:
        stage: "{{ demo_stage }}"
      network_config:
        island_mode_cidr:
          pod_address_cidr_blocks: [192.168.0.0/16]
          service_address_cidr_blocks: [10.96.0.0/20]
      control_plane:
        control_plane_node_pool_config:
          node_pool_config:
            node_configs: [192.0.2.11]
      load_balancer:
        port_config:
          control_plane_load_balancer_port: 443
        vip_config:
          control_plane_vip: 192.0.2.100
          ingress_vip: 192.0.2.101
        metal_lb_config:
          address_pools:
            - pool: services
              addresses: [192.0.2.101-192.0.2.120]
      storage:
        lvp_share_config:
          lvp_config: {path: /mnt/share, storage_class: shared}
        lvp_node_mounts_config: {path: /mnt/disks, storage_class: disks}
