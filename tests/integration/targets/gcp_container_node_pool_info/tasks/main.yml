---
- name: Read node pools
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.gcp:
      location: "{{ setup_cloud_zone }}"
  block:
    - name: Create a cluster with two pools
      cloudkube.clusters.gcp_container_cluster:
        name: "{{ setup_cloud_prefix }}"
        node_pools:
          - {name: web, initial_node_count: 1, config: {machine_type: e2-small, disk_size_gb: 20}}
          - {name: jobs, initial_node_count: 1, config: {machine_type: e2-medium, disk_size_gb: 20}}

    - name: List them, in check mode too
      cloudkube.clusters.gcp_container_node_pool_info:
        cluster: "{{ setup_cloud_prefix }}"
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply]
      register: gcp_container_node_pool_info_listed

    - name: Both runs found both pools and changed nothing
      ansible.builtin.assert:
        that:
          - item is not changed
          - item.resources | map(attribute='name') | sort == ['jobs', 'web']
      loop: "{{ gcp_container_node_pool_info_listed.results }}"
      loop_control:
        label: "{{ item.item }}"

    - name: Read one pool by name
      cloudkube.clusters.gcp_container_node_pool_info:
        cluster: "{{ setup_cloud_prefix }}"
        name: jobs
      register: gcp_container_node_pool_info_named

    - name: It is that pool alone, in the API's spelling
      ansible.builtin.assert:
        that:
          - gcp_container_node_pool_info_named.resources | map(attribute='config.machineType') | list == ['e2-medium']

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.gcp_container_cluster:
        name: "{{ setup_cloud_prefix }}"
        state: absent
