---
- name: Attach and remove nodes
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.alicloud:
      alicloud_region: "{{ setup_cloud_ack_region }}"
    cloudkube.clusters.ali_cs_cluster: "{{ setup_cloud_ack_cluster }}"
    cloudkube.clusters.ali_cs_node:
      cluster_name: "{{ setup_cloud_prefix }}"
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

    - name: Try to attach instances without disruption
      cloudkube.clusters.ali_cs_node:
        nodepool_name: web
        instance_ids: "{{ setup_cloud_ack_instances }}"
        allow_disruption: false
      register: ali_cs_node_refused
      ignore_errors: true

    - name: That was refused
      ansible.builtin.assert:
        that:
          - ali_cs_node_refused is failed
          - ali_cs_node_refused is not changed
          - "'erases the system disk' in ali_cs_node_refused.msg"

    - name: Attach them
      cloudkube.clusters.ali_cs_node:
        nodepool_name: web
        instance_ids: "{{ setup_cloud_ack_instances }}"
        password: Example-Pass1
      register: ali_cs_node_attached
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply, check, apply]

    - name: That changed once
      ansible.builtin.include_role:
        name: assert_converges
      vars:
        assert_converges_runs: "{{ ali_cs_node_attached }}"

    - name: They are nodes, and the password is not in the result
      ansible.builtin.assert:
        that:
          - ali_cs_node_attached.results[1].nodes | map(attribute='instance_id') | sort == setup_cloud_ack_instances | sort
          - ali_cs_node_attached.results[0].changes[0].recreates_nodes
          - "'Example-Pass1' not in ali_cs_node_attached | to_json"

    - name: Remove them by their ids
      cloudkube.clusters.ali_cs_node:
        instance_ids: "{{ setup_cloud_ack_instances }}"
        state: absent
      register: ali_cs_node_removed
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply, check, apply]

    - name: That changed once
      ansible.builtin.include_role:
        name: assert_converges
      vars:
        assert_converges_runs: "{{ ali_cs_node_removed }}"

    - name: List the nodes that are left
      cloudkube.clusters.ali_cs_node_info:
      register: ali_cs_node_own

    - name: Remove and release one by its name
      cloudkube.clusters.ali_cs_node:
        nodepool_name: web
        node_names: ["{{ ali_cs_node_own.resources[0].node_name }}"]
        release_node: true
        state: absent
      register: ali_cs_node_released
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply, check, apply]

    - name: That changed once
      ansible.builtin.include_role:
        name: assert_converges
      vars:
        assert_converges_runs: "{{ ali_cs_node_released }}"

    - name: List them again
      cloudkube.clusters.ali_cs_node_info:
      register: ali_cs_node_left

    - name: Only the other one is left
      ansible.builtin.assert:
        that:
          - ali_cs_node_own.resources | length == 2
          - ali_cs_node_left.resources | map(attribute='instance_id') | list == [ali_cs_node_own.resources[1].instance_id]

  always:
    - name: Keep the attached instances from going with the cluster
      cloudkube.clusters.ali_cs_node:
        instance_ids: "{{ setup_cloud_ack_instances }}"
        state: absent

    - name: Leave no cluster behind
      cloudkube.clusters.ali_cs_cluster:
        name: "{{ setup_cloud_prefix }}"
        state: absent
