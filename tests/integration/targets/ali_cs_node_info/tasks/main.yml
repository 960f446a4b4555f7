---
- name: Read nodes
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.alicloud:
      alicloud_region: "{{ setup_cloud_ack_region }}"
    cloudkube.clusters.ali_cs_cluster: "{{ setup_cloud_ack_cluster }}"
    cloudkube.clusters.ali_cs_node_info:
      cluster_name: "{{ setup_cloud_prefix }}"
  block:
    - name: Create a cluster for it
      cloudkube.clusters.ali_cs_cluster:
        name: "{{ setup_cloud_prefix }}"

    - name: Create the pool web
      cloudkube.clusters.ali_cs_node_pool:
        cluster_name: "{{ setup_cloud_prefix }}"
        name: web
        scaling_group:
          instance_types: ["{{ setup_cloud_ack_instance_type }}"]
          vswitch_ids: ["{{ setup_cloud_ack_vswitch }}"]
          system_disk_category: cloud_essd
          desired_size: 2

    - name: Create the pool jobs
      cloudkube.clusters.ali_cs_node_pool:
        cluster_name: "{{ setup_cloud_prefix }}"
        name: jobs
        scaling_group:
          instance_types: ["{{ setup_cloud_ack_instance_type }}"]
          vswitch_ids: ["{{ setup_cloud_ack_vswitch }}"]
          system_disk_category: cloud_essd
          desired_size: 1

    - name: List the nodes, in check mode too
      cloudkube.clusters.ali_cs_node_info:
      register: ali_cs_node_info_listed
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply]

    - name: Both runs found all nodes and changed nothing
      ansible.builtin.assert:
        that:
          - item is not changed
          - item.resources | length == 3
      loop: "{{ ali_cs_node_info_listed.results }}"
      loop_control:
        label: "{{ item.item }}"

    - name: List those that run in one pool
      cloudkube.clusters.ali_cs_node_info:
        nodepool_name: web
        state: running
      register: ali_cs_node_info_web

    - name: Read one by its name
      cloudkube.clusters.ali_cs_node_info:
        node_names: ["{{ ali_cs_node_info_web.resources[1].node_name }}"]
      register: ali_cs_node_info_named

    - name: List those that failed
      cloudkube.clusters.ali_cs_node_info:
        state: failed
      register: ali_cs_node_info_failed

    - name: Each filter picked its nodes
      ansible.builtin.assert:
        that:
          - ali_cs_node_info_web.resources | length == 2
          - ali_cs_node_info_named.resources == ali_cs_node_info_web.resources[1:]
          - ali_cs_node_info_failed.resources == []

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.ali_cs_cluster:
        name: "{{ setup_cloud_prefix }}"
        state: absent
