---
- name: Read node pools
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.alicloud:
      alicloud_region: "{{ setup_cloud_ack_region }}"
    cloudkube.clusters.ali_cs_cluster: "{{ setup_cloud_ack_cluster }}"
    cloudkube.clusters.ali_cs_node_pool_info:
      cluster_name: "{{ setup_cloud_prefix }}"
  block:
    - name: Create a cluster for it
      cloudkube.clusters.ali_cs_cluster:
        name: "{{ setup_cloud_prefix }}"
      register: ali_cs_node_pool_info_cluster

    - name: Create two empty pools, of which one name starts the other
      cloudkube.clusters.ali_cs_node_pool:
        cluster_id: "{{ ali_cs_node_pool_info_cluster }}"
        name: "{{ item }}"
        scaling_group:
          instance_types: ["{{ setup_cloud_ack_instance_type }}"]
          vswitch_ids: ["{{ setup_cloud_ack_vswitch }}"]
          system_disk_category: cloud_essd
          desired_size: 0
      register: ali_cs_node_pool_info_made
      loop: [web, web-spare]

    - name: List them, in check mode too
      cloudkube.clusters.ali_cs_node_pool_info:
      register: ali_cs_node_pool_info_listed
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply]

    - name: Both runs found both pools and changed nothing
      ansible.builtin.assert:
        that:
          - item is not changed
          - item.resources | map(attribute='nodepool_info.name') | select('match', 'web') | sort == ['web', 'web-spare']
      loop: "{{ ali_cs_node_pool_info_listed.results }}"
      loop_control:
        label: "{{ item.item }}"

    - name: Read one by name
      cloudkube.clusters.ali_cs_node_pool_info:
        name: web
      register: ali_cs_node_pool_info_named

    - name: Read the other by id
      cloudkube.clusters.ali_cs_node_pool_info:
        nodepool_id: "{{ ali_cs_node_pool_info_made.results[1].nodepool_info.nodepool_id }}"
      register: ali_cs_node_pool_info_by_id

    - name: Read the pools of a cluster that does not exist
      cloudkube.clusters.ali_cs_node_pool_info:
        cluster_name: "{{ setup_cloud_prefix }}-b"
      register: ali_cs_node_pool_info_missing

    - name: Each gives that pool alone, or an empty list
      ansible.builtin.assert:
        that:
          - ali_cs_node_pool_info_named.resources | map(attribute='nodepool_info.name') | list == ['web']
          - ali_cs_node_pool_info_named.resources[0].scaling_group.instance_types == [setup_cloud_ack_instance_type]
          - ali_cs_node_pool_info_by_id.resources | map(attribute='nodepool_info.name') | list == ['web-spare']
          - ali_cs_node_pool_info_missing.resources == []

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.ali_cs_cluster:
        name: "{{ setup_cloud_prefix }}"
        state: absent
