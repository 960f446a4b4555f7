---
- name: Read bare metal node pools
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.gcp:
      location: "{{ setup_cloud_region }}"
  block:
    - name: Create a cluster
      cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
        init_provider: "{{ setup_cloud_bare_metal_cluster }}"
        name: "{{ setup_cloud_prefix }}"

    # The emulator's pages hold three.
    - name: Create four pools
      cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool:
        name: pool-{{ item }}
        bare_metal_cluster: "{{ setup_cloud_prefix }}"
        node_pool_config:
          node_configs: ["192.0.2.{{ item }}"]
      loop: [21, 22, 23, 24]

    - name: List them, in check mode too
      cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool_info:
        bare_metal_cluster: "{{ setup_cloud_prefix }}"
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply]
      register: gcp_gkeonprem_bare_metal_node_pool_info_listed

    - name: Both runs found all four and changed nothing
      ansible.builtin.assert:
        that:
          - item is not changed
          - item.resources | map(attribute='name') | map('basename') | sort == ['pool-21', 'pool-22', 'pool-23', 'pool-24']
      loop: "{{ gcp_gkeonprem_bare_metal_node_pool_info_listed.results }}"
      loop_control:
        label: "{{ item.item }}"

    - name: Read one by name
      cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool_info:
        bare_metal_cluster: "{{ setup_cloud_prefix }}"
        name: pool-23
      register: gcp_gkeonprem_bare_metal_node_pool_info_named

    - name: It is that pool alone
      ansible.builtin.assert:
        that:
          - gcp_gkeonprem_bare_metal_node_pool_info_named.resources | map(attribute='nodePoolConfig.nodeConfigs.0.nodeIp') | list == ['192.0.2.23']

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
        name: "{{ setup_cloud_prefix }}"
        state: absent
        force: true
