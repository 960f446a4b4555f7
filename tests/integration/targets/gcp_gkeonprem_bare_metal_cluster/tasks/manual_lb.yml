---
- name: Create a cluster behind a load balancer of our own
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
      manual_lb_config:
        enabled: true
    storage:
      lvp_share_config:
        lvp_config: {path: /srv/share, storage_class: shared}
        shared_path_pv_count: 4
      lvp_node_mounts_config: {path: /srv/disks, storage_class: disks}
    security_config:
      authorization:
        admin_users:
          - username: ops@example.com
    binary_authorization:
      evaluation_mode: DISABLED
    upgrade_policy:
      policy: SERIAL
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
      - live.loadBalancer.manualLbConfig.enabled
      - live.binaryAuthorization.evaluationMode == 'DISABLED'
      - live.upgradePolicy.policy == 'SERIAL'

- name: Change its policies
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
    binary_authorization:
      evaluation_mode: PROJECT_SINGLETON_POLICY_ENFORCE
    upgrade_policy:
      policy: CONCURRENT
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
      - live.binaryAuthorization.evaluationMode == 'PROJECT_SINGLETON_POLICY_ENFORCE'
      - live.upgradePolicy.policy == 'CONCURRENT'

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
