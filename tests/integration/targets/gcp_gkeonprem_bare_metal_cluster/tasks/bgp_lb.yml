---
# The API takes these odd values: a peer's node that is no address, a range with host bits, and 10 pods a node.
- name: Create a cluster with BGP
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
    admin_cluster_membership: "{{ setup_cloud_admin_membership }}"
    bare_metal_version: 1.12.3
    network_config:
      island_mode_cidr:
        service_address_cidr_blocks: [172.28.0.0/16]
        pod_address_cidr_blocks: [10.64.0.0/13]
      advanced_networking: true
      multiple_network_interfaces_config:
        enabled: true
      sr_iov_config:
        enabled: true
    control_plane:
      control_plane_node_pool_config:
        node_pool_config:
          labels: {}
          operating_system: LINUX
          node_configs:
            - labels: {}
              node_ip: 192.0.2.11
          taints:
            - {key: dedicated, value: system, effect: NO_EXECUTE}
      api_server_args:
        - {argument: made-up-flag, value: made-up-value}
    load_balancer:
      port_config:
        control_plane_load_balancer_port: 443
      vip_config:
        control_plane_vip: 192.0.2.100
        ingress_vip: 192.0.2.101
      bgp_lb_config:
        asn: 65551
        bgp_peer_configs:
          - asn: 65550
            ip_address: 198.51.100.1
            control_plane_nodes: [first-node]
        address_pools:
          - pool: services
            addresses:
              - 192.0.2.101/32
              - 192.0.2.102/32
              - 2001:db8::a/128
              - 2001:db8::b/128
        load_balancer_node_pool_config:
          node_pool_config:
            labels: {}
            operating_system: LINUX
            node_configs:
              - labels: {}
                node_ip: 192.0.2.11
            taints:
              - {key: dedicated, value: system, effect: NO_EXECUTE}
            kubelet_config:
              registry_pull_qps: 8
              registry_burst: 16
              serialize_image_pulls_disabled: true
    storage:
      lvp_share_config:
        lvp_config: {path: /srv/share, storage_class: shared}
        shared_path_pv_count: 4
      lvp_node_mounts_config: {path: /srv/disks, storage_class: disks}
    security_config:
      authorization:
        admin_users:
          - username: ops@example.com
    proxy:
      uri: http://proxy-host/out
      no_proxies: [127.0.0.1]
    cluster_operations:
      enable_application_logs: true
    maintenance_config:
      maintenance_address_cidr_blocks: [203.0.113.9/24]
    node_config:
      max_pods_per_node: 10
      container_runtime: CONTAINERD
    node_access_config:
      login_user: deploy@example.com
    os_environment_config:
      package_repo_excluded: true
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
      - live.loadBalancer.bgpLbConfig.bgpPeerConfigs[0].controlPlaneNodes == ['first-node']
      - live.loadBalancer.bgpLbConfig.loadBalancerNodePoolConfig.nodePoolConfig.kubeletConfig.registryBurst == 16
      - live.proxy.noProxy == ['127.0.0.1']
      - live.maintenanceConfig.maintenanceAddressCidrBlocks == ['203.0.113.9/24']
      - live.nodeConfig.maxPodsPerNode | int == 10
      - live.networkConfig.srIovConfig.enabled

- name: Change one key deep in the load balancer
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
    load_balancer:
      bgp_lb_config:
        load_balancer_node_pool_config:
          node_pool_config:
            kubelet_config:
              registry_burst: 20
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
      - live.loadBalancer.bgpLbConfig.loadBalancerNodePoolConfig.nodePoolConfig.kubeletConfig.registryBurst == 20
      - live.loadBalancer.bgpLbConfig.loadBalancerNodePoolConfig.nodePoolConfig.kubeletConfig.registryPullQps == 8
      - live.loadBalancer.bgpLbConfig.asn | int == 65551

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
