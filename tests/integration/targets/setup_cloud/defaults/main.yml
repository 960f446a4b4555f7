---
setup_cloud_script: "{{ lookup('ansible.builtin.env', 'ANSIBLE_COLLECTIONS_PATH') }}/ansible_collections/cloudkube/clusters/scripts/emulator.sh"
setup_cloud_emulator_dir: "{{ output_dir }}/emulator"
setup_cloud_kube: false

# integration_config.yml may set these for a real account.
setup_cloud_zone: us-central1-a
setup_cloud_other_zone: us-central1-b
setup_cloud_region: us-central1
setup_cloud_gke_minors: ["1.30", "1.31", "1.32"]
setup_cloud_node_type: n2-node-80-640
setup_cloud_admin_membership: projects/demo-project/locations/global/memberships/admin
# Not the region of the emulator's variables, so that a target notices if module_defaults is lost.
setup_cloud_ack_region: cn-shanghai
setup_cloud_ack_vpc: vpc-example
setup_cloud_ack_vswitch: vsw-example
setup_cloud_ack_instance_type: ecs.g7.xlarge
# Instances in that vSwitch whose system disks may be erased.
setup_cloud_ack_instances: [i-example1, i-example2]
# A RAM user's id. It is a number on purpose, and too large for a float.
setup_cloud_ack_uid: 203456789012345679
setup_cloud_ack_minors: ["1.32", "1.33"]

# What every ACK cluster of the targets is created with.
setup_cloud_ack_cluster:
  vpc_id: "{{ setup_cloud_ack_vpc }}"
  vswitch_ids: ["{{ setup_cloud_ack_vswitch }}"]
  service_cidr: 172.21.0.0/20
  container_cidr: 172.20.0.0/16
  addons:
    - name: flannel

# What a bare metal admin cluster is created with. On real hardware it also needs a bootstrap cluster.
setup_cloud_bare_metal_admin_cluster:
  bare_metal_version: "1.31"
  network_config: "{{ setup_cloud_bare_metal_cluster.network_config }}"
  storage: "{{ setup_cloud_bare_metal_cluster.storage }}"
  control_plane:
    control_plane_node_pool_config:
      node_pool_config:
        node_configs: [192.0.2.1]
  load_balancer:
    port_config:
      control_plane_load_balancer_port: 443
    vip_config:
      control_plane_vip: 192.0.2.99

# What a bare metal cluster is created with, where its shape does not matter.
setup_cloud_bare_metal_cluster:
  admin_cluster_membership: "{{ setup_cloud_admin_membership }}"
  bare_metal_version: "1.33"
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
    manual_lb_config:
      enabled: true
  storage:
    lvp_share_config:
      lvp_config: {path: /mnt/share, storage_class: shared}
    lvp_node_mounts_config: {path: /mnt/disks, storage_class: disks}
