---
- name: Replace a pool on each cloud
  environment: "{{ setup_cloud_environment }}"
  vars:
    replaces_machines:
      instance_types: ["{{ setup_cloud_ack_instance_type }}"]
      vswitch_ids: ["{{ setup_cloud_ack_vswitch }}"]
  module_defaults:
    cloudkube.clusters.gcp_container_cluster:
      location: "{{ setup_cloud_zone }}"
    cloudkube.clusters.gcp_container_node_pool:
      location: "{{ setup_cloud_zone }}"
  block:
    - name: Create a GKE cluster with its default pool
      cloudkube.clusters.gcp_container_cluster:
        name: "{{ setup_cloud_prefix }}"
        initial_node_count: 2

    - name: Replace that pool, with the least input
      cloudkube.clusters.gcp_container_node_pool:
        name: web
        cluster: "{{ setup_cloud_prefix }}"
        replaces: default-pool
      check_mode: "{{ item }}"
      loop: [true, false, true, false]
      register: replaces_gke

    - name: Create an ACK cluster with a pool
      cloudkube.clusters.cluster_stack:
        provider: ack
        cluster: "{{ setup_cloud_ack_cluster | combine({'name': setup_cloud_prefix, 'endpoint_public_access': true}) }}"
        node_pools:
          - name: web-1
            scaling_group: "{{ replaces_machines | combine({'desired_size': 2}) }}"
      register: replaces_stack

    - name: Replace that pool by its registered result
      cloudkube.clusters.ali_cs_node_pool:
        name: web-2
        cluster_name: "{{ setup_cloud_prefix }}"
        replaces: "{{ replaces_stack.parts['node_pool/web-1'] }}"
        scaling_group: "{{ replaces_machines }}"
        drain: {timeout: 5m, max_parallel: "2"}
      check_mode: "{{ item }}"
      loop: [true, false, true, false]
      register: replaces_ack

    - name: Each new pool has the old one's size, and the real run took the planned steps
      ansible.builtin.assert:
        that:
          - replaces_gke.results | map(attribute='changed') | list == [true, true, false, false]
          - replaces_gke.results[0].steps_planned == replaces_gke.results[1].steps_done
          - replaces_gke.results[1].steps_done[-2:] == ['drain the nodes of default-pool', 'delete default-pool']
          - replaces_gke.results[3].initialNodeCount == 2
          - replaces_ack.results | map(attribute='changed') | list == [true, true, false, false]
          - replaces_ack.results[0].steps_planned == replaces_ack.results[1].steps_done
          - replaces_ack.results[1].steps_done[-2:] == ['drain the nodes of web-1', 'delete web-1']
          - replaces_ack.results[3].status.total_nodes == 2
