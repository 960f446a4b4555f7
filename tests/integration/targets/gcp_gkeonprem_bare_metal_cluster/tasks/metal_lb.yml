---
- name: Create a cluster with MetalLB
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
    admin_cluster_membership: "{{ setup_cloud_admin_membership }}"
    bare_metal_version: 1.12.3
    network_config:
      island_mode_cidr:
        service_address_cidr_blocks: [172.28.0.0/16]
        pod_address_cidr_blocks: [10.64.0.0/13]
    control_plane:
      control_plane_node_pool_config:
        node_pool_config:
          labels: {}
          operating_system: LINUX
          node_configs:
            - labels: {}
              node_ip: 192.0.2.11
    load_balancer:
      port_config:
        control_plane_load_balancer_port: 443
      vip_config:
        control_plane_vip: 192.0.2.100
        ingress_vip: 192.0.2.101
      metal_lb_config:
        address_pools:
          - pool: services
            addresses:
              - 192.0.2.101/32
              - 192.0.2.102/32
              - 2001:db8::a/128
              - 2001:db8::b/128
            avoid_buggy_ips: true
            manual_assign: true
    storage:
      lvp_share_config:
        lvp_config: {path: /srv/share, storage_class: shared}
        shared_path_pv_count: 4
      lvp_node_mounts_config: {path: /srv/disks, storage_class: disks}
    security_config:
      authorization:
        admin_users:
          - username: ops@example.com
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_gkeonprem_bare_metal_cluster_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    live: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - live.state == 'RUNNING'
      - live.loadBalancer.metalLbConfig.addressPools[0].addresses | length == 4
      - live.loadBalancer.metalLbConfig.addressPools[0].avoidBuggyIps
      - live.loadBalancer.metalLbConfig.addressPools[0].manualAssign
      - live.storage.lvpShareConfig.sharedPathPvCount == 4
      - "live.securityConfig.authorization.adminUsers == [{'username': 'ops@example.com'}]"

- name: Upgrade and annotate it
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
    bare_metal_version: 1.13.10
    annotations:
      example.com/site: north
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_gkeonprem_bare_metal_cluster_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    live: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - live.status.version == '1.13.10'
      - live.annotations['example.com/site'] == 'north'

- name: Delete it
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
    state: absent
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_gkeonprem_bare_metal_cluster_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: Look for it
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster_info:
    name: "{{ setup_cloud_prefix }}"
  register: gcp_gkeonprem_bare_metal_cluster_found

- name: It is gone
  ansible.builtin.assert:
    that:
      - gcp_gkeonprem_bare_metal_cluster_found.resources == []
